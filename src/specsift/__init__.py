"""From a product's page, or its name, to its spec sheet.

Each public name is imported on first use, so that `import specsift` costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from specsift.errors import FormatError, InputError, SpecsiftError, UsageError
from specsift.version import __version__

if TYPE_CHECKING:
    from specsift.answer.asking import ask
    from specsift.answer.comparing import compare
    from specsift.answer.graph import sparql
    from specsift.api.catalogue import changes, export, forget, join, part
    from specsift.api.saving import save
    from specsift.batch.cluster import ShardReport, extract_on_cluster
    from specsift.batch.extraction import extract, extract_one
    from specsift.batch.linking import mentions
    from specsift.batch.listings import listing
    from specsift.batch.wrapper_files import load_wrapper, save_wrapper
    from specsift.batch.wrapper_store import SiteWrapper, wrappers
    from specsift.bulletins.run import Prices, prices
    from specsift.catalog import CatalogError
    from specsift.crawler.engine import Crawl, crawl
    from specsift.finder.options import FindOptions
    from specsift.finder.run import find, find_all
    from specsift.learning.rules import LearntRule, Lesson, learn_rules
    from specsift.learning.templates import learn_template
    from specsift.learning.terms import Draft, learn_terms
    from specsift.learning.wrappers import ExamplesMissed, learn_wrapper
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
    "finder.options": ("FindOptions",),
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
    "answer.asking": ("ask",),
    "batch.cluster": ("ShardReport", "extract_on_cluster"),
    "answer.comparing": ("compare",),
    "crawler.engine": ("Crawl", "crawl"),
    "learning.terms": ("Draft", "learn_terms"),
    "batch.extraction": ("extract", "extract_one"),
    "finder.run": ("find", "find_all"),
    "api.catalogue": ("changes", "export", "forget", "join", "part"),
    "batch.linking": ("mentions",),
    "batch.listings": ("listing",),
    "bulletins.run": ("Prices", "prices"),
    "answer.graph": ("sparql",),
    "api.saving": ("save",),
    "batch.wrapper_store": ("SiteWrapper", "wrappers"),
    "learning.rules": ("LearntRule", "Lesson", "learn_rules"),
    "learning.templates": ("learn_template",),
    "batch.wrapper_files": ("load_wrapper", "save_wrapper"),
    "learning.wrappers": ("ExamplesMissed", "learn_wrapper"),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"specsift.{module}"), name)
        raise AttributeError(f"module 'specsift' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
