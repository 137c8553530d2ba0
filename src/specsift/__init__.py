"""From a product's page, or its name, to its spec sheet.

Each public name is imported on first use, so that `import specsift` costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from specsift.errors import InputError, SpecsiftError, UsageError
from specsift.version import __version__

if TYPE_CHECKING:
    from specsift.navigate.options import FindOptions
    from specsift.publish.json import to_dict, to_json
    from specsift.records import (
        Candidate,
        Failure,
        Found,
        Html,
        Missing,
        Product,
        Query,
        Spec,
        Variant,
    )
    from specsift.sources.http.options import FetchOptions
    from specsift.workflows.extraction import extract, extract_one
    from specsift.workflows.finding import find, find_all

__all__ = [
    "Candidate",
    "Failure",
    "FetchOptions",
    "FindOptions",
    "Found",
    "Html",
    "InputError",
    "Missing",
    "Product",
    "Query",
    "Spec",
    "SpecsiftError",
    "UsageError",
    "Variant",
    "__version__",
    "extract",
    "extract_one",
    "find",
    "find_all",
    "to_dict",
    "to_json",
]

_HOMES = {
    "publish.json": ("to_dict", "to_json"),
    "navigate.options": ("FindOptions",),
    "records": (
        "Candidate",
        "Failure",
        "Found",
        "Html",
        "Missing",
        "Product",
        "Query",
        "Spec",
        "Variant",
    ),
    "sources.http.options": ("FetchOptions",),
    "workflows.extraction": ("extract", "extract_one"),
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
