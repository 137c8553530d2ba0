"""A table's facts: each value with its key, unit and condition, and the model that it is of."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from specsift.document.table import Table
from specsift.knowledge.words import Words
from specsift.records import Spec
from specsift.tables import texts
from specsift.tables import traits as tr
from specsift.tables.grid import Line, Slot, own_cells
from specsift.tables.layout import Layout
from specsift.tables.models import are_alike, with_models
from specsift.tables.titles import Title, titles_of
from specsift.tables.wording import clean_key, clean_value

_NUMBER = re.compile(r"[-–−+]?\d+(?:[.,]\d+)?(?: ?[^\W\d]{0,4}|°[CF]|%)")
_ENDS_IN_FIGURE = re.compile(r"\d\)?$|\d \(.*\)$")
_BRACKETED_UNIT = re.compile(r"(?:\w+ )?[(\[](.+)[)\]]")
# The conditions that a table's or a section's title sets for all of it.
_RATING = re.compile(r"\b(?:STC|NMOT|NOCT|BNPI|[56]0 ?Hz)\b")
# A longer title of a section is a remark.
_LONGEST_GROUP = 14


class Fact(Struct, frozen=True):
    """A spec of one model, or else of the product. `unit` is from a column of its own."""

    spec: Spec
    model: str | None
    unit: str


class Row(Struct):
    """What a row says of all its values."""

    key: str = ""
    group: str | None = None
    symbol: str = ""
    condition: str = ""
    unit: str = ""


class FactReader:
    """Reads a document's tables in order: one that goes on from another keeps its titles.

    With `any_name`, any words over columns of values name models. Else only codes do.
    """

    def __init__(self, words: Words, *, any_name: bool) -> None:
        self._words, self._any_name = words, any_name
        self._earlier: list[Title] = []

    def facts(self, table: Table, layout: Layout) -> list[Fact]:
        """The facts of one part of a table. A cell across all models is also the product's."""
        facts: list[tuple[int, Fact]] = []
        parts = [*_side_by_side(_with_one_row_of_names(layout, self._words))]
        # In print, two tables may stand side by side. Any other pairs in a row are read across.
        in_turn = len(parts) > 2 - self._any_name and not layout.is_turned
        for part in (_with_types(_with_titles(each), self._words) for each in parts):
            values = _value_columns(part)
            titles = titles_of(part.headings, values, self._words, any_name=self._any_name)
            rows = list(_rows(part, table.title, self._words))
            titles = with_models(
                titles, [[line[n] for n in values] for _, line in rows], self._earlier
            )
            if len(titles) > 1:
                self._earlier = titles
            count = _telling_columns(
                titles, [[line[n] for n in values] for _, line in rows], self._any_name
            )
            for row, line in rows:
                slots = [line[n] for n in values]
                slots = slots if table.exact_spans else _spread(slots, titles)
                if not count and len(slots := own_cells(slots)) != 1:
                    continue
                for model, spec, slot in _specs(row, slots[: count or 1], titles[: count or 1]):
                    where = table.where(slot.number, slot.column)
                    spec = replace(spec, where=where, confidence=part.chance)
                    facts.append((slot.number * in_turn, Fact(spec, model, row.unit)))
        return _with_lines_joined([fact for _, fact in sorted(facts, key=lambda f: f[0])])


def _with_one_row_of_names(layout: Layout, words: Words) -> Layout:
    """Under the models' names, a row with a key of its own, such as "Item no.", holds facts."""
    key, values = layout.roles.index("key"), layout.columns("value")
    for n, line in enumerate(layout.headings[1:], 1):
        above = layout.headings[n - 1]
        is_named = len({above[at].text for at in values} - {""}) == len(values) > 1
        is_own = line[key].text not in ("", above[key].text) and above[key].text
        if is_named and is_own and not texts.titles(line[key].text, "key", "unit", words=words):
            return replace(
                layout, headings=layout.headings[:n], body=[*layout.headings[n:], *layout.body]
            )
    return layout


def _side_by_side(layout: Layout) -> Iterator[Layout]:
    """The layout, or each of several whose keys and values take turns across it."""
    roles = layout.roles
    starts = [0]
    for n in layout.columns("key"):
        if {"key", "value"} <= {*roles[starts[-1] : n]}:
            starts.append(n)
    for start, end in zip(starts, [*starts[1:], len(roles)], strict=True):
        if {"key", "value"} <= {*roles[start:end]}:
            headings, body = (
                [line[start:end] for line in rows] for rows in (layout.headings, layout.body)
            )
            yield replace(layout, headings=headings, body=body, roles=roles[start:end])


def _with_titles(layout: Layout) -> Layout:
    """The layout, with its first row as titles if that names columns which are so far alike.

    Such a row has no key, or else has names where the rows under it have figures.
    """
    values = layout.columns("value")
    if len(values) < 3 or len(layout.body) < 3 or layout.is_turned:
        return layout
    first, *rest = layout.body
    names = {first[n].text for n in values} - {""}
    is_titled = any(len({line[n].text for n in values}) > 1 for line in layout.headings)
    if is_titled or len(names) < len(values):
        return layout
    is_keyless = not any(first[n].text for n in layout.columns("key"))
    figures = [line[n].text[0].isdecimal() for line in rest for n in values if line[n].text]
    are_names = all(name[0].isalpha() for name in names) and 2 * sum(figures) > len(figures)
    if is_keyless or (are_names and not layout.headings):
        return replace(layout, headings=[*layout.headings, first], body=rest)
    return layout


def _with_types(layout: Layout, words: Words) -> Layout:
    """The layout, with a column of models' codes before those of limits as a condition."""
    if not layout.headings:
        return layout
    titles, values = layout.headings[-1], layout.columns("value")
    if sum(bool(tr.limit_of(titles[n].text, words)) for n in values) < 2:
        return layout
    named = (
        n for n in layout.columns("symbol") if texts.titles(titles[n].text, "model", words=words)
    )
    at = next(named, values[0])
    cells = [line[at].text.split()[0] for line in layout.body if line[at].text.strip()]
    if 2 * sum(map(tr.is_name_code, cells)) <= len(cells):
        return layout
    return replace(layout, roles=[*layout.roles[:at], "condition", *layout.roles[at + 1 :]])


def _value_columns(layout: Layout) -> list[int]:
    """The columns of values, less those that an uneven rule splits off another."""
    values, lines = layout.columns("value"), [*layout.headings[-1:], *layout.body]
    values = [n for n in values if any(line[n].text for line in layout.body)] or values
    first = next((line for line in lines if len(own_cells([line[n] for n in values])) > 2), None)
    if first is None:
        return values
    is_titled = bool(layout.headings) and first is lines[0]
    return [n for n in values if first[n] is not first[n - 1] and (first[n].text or is_titled)]


def _telling_columns(titles: list[Title], rows: list[list[Slot]], any_name: bool) -> int:
    """How many columns of values are read: of untitled ones the first, and one that restates it.

    If nothing says whose each of several like columns is, none are. Where there is no other text
    around a table to stray into it, as with `any_name`, any three columns are alike.
    """
    if any(title != Title() for title in titles):
        return len(titles)
    measured = sum(all(texts.has_measure(slot.text) for slot in row) for row in rows)
    is_alike = are_alike(rows, range(len(titles)))
    if len(titles) == 2 and 2 * measured > len(rows) and not is_alike:
        return 2
    return int(not is_alike and not (len(titles) > 2 and any_name))


def _rows(layout: Layout, title: str | None, words: Words) -> Iterator[tuple[Row, Line]]:
    """Each row of values. One without a key of its own goes on from the row above."""
    keys, values = layout.columns("key"), layout.columns("value")
    corner = " ".join(dict.fromkeys(line[keys[0]].text for line in layout.headings))
    if len(corner) > 3 and not texts.titles(corner, "key", "model", "symbol", words=words):
        title = title if layout.is_turned else ": ".join(filter(None, (title, clean_key(corner))))
    section, above, row = "", [""] * len(keys), Row()
    for line in layout.body:
        named = [line[n] for n in keys]
        if named[-1] is line[values[0]] and keys[0] and line[0] is not named[0] and line[0].text:
            named = [line[0]] * len(keys)  # a row without a symbol begins further left
        if not any(line[n].text and line[n] not in named for n in values):
            if (cells := own_cells(line)) and texts.length(cells[0].text) <= _LONGEST_GROUP:
                section, above = clean_key(cells[0].text), [""] * len(keys)
                row = Row(key=section, unit=_joined(line, layout.columns("unit"), named))
            continue
        first = next((n for n, slot in enumerate(named) if slot.text), len(keys))
        above = [*above[:first], *(slot.text for slot in named[first:])]
        side, key, narrower = _key_parts(above, layout.is_turned, words)
        is_same = first == len(keys) or key == row.key
        taken = [*named, *(line[n] for n in values)]
        symbol, unit = (_joined(line, layout.columns(role), taken) for role in ("symbol", "unit"))
        condition = _joined(line, layout.columns("condition", "method"), taken, ", ")
        row = Row(
            key=key or symbol or row.key,
            group=side or ": ".join(filter(None, (title, section))) or None,
            symbol=symbol or row.symbol * is_same,
            condition=", ".join(filter(None, (narrower, condition))),
            unit=_bare_unit(unit) or row.unit * is_same,
        )
        if row.key:
            yield row, line


def _key_parts(parts: list[str], is_turned: bool, words: Words) -> tuple[str, str, str]:
    """The group, key and condition in several columns: "Body", "Weight", "with stand"."""
    *outer, last = [*dict.fromkeys(filter(None, map(_key, parts)))] or [""]
    if not outer or is_turned:
        return "", " ".join((*outer, last)), ""
    traits = tr.traits_of(last, words)
    narrows = traits[tr.LIMIT] or traits[tr.BOUND_TITLE] or traits[tr.FIGURE]
    narrows = narrows or (
        traits[tr.OPENS_FIGURE] and traits[tr.MEASURE] and not last[-4:].isalpha()
    )
    if narrows or traits[tr.LOWER] or (traits[tr.EQUATION] and not traits[tr.PHRASE]):
        return " ".join(outer[:-1]), outer[-1], last
    return " ".join(outer), last, ""


def _bare_unit(text: str) -> str:
    """The V of "[V]", and of "Voc (V)"."""
    found = _BRACKETED_UNIT.fullmatch(text)
    return found[1] if found else text


def _key(text: str) -> str:
    return clean_key(tr.without_note(texts.unbroken(text)))


def _joined(line: Line, columns: list[int], taken: list[Slot], mark: str = " ") -> str:
    slots = (slot for slot in dict.fromkeys(line[n] for n in columns) if slot not in taken)
    cells = (" ".join(clean_value(tr.without_note(slot.text)).split()) for slot in slots)
    return mark.join(dict.fromkeys(filter(None, cells)))


def _spread(slots: list[Slot], titles: Sequence[Title]) -> list[Slot]:
    """A lone cell among models is of them all, where nothing shows that the others are blank."""
    cells = own_cells(slots)
    is_open = len(cells) == 1 and all(title.model and not title.limit for title in titles)
    is_placed = is_open and cells[0] in (slots[0], *slots[(len(slots) - 1) // 2 :][:2])
    return cells * len(slots) if is_placed else slots


def _specs(
    row: Row, slots: list[Slot], titles: Sequence[Title]
) -> Iterator[tuple[str | None, Spec, Slot]]:
    """A row's specs, by model and condition."""
    is_common = len(set(slots)) == 1
    if is_common and slots[0].text:
        whole = titles[0] if len(titles) == 1 else Title()
        yield from ((None, spec, slots[0]) for spec, _ in _of_limits(row, [(slots[0], whole)]))
    if is_common and len({title.model for title in titles}) == 1:
        return
    groups: dict[tuple[str, str, str], list[tuple[Slot, Title]]] = {}
    for slot, title in zip(slots, titles, strict=True):
        own = Title(title.model) if is_common else title
        groups.setdefault((own.model, own.condition, own.unit), []).append((slot, own))
    for (model, _, _), cells in groups.items():
        yield from ((model or None, spec, slot) for spec, slot in _of_limits(row, cells))


def _of_limits(row: Row, cells: list[tuple[Slot, Title]]) -> Iterator[tuple[Spec, Slot]]:
    """A minimum and a maximum are one range. Any other value has its limit as a condition."""
    titles: dict[Slot, Title] = {}
    for slot, title in cells:
        if clean_value(slot.text):
            titles[slot] = replace(title, limit=None, limit_text="") if slot in titles else title
    ends = {t.limit: s for s, t in titles.items() if _NUMBER.fullmatch(s.text)}
    if "min" in ends and "max" in ends:
        low, high = ends["min"], ends["max"]
        title = replace(titles.pop(low), limit_text="")
        del titles[high]
        yield _spec(row, f"{low.text} … {high.text}", title), low
    for slot, title in titles.items():
        yield _spec(row, clean_value(slot.text), title), slot


def _spec(row: Row, value: str, title: Title) -> Spec:
    unit = row.unit or title.unit
    if unit and _ENDS_IN_FIGURE.search(value) and not texts.is_standard(value):
        number, bracket, remark = value.partition(" (")
        value = f"{number} {unit}{bracket}{remark}" if remark[:1].isalpha() else f"{value} {unit}"
    rating = _RATING.search(row.group or "")
    said = title.limit_text, title.condition or (rating and rating[0]), row.condition
    condition = ", ".join(filter(None, said))
    symbol = row.symbol if row.symbol != row.key else ""
    return Spec(
        key=row.key,
        value=value,
        group=row.group,
        condition=condition or None,
        symbol=symbol or None,
    )


def _with_lines_joined(facts: list[Fact]) -> list[Fact]:
    """Values that follow each other under one key and condition are the lines of one value."""
    by_model: dict[str | None, list[Fact]] = {}
    for fact in facts:
        by_model.setdefault(fact.model, []).append(fact)
    joined = []
    for own in by_model.values():
        for _, run in groupby(
            own, lambda f: (f.spec.key, f.spec.symbol, f.spec.condition, f.spec.group, f.unit)
        ):
            first, *others = run
            lines = dict.fromkeys(fact.spec.value for fact in (first, *others))
            value = "\n".join(lines)
            joined.append(
                replace(first, spec=replace(first.spec, value=value)) if others else first
            )
    return joined
