"""One product's document to one cell for each column."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from specsift.document import Page, TextLine
from specsift.filling.agreement import group_of
from specsift.filling.candidates import Candidate, candidates_in
from specsift.filling.features import features_of
from specsift.filling.fields import field_cell
from specsift.filling.passages import Document
from specsift.filling.ranking import Candidates, Ranked, shipped_ranker
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold, folded_packed
from specsift.normalize.cells import spec_source
from specsift.normalize.conversion import measures_in
from specsift.normalize.headings import Column, is_pinned
from specsift.normalize.models import is_mentioned, is_order_code
from specsift.records import Alternative, Evidence, Product

#: The least chance at which a cell is filled.
BAR = 0.7
# A less likely value is not worth a person's look, and neither are more than a few.
_DOUBTFUL, _MOST_DOUBTFUL = 0.15, 3
# No document has more candidates for one column that are worth weighing.
_MOST_CANDIDATES = 400
_LONGEST_QUOTE = 200
_REMARKS = re.compile(r"\(([^\W\d][^()]*)\)|(?:@|\bat )\s*(.+)")

Text = Page | Sequence[TextLine] | None


class FilledCell(Struct, frozen=True):
    """A column's value, if the document states it surely enough, and those that were left out."""

    chosen: Alternative | None = None
    doubtful: tuple[Alternative, ...] = ()


def fill_cells(columns: Sequence[Column], document: Document) -> list[FilledCell]:
    """The cell of each column."""
    fields = [field_cell(column, document) for column in columns]
    found = [
        [] if field is not None else candidates_for(column, document)
        for column, field in zip(columns, fields, strict=True)
    ]
    ranked = map(_cell, found, _rank(columns, found))
    return [FilledCell(*f) if f is not None else c for f, c in zip(fields, ranked, strict=True)]


def document_of(product: Product, text: Text, model: str | None, domain: Domain) -> Document | None:
    """What a typed record and its text say of one model; None if they do not have that model."""
    if not model or not folded_packed(model):
        return Document(product, text, None, domain)
    document = Document(product, text, model, domain)
    specs = (passage.spec for passage in document.passages)
    stated = fold("\n".join(f"{spec.key} {spec.condition or ''} {spec.value}" for spec in specs))
    if is_mentioned(model, stated, document.variant):
        return document
    if is_mentioned(model, f"{stated}\n{document.lines.folded}", document.variant):
        return document
    return document if document.is_pdf and is_order_code(model, product.name) else None


def candidates_for(column: Column, document: Document) -> list[Candidate]:
    """The candidates in the pairs and the title, and in the text too if no key is the heading."""
    passages = document.passages
    if column.key:
        return candidates_in([p for p in passages if is_pinned(column, p.spec.key)], column)
    telling = document.lists.telling(column.name.all)
    if column.kind == "count" or (column.kind == "number" and not column.dimension):
        said = telling | document.reader.terms(column.printed_unit or "")
        keyed = said | document.lists.akin_to(telling)
        passages = [p for p in passages if not keyed.isdisjoint(p.key.all) or p.mentions(said)]
    found = candidates_in(passages, column)
    if not any(_is_keyed(candidate, column) for candidate in found):
        sought = telling.union(*(choice.terms for choice in column.choices))
        measure = column.dimension or fold(column.printed_unit or "")
        # A page has too many lengths for the unit to say which is meant.
        found += candidates_in(document.lines_with(sought, measure * (measure != "length")), column)
    return found[:_MOST_CANDIDATES]


def _is_keyed(candidate: Candidate, column: Column) -> bool:
    key, lists = candidate.passage.key, candidate.passage.document.lists
    is_named = lists.share_found(column.name, key.all | candidate.added) == 1
    return is_named and lists.share_found(key, column.name.all | column.remark) > 0.5


def described(found: Sequence[Candidate], column: Column) -> Candidates:
    """A column's candidates as the ranker takes them."""
    features = np.array(features_of(found, column), np.float32)
    name = column.attribute, column.remark, column.figures
    return Candidates(name, features, group_of(found), [each.position for each in found])


def _rank(columns: Sequence[Column], found: Sequence[list[Candidate]]) -> list[list[Ranked]]:
    """Each column's values by their chance."""
    row = [described(own, column) for column, own in zip(columns, found, strict=True) if own]
    ranked = iter(shipped_ranker().rank(row) if row else ())
    return [next(ranked) if own else [] for own in found]


def _cell(candidates: list[Candidate], ranked: list[Ranked]) -> FilledCell:
    likely = [
        Alternative(candidates[r.candidate].value, _evidence(candidates[r.candidate], r.chance))
        for r in ranked
        if r.chance >= _DOUBTFUL
    ]
    if not ranked or ranked[0].chance < BAR:
        return FilledCell(None, tuple(likely[:_MOST_DOUBTFUL]))
    return FilledCell(likely[0], tuple(likely[1:]))


def _evidence(candidate: Candidate, confidence: float) -> Evidence:
    spec = candidate.passage.spec
    is_long = len(spec.value) > _LONGEST_QUOTE
    return Evidence(
        key=spec.key or None,
        value=(candidate.near or spec.value)[:_LONGEST_QUOTE] if is_long else spec.value,
        condition=_condition(candidate),
        source=spec_source(candidate.passage.document.product, spec),
        where=spec.where,
        confidence=round(confidence, 2),
    )


def _condition(candidate: Candidate) -> str | None:
    """The words that qualify a number: its table's, and those beside it."""
    spec = candidate.passage.spec
    if candidate.number is None:
        return spec.condition
    bounds = [bound for m in measures_in(spec.parsed) if (bound := getattr(m, "bound", None))]
    remarks = ("".join(remark) for remark in _REMARKS.findall(candidate.near))
    return ", ".join(filter(None, [*bounds[:1], spec.condition, *remarks])) or None
