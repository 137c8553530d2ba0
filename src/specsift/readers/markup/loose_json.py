"""JSON as pages really write it."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from specsift.document import fragment_text, tidy

# Decimals stay as text, so that a price keeps its digits.
_STRICT = msgspec.json.Decoder(float_hook=str)
_LENIENT = json.JSONDecoder(strict=False, parse_float=str)
# A quote ends a string only before JSON's punctuation, so that `"a 24" screen"` is one string.
_TOKEN = (
    r'"((?:[^"\\]++|\\.|"(?!\s*+(?:[:}\]]|/[/*]|\Z)|\s++"[^"\n]*+"\s*+:'
    r'|\s*+,\s*+(?:["\'{}\[\],/]|[\w@.-]++\s*+[:,}\]]|\Z)))*+)"?'
    r"|'((?:[^'\\]++|\\.)*+)'?"
    r"|/\*.*?(?:\*/|\Z)|//[^\n]*+"
    r"|([{}\[\]:,])"
    r"|([^\s{}\[\]:,\"']++)"
)
_ESCAPE = r"\\(u[0-9a-fA-F]{4}|.)"
_ESCAPED = {"n": "\n", "t": "\t", "r": "\n", "b": "", "f": ""}
_WORDS = {"true": True, "false": False, "null": None, "undefined": None}
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>")
# Nothing that describes a product nests deeper, and readers recurse over the result.
MAX_DEPTH = 64


def decode_strictly(text: str) -> Any:
    """The value of well-formed JSON, or None."""
    try:
        return _STRICT.decode(text)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None


def decode_at(text: str, start: int) -> tuple[Any, int]:
    """The JSON value that begins at `start` and where it ends, or None and where it breaks."""
    try:
        return _LENIENT.raw_decode(text, start)
    except json.JSONDecodeError as error:
        return None, max(error.pos, start + 1)
    except (ValueError, RecursionError):
        return None, len(text)


def decode_loosely(text: str) -> list[Any]:
    """Every top-level object or array that can be saved from a text, however broken.

    Repairs raw line breaks, comments, stray or missing commas, single or unescaped quotes, bare
    keys, bad escapes, HTML escaping and a missing end.
    """
    if (value := decode_strictly(text)) is not None:
        return [value]
    text = text.strip().rstrip(";")
    value, end = decode_at(text, 0)
    if value is not None and end == len(text):
        return [value]
    if '"' not in text:
        text = html.unescape(text)
    return _rebuild(text.replace("<![CDATA[", "").replace("]]>", ""))


def plain_text(value: object, is_html: bool = True) -> str:
    """A JSON scalar as a reader would see it, without tags or entities; "" for anything else."""
    if not isinstance(value, str):
        if isinstance(value, bool):
            return "yes" if value else "no"
        return str(value) if isinstance(value, int) else ""
    if not value.isascii():
        # JSON escapes can spell half a surrogate pair, which no output format accepts.
        value = value.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    if is_html and "&" in value:
        value = html.unescape(html.unescape(value))
    if is_html and "<" in value and _TAG.search(value):
        try:
            return fragment_text(value)
        except ValueError:  # Nested too deeply to read, which must not cost the page.
            return ""
    return tidy(value)


def _rebuild(text: str) -> list[Any]:
    roots: list[Any] = []
    open_: list[Any] = [roots]
    key: str | None = None
    for mark, value in _tokens(text):
        top = open_[-1]
        if mark in ("}", "]", ","):
            key = None
            if mark != "," and top is not roots:
                open_.pop()
        elif not mark and key is None and isinstance(top, dict):
            key = str(value)
        elif mark != ":":
            if mark:
                if len(open_) > MAX_DEPTH:
                    break
                value = {} if mark == "{" else []
                open_.append(value)
            if isinstance(top, dict):
                top.setdefault(key or "", value)
            elif mark or top is not roots:
                top.append(value)
            key = None
    return roots


def _tokens(text: str) -> Iterator[tuple[str, Any]]:
    """Each punctuation mark as (mark, None), and each scalar as ("", value)."""
    for token in re.finditer(_TOKEN, text, re.DOTALL):
        double, single, mark, word = token.groups()
        if mark:
            yield mark, None
        elif word:
            yield "", _WORDS.get(word, word)
        elif (string := single if double is None else double) is not None:
            yield "", re.sub(_ESCAPE, _unescape, string) if "\\" in string else string


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)
