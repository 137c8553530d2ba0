"""Choosing among a page's clusters by a rating, and making a wrapper of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from specsift.document import Page, any_tile
from specsift.knowledge import fold_key
from specsift.readers.specs import Sheet, read_sheet
from specsift.readers.specs.naming import Naming
from specsift.readers.specs.wording import clean_key
from specsift.readers.wrappers.blocks import Row, specs_among
from specsift.readers.wrappers.clusters import Cluster, Clusters
from specsift.readers.wrappers.doubts import UNRELATED, stray_labels
from specsift.readers.wrappers.fit import pair_of
from specsift.readers.wrappers.format import Block, Wrapper, remembered

# A block of which automatic extraction confirms half is still worth taking.
_UNCONFIRMED = -0.9
# One known or shared key is chance: a menu has "Brand", and a form has "Size".
_CHANCE = 1.5
# A further block needs this share of the best one's score.
_RUNNER_UP = 0.25
# A page that needs more blocks than this has no template worth keeping.
_MOST_BLOCKS = 30
# A heading stands at most this many texts above its first row.
_LOOK_BACK = 4
_HEADINGS = frozenset("h2 h3 h4 h5 h6 caption legend summary".split())

Rating = Callable[[Sequence[Row]], float]


class _Taken(NamedTuple):
    block: Block
    rows: list[Row]


class Learner:
    """Takes clusters one by one, none over texts that an earlier one reads.

    `sheet` is the page's, if it is read already. Given `cells`, keys are sought only in those.
    """

    def __init__(
        self,
        page: Page,
        wanted: Iterable[str] = (),
        sheet: Sheet | None = None,
        cells: Iterable[int] | None = None,
    ) -> None:
        sheet = sheet or read_sheet(page)
        self.sheet, self._has_models = sheet.specs, bool(sheet.variants)
        self._pairs = set(map(pair_of, self.sheet))
        self._page = page
        self._clusters = Clusters(page)
        self._taken: list[_Taken] = []
        self._cells: set[int] = set()
        # Keys that the user names or the sheet has are specifications, whatever the lists say.
        self._vouched = {*map(fold_key, wanted), *(fold_key(spec.key) for spec in self.sheet)}
        self._probe = Block(row=".", keys=tuple(self._vouched & page.words.non_spec_labels))
        self.candidates = list(self._clusters if cells is None else self._clusters.of(cells))

    @property
    def rows(self) -> list[Row]:
        """The rows of the clusters taken, in page order."""
        return sorted((row for taken in self._taken for row in taken.rows), key=lambda r: r.start)

    def has(self, key: str) -> bool:
        """Whether a cluster with this key is taken already."""
        return any(row.folded == fold_key(key) for row in self.rows)

    def has_only_the_sheet(self) -> bool:
        """Whether the rows taken are exactly the pairs of automatic extraction."""
        return set(map(pair_of, self.rows)) == self._pairs

    def by_sheet(self, rows: Sequence[Row]) -> float:
        """The rating by agreement with automatic extraction."""
        return sum(1 if pair_of(row) in self._pairs else _UNCONFIRMED for row in rows)

    def take_best(self, rating: Rating, key: str) -> bool:
        """Take the best cluster for a key that the user named, if there is one."""
        usual = self._probe
        if (
            fold_key(key) in self._page.words.non_spec_labels
        ):  # Who asks for "Delivery" wants the rows beside it too.
            self._probe = replace(usual, keys=tuple(self._page.words.non_spec_labels))
        ranked = self._ranked(rating, -inf)
        found = any(self._take(cluster, rating, -inf) for cluster in ranked)
        self._probe = usual
        return found

    def take_sheet(self) -> None:
        """Take the clusters that automatic extraction confirms."""
        outline, first = self._page.outline, len(self._taken)
        headings = {outline.starts[e] for e, tag in enumerate(outline.tags) if tag in _HEADINGS}
        for cluster in self._ranked(self.by_sheet, 0):
            self._take(cluster, self.by_sheet, 0)
        # Lines with a colon and parts under a heading stand among terms of delivery and the like.
        for number, (block, rows) in enumerate(self._taken[first:], first):
            others = {row.folded for row in rows} - self._vouched - self._page.words.known_keys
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
            and not names.around(cluster.elements[0]).near & UNRELATED
        ]
        least = max(least, _RUNNER_UP * rating(ranked[0].rows)) if ranked else least
        for cluster in ranked:
            self._take(cluster, rating, least)

    def wrapper(self, learnt: str, selective: bool) -> Wrapper | None:
        """The wrapper of the clusters taken, or None if there are none."""
        if not self._taken:
            return None
        taken = sorted(self._taken, key=lambda entry: entry.rows[0].start)
        rows = self.rows
        keys = {row.folded for row in rows}
        elsewhere = {
            label.key for label in stray_labels(self._page.outline, rows, keys, self._page.words)
        }
        elsewhere -= self._vouched - keys
        blocks = (
            replace(block, heading=self._heading(own), keys=remembered(r.folded for r in own))
            for block, own in taken
        )
        return Wrapper(
            learnt=learnt,
            blocks=tuple(blocks),
            selective=selective,
            models=self._has_models and not selective,
            elsewhere=() if selective else remembered(sorted(elsewhere)),
        )

    def _specs(self, rows: Iterable[Row]) -> list[Row]:
        return specs_among(rows, self._probe, self._page.words)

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
            starts = [outline.starts[e] for e in self._clusters.rows.numbers(exact)]
            if starts and self._cells.isdisjoint(starts):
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
