"""Learning a wrapper's blocks from one page. The ways differ only in how they rate a cluster.

After Walther, Hähne, Schuster and Schill (ICEIS 2010), sections 4.1.1 to 4.1.3.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from specsift.document import Outline, Page, any_tile, within_limits
from specsift.errors import InputError
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.normalize.lexicon import reads_as_key
from specsift.normalize.money import find_money
from specsift.readers.specs import Sheet, read_sheet
from specsift.readers.specs.naming import Naming
from specsift.readers.wrappers.blocks import BlockRow, spec_rows
from specsift.readers.wrappers.clusters import Cluster, Clusters
from specsift.readers.wrappers.fit import UNRELATED, may_nest, pair_of, unread_labels
from specsift.readers.wrappers.format import Wrapper, WrapperBlock, capped_keys
from specsift.records import Spec
from specsift.tables.wording import clean_key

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

ClusterScore = Callable[[Sequence[BlockRow]], float]


class _Taken(NamedTuple):
    block: WrapperBlock
    rows: list[BlockRow]


class BlockLearner:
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
        self._probe = WrapperBlock(row=".", keys=tuple(self._vouched & page.words.non_spec_labels))
        self.candidates = list(self._clusters if cells is None else self._clusters.of(cells))

    @property
    def rows(self) -> list[BlockRow]:
        """The rows of the clusters taken, in page order."""
        return sorted((row for taken in self._taken for row in taken.rows), key=lambda r: r.start)

    def has(self, key: str) -> bool:
        """Whether a cluster with this key is taken already."""
        return any(row.folded == fold_key(key) for row in self.rows)

    def has_only_the_sheet(self) -> bool:
        """Whether the rows taken are exactly the pairs of automatic extraction."""
        return set(map(pair_of, self.rows)) == self._pairs

    def by_sheet(self, rows: Sequence[BlockRow]) -> float:
        """The rating by agreement with automatic extraction."""
        return sum(1 if pair_of(row) in self._pairs else _UNCONFIRMED for row in rows)

    def take_best(self, rating: ClusterScore, key: str) -> bool:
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

    def take_all(self, rating: ClusterScore) -> None:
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
            label.key for label in unread_labels(self._page.outline, rows, keys, self._page.words)
        }
        elsewhere -= self._vouched - keys
        blocks = (
            replace(block, heading=self._heading(own), keys=capped_keys(r.folded for r in own))
            for block, own in taken
        )
        return Wrapper(
            learnt=learnt,
            blocks=tuple(blocks),
            selective=selective,
            models=self._has_models and not selective,
            elsewhere=() if selective else capped_keys(sorted(elsewhere)),
        )

    def _specs(self, rows: Iterable[BlockRow]) -> list[BlockRow]:
        return spec_rows(rows, self._probe, self._page.words)

    def _ranked(self, rating: ClusterScore, least: float) -> list[Cluster]:
        """Best first. Of equals, the one that reads its rows in the plainest way comes first."""
        scored = [(rating(self._specs(c.rows)), c) for c in self.candidates]
        scored = [entry for entry in scored if entry[0] > least]
        scored.sort(key=lambda entry: (-entry[0], _intricacy(entry[1])))
        return [cluster for _, cluster in scored]

    def _take(self, cluster: Cluster, rating: ClusterScore, least: float) -> bool:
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

    def _overlaps(self, rows: list[BlockRow]) -> bool:
        shared = sum(not self._cells.isdisjoint(range(row.start, row.end)) for row in rows)
        return 2 * shared >= len(rows)

    def _heading(self, rows: list[BlockRow]) -> str | None:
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


# A cluster's score is the sum of its rows' votes. A row that says nothing either way costs little,
# since most of a real sheet's keys are on no list.
_FOR, _AGAINST, _UNKNOWN = 1.0, -1.0, -0.15
# Products of two kinds share few keys, and most languages compound theirs.
_HINT = 0.4
# Of the clusters with the user's key, one that automatic extraction confirms beats a larger one.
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
    learner = BlockLearner(page, (), sheet, [n for n, text in enumerate(texts) if text in openings])
    learner.take_sheet()
    if not learner.has_only_the_sheet():
        return None
    return learner.wrapper("from automatic extraction", selective=False)


def with_known_blocks(page: Page, sheet: Sheet, trusted_keys: Collection[str]) -> Sheet:
    """The sheet, and the blocks outside it that have mostly keys of `trusted_keys` or shipped ones.

    The feedback loop of "Extraction of Product Specifications from the Web - Going Beyond Tables
    and Lists", section 3.2.
    """
    if not trusted_keys or sheet.variants:
        return sheet
    outline, known = page.outline, page.words.known_keys
    labels = [text.partition(":")[0].strip(_BULLETS).casefold() for text in outline.texts]
    if len(pooled := {label for label in labels if label in trusted_keys}) < _POOLED_KEYS:
        return sheet
    read = {fold_key(spec.key) for spec in sheet.specs}
    said = "\n".join(f"{spec.key}\n{spec.value}\n{spec.group}" for spec in sheet.specs).casefold()
    pooled = {key for key in pooled - read if key not in said}
    if len(pooled) < _POOLED_KEYS:
        return sheet

    def rating(rows: Sequence[BlockRow]) -> float:
        keys = {row.folded for row in rows if _is_plain(outline, row, page.words)} - read
        hits = sum(key in known or key in trusted_keys for key in keys)
        misread = (
            any(fold_key(row.value) in trusted_keys for row in rows)
            or _reading(rows, page.words) < 0
        )
        is_sure = len(keys & pooled) >= _POOLED_KEYS and 2 * hits > len(rows) and not misread
        return hits * _FOR if is_sure else 0

    learner = BlockLearner(
        page, (), sheet, [n for n, label in enumerate(labels) if label in pooled]
    )
    learner.take_all(rating)
    found = (
        Spec(key=row.key, value=row.value, where=outline.xpath(row.holder), confidence=_POOLED)
        for row in learner.rows
        if row.folded not in read
    )
    return replace(sheet, specs=(*sheet.specs, *found))


@within_limits
def learn_by_knowledge(
    page: Page, trusted_keys: Collection[str] = (), *, selective: bool = False
) -> Wrapper | None:
    """The clusters with most known keys. `trusted_keys` adds folded keys to those that are shipped.

    Here and below, the blocks of automatic extraction are taken too, unless `selective`.
    """
    learner, known = BlockLearner(page), page.words.known_keys
    is_alone = selective or not learner.sheet

    def rating(rows: Sequence[BlockRow]) -> float:
        hits = sum(key in known or key in trusted_keys for key in {row.folded for row in rows})
        hints = _hints(page.outline, rows, page.words) if hits and is_alone else 0
        return hits * _FOR + (len(rows) - hits) * _UNKNOWN + hints + _reading(rows, page.words)

    return _learn(learner, rating, "by knowledge", selective)


@within_limits
def learn_by_second_page(page: Page, other: Page, *, selective: bool = False) -> Wrapper | None:
    """The clusters whose keys `other` has in the same markup, and not all with the same values."""
    learner, theirs, known = BlockLearner(page), Clusters(other), page.words.known_keys
    is_alone = selective or not learner.sheet
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    for cluster in theirs:
        for row in cluster.rows:
            values[_marked(theirs.outline, row)].add(row.value)

    def rating(rows: Sequence[BlockRow]) -> float:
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
    learner, known = BlockLearner(page, keys), page.words.known_keys
    for key in keys:

        def rating(rows: Sequence[BlockRow], wanted: str = fold_key(key)) -> float:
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


def _learn(
    learner: BlockLearner, rating: ClusterScore, learnt: str, selective: bool
) -> Wrapper | None:
    if not selective:
        learner.take_sheet()
    learner.take_all(rating)
    return learner.wrapper(learnt, selective)


def _marked(outline: Outline, row: BlockRow) -> tuple[str, str]:
    return row.folded, outline.tags[outline.owners[row.start]]


def _is_plain(outline: Outline, row: BlockRow, words: Words) -> bool:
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


def _hints(outline: Outline, rows: Sequence[BlockRow], words: Words) -> float:
    """Votes for keys that are made of known words. They help only to find a page's first block."""
    return _HINT * len(
        {row.key for row in rows if reads_as_key(row.key, words) and _is_plain(outline, row, words)}
    )


def _reading(rows: Sequence[BlockRow], words: Words) -> float:
    """Votes against rows that look misread: a value that is a key, or holds further pairs."""
    known, repeats = words.known_keys, len(rows) - len({row.folded for row in rows})
    swallowed = sum(
        any(fold_key(line.partition(":")[0]) in known for line in row.value.split("\n", 3)[:3])
        for row in rows
    )
    return swallowed * _AGAINST + repeats * 2 * _UNKNOWN


def _no_such_key(key: str, learner: BlockLearner) -> str:
    from rapidfuzz import process

    keys = {row.key: row.folded for cluster in learner.candidates for row in cluster.rows}
    nearest = process.extractOne(fold_key(key), keys, score_cutoff=70)
    advice = f"did you mean {nearest[2]!r}?" if nearest else "copy one as the page spells it"
    return f"the key {key!r} is not on this page with a value beside it; {advice}"
