"""Tables that are more than keys beside values: of several models, of other products, or across."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from specsift.document import Outline, grid_of
from specsift.knowledge import words
from specsift.readers.specs import lexicon
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.choice import Pair
from specsift.readers.specs.naming import Naming, purpose_mask
from specsift.readers.specs.phrases import TAG, Phrases
from specsift.readers.specs.proposals import Proposals
from specsift.readers.specs.wording import clean_key, clean_value
from specsift.records import Spec, Variant

# A row or column holds keys if the pool recognises this share of it.
_KEY_SHARE = 0.4
# Rows enough to tell what a column holds.
_SAMPLE = 30
# These tables are read by rule; the figure only ranks them below the judge's surest pairs.
_CONFIDENCE = 0.9
_UNRELATED = purpose_mask("reviews", "others", "sizes")


@dataclass(frozen=True, slots=True)
class Cell:
    """A grid's cell: its element (-1 for none) and text."""

    element: int
    text: str


Line = Sequence[Cell]


@dataclass(slots=True)
class Tables:
    """What such tables give, and the ranges of phrases from which no other pair may be taken."""

    specs: list[tuple[int, Spec]] = field(default_factory=list)
    variants: list[Variant] = field(default_factory=list)
    claimed: list[tuple[int, int]] = field(default_factory=list)

    def unclaimed(self, pairs: list[Pair]) -> list[Pair]:
        """The pairs whose keys lie in none of these tables."""
        if not self.claimed:
            return pairs
        taken = {place for start, end in self.claimed for place in range(start, end)}
        return [pair for pair in pairs if pair.start not in taken]


def read_tables(phrases: Phrases, proposals: Proposals | None, names: Naming) -> Tables:
    """Read every grid of three or more columns that has its keys along one edge."""
    found, outline = Tables(), phrases.outline
    for container in _containers(phrases, proposals):
        rows = _trimmed(outline, grid_of(outline, container))
        if len(rows) < 2 or len(rows[0]) < 2:
            continue
        columns: list[Line] = list(zip(*rows, strict=True))
        if _has_models_in_columns(outline, rows, columns):
            keys, *models = columns
            named = 0
        elif _has_keys_above(rows, columns):
            keys, *models = rows
            named = next((n for n, cell in enumerate(keys) if _is_model_label(cell.text)), 0)
        else:
            continue
        start, end = phrases.boundary_of[[outline.starts[container], outline.ends[container]]]
        found.claimed.append((start, end))
        if _is_size_chart(keys, models) or names.around(container).far & _UNRELATED:
            continue
        if _is_one_row(keys, models):
            found.specs += [(start, spec) for spec in _specs(outline, keys, models)]
        elif not _compares_products(phrases, container, [m[named] for m in models], names):
            found.variants += _variants(outline, keys, models, named)
    return found


def _containers(phrases: Phrases, proposals: Proposals | None) -> list[int]:
    """Innermost tables with wide rows, and other elements whose rows line up around known keys."""
    kinds, parents, outline = phrases.kinds[:-1], phrases.parents, phrases.outline
    children = np.bincount(parents[1:], minlength=len(parents))
    wide = np.flatnonzero((kinds == TAG["tr"]) & (children > 2))
    tables = set(parents[parents[wide]].tolist())
    tables = {t for t in tables if not outline.elements[t].select_one("table")}
    if proposals is not None:
        known = (proposals.words[lexicon.KNOWN] > 0) & (proposals.row_size > 2)
        rows = phrases.parent[proposals.keys.end[known]]
        rows = rows[(kinds[rows] != TAG["tr"]) & (children[rows] > 2) & (rows > 0)]
        containers = (np.bincount(parents[rows]) > 1).nonzero()[0]
        if not len(containers):
            return sorted(tables)
        # All of a container's rows are equally wide if the mean square is the mean squared.
        cells = np.bincount(parents[1:], children[1:], len(parents))[containers]
        squares = np.bincount(parents[1:], children[1:] ** 2, len(parents))[containers]
        even = (squares * children[containers] == cells**2) & (children[containers] > 1)
        tables.update(containers[even].tolist())
    return sorted(tables)


def _trimmed(outline: Outline, grid: list[list[int]]) -> list[Line]:
    """The grid's cells, without its titles above, and without empty rows and columns."""
    cells = {-1: Cell(-1, "")}
    for element in {element for row in grid for element in row} - {-1}:
        cells[element] = Cell(element, outline.text(outline.starts[element], outline.ends[element]))
    rows = [[cells[element] for element in row] for row in grid]
    rows = [row for row in rows if any(cell.text for cell in row)]
    first = next((n for n, row in enumerate(rows) if len({c for c in row if c.text}) > 1), len(rows))
    columns = dict.fromkeys(zip(*rows[first:], strict=True))
    return list(zip(*(column for column in columns if any(c.text for c in column)), strict=True))


def _key_share(line: Line) -> float:
    texts = {cell.text for cell in line[:_SAMPLE] if cell.text}
    return sum(map(lexicon.reads_as_key, texts)) / max(len(texts), 1)


def _among(text: str, *lists: str) -> bool:
    return any(text in words.phrases("sheets", "columns", name) for name in lists)


def _is_model_label(text: str) -> bool:
    return _among(text, "model") or _among(text.partition(" ")[0], "model") and not text.isalpha() and not lexicon.describe(text)[lexicon.KNOWN]


def _has_models_in_columns(outline: Outline, rows: list[Line], columns: list[Line]) -> bool:
    corner, *heads = rows[0]
    if len({head.element for head in heads}) < 2 or _key_share(columns[0][1:]) < _KEY_SHARE:
        return False
    headed = (
        not corner.text
        or _among(corner.text, "key", "model")
        or (lexicon.describe(corner.text)[lexicon.SPEC_HEADING] and len(columns) < 5)
        or all(head.element >= 0 and outline.tags[head.element] == "th" for head in heads)
    )
    return (
        bool(headed)
        and sum(bool(head.text) for head in heads) > 1
        and not any(_among(head.text, "key", "value", "unit", "other") for head in heads)
        and not any(lexicon.describe(head.text)[lexicon.KNOWN] for head in heads)
        and all(_key_share(column[1:]) < _KEY_SHARE for column in columns[1:-1])
    )


def _has_keys_above(rows: list[Line], columns: list[Line]) -> bool:
    heads = [head for head in rows[0] if head not in rows[1]]
    values = [cell.text for row in rows[1:_SAMPLE] for cell in row if cell not in rows[0]]
    return (
        len(set(heads)) > 2
        and not any(_among(head.text, "value", "unit") and not _is_model_label(head.text) for head in heads[1:])
        and not any(head.text.endswith(":") or ": " in head.text for head in heads[1::2])
        and _key_share(heads) + _is_model_label(heads[0].text) * 0.2 >= _KEY_SHARE
        and _key_share(heads[1::2]) > 0
        and _key_share([cell for cell in columns[0][1:] if cell not in rows[0]]) < _KEY_SHARE
        and _key_share(rows[1]) < _key_share(heads) / 2
        and sum(any(map(str.isdigit, text)) for text in values) * 3 >= sum(map(bool, values))
    )


def _is_size_chart(keys: Line, models: list[Line]) -> bool:
    edges = {cell.text for cell in (*keys, *(model[0] for model in models))}
    body = words.phrases("sheets", "columns", "body")
    measures = sum(len(text) > 3 and body.within(text) for text in edges)
    return measures + sum(text in body for text in edges if len(text) <= 3) > 2


def _is_one_row(keys: Line, models: list[Line]) -> bool:
    """Whether the lines under the keys are one product's, some values taking several of them."""
    return len(models) == 1 or keys[0] == models[0][0] == models[-1][0]


def _compares_products(phrases: Phrases, container: int, heads: Line, names: Naming) -> bool:
    """Whether the heads are products in their own right, and not models of this page's."""
    outline = phrases.outline
    links = (outline.elements[head.element].select_one("a[href]") for head in heads if head.text)
    leaving = sum(link is not None and not (link.attr("href") or "#").startswith("#") for link in links)
    if leaving * 2 >= len(heads):
        return True
    first_words = [(words.words_of(head.text) or [""])[0] for head in heads]
    if len(set(first_words)) == 1:
        return False
    titled = np.flatnonzero(phrases.inside[ph.IN_TITLE])
    title = words.words_of(phrases.text(titled[0], titled[0] + 1)) if len(titled) else []
    rivals = bool(title) and title[0] in first_words and not set(first_words) <= set(title)
    start = phrases.boundary_of[outline.starts[container]]
    above = (phrases.text(n, n + 1) for n in range(max(start - 2, 0), start + 1))
    return (
        (rivals and title[0].isalpha())
        or bool(names.around(container).far & purpose_mask("comparison"))
        or any(lexicon.describe(text)[lexicon.FOREIGN_HEADING] for text in above)
    )


def _variants(outline: Outline, keys: Line, models: list[Line], named: int) -> Iterator[Variant]:
    for model in models:
        if model[named].text and len(set(model)) > 1:
            others = [cell if n != named else Cell(-1, "") for n, cell in enumerate(model)]
            if specs := tuple(_specs(outline, keys, [others])):
                yield Variant(name=" ".join(model[named].text.split()), specs=specs)


def _specs(outline: Outline, keys: Line, lines: list[Line]) -> Iterator[Spec]:
    """Each key with the cells under it in `lines`. A cell across the whole table is a heading."""
    group = None
    for place, key in enumerate(keys):
        cells = [cell for cell in dict.fromkeys(line[place] for line in lines) if cell.text]
        if cells == [key]:
            group = clean_key(key.text)
        elif value := clean_value("\n".join(cell.text for cell in cells)):
            if name := clean_key(key.text):
                where = outline.xpath(cells[0].element)
                yield Spec(key=name, value=value, group=group, where=where, confidence=_CONFIDENCE)
