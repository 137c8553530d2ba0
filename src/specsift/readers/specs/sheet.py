"""From a page to its sheet."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from specsift.document import Page, any_tile
from specsift.errors import InputError
from specsift.readers.specs.choice import Pair, choose
from specsift.readers.specs.grids import WideTables, find_grids
from specsift.readers.specs.judge import Judge, shipped_judge
from specsift.readers.specs.naming import Naming, purpose_mask
from specsift.readers.specs.phrases import PagePhrases
from specsift.readers.specs.proposals import Proposals
from specsift.readers.specs.sections import sections
from specsift.records import Spec, Variant
from specsift.scoring.arrays import Floats

# It takes two products to make a row of them.
_REPEATS = 2
# The few pairs that a tile shows seldom convince the judge as a sheet does.
_SURE = 0.9
_COMPARISON = purpose_mask("comparison")


def without_others(phrases: PagePhrases, pairs: list[Pair], names: Naming) -> list[Pair]:
    """The pairs, less the recurring or unsure ones in tiles, and those recurring in comparisons."""
    outline = phrases.outline
    suspects = (pair for pair in pairs if pair.uses >= _REPEATS or pair.confidence < _SURE)
    rows = {pair: phrases.parent.item(pair.middle) for pair in suspects}
    repeated = (pair for pair in rows if pair.uses >= _REPEATS)
    others = {pair for pair in repeated if names.around(rows[pair]).far & _COMPARISON}
    others.update(pair for pair, row in rows.items() if any_tile(outline, outline.ancestry(row)))
    return [pair for pair in pairs if pair not in others] if others else pairs


# A sheet of 100,000 rows stays within this. Each phrase may take 3 kB while it is judged.
MAX_PHRASES = 500_000
# Pairs that begin within this many phrases of each other are of one block.
_BLOCK_STEP = 12


class Sheet(Struct, frozen=True):
    """A page's visible specifications, and those of each model if it tabulates several."""

    specs: tuple[Spec, ...] = ()
    variants: tuple[Variant, ...] = ()


def read_sheet(page: Page, judge: Judge | None = None) -> Sheet:
    """The pairs that the judge accepts and those of wider tables, in page order."""
    return read_sheets([page], judge)[0]


def read_sheets(pages: Sequence[Page], judge: Judge | None = None) -> list[Sheet]:
    """The sheet of each page. A step is quicker when repeated, so each is taken for all in turn."""
    judge = judge or shipped_judge()
    phrases = [_phrases(page) for page in pages]
    names = [Naming(page.outline) for page in pages]
    proposals = [judge.propose(one) for one in phrases]
    chances = [*map(judge.weigh, phrases, proposals, names)]
    return [*map(_sheet, phrases, proposals, chances, names)]


def _sheet(
    phrases: PagePhrases, proposals: Proposals | None, chances: Floats, names: Naming
) -> Sheet:
    tables = WideTables()
    if grids := find_grids(phrases):
        from specsift.readers.specs.tables import read_tables  # most pages have none

        tables = read_tables(phrases, names, grids)
    pairs = choose(phrases, proposals, chances) if proposals else []
    pairs = without_others(phrases, tables.unclaimed(pairs), names)
    placed = sorted([*_placed(phrases, pairs), *tables.specs], key=lambda entry: entry[0])
    return Sheet(_merged(placed), tuple(dict.fromkeys(tables.variants)))


def _phrases(page: Page) -> PagePhrases:
    outline = page.outline
    room = MAX_PHRASES - len(outline.texts)
    if len(outline.plain) > room and sum(map(outline.plain.count, ":\uff1a\n")) > room:
        cause = f"it has over {MAX_PHRASES:,} texts, lines and labels; split it into smaller pages"
        raise InputError(page.source, "too_large", cause)
    return PagePhrases(outline, page.words)


def _placed(phrases: PagePhrases, pairs: list[Pair]) -> Iterable[tuple[int, Spec]]:
    for pair, group in zip(pairs, sections(phrases, pairs), strict=True):
        where = phrases.outline.xpath(phrases.holder(pair.middle, pair.end))
        confidence = round(pair.confidence, 2)
        spec = Spec(key=pair.key, value=pair.value, group=group, where=where, confidence=confidence)
        yield pair.start, spec


def _merged(placed: list[tuple[int, Spec]]) -> tuple[Spec, ...]:
    """Identical pairs once. A summary repeats the full sheet, so the larger block keeps them."""
    pairs = [(spec.key.casefold(), " ".join(spec.value.split())) for _, spec in placed]
    if len(set(pairs)) == len(pairs):
        return tuple([spec for _, spec in placed])
    blocks, block, previous = [], 0, 0
    for start, _ in placed:
        block += start - previous > _BLOCK_STEP
        blocks.append(block)
        previous = start
    sizes = Counter(blocks)
    kept: dict[tuple[str, str], tuple[int, Spec]] = {}
    for (_, spec), pair, block in zip(placed, pairs, blocks, strict=True):
        if pair not in kept or sizes[block] > kept[pair][0]:
            kept.pop(pair, None)
            kept[pair] = sizes[block], spec
    return tuple(spec for _, spec in kept.values())
