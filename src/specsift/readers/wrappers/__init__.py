"""Wrappers: rules for one template's pages, kept in a small file.

Reading is here. Learning is in `induction` (blocks) and `examples` (named fields), and
choosing among the wrappers of a site is in `repertoire`.
"""

from specsift.readers.wrappers.format import Wrapper, wrapper_from_text, wrapper_to_text
from specsift.readers.wrappers.reading import Wrapped, read_wrapped

__all__ = [
    "Wrapped",
    "Wrapper",
    "read_wrapped",
    "wrapper_from_text",
    "wrapper_to_text",
]
