"""The brands and numbers that a page prints after a label, such as "Brand:" or "Art.-Nr."."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from msgspec import Struct

from specsift.document import any_tile
from specsift.knowledge.folding import packed
from specsift.knowledge.words import Words
from specsift.normalize import parse_gtin
from specsift.readers.offer.vicinity import Vicinity
from specsift.records import Spec

_LABELLED = re.compile(r"([^:：#№\d]{1,45})(?:[:：#№][\s:#]*(.*)|\s(\S*\d.*))?")
_CODE = re.compile(r"[A-Za-z0-9][\w./+-]{1,39}(?: [A-Z0-9][A-Z0-9./-]*(?![a-z])){0,3}")
EDGES = " \t\n\r\u00a0\u200e\u200f()[]〈〉【】|•-"
# A label with its code is no longer than this.
_MAX_LINE = 90
# Labels are told by this many first letters before any costlier test.
_HEAD = 3
# A description can put this many cells between the buy box and the product's number.
_FURTHER = 40
# A page with more labels than this repeats them for each of many products.
_MAX_LABELLED = 30


class Labelled(Struct, frozen=True):
    """A value after a label of some `kind`. Without a `cell`, it is among the specifications."""

    kind: str
    value: str
    cell: int | None = None


class Numbers(Struct, frozen=True):
    """The numbers that a product is known by."""

    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None


def find_labelled(vicinity: Vicinity, specs: tuple[Spec, ...]) -> list[Labelled]:
    """The values that suit their labels: those near the name, nearest first, then the sheet's."""
    found = chain(_near_name(vicinity), _tabled(specs, vicinity.words))
    return [
        Labelled(kind, value, cell)
        for _, (kind, text, cell) in zip(range(_MAX_LABELLED), found, strict=False)
        if (value := checked(kind, text, vicinity.words))
    ]


def tabled_identity(specs: tuple[Spec, ...], words: Words) -> Numbers:
    """The identifiers among some specifications."""
    shown = {kind: checked(kind, value, words) for kind, value, _ in _tabled(specs, words)}
    sku = shown.get("sku") or shown.get("reference")
    return Numbers(sku=sku, mpn=shown.get("mpn"), gtin=shown.get("gtin"))


def label_kind(text: str, words: Words) -> str | None:
    """The list of labels that has this text, such as "sku"."""
    return _label_kinds(words).get(packed(text))


def _near_name(vicinity: Vicinity) -> Iterator[tuple[str, str, int]]:
    texts = vicinity.outline.texts
    kinds, heads = _label_kinds(vicinity.words), _label_heads(vicinity.words)
    further = range(vicinity.end, min(vicinity.end + _FURTHER, len(texts)))
    cells = chain(vicinity.cells(), further)
    for cell in [c for c in cells if texts[c].lstrip(EDGES)[:_HEAD].lower() in heads]:
        if len(text := texts[cell].strip(EDGES)) > _MAX_LINE:
            continue
        for part in " ".join(text.split()).split(" | "):
            line = _LABELLED.fullmatch(part)
            if not line or not (kind := kinds.get(packed(line[1])) or _first_kind(line[1], kinds)):
                continue
            value = line[2] or line[3]
            if not value and kind in ("brand", "maker") and line[2] is None:
                continue  # Without a colon, it is as likely a menu's or a filter's heading.
            value = value or _following(texts[cell + 1 : cell + 3])
            elsewhere = any("elsewhere" in vicinity.style(e) for e in vicinity.wrappers(cell))
            if not elsewhere and not any_tile(vicinity.outline, vicinity.wrappers(cell)):
                yield kind, value, cell


def _following(texts: list[str]) -> str:
    """The value in the cells after a label; none if the next label comes first."""
    value = next(filter(None, (text.lstrip(EDGES + ":：#").rstrip(EDGES) for text in texts)), "")
    return "" if value.endswith((":", "：")) else value


def _first_kind(label: str, kinds: dict[str, str]) -> str | None:
    """The kind of a label such as "Brand / Marque", which says the same twice."""
    return kinds.get(packed(label.partition("/")[0])) if "/" in label else None


def _tabled(specs: tuple[Spec, ...], words: Words) -> Iterator[tuple[str, str, None]]:
    kinds, heads = _label_kinds(words), _label_heads(words)
    for spec in specs:
        if spec.key[:_HEAD].lower() in heads and (kind := kinds.get(packed(spec.key))):
            yield kind, spec.value.partition("\n")[0], None


def checked(kind: str, value: str, words: Words) -> str | None:
    """The value, or the code that it begins with, if it can be of this kind."""
    if kind in ("brand", "maker", "publisher"):
        value = " ".join(value.split())
        return value if 1 < len(value) <= _MAX_LINE // 2 and not value.endswith(":") else None
    if kind == "gtin":
        return next(filter(None, map(parse_gtin, (value, *value.replace(",", " ").split()))), None)
    match = _CODE.match(value)
    code = match[0].rstrip("./-") if match else ""
    numbered = any(map(str.isdecimal, code))
    if kind == "reference":
        return code if numbered and len(code) > 3 else None
    is_label = packed(code) in _label_kinds(words)
    return (
        code
        if len(code) > 2
        and (numbered or (code == value and code.isupper() and " " not in code and not is_label))
        else None
    )


@cache
def _label_kinds(words: Words) -> dict[str, str]:
    labels = words.table("offer", "labels")
    return {packed(label): kind for kind in labels for label in labels[kind]}


@cache
def _label_heads(words: Words) -> frozenset[str]:
    heads = {label[:_HEAD] for group in words.table("offer", "labels").values() for label in group}
    short = [head for head in heads if len(head) < _HEAD]
    return frozenset(heads).union(head + end for head in short for end in ":： .\n")
