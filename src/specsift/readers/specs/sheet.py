"""From a page to its sheet."""

from collections.abc import Iterable

from msgspec import Struct

from specsift.document import Page
from specsift.readers.specs.choice import Pair, choose
from specsift.readers.specs.judge import Judge, shipped_judge
from specsift.readers.specs.naming import Naming
from specsift.readers.specs.phrases import Phrases
from specsift.readers.specs.sections import sections
from specsift.readers.specs.tables import read_tables
from specsift.records import Spec, Variant


class Sheet(Struct, frozen=True):
    """A page's visible specifications, and those of each model if it tabulates several."""

    specs: tuple[Spec, ...] = ()
    variants: tuple[Variant, ...] = ()


def read_sheet(page: Page, judge: Judge | None = None) -> Sheet:
    """The pairs that the judge accepts and those of wider tables, in page order."""
    judge = judge or shipped_judge()
    phrases, names = Phrases(page.outline), Naming(page.outline)
    proposals = judge.propose(phrases)
    tables = read_tables(phrases, names)
    pairs = choose(phrases, proposals, *judge.weigh(phrases, proposals, names)) if proposals else []
    pairs = tables.unclaimed(pairs)
    placed = [*_placed(phrases, pairs), *tables.specs]
    placed.sort(key=lambda entry: entry[0])
    return Sheet(_merged(spec for _, spec in placed), tuple(dict.fromkeys(tables.variants)))


def _placed(phrases: Phrases, pairs: list[Pair]) -> Iterable[tuple[int, Spec]]:
    for pair, group in zip(pairs, sections(phrases, pairs), strict=True):
        where = phrases.outline.xpath(phrases.holder(pair.middle, pair.end))
        confidence = round(pair.confidence, 2)
        spec = Spec(key=pair.key, value=pair.value, group=group, where=where, confidence=confidence)
        yield pair.start, spec


def _merged(specs: Iterable[Spec]) -> tuple[Spec, ...]:
    """Identical pairs once. Of a summary's row and the full sheet's, the surer one is kept."""
    kept: dict[tuple[str, str], Spec] = {}
    for spec in specs:
        pair = spec.key.casefold(), " ".join(spec.value.split())
        if pair not in kept or spec.confidence > kept[pair].confidence:
            kept.pop(pair, None)
            kept[pair] = spec
    return tuple(kept.values())
