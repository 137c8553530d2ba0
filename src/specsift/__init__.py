"""From a product's page, or its name, to its spec sheet.

Each public name is imported on first use, so that `import specsift` costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from specsift.errors import FormatError, InputError, SpecsiftError, UsageError
from specsift.version import __version__

if TYPE_CHECKING:
    from specsift.catalog import CatalogError
    from specsift.navigate.options import FindOptions
    from specsift.publish.json import to_dict, to_json
    from specsift.publish.rdf.results import Results
    from specsift.readers.wrappers import Wrapper
    from specsift.records import (
        Answer,
        AnswerRow,
        Boolean,
        Candidate,
        Cell,
        Change,
        Comparison,
        Dimensions,
        Failure,
        Found,
        Html,
        Items,
        Linked,
        Listed,
        Mention,
        Merged,
        Missing,
        PriceRow,
        Product,
        Quantity,
        Query,
        Range,
        Row,
        Spec,
        Understood,
        Variant,
    )
    from specsift.sources.http.options import FetchOptions
    from specsift.web.options import ServeOptions
    from specsift.web.serving import Server, serve
    from specsift.workflows.asking import ask
    from specsift.workflows.cluster import ShardReport, extract_on_cluster
    from specsift.workflows.comparing import compare
    from specsift.workflows.crawling import Crawl, crawl
    from specsift.workflows.drafting import Draft, learn_terms
    from specsift.workflows.extraction import extract, extract_one
    from specsift.workflows.finding import find, find_all
    from specsift.workflows.keeping import changes, export, forget, join, part
    from specsift.workflows.linking import mentions
    from specsift.workflows.listings import listing
    from specsift.workflows.pricing import Prices, prices
    from specsift.workflows.querying import sparql
    from specsift.workflows.saving import save
    from specsift.workflows.shelves import SiteWrapper, wrappers
    from specsift.workflows.teaching import LearntRule, Lesson, learn_rules
    from specsift.workflows.templating import learn_template
    from specsift.workflows.wrapper_files import load_wrapper, save_wrapper
    from specsift.workflows.wrapping import ExamplesMissed, learn_wrapper

__all__ = [
    "Answer",
    "AnswerRow",
    "Boolean",
    "Candidate",
    "CatalogError",
    "Cell",
    "Change",
    "Comparison",
    "Crawl",
    "Dimensions",
    "Draft",
    "ExamplesMissed",
    "Failure",
    "FetchOptions",
    "FindOptions",
    "FormatError",
    "Found",
    "Html",
    "InputError",
    "Items",
    "LearntRule",
    "Lesson",
    "Linked",
    "Listed",
    "Mention",
    "Merged",
    "Missing",
    "PriceRow",
    "Prices",
    "Product",
    "Quantity",
    "Query",
    "Range",
    "Results",
    "Row",
    "ServeOptions",
    "Server",
    "ShardReport",
    "SiteWrapper",
    "Spec",
    "SpecsiftError",
    "Understood",
    "UsageError",
    "Variant",
    "Wrapper",
    "__version__",
    "ask",
    "changes",
    "compare",
    "crawl",
    "export",
    "extract",
    "extract_on_cluster",
    "extract_one",
    "find",
    "find_all",
    "forget",
    "join",
    "learn_rules",
    "learn_template",
    "learn_terms",
    "learn_wrapper",
    "listing",
    "load_wrapper",
    "mentions",
    "part",
    "prices",
    "save",
    "save_wrapper",
    "serve",
    "sparql",
    "to_dict",
    "to_json",
    "wrappers",
]

_HOMES = {
    "catalog": ("CatalogError",),
    "navigate.options": ("FindOptions",),
    "publish.json": ("to_dict", "to_json"),
    "publish.rdf.results": ("Results",),
    "readers.wrappers": ("Wrapper",),
    "records": (
        "Answer",
        "AnswerRow",
        "Boolean",
        "Candidate",
        "Cell",
        "Change",
        "Comparison",
        "Dimensions",
        "Failure",
        "Found",
        "Html",
        "Items",
        "Linked",
        "Listed",
        "Mention",
        "Merged",
        "Missing",
        "PriceRow",
        "Product",
        "Quantity",
        "Query",
        "Range",
        "Row",
        "Spec",
        "Understood",
        "Variant",
    ),
    "sources.http.options": ("FetchOptions",),
    "web.options": ("ServeOptions",),
    "web.serving": ("Server", "serve"),
    "workflows.asking": ("ask",),
    "workflows.cluster": ("ShardReport", "extract_on_cluster"),
    "workflows.comparing": ("compare",),
    "workflows.crawling": ("Crawl", "crawl"),
    "workflows.drafting": ("Draft", "learn_terms"),
    "workflows.extraction": ("extract", "extract_one"),
    "workflows.finding": ("find", "find_all"),
    "workflows.keeping": ("changes", "export", "forget", "join", "part"),
    "workflows.linking": ("mentions",),
    "workflows.listings": ("listing",),
    "workflows.pricing": ("Prices", "prices"),
    "workflows.querying": ("sparql",),
    "workflows.saving": ("save",),
    "workflows.shelves": ("SiteWrapper", "wrappers"),
    "workflows.teaching": ("LearntRule", "Lesson", "learn_rules"),
    "workflows.templating": ("learn_template",),
    "workflows.wrapper_files": ("load_wrapper", "save_wrapper"),
    "workflows.wrapping": ("ExamplesMissed", "learn_wrapper"),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"specsift.{module}"), name)
        raise AttributeError(f"module 'specsift' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
