"""From a product's page, or its name, to its spec sheet.

Each public name is imported on first use, so that `import specsift` costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from specsift.errors import FormatError, InputError, SpecsiftError, UsageError
from specsift.version import __version__

if TYPE_CHECKING:
    from specsift.api.catalogue_functions import (
        ask,
        changes,
        correct,
        duplicates,
        export,
        forget,
        join,
        mentions,
        part,
        remove,
        remove_prices,
        sparql,
        wrappers,
    )
    from specsift.api.client import Client
    from specsift.api.functions import (
        compare,
        crawl,
        extract,
        extract_one,
        fill,
        find,
        find_all,
        learn_rules,
        learn_template,
        learn_terms,
        learn_wrapper,
        listing,
        prices,
        save,
    )
    from specsift.batch.cluster import ShardReport, extract_on_cluster
    from specsift.batch.wrapper_files import load_wrapper, save_wrapper
    from specsift.batch.wrapper_store import SiteWrapper
    from specsift.bulletins.run import Prices
    from specsift.catalog import CatalogError
    from specsift.crawler.engine import Crawl
    from specsift.filling.filling import Filling
    from specsift.finder.options import FindOptions
    from specsift.learning.rules.run import LearntRule, Lesson
    from specsift.learning.terms import LearntTerms
    from specsift.learning.wrappers.run import ExamplesMissed
    from specsift.publish.frames import to_pandas, to_polars
    from specsift.publish.json import to_dict, to_json
    from specsift.publish.rdf.results import Results
    from specsift.readers.wrappers import Wrapper
    from specsift.records import (
        Alternative,
        Answer,
        AnswerRow,
        Boolean,
        Candidate,
        Cell,
        Change,
        Comparison,
        Confidence,
        Dimensions,
        Duplicate,
        Evidence,
        Failure,
        Filled,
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
        Removed,
        Row,
        Spec,
        Understood,
        Variant,
    )
    from specsift.sources.http.options import FetchOptions
    from specsift.web.options import ServeOptions
    from specsift.web.serving import Server, serve

__all__ = [
    "Alternative",
    "Answer",
    "AnswerRow",
    "Boolean",
    "Candidate",
    "CatalogError",
    "Cell",
    "Change",
    "Client",
    "Comparison",
    "Confidence",
    "Crawl",
    "Dimensions",
    "Duplicate",
    "Evidence",
    "ExamplesMissed",
    "Failure",
    "FetchOptions",
    "Filled",
    "Filling",
    "FindOptions",
    "FormatError",
    "Found",
    "Html",
    "InputError",
    "Items",
    "LearntRule",
    "LearntTerms",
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
    "Removed",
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
    "correct",
    "crawl",
    "duplicates",
    "export",
    "extract",
    "extract_on_cluster",
    "extract_one",
    "fill",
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
    "remove",
    "remove_prices",
    "save",
    "save_wrapper",
    "serve",
    "sparql",
    "to_dict",
    "to_json",
    "to_pandas",
    "to_polars",
    "wrappers",
]

# The other functions are in `api.functions`, and the other classes in `records`.
_HOMES = {
    "api.catalogue_functions": (
        *("ask", "changes", "correct", "duplicates", "export", "forget", "join"),
        *("mentions", "part", "remove", "remove_prices", "sparql", "wrappers"),
    ),
    "api.client": ("Client",),
    "batch.cluster": ("ShardReport", "extract_on_cluster"),
    "batch.wrapper_files": ("load_wrapper", "save_wrapper"),
    "batch.wrapper_store": ("SiteWrapper",),
    "bulletins.run": ("Prices",),
    "catalog": ("CatalogError",),
    "crawler.engine": ("Crawl",),
    "filling.filling": ("Filling",),
    "finder.options": ("FindOptions",),
    "learning.rules.run": ("LearntRule", "Lesson"),
    "learning.terms": ("LearntTerms",),
    "learning.wrappers.run": ("ExamplesMissed",),
    "publish.frames": ("to_pandas", "to_polars"),
    "publish.json": ("to_dict", "to_json"),
    "publish.rdf.results": ("Results",),
    "readers.wrappers": ("Wrapper",),
    "sources.http.options": ("FetchOptions",),
    "web.options": ("ServeOptions",),
    "web.serving": ("Server", "serve"),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'specsift' has no attribute {name!r}")
        usual = "api.functions" if name.islower() else "records"
        home = next((module for module, names in _HOMES.items() if name in names), usual)
        return getattr(import_module(f"specsift.{home}"), name)

    def __dir__() -> list[str]:
        return __all__
