"""Learning a wrapper's blocks from one page. The ways differ only in how they rate a cluster.

After Walther, Hähne, Schuster and Schill (ICEIS 2010), sections 4.1.1 to 4.1.3.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import inf

from msgspec.structs import replace

from specsift.document import Outline, Page, within_limits
from specsift.errors import InputError
from specsift.knowledge import fold_key
from specsift.knowledge.words import Words
from specsift.normalize.money import find_money
from specsift.readers.specs import Sheet, read_sheet
from specsift.readers.specs.lexicon import reads_as_key
from specsift.readers.wrappers.blocks import Row
from specsift.readers.wrappers.clusters import Clusters
from specsift.readers.wrappers.doubts import may_nest
from specsift.readers.wrappers.format import Wrapper
from specsift.readers.wrappers.learner import Learner, Rating
from specsift.records import Spec

# A cluster's score is the sum of its rows' votes. A row that says nothing either way costs little,
# since most of a real sheet's keys are on no list.
_FOR, _AGAINST, _UNKNOWN = 1.0, -1.0, -0.15
# Products of two kinds share few keys, and most languages compound theirs.
_HINT = 0.4
# Of the clusters with the user's key, the one that automatic extraction confirms beats a larger one.
_SHEET_FIRST = 10
# A longer key is a sentence.
_KEY_WORDS = 6
_NO_KEYS = ("a", "button", "h1", "h2", "h3")
# So many of a cell's first characters show whether a key may begin in it.
_OPENING = 3
_BULLETS = " \t\r\n\xa0\u200e\u200f\u2013-•·*:\uff1a"
# A block that automatic extraction passed over needs this many keys of the pool, and more known
# keys than strange ones.
_POOLED_KEYS = 3
# Sure enough to make a sheet, but not to join the pool, which would feed on its own finds.
_POOLED = 0.8


def learn_automatically(page: Page, sheet: Sheet | None = None) -> Wrapper | None:
    """The clusters that hold what automatic extraction reads, which is `sheet` if that is given.

    None unless their rows are exactly that, so the wrapper is safe to use without review.
    """
    sheet = sheet or read_sheet(page)
    keys = {spec.key for spec in sheet.specs}
    openings = {key[:length] for key in keys for length in range(1, _OPENING + 1)}
    texts = (text.lstrip(_BULLETS)[:_OPENING].rstrip(_BULLETS) for text in page.outline.texts)
    learner = Learner(page, (), sheet, [n for n, text in enumerate(texts) if text in openings])
    learner.take_sheet()
    if not learner.has_only_the_sheet():
        return None
    return learner.wrapper("from automatic extraction", selective=False)


def with_known_blocks(page: Page, sheet: Sheet, pool: Collection[str]) -> Sheet:
    """The sheet, and the blocks outside it that have mostly keys of `pool` or shipped ones.

    The feedback loop of "Extraction of Product Specifications from the Web - Going Beyond Tables
    and Lists", section 3.2.
    """
    if not pool or sheet.variants:
        return sheet
    outline, known = page.outline, page.words.known_keys
    labels = [text.partition(":")[0].strip(_BULLETS).casefold() for text in outline.texts]
    if len(pooled := {label for label in labels if label in pool}) < _POOLED_KEYS:
        return sheet
    read = {fold_key(spec.key) for spec in sheet.specs}
    said = "\n".join(f"{spec.key}\n{spec.value}\n{spec.group}" for spec in sheet.specs).casefold()
    pooled = {key for key in pooled - read if key not in said}
    if len(pooled) < _POOLED_KEYS:
        return sheet

    def rating(rows: Sequence[Row]) -> float:
        keys = {row.folded for row in rows if _is_plain(outline, row, page.words)} - read
        hits = sum(key in known or key in pool for key in keys)
        misread = any(fold_key(row.value) in pool for row in rows) or _reading(rows, page.words) < 0
        is_sure = len(keys & pooled) >= _POOLED_KEYS and 2 * hits > len(rows) and not misread
        return hits * _FOR if is_sure else 0

    learner = Learner(page, (), sheet, [n for n, label in enumerate(labels) if label in pooled])
    learner.take_all(rating)
    found = (
        Spec(key=row.key, value=row.value, where=outline.xpath(row.holder), confidence=_POOLED)
        for row in learner.rows
        if row.folded not in read
    )
    return replace(sheet, specs=(*sheet.specs, *found))


@within_limits
def learn_by_knowledge(
    page: Page, pool: Collection[str] = (), *, selective: bool = False
) -> Wrapper | None:
    """The clusters with most known keys. `pool` adds folded keys to those that are shipped.

    Here and below, the blocks of automatic extraction are taken too, unless `selective`.
    """
    learner, known = Learner(page), page.words.known_keys
    is_alone = selective or not learner.sheet

    def rating(rows: Sequence[Row]) -> float:
        hits = sum(key in known or key in pool for key in {row.folded for row in rows})
        hints = _hints(page.outline, rows, page.words) if hits and is_alone else 0
        return hits * _FOR + (len(rows) - hits) * _UNKNOWN + hints + _reading(rows, page.words)

    return _learn(learner, rating, "by knowledge", selective)


@within_limits
def learn_by_second_page(page: Page, other: Page, *, selective: bool = False) -> Wrapper | None:
    """The clusters whose keys `other` has in the same markup, and not all with the same values."""
    learner, theirs, known = Learner(page), Clusters(other), page.words.known_keys
    is_alone = selective or not learner.sheet
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    for cluster in theirs:
        for row in cluster.rows:
            values[_marked(theirs.outline, row)].add(row.value)

    def rating(rows: Sequence[Row]) -> float:
        marked = {
            _marked(page.outline, r): r.value
            for r in rows
            if _is_plain(page.outline, r, page.words)
        }
        shared = [value in values[key] for key, value in marked.items() if key in values]
        # What both pages say word for word is the template's own text, such as a menu.
        evidence = 0 if all(shared) else len(shared)
        # Beside a sheet, shared labels of which none is known are delivery terms and ratings.
        if not is_alone and known.isdisjoint(key for key, _ in marked):
            evidence = 0
        hints = _hints(page.outline, rows, page.words) if evidence and is_alone else 0
        return (
            evidence * _FOR + (len(rows) - evidence) * _UNKNOWN + hints + _reading(rows, page.words)
        )

    return _learn(learner, rating, "by a second page", selective)


@within_limits
def learn_by_keys(page: Page, keys: Sequence[str], *, selective: bool = False) -> Wrapper | None:
    """The cluster of each key. Raises `InputError` for one that is not there with a value."""
    learner, known = Learner(page, keys), page.words.known_keys
    for key in keys:

        def rating(rows: Sequence[Row], wanted: str = fold_key(key)) -> float:
            if all(row.folded != wanted for row in rows):
                return -inf
            familiar = (
                len({row.folded for row in rows} & known)
                + len(rows) / 2
                + _reading(rows, page.words)
            )
            return max(learner.by_sheet(rows), 0) * _SHEET_FIRST + familiar

        if not learner.has(key) and not learner.take_best(rating, key):
            raise InputError(page.source, "example_not_found", _no_such_key(key, learner))
    if not selective:
        learner.take_sheet()
    return learner.wrapper("by example key", selective)


def _learn(learner: Learner, rating: Rating, learnt: str, selective: bool) -> Wrapper | None:
    if not selective:
        learner.take_sheet()
    learner.take_all(rating)
    return learner.wrapper(learnt, selective)


def _marked(outline: Outline, row: Row) -> tuple[str, str]:
    return row.folded, outline.tags[outline.owners[row.start]]


def _is_plain(outline: Outline, row: Row, words: Words) -> bool:
    """Whether a row could be a property at all, and is no link, button, code, offer or article."""
    clickable = any(
        outline.tags[e] in _NO_KEYS for e in outline.ancestry(outline.owners[row.start])
    )
    terse = len(row.key.split()) <= _KEY_WORDS and not may_nest(row)
    is_code = row.key.startswith(('"', "{"))
    return (
        terse
        and not (clickable or is_code)
        and next(find_money(row.value, words=words), None) is None
    )


def _hints(outline: Outline, rows: Sequence[Row], words: Words) -> float:
    """Votes for keys that are made of known words. They help only to find a page's first block."""
    return _HINT * len(
        {row.key for row in rows if reads_as_key(row.key) and _is_plain(outline, row, words)}
    )


def _reading(rows: Sequence[Row], words: Words) -> float:
    """Votes against rows that look misread: a value that is a key, or holds further pairs."""
    known, repeats = words.known_keys, len(rows) - len({row.folded for row in rows})
    swallowed = sum(
        any(fold_key(line.partition(":")[0]) in known for line in row.value.split("\n", 3)[:3])
        for row in rows
    )
    return swallowed * _AGAINST + repeats * 2 * _UNKNOWN


def _no_such_key(key: str, learner: Learner) -> str:
    from rapidfuzz import process

    keys = {row.key: row.folded for cluster in learner.candidates for row in cluster.rows}
    nearest = process.extractOne(fold_key(key), keys, score_cutoff=70)
    advice = f"did you mean {nearest[2]!r}?" if nearest else "copy one as the page spells it"
    return f"the key {key!r} is not on this page with a value beside it; {advice}"
