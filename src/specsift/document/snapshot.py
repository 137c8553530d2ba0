"""A page as inert HTML, with its pairs marked.

The copy is written anew from a short list of tags, and keeps no attribute that names an address,
a style or a script. So it can load and run nothing, and what the page hid in tabs is in view.
"""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice
from typing import NamedTuple

from turbohtml import Element, Text

from specsift.document.icons import icon_word
from specsift.document.outline import MAX_DEPTH
from specsift.document.page import Page
from specsift.document.xpath import PathError, elements_at

_KEPT = (
    "b blockquote caption dd div dl dt em h1 h2 h3 h4 h5 h6 i li ol p s small strong sub sup "
    "table tbody td tfoot th thead tr ul"
).split()
_BLOCKS = "address article details fieldset figcaption figure form legend main pre section summary"
_TAGS = {
    **dict.fromkeys((*_BLOCKS.split(), "body", "center"), "div"),
    **dict.fromkeys(("aside", "footer", "header", "nav"), "aside"),
    **{tag: tag for tag in _KEPT},
    "a": "a",
    "del": "s",
}
_DROPPED = frozenset(
    "audio canvas iframe noembed noframes object script select style svg template textarea title "
    "video".split()
)
_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_PLAIN_PATH = re.compile(r"/html(?:/(?:[\w-]+|\*\[name\(\)='[^']+'\])(?:\[\d+\])?)+")
# Between a key and its value there is at most a tooltip, or the values of other models.
_KEY_REACH = 400
# Without an element to go by, no more than a unit or a colon.
_NEAR = 12


class Highlight(NamedTuple):
    """A pair to mark where it was found. Its marks have `name` as `data-pair`, and class `look`."""

    name: str
    look: str
    where: str
    key: str
    value: str


class PageSnapshot:
    """A page with marks on those of the spots that it still shows.

    With `anywhere`, a spot that has no element, as one from markup, is sought in all the text.
    """

    def __init__(self, page: Page, spots: Iterable[Highlight], anywhere: bool = False) -> None:
        # The markup, and the texts. Places count the texts' characters, but for white space.
        self._parts: list[str | tuple[str, int]] = []
        self._letters: list[str] = []
        self._length = 0
        self._extents: dict[Element, tuple[int, int]] = {}
        found = [(spot, _element(page, spot.where)) for spot in spots]
        self._wanted = {element for _, element in found if element is not None}
        self._add(page.select_one("body") or page.root, 0)
        self._text = "".join(self._letters)
        self._marks: list[tuple[int, int, str]] = []
        for spot, element in found:
            if element in self._extents:
                self._place(spot, *self._extents[element])
            elif anywhere:
                self._seek(spot)

    def html(self) -> str:
        """What goes into the copy's `body`."""
        marks = sorted(self._marks, reverse=True)
        return "".join(
            part if isinstance(part, str) else "".join(_marked(*part, marks))
            for part in self._parts
        )

    def _add(self, element: Element, depth: int) -> None:
        tag, start, first = _TAGS.get(element.tag, "span"), self._length, len(self._parts)
        self._parts.append(f"<{tag}{_attributes(element, tag)}>")
        for child in element:
            if type(child) is Text:
                self._write(child.data)
            elif type(child) is not Element or child.tag in _DROPPED or depth > MAX_DEPTH:
                continue
            elif child.tag in ("br", "hr"):
                self._parts.append("<br>")
            else:
                self._add(child, depth + 1)
        if element in self._wanted:
            if self._length == start and (word := icon_word(element)):
                self._write(word)
            self._extents[element] = start, self._length
        if self._length == start and tag not in ("td", "th"):
            self._parts[first:] = " "
        else:
            self._parts.append(f"</{tag}>")

    def _write(self, text: str) -> None:
        text = text.translate(_UNSEEN)
        letters = "".join(text.split())
        self._parts.append((text, self._length) if letters else " ")
        self._letters.append(letters)
        self._length += len(letters)

    def _seek(self, spot: Highlight) -> None:
        """Mark a value that follows its key, or that the page has only once."""
        key, value = (re.escape("".join(text.split())) for text in (spot.key, spot.value))
        keyed = re.search(f"{key}.{{0,{_NEAR}}}?{value}", self._text) if key else None
        alone = list(islice(re.finditer(value, self._text), 2))
        if found := keyed or (alone[0] if len(alone) == 1 else None):
            self._place(spot, *found.span())

    def _place(self, spot: Highlight, start: int, end: int) -> None:
        key, value = "".join(spot.key.split()), "".join(spot.value.split())
        # The element holds the value alone, or lines of keys and values.
        at_key = self._text.find(key, start, end)
        at_value = self._text.find(value, at_key + len(key), end) if at_key >= 0 else -1
        if at_value < 0:
            at_value = self._text.find(value, start, end)
        span = (at_value, at_value + len(value)) if at_value >= 0 else (start, end)
        before = self._text.rfind(key, max(span[0] - len(key) - _KEY_REACH, 0), span[0])
        if at_value < 0 and before < 0 and at_key < 0:
            return
        common = f'data-pair="{escape(spot.name)}" class="{escape(spot.look)}'
        self._marks.append((*span, f'<mark {common} value">'))
        if before >= 0:
            self._marks.append((before, before + len(key), f'<mark {common} key">'))


def _element(page: Page, where: str) -> Element | None:
    """Records may come from anyone's file, so only a plain path down from the root is followed."""
    if not _PLAIN_PATH.fullmatch(where):
        return None
    try:
        return next(iter(elements_at(where, page.root)), None)
    except PathError:
        return None


def _attributes(element: Element, tag: str) -> str:
    if tag not in ("td", "th"):
        return ""
    spans = ((name, element.attr(name) or "") for name in ("colspan", "rowspan"))
    return "".join(f' {name}="{span}"' for name, span in spans if span.isdecimal())


def _marked(text: str, start: int, marks: list[tuple[int, int, str]]) -> Iterator[str]:
    """One text. `marks` are those not yet passed, the next one last."""
    places: list[int] = []
    done = 0
    while marks and marks[-1][0] < start + len(text):
        places = places or [n for n, letter in enumerate(text) if not letter.isspace()]
        first, last, tag = marks[-1][0] - start, marks[-1][1] - start, marks[-1][2]
        if first >= len(places):
            break
        if last > max(first, 0):
            left, right = max(places[max(first, 0)], done), places[min(last, len(places)) - 1] + 1
            if left < right:
                yield f"{escape(text[done:left])}{tag}{escape(text[left:right])}</mark>"
                done = right
        if last > len(places):
            break
        marks.pop()
    yield escape(text[done:])
