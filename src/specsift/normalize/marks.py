"""Numbers such as `1,400`, which only their table or their type says how to read.

A spec keeps its raw text. What settled such a number travels in `parsed`, first as a `hint` and
then as the typed value, so it also survives being written as JSON and read again.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import get_args

from msgspec.structs import replace

from specsift.knowledge.domain import Domain
from specsift.normalize.numbers import NUMBER, DecimalMark, parse_number
from specsift.normalize.products import typed
from specsift.records import Dimensions, Items, Parsed, Product, Quantity, Range, Spec

_AMBIGUOUS = re.compile(r"(?<![\d.,])([1-9]\d{0,2})([.,])(\d{3})(?![.,]?\d)")
# A currency or a word such as "ca." may stand before a measure; a longer word makes it a version.
_MEASURE = re.compile(rf"(?:[^\w\s]{{1,2}} ?|ca\. ?)?({NUMBER.pattern})")
# A spreadsheet's scientific format. Without a fraction, "5E-12" is likelier a model's code.
_SCIENTIFIC = re.compile(r"-?\d(?:[.,]\d{1,20}E[+-]\d\d?|E(?:\+\d|-0)\d?)", re.IGNORECASE)


def scientific(text: str) -> Decimal | None:
    """The number that a cell such as `1.25E+00` stands for."""
    return Decimal(text.replace(",", ".")) if _SCIENTIFIC.fullmatch(text) else None


def shown_mark(text: str) -> DecimalMark | None:
    """The decimal mark that a value's opening number proves, as `1,5` and `1.000.000` do."""
    found = _MEASURE.match(text)
    if not found or found[1].isdecimal() or _AMBIGUOUS.fullmatch(found[1]):
        return None
    number, last = parse_number(found[1]), found[1].rstrip("0123456789")[-1]
    if number is None or last not in ".,":
        return None
    grouped = found[1].count(last) > 1
    return "." if (last == ".") != grouped else ","


def unambiguous(text: str, mark: DecimalMark) -> str:
    """The text with `1,400` written as `1400` or `1,4000`, which any locale reads alike."""
    return _AMBIGUOUS.sub(lambda n: f"{n[0]}0" if n[2] == mark else n[1] + n[3], text)


def hint(text: str, mark: DecimalMark | None) -> Quantity | None:
    """The value of the text's first ambiguous number under this mark, if it has one."""
    found = _AMBIGUOUS.search(text) if mark else None
    return Quantity(_value(found[0], mark)) if found else None


def typed_as_settled(product: Product, domain: Domain) -> Product:
    """As `typed`, but reading each ambiguous number as the spec's own `parsed` does."""
    plain = tuple(map(_plainly, product.specs))
    variants = tuple(replace(v, specs=tuple(map(_plainly, v.specs))) for v in product.variants)
    if plain == product.specs and variants == product.variants:
        return typed(product, domain)
    found = typed(replace(product, specs=plain, variants=variants), domain)
    variants = tuple(
        replace(variant, specs=_as_printed(variant.specs, raw.specs))
        for variant, raw in zip(found.variants, product.variants, strict=True)
    )
    return replace(found, specs=_as_printed(found.specs, product.specs), variants=variants)


def _as_printed(specs: tuple[Spec, ...], printed: tuple[Spec, ...]) -> tuple[Spec, ...]:
    return tuple(replace(spec, value=raw.value) for spec, raw in zip(specs, printed, strict=True))


def _plainly(spec: Spec) -> Spec:
    if (number := scientific(spec.value)) is not None:
        return replace(spec, value=unambiguous(f"{number.normalize():f}", "."))
    mark = _hinted_mark(spec.value, spec.parsed)
    return replace(spec, value=unambiguous(spec.value, mark)) if mark else spec


def _hinted_mark(text: str, parsed: Parsed | None) -> DecimalMark | None:
    """The mark under which `parsed` was read. None if it is of another text, or none matters."""
    if parsed is None or not (found := _AMBIGUOUS.search(text)):
        return None
    numbers = set(_numbers(parsed))
    marks = [mark for mark in get_args(DecimalMark) if _value(found[0], mark) in numbers]
    return marks[0] if len(marks) == 1 else None


def _value(number: str, mark: DecimalMark | None) -> float:
    return float(parse_number(number, mark) or Decimal())


def _numbers(parsed: Parsed | str) -> Iterator[float]:
    if isinstance(parsed, Quantity):
        yield abs(parsed.value)
    elif isinstance(parsed, Range):
        yield from (abs(parsed.min), abs(parsed.max))
    elif isinstance(parsed, Dimensions):
        yield from parsed.values
    elif isinstance(parsed, Items):
        for item in parsed.items:
            yield from _numbers(item)
