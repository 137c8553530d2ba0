"""Parsed documents. Only this package knows the HTML parser."""

from turbohtml import Element

from specsift.document.grid import grid_of
from specsift.document.icons import ligature_word
from specsift.document.lines import TextLine
from specsift.document.outline import LINE, PARAGRAPH, Outline, tidy
from specsift.document.page import Page, fragment_text, text_of, within_limits
from specsift.document.tiles import MAX_TILE, any_tile

__all__ = [
    "LINE",
    "MAX_TILE",
    "PARAGRAPH",
    "Element",
    "Outline",
    "Page",
    "TextLine",
    "any_tile",
    "fragment_text",
    "grid_of",
    "ligature_word",
    "text_of",
    "tidy",
    "within_limits",
]
