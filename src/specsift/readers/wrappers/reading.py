"""A page as a wrapper reads it, with the verdict on whether the wrapper fits."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from specsift.document import Page
from specsift.document.xpath import PathError
from specsift.knowledge import fold_key
from specsift.normalize.identifiers import parse_gtin
from specsift.normalize.money import format_amount, parse_money
from specsift.readers.specs import Sheet, read_sheet
from specsift.readers.wrappers.fields import Scene, read_field
from specsift.readers.wrappers.fit import is_whole, read_blocks, rows_by_block
from specsift.readers.wrappers.format import Part, Wrapper
from specsift.records import Spec

Fit = Literal["fits", "partial", "stale"]

# A wrapper that reads none but strange keys has met another template, or none of its own.
_LEAST_AGREEMENT = 0.1
# A note names this many of the keys that a wrapper missed.
_NAMED = 3


class Wrapped(Struct, frozen=True, kw_only=True):
    """What a wrapper gave, made good by unaided extraction where it is `partial` or `stale`.

    `notes` say why it does not fit. `is_selection` says that nothing else is wanted in the sheet.
    `wrapper` is the one given, with what this page taught it; keeping that in its place spares
    later pages the same doubts.
    """

    sheet: Sheet
    parts: dict[Part, str] = {}
    is_selection: bool = False
    fit: Fit = "fits"
    notes: tuple[str, ...] = ()
    wrapper: Wrapper


def read_wrapped(page: Page, wrapper: Wrapper) -> Wrapped:
    """The page's sheet and named fields, by the wrapper as far as it fits."""
    try:
        readings = [
            read(page, wrapper)
            for read, wanted in ((_by_fields, wrapper.fields), (_by_blocks, wrapper.blocks))
            if wanted
        ]
    except PathError as error:
        return _stale(read_sheet(page), wrapper, f"one of its XPaths is faulty ({error})")
    if not readings:
        return _stale(read_sheet(page), wrapper, "it is for `specsift prices`")
    first, last = readings[0], readings[-1]
    if first is last:
        return first
    return Wrapped(
        sheet=Sheet(
            tuple(dict.fromkeys(first.sheet.specs + last.sheet.specs)), last.sheet.variants
        ),
        parts=first.parts,
        is_selection=last.is_selection,
        fit=first.fit if first.fit == last.fit else "partial",
        notes=first.notes + last.notes,
        wrapper=last.wrapper,
    )


def choose_wrapper(page: Page, wrappers: Iterable[Wrapper]) -> Wrapper | None:
    """The wrapper whose output agrees best with what it gave before; None if a new one is needed.

    After Walther, Hähne, Schuster and Schill (ICEIS 2010), section 4.4.
    """
    best, most = None, 0.0
    for wrapper in wrappers:
        with suppress(PathError):
            agreed, read = _agreement(page, wrapper)
            # Rows with new keys break a tie: the wrapper that reads more leaves less out.
            if agreed > _LEAST_AGREEMENT * read and (score := agreed + read / 2) > most:
                best, most = wrapper, score
    return best


def _agreement(page: Page, wrapper: Wrapper) -> tuple[int, int]:
    """How many of the values that the wrapper reads are under keys that it gave before, of all."""
    found = zip(wrapper.blocks, rows_by_block(page, wrapper), strict=True)
    agreed = [not block.keys or row.folded in block.keys for block, own in found for row in own]
    if wrapper.fields:
        scene = Scene(page)
        agreed += [read_field(scene, field) is not None for field in wrapper.fields]
    return sum(agreed), len(agreed)


def _by_blocks(page: Page, wrapper: Wrapper) -> Wrapped:
    blocks = read_blocks(page, wrapper)
    if not blocks.own:
        cause = "its rows hold something else here" if blocks.misread else "it finds no rows"
        return _stale(blocks.sheet, wrapper, cause)
    faults = ["some of its rows hold something else here"] if blocks.misread else []
    if blocks.added:
        faults.append(f"it misses {_listed([spec.key for spec in blocks.added])}")
    wrapped = Wrapped(
        sheet=blocks.sheet, is_selection=not is_whole(wrapper), wrapper=blocks.wrapper
    )
    if not faults:
        return wrapped
    note = f"The wrapper fits this page in part: {' and '.join(faults)}. The rest was read unaided."
    return replace(wrapped, fit="partial", notes=(note,))


def _by_fields(page: Page, wrapper: Wrapper) -> Wrapped:
    scene, specs, parts, missing = Scene(page), list[Spec](), dict[Part, str](), []
    for field in wrapper.fields:
        hit, share = read_field(scene, field) or (None, 0.0)
        if hit and field.key:
            where, confidence = hit.element.xpath_path(), round(share, 2)
            specs.append(Spec(key=field.key, value=hit.value, where=where, confidence=confidence))
        elif hit and field.part and (value := _as_part(field.part, hit.value)):
            parts[field.part] = value
        elif not field.optional:
            missing.append(field)
    if not specs and not parts:
        return _stale(read_sheet(page), wrapper, "it finds none of its fields")
    has_specs = any(field.key for field in wrapper.fields)
    if not has_specs and not wrapper.blocks:
        sheet = read_sheet(page)
    else:
        names = {fold_key(field.key): field.key for field in missing if field.key}
        unaided = read_sheet(page).specs if names else ()
        specs += [replace(s, key=key) for s in unaided if (key := names.pop(fold_key(s.key), None))]
        sheet = Sheet(tuple(specs))
    wrapped = Wrapped(sheet=sheet, parts=parts, is_selection=has_specs, wrapper=wrapper)
    if not missing:
        return wrapped
    note = f"The wrapper fits this page in part: it misses {_listed([f.name for f in missing])}."
    return replace(wrapped, fit="partial", notes=(note,))


def _as_part(part: Part, value: str) -> str | None:
    """The value as a record holds it, or None if it is no price or GTIN after all."""
    if part == "price":
        return format_amount(money.amount) if (money := parse_money(value)) else None
    if part == "gtin":
        return parse_gtin(value)
    return value if part == "description" else " ".join(value.split())


def _stale(unaided: Sheet, wrapper: Wrapper, cause: str) -> Wrapped:
    note = f"The wrapper does not fit this page: {cause}. The page was read unaided."
    return Wrapped(sheet=unaided, fit="stale", notes=(note,), wrapper=wrapper)


def _listed(keys: Sequence[str]) -> str:
    more = f" and {len(keys) - _NAMED} more" if len(keys) > _NAMED else ""
    return ", ".join(map(repr, keys[:_NAMED])) + more
