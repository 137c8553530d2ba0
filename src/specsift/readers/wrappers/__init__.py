"""Wrappers: rules for one template's pages, kept in a small file.

Reading is here. Learning is in `induction` (blocks) and `examples` (named fields).
"""

from specsift.readers.wrappers.format import Wrapper, wrapper_from_text, wrapper_to_text
from specsift.readers.wrappers.reading import Wrapped, choose_wrapper, read_wrapped

__all__ = [
    "Wrapped",
    "Wrapper",
    "choose_wrapper",
    "read_wrapped",
    "wrapper_from_text",
    "wrapper_to_text",
]
