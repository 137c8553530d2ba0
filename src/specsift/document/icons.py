"""Ticks and crosses drawn as icons."""

import re
from functools import lru_cache

from turbohtml import Element

_YES = frozenset("check checkmark checked tick yes true done ok haken ja oui".split())
_NO = frozenset("cross times xmark close no false cancel minus uncheck unchecked nein non".split())
_LIGATURES = {
    **dict.fromkeys(("check", "check_circle", "done"), "yes"),
    **dict.fromkeys(("close", "clear", "cancel"), "no"),
}
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+")
_CONTROLS = ("a", "button", "input")
_NAMING = frozenset("class alt title aria-label data-icon src href xlink:href".split())
# Classes of layout and script frameworks that only happen to hold such a word.
_UNRELATED = re.compile(r"\S*(?:no-(?!icon)\w|form-check|cross-?sell)\S*")
# An icon is a few elements; anything larger is a widget.
_MOST_ELEMENTS = 3


def ligature_word(text: str, holder: Element) -> str | None:
    """`yes` or `no` if `text` is the name by which an icon font draws a tick or a cross."""
    word = _LIGATURES.get(text)
    return word if word and re.search("icon|symbol", holder.attr("class") or "") else None


def icon_word(holder: Element) -> str | None:
    """`yes` or `no` if the textless `holder` draws a tick or a cross."""
    parts = holder.select(":not(svg *), use") if len(holder) else []
    if len(parts) > _MOST_ELEMENTS or any(part.tag in _CONTROLS for part in parts):
        return None
    names = [
        value.rpartition("/")[2]
        for part in (holder, *parts)
        for name in part.attrs
        if name in _NAMING and (value := part.attr(name)) and len(value) < 200
    ]
    return _word_for(" ".join(names)) if names else None


@lru_cache(maxsize=256)
def _word_for(names: str) -> str | None:
    """A page draws the same few icons row after row."""
    words = {word.lower() for word in _WORD.findall(_UNRELATED.sub("", names))}
    if not words.isdisjoint(_NO) or ("x" in words and "lucide" in words) or "bi-x" in names:
        return "no"
    return None if words.isdisjoint(_YES) else "yes"
