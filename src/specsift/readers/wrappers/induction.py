"""Learning a wrapper's blocks from one page. The ways differ only in how they rate a cluster.

After Walther, Hähne, Schuster and Schill (ICEIS 2010), sections 4.1.1 to 4.1.3.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from specsift.document import Outline, Page, any_tile
from specsift.errors import InputError
from specsift.knowledge import fold_key, foreign_keys, known_keys
from specsift.normalize.money import find_money
from specsift.readers.specs import read_sheet
from specsift.readers.specs.naming import Naming, purpose_mask
from specsift.readers.specs.wording import clean_key
from specsift.readers.wrappers.blocks import Row, specs_among
from specsift.readers.wrappers.clusters import Cluster, Clusters
from specsift.readers.wrappers.fit import pair_of, stray_labels
from specsift.readers.wrappers.format import Block, Wrapper

# A cluster's score is the sum of its rows' votes. A row that says nothing either way costs little,
# since most of a real sheet's keys are on no list.
_FOR, _AGAINST, _UNKNOWN = 1.0, -1.0, -0.15
# A block of which unaided extraction confirms half is still worth taking.
_UNCONFIRMED = -0.9
# Of the clusters with the user's key, the one that unaided extraction confirms beats a larger one.
_SHEET_FIRST = 10
# A further block needs this share of the best one's score.
_RUNNER_UP = 0.25
# A longer key is a sentence, and a row of more texts a whole part of the page.
_KEY_WORDS, _ROW_TEXTS = 6, 12
_NO_KEYS = ("a", "button", "h1", "h2", "h3")
_UNRELATED = purpose_mask("reviews", "others", "comparison")
# One known or shared key is chance: a menu has "Brand", and a form has "Size".
_CHANCE = 1.5
# A page that needs more blocks than this has no template worth keeping.
_MOST_BLOCKS = 30
# A heading stands at most this many texts above its first row.
_LOOK_BACK = 4
_HEADINGS = frozenset("h2 h3 h4 h5 h6 caption legend summary".split())

Rating = Callable[[Sequence[Row]], float]


class _Taken(NamedTuple):
    block: Block
    rows: list[Row]


def learn_unaided(page: Page) -> Wrapper | None:
    """The clusters that hold what unaided extraction reads, or None if there are none."""
    learner = _Learner(page)
    learner.take_sheet()
    return learner.wrapper("from unaided extraction", selective=False)


def learn_by_knowledge(
    page: Page, pool: Collection[str] = (), *, selective: bool = False
) -> Wrapper | None:
    """The clusters with most known keys. `pool` adds folded keys to those that are shipped.

    Here and below, the blocks of unaided extraction are taken too, unless `selective`.
    """
    known = known_keys()

    def rating(rows: Sequence[Row]) -> float:
        hits = sum(key in known or key in pool for key in {row.folded for row in rows})
        return hits * _FOR + (len(rows) - hits) * _UNKNOWN + _reading(rows)

    return _learn(_Learner(page), rating, "by knowledge", selective)


def learn_by_second_page(page: Page, other: Page, *, selective: bool = False) -> Wrapper | None:
    """The clusters whose keys `other` has in the same markup, and not all with the same values."""
    learner, theirs = _Learner(page), Clusters(other)
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    for cluster in theirs:
        for row in cluster.rows:
            values[_marked(theirs.outline, row)].add(row.value)

    def rating(rows: Sequence[Row]) -> float:
        marked = {_marked(page.outline, r): r.value for r in rows if _is_plain(page.outline, r)}
        shared = [value in values[key] for key, value in marked.items() if key in values]
        # What both pages say word for word is the template's own text, such as a menu.
        evidence = 0 if all(shared) else len(shared)
        return evidence * _FOR + (len(rows) - evidence) * _UNKNOWN + _reading(rows)

    return _learn(learner, rating, "by a second page", selective)


def learn_by_keys(page: Page, keys: Sequence[str], *, selective: bool = False) -> Wrapper | None:
    """The cluster of each key. Raises `InputError` for one that is not there with a value."""
    learner, known = _Learner(page, keys), known_keys()
    for key in keys:

        def rating(rows: Sequence[Row], wanted: str = fold_key(key)) -> float:
            if all(row.folded != wanted for row in rows):
                return -inf
            familiar = len({row.folded for row in rows} & known) + len(rows) / 2 + _reading(rows)
            return max(learner.by_sheet(rows), 0) * _SHEET_FIRST + familiar

        if not learner.has(key) and not learner.take_best(rating):
            raise InputError(page.source, "example_not_found", _no_such_key(key, learner))
    if not selective:
        learner.take_sheet()
    return learner.wrapper("by example key", selective)


def _learn(learner: "_Learner", rating: Rating, learnt: str, selective: bool) -> Wrapper | None:
    if not selective:
        learner.take_sheet()
    learner.take_all(rating)
    return learner.wrapper(learnt, selective)


def _marked(outline: Outline, row: Row) -> tuple[str, str]:
    return row.folded, outline.tags[outline.owners[row.start]]


def _is_plain(outline: Outline, row: Row) -> bool:
    """Whether a row could be a property at all, and is no link, button, offer or article."""
    clickable = any(
        outline.tags[e] in _NO_KEYS for e in outline.ancestry(outline.owners[row.start])
    )
    terse = len(row.key.split()) <= _KEY_WORDS and row.end - row.start <= _ROW_TEXTS
    return terse and not clickable and next(find_money(row.value), None) is None


def _reading(rows: Sequence[Row]) -> float:
    """Votes against rows that look misread: a value that is a key, or holds further pairs."""
    known, repeats = known_keys(), len(rows) - len({row.folded for row in rows})
    swallowed = sum(
        any(fold_key(line.partition(":")[0]) in known for line in row.value.split("\n", 3)[:3])
        for row in rows
    )
    return swallowed * _AGAINST + repeats * 2 * _UNKNOWN


def _no_such_key(key: str, learner: "_Learner") -> str:
    from rapidfuzz import process

    keys = {row.key: row.folded for cluster in learner.candidates for row in cluster.rows}
    nearest = process.extractOne(fold_key(key), keys, score_cutoff=70)
    advice = f"did you mean {nearest[2]!r}?" if nearest else "copy one as the page spells it"
    return f"the key {key!r} is not on this page with a value beside it; {advice}"


class _Learner:
    """Takes clusters one by one, none over texts that an earlier one reads."""

    def __init__(self, page: Page, wanted: Iterable[str] = ()) -> None:
        self.sheet = read_sheet(page).specs
        self._pairs = set(map(pair_of, self.sheet))
        self._page = page
        self._clusters = Clusters(page)
        self._taken: list[_Taken] = []
        self._cells: set[int] = set()
        # Keys that the user names or the sheet has are specifications, whatever the lists say.
        self._vouched = {*map(fold_key, wanted), *(fold_key(spec.key) for spec in self.sheet)}
        self._probe = Block(row=".", keys=tuple(self._vouched & foreign_keys()))
        self.candidates = list(self._clusters)

    def has(self, key: str) -> bool:
        return any(row.folded == fold_key(key) for taken in self._taken for row in taken.rows)

    def by_sheet(self, rows: Sequence[Row]) -> float:
        """The rating by agreement with unaided extraction."""
        return sum(_FOR if pair_of(row) in self._pairs else _UNCONFIRMED for row in rows)

    def take_best(self, rating: Rating) -> bool:
        return any(self._take(cluster, rating, -inf) for cluster in self._ranked(rating, -inf))

    def take_sheet(self) -> None:
        outline, first = self._page.outline, len(self._taken)
        headings = {outline.starts[e] for e, tag in enumerate(outline.tags) if tag in _HEADINGS}
        for cluster in self._ranked(self.by_sheet, 0):
            self._take(cluster, self.by_sheet, 0)
        # Lines with a colon and parts under a heading stand among terms of delivery and the like.
        for number, (block, rows) in enumerate(self._taken[first:], first):
            others = {row.folded for row in rows} - self._vouched - known_keys()
            if (block.separator or rows[0].start in headings) and others:
                rest = [row for row in rows if row.folded not in others]
                self._taken[number] = _Taken(replace(block, skip=tuple(sorted(others))), rest)

    def take_all(self, rating: Rating) -> None:
        """Take the best cluster, and those that are not far behind it."""
        outline, names = self._page.outline, Naming(self._page.outline)
        least = _CHANCE + bool(self._taken)  # It takes more to add to a sheet than to begin one.
        ranked = [
            cluster
            for cluster in self._ranked(rating, least)
            if not any_tile(outline, outline.ancestry(outline.parents[cluster.elements[0]]))
            and not names.around(cluster.elements[0]).near & _UNRELATED
        ]
        least = max(least, _RUNNER_UP * rating(ranked[0].rows)) if ranked else least
        for cluster in ranked:
            self._take(cluster, rating, least)

    def wrapper(self, learnt: str, selective: bool) -> Wrapper | None:
        if not self._taken:
            return None
        taken = sorted(self._taken, key=lambda entry: entry.rows[0].start)
        rows = [row for entry in taken for row in entry.rows]
        keys = {row.folded for row in rows}
        elsewhere = set(stray_labels(self._page.outline, rows, keys)) - keys - self._vouched
        blocks = (
            replace(block, heading=self._heading(own), keys=tuple({r.folded: 0 for r in own}))
            for block, own in taken
        )
        return Wrapper(
            learnt=learnt,
            blocks=tuple(blocks),
            selective=selective,
            elsewhere=() if selective else tuple(sorted(elsewhere)),
        )

    def _specs(self, rows: Iterable[Row]) -> list[Row]:
        return specs_among(rows, self._probe)

    def _ranked(self, rating: Rating, least: float) -> list[Cluster]:
        """Best first. Of equals, the one that reads its rows in the plainest way comes first."""
        scored = [(rating(self._specs(c.rows)), c) for c in self.candidates]
        scored = [entry for entry in scored if entry[0] > least]
        scored.sort(key=lambda entry: (-entry[0], _intricacy(entry[1])))
        return [cluster for _, cluster in scored]

    def _take(self, cluster: Cluster, rating: Rating, least: float) -> bool:
        """Take the cluster if its XPath, which may find more than the cluster, still rates well."""
        if self._overlaps(self._specs(cluster.rows)) or len(self._taken) == _MOST_BLOCKS:
            return False
        block = self._clusters.block_of(cluster)
        rows = self._specs(self._clusters.rows.all_of(block))
        if self._overlaps(rows) or rating(rows) <= least:
            return False
        self._taken.append(_Taken(block, rows))
        self._cells.update(cell for row in rows for cell in range(row.start, row.end))
        return True

    def _overlaps(self, rows: list[Row]) -> bool:
        shared = sum(not self._cells.isdisjoint(range(row.start, row.end)) for row in rows)
        return 2 * shared >= len(rows)

    def _heading(self, rows: list[Row]) -> str | None:
        """The XPath of the headings that stand above runs of the rows."""
        outline, groups = self._page.outline, {spec.group for spec in self.sheet}
        found, done = [], 0
        for row in rows:
            for cell in range(row.start - 1, max(done, row.start - _LOOK_BACK) - 1, -1):
                owner = outline.owners[cell]
                around = (e for e in outline.ancestry(owner) if outline.ends[e] <= row.start)
                tagged = next((e for e in around if outline.tags[e] in _HEADINGS), None)
                if tagged or clean_key(outline.content(owner)) in groups:
                    found.append(tagged or owner)
                    break
            done = row.end
        looks = Counter(self._clusters.looks[e] for e in found).most_common(1)
        alike = tuple(e for e in found if self._clusters.looks[e] == looks[0][0])
        if not alike:
            return None
        path = self._clusters.path_to(alike)
        # A heading that spans its table's columns is a cell like the keys and values.
        for exact in (path, f"{path}[count(../*)=1]"):
            if self._cells.isdisjoint(
                outline.starts[e] for e in self._clusters.rows.numbers(exact)
            ):
                return exact
        return None


def _intricacy(cluster: Cluster) -> tuple[bool, ...]:
    block = cluster.block
    return (
        bool(block.value),
        cluster.alternate,
        block.key == ".",
        bool(block.separator),
        block.key is None,
    )
