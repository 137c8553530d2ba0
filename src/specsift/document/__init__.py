"""Parsed documents. Only this package knows the HTML parser."""

from turbohtml import Element

from specsift.document.outline import Outline
from specsift.document.page import Page, fragment_text, text_of

__all__ = ["Element", "Outline", "Page", "fragment_text", "text_of"]
