"""A page as a wrapper reads it, with the verdict on whether the wrapper fits."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from specsift.document import Page
from specsift.document.xpath import PathError
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.normalize.identifiers import parse_gtin
from specsift.normalize.money import format_amount, parse_money
from specsift.readers.specs import Sheet, read_sheet
from specsift.readers.wrappers.additions import added_specs
from specsift.readers.wrappers.fields import PageTexts, read_field
from specsift.readers.wrappers.fit import BlockFit, covers_whole_sheet
from specsift.readers.wrappers.format import Field, Part, Wrapper
from specsift.records import Spec

Fit = Literal["fits", "partial", "stale", "learnt"]

# A note names this many of the keys that a wrapper missed.
_NAMED = 3


class WrapperResult(Struct, frozen=True, kw_only=True):
    """What a wrapper gave, made good by automatic extraction where it is `partial` or `stale`.

    `notes` say why it does not fit. `is_selection` says that nothing else is wanted in the sheet.
    `wrapper` is the one given, with what this page taught it; keeping that in its place spares
    later pages the same doubts. A `learnt` sheet is one that no user has vouched for.
    """

    sheet: Sheet
    parts: dict[Part, str] = {}
    is_selection: bool = False
    fit: Fit = "fits"
    notes: tuple[str, ...] = ()
    wrapper: Wrapper | None = None


def read_wrapped(page: Page, wrapper: Wrapper) -> WrapperResult:
    """The page's sheet and named fields, by the wrapper as far as it fits."""
    if wrapper.adds:
        sheet = read_sheet(page)
        specs = sheet.specs + added_specs(page, wrapper, sheet.specs, sheet.variants)
        return WrapperResult(sheet=replace(sheet, specs=specs), fit="learnt", wrapper=wrapper)
    try:
        readings = [_by_fields(page, wrapper)] if wrapper.fields else []
        readings += [read_blocks(BlockFit(page, wrapper))] if wrapper.blocks else []
    except PathError as error:
        return _stale(read_sheet(page), wrapper, f"one of its XPaths is faulty ({error})")
    if not readings:
        return _stale(read_sheet(page), wrapper, "it is for `specsift prices`")
    first, last = readings[0], readings[-1]
    if first is last:
        return first
    return WrapperResult(
        sheet=Sheet(
            tuple(dict.fromkeys(first.sheet.specs + last.sheet.specs)), last.sheet.variants
        ),
        parts=first.parts,
        is_selection=last.is_selection,
        fit=first.fit if first.fit == last.fit else "partial",
        notes=first.notes + last.notes,
        wrapper=last.wrapper,
    )


def read_blocks(fitting: BlockFit) -> WrapperResult:
    """The sheet by a wrapper's blocks, made good by automatic extraction where they leave doubt."""
    wrapper = fitting.wrapper
    if not fitting.is_doubtful:
        sheet = Sheet(fitting.specs)
        return WrapperResult(
            sheet=sheet, is_selection=not covers_whole_sheet(wrapper), wrapper=wrapper
        )
    blocks = fitting.beside(read_sheet(fitting.page))
    if not blocks.own:
        cause = "its rows hold something else here" if blocks.misread else "it finds no rows"
        return _stale(blocks.sheet, wrapper, cause)
    faults = ["some of its rows hold something else here"] if blocks.misread else []
    if blocks.added:
        faults.append(f"it misses {quote_keys([spec.key for spec in blocks.added])}")
    if blocks.is_clean:
        wrapper = fitting.remembering(blocks.sheet.specs)
    wrapped = WrapperResult(
        sheet=blocks.sheet, is_selection=not covers_whole_sheet(wrapper), wrapper=wrapper
    )
    if not faults:
        return wrapped
    note = f"The wrapper fits this page in part: {' and '.join(faults)}."
    note += " The rest was read automatically."
    return replace(wrapped, fit="partial", notes=(note,))


def read_best_fields(page: Page, wrappers: Sequence[Wrapper]) -> WrapperResult | None:
    """Just the named fields, by the wrapper that finds most. None unless it finds half its own."""
    page_texts, best, most = PageTexts(page), None, 0
    for wrapper in wrappers:
        with suppress(PathError):
            specs, parts, missing = _fields(page_texts, wrapper, page.words)
            if (count := len(specs) + len(parts)) > most and count >= len(missing):
                wrapped = WrapperResult(sheet=Sheet(tuple(specs)), parts=parts, wrapper=wrapper)
                best, most = _lacking(wrapped, missing), count
    return best


def quote_keys(keys: Sequence[str]) -> str:
    """A few of the keys, for a note."""
    more = f" and {len(keys) - _NAMED} more" if len(keys) > _NAMED else ""
    return ", ".join(map(repr, keys[:_NAMED])) + more


def _fields(
    page_texts: PageTexts, wrapper: Wrapper, words: Words
) -> tuple[list[Spec], dict[Part, str], list[Field]]:
    """The specs and parts that are found, and the fields that are missed."""
    specs, parts, missing = list[Spec](), dict[Part, str](), []
    for field in wrapper.fields:
        hit, share = read_field(page_texts, field) or (None, 0.0)
        if hit and field.key:
            where, confidence = hit.element.xpath_path(), round(share, 2)
            specs.append(Spec(key=field.key, value=hit.value, where=where, confidence=confidence))
        elif hit and field.part and (value := _as_part(field.part, hit.value, words)):
            parts[field.part] = value
        elif not field.optional:
            missing.append(field)
    return specs, parts, missing


def _by_fields(page: Page, wrapper: Wrapper) -> WrapperResult:
    specs, parts, missing = _fields(PageTexts(page), wrapper, page.words)
    if not specs and not parts:
        return _stale(read_sheet(page), wrapper, "it finds none of its fields")
    has_specs = any(field.key for field in wrapper.fields)
    if not has_specs and not wrapper.blocks:
        sheet = read_sheet(page)
    else:
        names = {fold_key(field.key): field.key for field in missing if field.key}
        automatic = read_sheet(page).specs if names else ()
        specs += [
            replace(s, key=key) for s in automatic if (key := names.pop(fold_key(s.key), None))
        ]
        sheet = Sheet(tuple(specs))
    wrapped = WrapperResult(sheet=sheet, parts=parts, is_selection=has_specs, wrapper=wrapper)
    return _lacking(wrapped, missing)


def _lacking(wrapped: WrapperResult, missing: Sequence[Field]) -> WrapperResult:
    if not missing:
        return wrapped
    note = f"The wrapper fits this page in part: it misses {quote_keys([f.name for f in missing])}."
    return replace(wrapped, fit="partial", notes=(note,))


def _as_part(part: Part, value: str, words: Words) -> str | None:
    """The value as a record holds it, or None if it is no price or GTIN after all."""
    if part == "price":
        return format_amount(money.amount) if (money := parse_money(value, words)) else None
    if part == "gtin":
        return parse_gtin(value)
    return value if part == "description" else " ".join(value.split())


def _stale(automatic: Sheet, wrapper: Wrapper, cause: str) -> WrapperResult:
    note = f"The wrapper does not fit this page: {cause}. The page was read automatically."
    return WrapperResult(sheet=automatic, fit="stale", notes=(note,), wrapper=wrapper)
