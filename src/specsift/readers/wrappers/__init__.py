"""Wrappers: rules for one template's pages, kept in a small file.

Reading is here. Learning is in `induction` (blocks) and `examples` (named fields), and
choosing among the wrappers of a site is in `wrappers`.
"""

from specsift.readers.wrappers.apply import WrapperResult, read_wrapped
from specsift.readers.wrappers.format import Wrapper, wrapper_from_text, wrapper_to_text

__all__ = [
    "Wrapper",
    "WrapperResult",
    "read_wrapped",
    "wrapper_from_text",
    "wrapper_to_text",
]
