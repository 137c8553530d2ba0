"""Brands and product numbers that a page keeps for its scripts and forms, and does not show."""

import re
from collections import Counter
from html import unescape
from itertools import islice

from specsift.document import Page
from specsift.knowledge.folding import packed

# What follows a key, in JSON, in JSON inside a string, or in a program.
_VALUE = (
    r"""(?:_?[Nn]ame)?\\?["']?\s?[:=]\s?\[?(?:\{[^{}]{0,60}?"name\\?":\s?)?\\?(["'])"""
    r"""((?:(?!\1)[^\\<>{}$\n]|\\u[0-9a-fA-F]{4}){2,40})\\?\1"""
)
# Each begins with a literal, which the engine seeks many times faster than a choice.
_BRAND_KEYS = "rand(?<=[Bb]rand)", "vendor", "anufacturer"
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_BRAND_ATTRIBUTES = "data-brand", "data-product-brand", "data-brand-name", "data-manufacturer"
# Analytics and shops' settings name the product early; what follows is menus and translations.
_MAX_SCRIPT = 60_000
# Enough to tell one product's value from those of a row of products.
_MAX_VALUES = 12


def embedded_brands(page: Page) -> Counter[str]:
    """The brands in data attributes and scripts, in the page's order, and how often each occurs."""
    holders = page.select(", ".join(f"[{name}]" for name in _BRAND_ATTRIBUTES))[:_MAX_VALUES]
    found = Counter(value for e in holders for value in map(e.attr, _BRAND_ATTRIBUTES) if value)
    code = "\n".join(script.text[:_MAX_SCRIPT] for script in page.select("script:not([src])"))
    for key in _BRAND_KEYS:
        if values := [
            _unescaped(match[2]) for match in islice(re.finditer(key + _VALUE, code), _MAX_VALUES)
        ]:
            return found + Counter(values)
    return found


def form_numbers(page: Page) -> dict[str, dict[str, None]]:
    """The values of hidden form fields that are named as an `sku` or as an `id`."""
    lists = {kind: page.words.terms("offer", "fields", kind) for kind in ("sku", "id")}
    found: dict[str, dict[str, None]] = {kind: {} for kind in lists}
    for field in page.select("input[type=hidden][name][value]"):
        name = packed(field.attr("name") or "")
        for kind, names in lists.items():
            if name in names and len(found[kind]) < _MAX_VALUES:
                found[kind][field.attr("value") or ""] = None
    return found


def _unescaped(text: str) -> str:
    plain = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
    return unescape(plain.encode(errors="ignore").decode())
