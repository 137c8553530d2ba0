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
    from specsift.records import (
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
        Listed,
        Merged,
        Missing,
        Product,
        Quantity,
        Query,
        Range,
        Row,
        Spec,
        Variant,
    )
    from specsift.sources.http.options import FetchOptions
    from specsift.workflows.comparing import compare
    from specsift.workflows.drafting import Draft, learn_terms
    from specsift.workflows.extraction import extract, extract_one
    from specsift.workflows.finding import find, find_all
    from specsift.workflows.keeping import changes, export, forget, join, part
    from specsift.workflows.listings import listing
    from specsift.workflows.saving import save
    from specsift.workflows.templating import learn_template

__all__ = [
    "Boolean",
    "Candidate",
    "CatalogError",
    "Cell",
    "Change",
    "Comparison",
    "Dimensions",
    "Draft",
    "Failure",
    "FetchOptions",
    "FindOptions",
    "FormatError",
    "Found",
    "Html",
    "InputError",
    "Items",
    "Listed",
    "Merged",
    "Missing",
    "Product",
    "Quantity",
    "Query",
    "Range",
    "Row",
    "Spec",
    "SpecsiftError",
    "UsageError",
    "Variant",
    "__version__",
    "changes",
    "compare",
    "export",
    "extract",
    "extract_one",
    "find",
    "find_all",
    "forget",
    "join",
    "learn_template",
    "learn_terms",
    "listing",
    "part",
    "save",
    "to_dict",
    "to_json",
]

_HOMES = {
    "publish.json": ("to_dict", "to_json"),
    "navigate.options": ("FindOptions",),
    "catalog": ("CatalogError",),
    "workflows.keeping": ("changes", "export", "forget", "join", "part"),
    "records": (
        "Change",
        "Merged",
        "Boolean",
        "Cell",
        "Comparison",
        "Dimensions",
        "Items",
        "Quantity",
        "Range",
        "Row",
        "Candidate",
        "Failure",
        "Found",
        "Html",
        "Listed",
        "Missing",
        "Product",
        "Query",
        "Spec",
        "Variant",
    ),
    "sources.http.options": ("FetchOptions",),
    "workflows.comparing": ("compare",),
    "workflows.saving": ("save",),
    "workflows.drafting": ("Draft", "learn_terms"),
    "workflows.templating": ("learn_template",),
    "workflows.extraction": ("extract", "extract_one"),
    "workflows.listings": ("listing",),
    "workflows.finding": ("find", "find_all"),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"specsift.{module}"), name)
        raise AttributeError(f"module 'specsift' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
