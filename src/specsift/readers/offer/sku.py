"""The number by which the seller knows the main product."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from specsift.document import Page
from specsift.knowledge.folding import packed, words_of
from specsift.knowledge.words import Words
from specsift.normalize import parse_gtin
from specsift.readers.offer.embedded import form_numbers
from specsift.readers.offer.judges import judges
from specsift.readers.offer.labels import EDGES, Labelled, checked, label_kind
from specsift.readers.offer.subject import Subject
from specsift.scoring.choice import Candidate, Choice, band, if_likely

# A word of capitals and digits, in which a digit is among the first few.
_CODE = r"(?=[A-Z_./-]{0,12}\d)[A-Z\d][A-Z\d_./-]{2,28}[A-Z\d]"
_CODE_CELL = re.compile(rf"(\D{{0,30}}?[\s:：#№.])??((?:[A-Z]{{2,4}} )?{_CODE})")
_CODE_WORD = re.compile(rf"(?<![\w.,/-]){_CODE}(?![\w])")
# Amounts, dates, measures and ratings.
_NO_CODE = re.compile(
    r"\d+\.\d\d?|\d\.\d+|\d\d?[./-]\d\d?[./-]\d+|[\d.]+[A-Z]{1,3}|[\d.]{1,3}[/-]\d{1,3}"
)
# Shorter numbers in an address are years, sizes and model names.
_ADDRESS_NUMBER = re.compile(r"\D([0-9]{5,14})(?:\.[a-z]{3,4}|/)?\Z")
# A code without a known label is the product's only this close before or after its name.
_BEFORE, _AFTER = 6, 40
_MAX_CELL = 60
# A table row with more cells than this is one of several models.
_ROW = 3
# A shorter code is found in an address or a text by chance.
_MIN_SOUGHT = 4
# Below this chance, no SKU is given.
_LIKELY = 0.35


def read_sku(page: Page, subject: Subject, labelled: list[Labelled]) -> Choice[str] | None:
    """The likeliest code. One that the page prints usually beats one that only markup has."""
    if subject.claim.is_verbatim and subject.claim.sku:
        return Choice(subject.claim.sku, 1.0)
    return if_likely(judges()["sku"].choose(sku_candidates(page, subject, labelled)), _LIKELY)


def sku_candidates(page: Page, subject: Subject, labelled: list[Labelled]) -> list[Candidate[str]]:
    """Every code that may be the SKU, with where it was found and what it looks like."""
    address, claim, vicinity = unquote(subject.url or ""), subject.claim, subject.vicinity
    offsets = vicinity.outline.offsets
    shown = vicinity.outline.plain[offsets[vicinity.start] : offsets[vicinity.end]]
    found = [*_labelled(subject, labelled)]
    is_labelled = any(
        each.kind == "sku" and any(map(str.isdecimal, each.value)) for each in labelled
    )
    if not is_labelled:
        found += _printed(subject)
    found += _declared(subject)
    if not (is_labelled or claim.sku):
        found += _unshown(page, address, [packed(code) for code, _ in found])
    merged: dict[str, tuple[str, set[str]]] = {}
    for code, origin in found:
        merged.setdefault(packed(code), (code, set()))[1].update(origin)
    if not merged:
        return []
    places = {
        "address": packed(address),
        "title": packed(subject.headline.title),
        "name": packed(subject.name or ""),
        "image": packed(subject.claim.image or ""),
    }
    for key, (code, signs) in merged.items():
        if len(key) >= _MIN_SOUGHT:
            signs.update(f"in {place}" for place, text in places.items() if key in text)
        is_shown = code in shown or any(sign.startswith("from:label") for sign in signs)
        signs.update([f"{s} unshown" for s in signs if not is_shown and s.startswith("from:")])
        signs.update(_shape(code, key), ["any", "shown" if is_shown else "unshown"])
        if not subject.claim.prices:
            signs.add("no declared price")
    return [Candidate(code, signs) for code, signs in merged.values()]


def _shape(code: str, key: str) -> list[str]:
    signs = band("length", len(key), (4, 5, 7, 12, 16))
    if key.isdecimal():
        signs.append("barcode" if len(key) > 11 and parse_gtin(key) else "digits")
    elif key.isalpha():
        signs.append("letters")
    return signs + ["spaced"] * (" " in code) + ["lower case"] * (code != code.upper())


def _labelled(subject: Subject, labelled: list[Labelled]) -> Iterator[tuple[str, list[str]]]:
    seen: dict[str, list[str]] = {"sku": [], "reference": [], "mpn": [], "model": [], "gtin": []}
    for each in labelled:
        if (codes := seen.get(each.kind)) is None:
            continue
        codes += [each.value] * (each.value not in codes)
        signs = [f"from:label {each.kind}", *band("later", codes.index(each.value), (1, 2))]
        if each.cell is None:
            signs.append("in sheet")
        elif subject.vicinity.distance(each.cell) < 0.2:
            signs.append("label near")
        elif subject.vicinity.distance(each.cell) > 1:
            signs.append("label far")
        yield each.value, signs


def _printed(subject: Subject) -> Iterator[tuple[str, list[str]]]:
    """Codes that end a short text near the name, and those in the name."""
    vicinity, outline = subject.vicinity, subject.vicinity.outline
    start, end = max(vicinity.anchor - _BEFORE, 0), min(vicinity.anchor + _AFTER, vicinity.end)
    looks: Counter[int] = Counter()
    for cell in range(start, end) if vicinity.anchored else ():
        text = outline.texts[cell].strip(EDGES)
        is_possible = len(text) <= _MAX_CELL and text[-1:].isalnum() and not text[-1].islower()
        line = _CODE_CELL.fullmatch(text) if is_possible else None
        if not line or _NO_CODE.fullmatch(line[2]) or cell == vicinity.anchor:
            continue
        around = vicinity.wrappers(cell)
        if any(
            outline.tags[e] == "tr" and outline.ends[e] - outline.starts[e] > _ROW
            for e in around[:3]
        ):
            continue
        label = line[1] or (outline.texts[cell - 1].strip() if cell - 1 != vicinity.anchor else "")
        signs = ["from:text" if line[1] else "from:cell"]
        signs += band("gap", abs(cell - vicinity.anchor), (3, 8, 20))
        signs += [f"style {kind}" for e in around[:2] for kind in vicinity.style(e)]
        signs += ["hidden"] * vicinity.is_hidden(cell)
        signs += ["control"] * any(outline.tags[e] in ("a", "button", "label") for e in around)
        signs += ["like an earlier"] * (looks[depth := outline.depths[outline.owners[cell]]] > 0)
        looks[depth] += 1
        if len(label) <= _MAX_CELL and not label_kind(label, subject.words):
            named = not _label_words(subject.words).isdisjoint(words_of(label)[-2:])
            signs += ["label word"] * (named or label.rstrip(": ").endswith(("#", "№")))
        yield line[2], signs
    for code in _CODE_WORD.findall(subject.name or "")[:3]:
        if not _NO_CODE.fullmatch(code):
            yield code, ["from:name"]


def _declared(subject: Subject) -> Iterator[tuple[str, list[str]]]:
    claim = subject.claim
    for kind, code in ("sku", claim.sku), ("id", claim.product_id), ("mpn", claim.mpn):
        if code:
            yield code, [f"from:markup {kind}"]


def _unshown(page: Page, address: str, printed: list[str]) -> Iterator[tuple[str, list[str]]]:
    for kind, values in form_numbers(page).items():
        for value in values:
            if code := checked("reference", value, page.words):
                yield code, [f"from:form {kind}" + " among several" * (len(values) > 1)]
    number = _ADDRESS_NUMBER.search(address.partition("?")[0])
    # An address may pad the printed number, which is then the one to give.
    if number and not any(
        len(key) > _MIN_SOUGHT and number[1][1:].endswith(key) for key in printed
    ):
        yield number[1], ["from:address"]


@cache
def _label_words(words: Words) -> frozenset[str]:
    """The words that end labels of product numbers, such as "code" and "nr"."""
    labels = words.table("offer", "labels")
    ends = (label.rpartition(" ")[2] for kind in ("sku", "reference") for label in labels[kind])
    return frozenset(ends) - words.terms("offer", "labels", "brand")
