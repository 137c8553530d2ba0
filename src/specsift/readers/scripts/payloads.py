"""The JSON values in a page's scripts."""

import re
from collections.abc import Iterator
from typing import Any

from specsift.document import Element, Page
from specsift.readers.markup.loose_json import decode_at, decode_strictly

# Nothing shorter holds a sheet.
_SHORTEST = 100
# An object or array that is assigned or passed, or a string of JSON passed to be parsed.
_START = re.compile(r'[=(]\s*(?:(?=\{\s*"|\[\s*\{\s*")|(?<=JSON\.parse\()(?="))')


def payloads(page: Page) -> Iterator[tuple[Element, Any]]:
    """Each script with each JSON value in it. JSON-LD is read as markup, not here."""
    for script in page.select("script:not([src])"):
        kind, text = (script.attr("type") or "").lower(), script.text
        if len(text) < _SHORTEST or "ld+json" in kind or '":' not in text:
            continue
        if "json" in kind:
            yield script, decode_strictly(text)
            continue
        end = 0
        while match := _START.search(text, end):
            value, end = decode_at(text, match.end())
            if end - match.end() >= _SHORTEST:
                yield script, decode_strictly(value) if isinstance(value, str) else value
