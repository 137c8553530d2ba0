"""The JSON values inside a script, be it data or a program."""

import re
from collections.abc import Iterator
from typing import Any

from specsift.readers.markup.loose_json import MAX_DEPTH, decode_at, decode_strictly

_OBJECT = re.compile(r'\{\s*(\\?)"')
_UP_TO_BRACKET = r'(?:[^"{}\[\]]++|"(?:[^"\\]++|\\.)*+"?)*+([{}\[\]]?)'
# A program with this many objects that are not JSON holds none; each try costs a pass over it.
_MAX_FAILURES = 12
# Less JSON than this before a fault is the start of a program's object, not data.
_MIN_SALVAGE = 2000
# JSON is quoted inside JSON, but not more often than this.
_MAX_QUOTING = 2


def payloads(text: str, quoting: int = 0) -> Iterator[Any]:
    """The whole text if it is JSON; else each JSON value in it, those in string literals too."""
    if text.lstrip()[:1] in ("{", "[") and (whole := decode_strictly(text)) is not None:
        yield whole
        return
    text = text.replace(":undefined", ":null")
    position = failures = 0
    while failures < _MAX_FAILURES and (found := _OBJECT.search(text, position)):
        start = found.start()
        start -= text[start - 1 : start] == "["
        if found[1]:
            inner, position = _rest_of_literal(text, start)
            if quoting < _MAX_QUOTING:
                yield from payloads(inner, quoting + 1)
            continue
        value, position = decode_at(text, start)
        position = max(position, found.end())
        if value is None:
            failures += 1
            if (sound := _sound_part(text[start:position])) is not None:
                yield sound
        else:
            yield value


def _sound_part(head: str) -> Any:
    """The JSON before a fault, which one bad escape late in a large state must not cost."""
    if len(head) < _MIN_SALVAGE:
        return None
    closers: list[str] = []
    cut, unclosed = 0, ""
    for mark in re.finditer(_UP_TO_BRACKET, head):
        if mark[1] in ("{", "["):
            closers.append("}" if mark[1] == "{" else "]")
        elif mark[1] and closers:
            closers.pop()
            cut, unclosed = mark.end(), "".join(closers[:MAX_DEPTH])
    return decode_at(head[:cut] + unclosed[::-1], 0)[0]


def _rest_of_literal(text: str, start: int) -> tuple[str, int]:
    """The string literal that `start` lies in, from there on, and where it ends."""
    literal = re.compile(r'(?:[^"\\]++|\\.)*+', re.DOTALL).match(text, start)
    end = literal.end() if literal else len(text)
    value, _ = decode_at('"' + text[start:end].replace("\\'", "'") + '"', 0)
    return value or "", end
