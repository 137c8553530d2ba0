"""Tables that are more than keys beside values: of several models, of other products, or across."""

from specsift.document import Outline
from specsift.document.grid import table_of
from specsift.knowledge.folding import words_of
from specsift.knowledge.words import Words
from specsift.normalize import lexicon
from specsift.readers.specs.grids import LONGEST_NAME, WideTables
from specsift.readers.specs.naming import Naming, purpose_mask
from specsift.readers.specs.phrases import PagePhrases
from specsift.records import Spec, Variant
from specsift.tables import traits as tr
from specsift.tables.facts import Fact, FactReader
from specsift.tables.grid import Line, grid_from, own_cells
from specsift.tables.layout import Layout, layouts_of

# A table that is less likely one of properties is left to the judges of pairs.
_LIKELY = 0.7
# One letter or word of a size chart may be chance; this many are not.
_SIZE_WORDS = 3
# From this many rows and columns of figures, a table is no list of pairs.
_MATRIX = 4
# The judges of pairs read up to two in a row, which is left to them unless all are measures.
_PAIRS_ACROSS = 2
_OVERLAY = purpose_mask("overlay")
_UNRELATED = purpose_mask("reviews", "others", "comparison")


def read_tables(phrases: PagePhrases, names: Naming, grids: list[int]) -> WideTables:
    """Read those of the `grids` that have their keys along one edge."""
    found, words = WideTables(), phrases.words
    for container in grids:
        if names.around(container).far & _OVERLAY:
            continue
        table, elements = table_of(phrases.outline, container)
        lines = grid_from(table.rows)
        if len(lines) < 2 or len(lines[0]) < 3:
            continue
        start, end = phrases.extent(container)
        if _is_size_chart(lines, words):
            found.claimed.append((start, end))
            continue
        layouts = [each for each in layouts_of(lines, words) if _is_wide(each, words)]
        if not layouts and not _is_matrix(lines, words):
            continue
        found.claimed.append((start, end))
        if _are_terms(layouts, words):
            continue
        reader = FactReader(words, any_name=True)
        facts = [fact for layout in layouts for fact in reader.facts(table, layout)]
        variants = _variants(facts)
        heads = [elements[s.number][s.column] for each in layouts for s in _heads(each)]
        if not variants:
            found.specs += [(start, fact.spec) for fact in facts]
        elif not _link_elsewhere(phrases.outline, heads) and not _compares(
            phrases, [v.name for v in variants], start, names.around(container).near
        ):
            found.variants += variants
    return found


def _is_wide(layout: Layout, words: Words) -> bool:
    """Whether it is surely a table of properties, and more than the judges of pairs can read."""
    keys = layout.columns("key")
    values = [n for n in layout.columns("value") if any(line[n].text for line in layout.body)]
    sides = sum(layout.roles[n - 1] != "value" for n in values)
    cells = [tr.traits_of(line[n].text, words) for line in layout.body for n in values]
    is_figured = 3 * sum(each[tr.OPENS_FIGURE] for each in cells) >= sum(
        c[tr.FILLED] for c in cells
    )
    is_measured = all(each[tr.MEASURE] for each in cells)
    if layout.is_turned:
        is_wide = len(layout.body) + len(layout.headings) > 2 and is_figured
    elif layout.headings:
        is_wide = len(values) > sides or bool(layout.columns("unit", "method"))
    else:
        is_compared = len(values) > sides + 1 and len(layout.body) > _MATRIX
        is_wide = is_compared or (is_figured and bool(layout.columns("unit")))
    return layout.chance >= _LIKELY and (
        is_wide or min(len(keys), sides) > _PAIRS_ACROSS - is_measured
    )


def _are_terms(layouts: list[Layout], words: Words) -> bool:
    """Whether most keys are of price, delivery and the like."""
    keys = [line[each.roles.index("key")].text for each in layouts for line in each.body]
    return 2 * sum(lexicon.describe(key, words)[lexicon.NON_SPEC] for key in keys) > len(keys)


def _is_matrix(lines: list[Line], words: Words) -> bool:
    """Figures under titles that say too little. No pair can be trusted, so none is given."""
    if len(lines) < _MATRIX or len(lines[0]) < _MATRIX:
        return False
    cells = [slot for line in lines[1:] for slot in own_cells(line)[1:]]
    figures = sum(tr.traits_of(slot.text, words)[tr.OPENS_FIGURE] for slot in cells)
    return len(cells) > 2 * len(lines) and 4 * figures > 3 * len(cells)


def _is_size_chart(lines: list[Line], words: Words) -> bool:
    """Whether the edges name clothing sizes and parts of the body."""
    body = words.phrases("sheets", "columns", "body")
    edges = {slot.text for slot in (*lines[0], *lines[1], *(line[0] for line in lines))}
    found = sum(body.within(text) if len(text) > len("xxl") else text in body for text in edges)
    return found >= _SIZE_WORDS


def _heads(layout: Layout) -> Line:
    return own_cells([line[n] for line in layout.headings for n in layout.columns("value")])


def _link_elsewhere(outline: Outline, heads: list[int]) -> bool:
    cells = (outline.elements[head] for head in heads)
    links = sum(cell.select_one('a[href]:not([href^="#"])') is not None for cell in cells)
    return 2 * links >= len(heads) > 0


def _variants(facts: list[Fact]) -> list[Variant]:
    models: dict[str, list[Spec]] = {}
    for fact in facts:
        if fact.model:
            models.setdefault(fact.model, []).append(fact.spec)
    return [Variant(name=name, specs=tuple(specs)) for name, specs in models.items()]


def _compares(phrases: PagePhrases, heads: list[str], start: int, purposes: int) -> bool:
    """Whether the heads are other products or a forum's, and not models of this page's."""
    forum = phrases.words.phrases("sheets", "columns", "forum")
    if any(head in forum for head in heads):
        return True
    first_words = {(words_of(head) or [""])[0] for head in heads}
    if len(first_words) == 1:
        return False
    title = words_of(phrases.title[:LONGEST_NAME])
    # The page's own product stands beside others that its title does not mention.
    rivals = bool(title) and title[0].isalpha() and title[0] in first_words - {""}
    above = (phrases.text(n, n + 1) for n in range(max(start - 2, 0), start + 1))
    return (
        (rivals and not first_words <= set(title))
        or bool(purposes & _UNRELATED)
        or any(lexicon.describe(text, phrases.words)[lexicon.NON_SPEC_HEADING] for text in above)
    )
