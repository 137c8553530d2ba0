"""Reading a heading: what it names, and the type, unit and allowed values of its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import folded_words
from specsift.normalize.attributes import attribute_of, languages_of
from specsift.normalize.headings.parts import FIGURE, HeadingParts, take_apart, yes_and_no
from specsift.normalize.headings.terms import Readings, TermReader, Terms, term_lists, term_reader
from specsift.normalize.values import parse_value
from specsift.normalize.values.keys import COUNT, measures, topics
from specsift.records import Boolean, Quantity

Kind = Literal["number", "count", "boolean", "choice", "text"]

#: A heading with all its allowed values fits several times over.
MAX_HEADING = 2000
_LONGEST_ABBREVIATION = 4
_SEVERAL_NUMBERS = frozenset(("resolution", "dimension"))
# A current gain is no current.
_PURE_NUMBERS = frozenset(("gain", "ratio", "factor", "index", "bit"))
_PLURAL = re.compile(r"[A-Za-z]{2}[^su]s(?<!eries)(?: per \w+| \w+ed)?$")


class Heading(Struct, frozen=True):
    """A heading with what is known of its column from elsewhere.

    `allowed` are the values of a drop-down or a schema, `examples` those of cells already filled,
    and `key` is the document's key to which the user has pinned the column.
    """

    text: str
    allowed: tuple[str, ...] = ()
    kind: Kind | None = None
    examples: tuple[str, ...] = ()
    key: str | None = None


class Choice(Struct, frozen=True):
    """An allowed value as the user spells it, and its terms."""

    text: str
    terms: Terms


class Column(Struct, frozen=True, kw_only=True):
    """What a heading asks for.

    A number is in `unit`, a symbol of the domain's `Units`. Failing that, it is one that the
    document prints with `printed_unit`, such as "Mpps" or "cycles". With only a `dimension`, it
    keeps the document's unit. It is divided by `scale`, as under "(millions)". `name` has the
    terms that name the property, `remark` those that follow a comma or stand in brackets, and
    `figures` the numbers of a condition ("at 25 °C").
    `answers` are the user's words for yes and no. A text `may_count`, as under "Wheels".
    """

    heading: str
    kind: Kind
    name: Readings
    remark: Terms
    figures: frozenset[float]
    attribute: str
    unit: str | None = None
    printed_unit: str | None = None
    scale: int = 1
    dimension: str | None = None
    choices: tuple[Choice, ...] = ()
    answers: tuple[str, str] = ("yes", "no")
    may_count: bool = False
    key: str | None = None


def read_columns(headings: Sequence[str | Heading], domain: Domain) -> tuple[Column, ...]:
    """The column of each heading. They are read together, which helps to tell their language.

    Raises `UsageError` for a heading that is blank, given twice or in an unknown unit.
    """
    given = [Heading(heading) if isinstance(heading, str) else heading for heading in headings]
    _check([heading.text for heading in given])
    parts = [take_apart(heading.text, domain) for heading in given]
    codes = languages_of([part.name for part in parts], domain)
    return tuple(_column(h, part, codes, domain) for h, part in zip(given, parts, strict=True))


@lru_cache(maxsize=256)
def column_named(name: str, domain: Domain) -> Column:
    """The column of a lone name, as of a filter or a question."""
    return read_columns([name], domain)[0]


def figures_in(text: str) -> frozenset[float]:
    """The numbers that a heading or key states, as the 10 of "at Vgs = 10 V"."""
    return frozenset(float(figure.replace(",", ".")) for figure in FIGURE.findall(text))


def _check(headings: list[str]) -> None:
    for text in headings:
        if len(text) > MAX_HEADING:
            cause = f"has over {MAX_HEADING} characters; shorten it"
            raise UsageError(f"heading {text[:40]!r}… {cause}")
        if not folded_words(text):
            raise UsageError(f"heading {text!r} has no words; name the property for that column")
    for text, count in Counter(" ".join(text.split()) for text in headings).items():
        if count > 1:
            raise UsageError(f"heading {text!r} is given {count} times; rename or remove one")


def _column(
    heading: Heading, parts: HeadingParts, codes: tuple[str, ...], domain: Domain
) -> Column:
    reader = term_reader(domain, codes)
    name, remark = _with_limit(parts.name, domain), " ".join(parts.remarks)
    allowed = heading.allowed or parts.allowed
    if "pixel" in (said := reader.terms(name)) and said & reader.lists.opposites["axis"]:
        parts.unit = parts.unit or "px"
    unit = parts.unit or _unit_of_examples(heading, domain)
    dimension = domain.units.dimension(unit) if unit else None
    attribute = attribute_of(name, domain, dimension=dimension, language=codes[0])
    readings = _readings(name, parts.printed_unit or "", not yes_and_no(allowed, domain), reader)
    kind = heading.kind or _stated_kind(heading, parts, allowed, domain)
    if not kind:
        kind, dimension = _implied_kind(
            name, readings.all | reader.terms(remark), attribute, domain
        )
    return Column(
        heading=heading.text,
        kind=kind,
        name=readings,
        remark=reader.terms(remark) - readings.all,
        figures=figures_in(f"{name} {remark}"),
        attribute=attribute,
        unit=unit if kind == "number" else None,
        printed_unit=parts.printed_unit,
        scale=parts.scale,
        dimension=dimension,
        choices=tuple(_choice(text, reader) for text in allowed if kind == "choice"),
        answers=yes_and_no(allowed or sorted({*heading.examples}), domain) or ("yes", "no"),
        may_count=kind == "text" and not heading.examples and bool(_PLURAL.search(name)),
        key=heading.key,
    )


def _readings(name: str, counted: str, is_one_fact: bool, reader: TermReader) -> Readings:
    """A name's terms. Either of two will do for "Cap / socket", and for "Length (pages)"."""
    readings, names = reader.readings(name), name.split(" / ") if is_one_fact else [name]
    if counted.endswith("s") and readings.literal <= reader.lists.weak | {"length"}:
        names = [name, counted]
    is_shared = " " in names[-1]  # as the height is in "Seat / saddle height"
    if len(names) == 2 and not is_shared and all(either := [*map(reader.terms, names)]):
        return Readings(either[0], either[1], readings.all | either[1])
    if not readings.all:  # all its words are ones that say nothing elsewhere, as "Product"
        own = frozenset(folded_words(name))
        return Readings(own, own, own)
    return readings


def _with_limit(name: str, domain: Domain) -> str:
    """The name with a closing "from" or "to" as the limit that it means."""
    rest, _, last = name.rpartition(" ")
    if rest.lower().endswith(" down"):
        return name
    for role, limit in ("from", "min"), ("to", "max"):
        if rest and len(last) > 1 and last.lower() in domain.words.terms("values", "around", role):
            return f"{rest} {limit}"
    return name


def _unit_of_examples(heading: Heading, domain: Domain) -> str | None:
    """The one unit of cells such as "12 kg"."""
    values = (
        parse_value(e, heading.text, None, domain.units, domain.words) for e in heading.examples
    )
    found = {value.unit if isinstance(value, Quantity) else None for value in values}
    return found.pop() if len(found) == 1 else None


def _stated_kind(
    heading: Heading, parts: HeadingParts, allowed: Sequence[str], domain: Domain
) -> Kind | None:
    if allowed:
        return "boolean" if yes_and_no(allowed, domain) else "choice"
    if parts.unit or parts.printed_unit:
        return "number"
    values = [
        parse_value(e, parts.name, None, domain.units, domain.words) for e in heading.examples
    ]
    if parts.name.endswith("?") or {*map(type, values)} == {Boolean}:
        return "boolean"
    if values and all(isinstance(value, Quantity) for value in values):
        is_count = all(v == Quantity(int(v.value)) for v in values if isinstance(v, Quantity))
        return "count" if is_count else "number"
    return "text" if values else None


def _implied_kind(
    name: str, terms: Terms, attribute: str, domain: Domain
) -> tuple[Kind, str | None]:
    """The kind and dimension of a column whose heading states neither a unit nor values."""
    known, opposites = domain.attributes.get(attribute), term_lists(domain).opposites
    is_counted = COUNT in topics(name, domain.words) and not known
    if "count" in terms or is_counted or (known and known.kind == "count"):
        return "count", None
    if not terms.isdisjoint(opposites["limit"] | opposites["side"]):
        spoken = {known.dimension} if known and known.dimension else measures(name, domain.words)
        if "pixels" not in spoken and terms.isdisjoint(_SEVERAL_NUMBERS):
            is_measure = len(spoken) == 1 and terms.isdisjoint(_PURE_NUMBERS)
            return "number", next(iter(spoken)) if is_measure else None
    if known and known.kind == "boolean":
        return "boolean", None
    return "text", None


def _choice(text: str, reader: TermReader) -> Choice:
    # An abbreviation is itself: LCD is not any screen.
    is_code = (text.isupper() and len(text) <= _LONGEST_ABBREVIATION) or not reader.terms(text)
    return Choice(text, reader.lists.of_english(text) if is_code else reader.terms(text))
