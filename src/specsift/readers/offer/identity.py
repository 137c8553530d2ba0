"""The main product's brand and identifiers."""

import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from msgspec import Struct

from specsift.document import Page, any_tile
from specsift.knowledge.folding import packed
from specsift.knowledge.words import Words
from specsift.normalize import parse_gtin
from specsift.readers.markup import Claim
from specsift.readers.offer.vicinity import Vicinity
from specsift.records import Spec

_LABELLED = re.compile(r"([^:：#№\d]{1,45})(?:[:：#№][\s:#]*(.*)|\s(\S*\d.*))?")
_CODE = re.compile(r"[A-Za-z0-9][\w./+-]{1,39}(?: [A-Z0-9][A-Z0-9./-]*(?![a-z])){0,3}")
# Shorter numbers in an address are years, sizes and model names.
_MIN_DIGITS = 5
_ADDRESS_NUMBER = re.compile(rf"\D([0-9]{{{_MIN_DIGITS},14}})(?:\.[a-z]{{3,4}}|/)?\Z")
_EDGES = " \t\n\r\u00a0\u200e\u200f()[]〈〉【】|•-"
# A label with its code is no longer than this.
_MAX_LINE = 90
# Labels are told by this many first letters before any costlier test.
_HEAD = 3


class Identity(Struct, frozen=True):
    """Who makes a product, and the numbers that it is known by."""

    brand: str | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None


def read_identity(
    page: Page, vicinity: Vicinity, claim: Claim, specs: tuple[Spec, ...], url: str | None
) -> Identity:
    """Brand and identifiers from markup, from labelled texts and the sheet, or from the address."""
    shown: dict[str, str] = {}
    address = unquote(url or "")
    for kind, value in (*_labelled(vicinity), *_tabled(specs, page.words)):
        # Of several numbers under like labels, the one in the address is the page's own.
        if (checked := _checked(kind, value, page.words)) and (
            kind not in shown or (kind == "sku" and checked in address)
        ):
            shown[kind] = checked
    return Identity(
        brand=claim.brand or shown.get("brand") or shown.get("maker"),
        sku=_sku(page, vicinity, claim, shown, address),
        mpn=claim.mpn or shown.get("mpn"),
        gtin=claim.gtin or shown.get("gtin"),
    )


def tabled_identity(specs: tuple[Spec, ...], words: Words) -> Identity:
    """The identifiers among some specifications."""
    shown = {kind: _checked(kind, value, words) for kind, value in _tabled(specs, words)}
    sku = shown.get("sku") or shown.get("reference")
    return Identity(sku=sku, mpn=shown.get("mpn"), gtin=shown.get("gtin"))


def _sku(
    page: Page, vicinity: Vicinity, claim: Claim, shown: dict[str, str], url: str
) -> str | None:
    """The number that a customer would quote comes before the one that only markup has."""
    declared = claim.sku or claim.product_id
    labelled = shown.get("sku") or shown.get("reference")
    if (
        not claim.is_verbatim
        and declared
        and labelled
        and declared not in (labelled, shown.get("reference"))
    ):
        if packed(declared) == packed(labelled):
            return labelled
        return shown.get("sku") or declared
    return declared or labelled or _form_field(page, url) or _address_number(vicinity, claim, url)


def _labelled(vicinity: Vicinity) -> Iterator[tuple[str, str]]:
    """Each kind of label near the name with the text after it, nearest first."""
    texts, kinds, heads = (
        vicinity.outline.texts,
        _label_kinds(vicinity.words),
        _label_heads(vicinity.words),
    )
    for cell in vicinity.cells():
        if texts[cell].lstrip(_EDGES)[:_HEAD].lower() not in heads:
            continue
        if len(text := texts[cell].strip(_EDGES)) > _MAX_LINE:
            continue
        for part in " ".join(text.split()).split(" | "):
            line = _LABELLED.fullmatch(part)
            if not line or not (kind := kinds.get(packed(line[1]))):
                continue
            value = line[2] or line[3]
            if not value and kind in ("brand", "maker") and line[2] is None:
                continue  # Without a colon, it is as likely a menu's or a filter's heading.
            following = (later.strip(_EDGES + ":：#") for later in texts[cell + 1 : cell + 3])
            value = value or next(filter(None, following), "")
            elsewhere = any("elsewhere" in vicinity.style(e) for e in vicinity.wrappers(cell))
            if not elsewhere and not any_tile(vicinity.outline, vicinity.wrappers(cell)):
                yield kind, value


def _tabled(specs: tuple[Spec, ...], words: Words) -> Iterator[tuple[str, str]]:
    kinds, heads = _label_kinds(words), _label_heads(words)
    for spec in specs:
        if spec.key[:_HEAD].lower() in heads and (kind := kinds.get(packed(spec.key))):
            yield kind, spec.value.partition("\n")[0]


def _checked(kind: str, value: str, words: Words) -> str | None:
    """The value, or the code that it begins with, if it can be of this kind."""
    if kind in ("brand", "maker"):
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
        if len(code) > 2 and (numbered or (code == value and code.isupper() and not is_label))
        else None
    )


def _form_field(page: Page, url: str) -> str | None:
    """A form's hidden SKU, or its hidden product number if the page's address has it too."""
    skus, ids = (
        page.words.terms("offer", "fields", "sku"),
        page.words.terms("offer", "fields", "id"),
    )
    values: dict[str, bool] = {}
    for field in page.select("input[type=hidden][name][value]"):
        name = (field.attr("name") or "").lower().replace("_", "").replace("-", "")
        if (name in skus or name in ids) and (
            code := _checked("reference", field.attr("value") or "", page.words)
        ):
            if code in url:
                return code
            values[code] = name in skus
    named = [code for code, is_sku in values.items() if is_sku]
    return named[0] if len(named) == 1 else None


def _address_number(vicinity: Vicinity, claim: Claim, url: str) -> str | None:
    """The number that ends the address, as the page prints it, or bare if markup has an offer."""
    if not (number := _ADDRESS_NUMBER.search(url.partition("?")[0])):
        return None
    for text in vicinity.outline.texts[vicinity.start : vicinity.end]:
        code = text.strip(_EDGES)
        fits = _MIN_DIGITS <= len(code) <= len(number[1]) + 2 and code[0].isdecimal()
        if fits and len(digits := packed(code)) >= _MIN_DIGITS and number[1].endswith(digits):
            return code
    return number[1] if claim.prices and number[0][0] in "/-_" else None


@cache
def _label_kinds(words: Words) -> dict[str, str]:
    labels = words.table("offer", "labels")
    return {packed(label): kind for kind in labels for label in labels[kind]}


@cache
def _label_heads(words: Words) -> frozenset[str]:
    labels = (label for group in words.table("offer", "labels").values() for label in group)
    return frozenset((label + end)[:_HEAD] for label in labels for end in ("", *":： .\n"))
