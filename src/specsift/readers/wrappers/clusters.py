"""Phrase clusters: the texts of a page that are marked up alike and could be keys.

After Walther, Hähne, Schuster and Schill, "Locating and Extracting Product Specifications from
Producer Websites" (ICEIS 2010), sections 4.1 and 4.3.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from specsift.document import LINE, Page
from specsift.document.xpath import name_test
from specsift.readers.specs.separators import LONGEST_KEY
from specsift.readers.wrappers.blocks import COLON, BlockReader, BlockRow
from specsift.readers.wrappers.format import WrapperBlock
from specsift.readers.wrappers.selectors import LayoutHashes, has_class, names_of, stable_classes

_INLINE = frozenset("a b em font i label mark small span strong sub sup u".split())
_DASHES = (" \u2013 ", " \u2014 ", " - ", " = ")
# A path without any class or name needs this many steps to say anything: table, body and row.
_UNNAMED_STEPS = 3


class Cluster(NamedTuple):
    """Rows that are marked up alike: their elements, how they are read, and what they give.

    `alternate` says that keys and values are siblings of one kind, which take turns.
    """

    elements: tuple[int, ...]
    block: WrapperBlock
    rows: list[BlockRow]
    alternate: bool


class _Form(NamedTuple):
    key: str | None = None
    separator: str | None = None
    value: str | None = None
    alternate: bool = False


class Clusters:
    """The clusters of one page. Clusters overlap, since a text can be a key in several ways."""

    def __init__(self, page: Page) -> None:
        self.rows = BlockReader(page)
        self.outline = outline = page.outline
        self._classes = cache(lambda element: stable_classes(outline.elements[element]))
        self.looks = LayoutHashes(outline)
        self._children: list[list[int]] = [[] for _ in outline.tags]
        for element in range(1, len(outline.tags)):
            if outline.ends[element] > outline.starts[element]:
                self._children[outline.parents[element]].append(element)

    def __iter__(self) -> Iterator[Cluster]:
        return self.of(range(len(self.outline.texts)))

    def of(self, cells: Iterable[int]) -> Iterator[Cluster]:
        """The clusters of the keys that begin in these cells."""
        groups: dict[tuple[object, _Form], dict[int, None]] = defaultdict(dict)
        for cell in cells:
            for row, form in self._readings(cell):
                parent, tag = self.outline.parents[row], self.outline.tags[row]
                # Like rows of one parent, of all like parents, and of those only one class.
                for look in (parent, tag), (None, self.looks[parent], tag), self.looks[row]:
                    groups[look, form][row] = None
        for rows, form in dict.fromkeys(
            (tuple(sorted(r)), form) for (_, form), r in groups.items()
        ):
            block = WrapperBlock(row=".", key=form.key, separator=form.separator, value=form.value)
            found = self.rows.pairs_in(block, list(rows))
            # In a run of like items, each would be the value of the one before it.
            if found and not any(a.end > b.start > a.start for a, b in pairwise(found[:3])):
                yield Cluster(rows, block, found, form.alternate)

    def block_of(self, cluster: Cluster) -> WrapperBlock:
        """The block that reads the cluster on any page of the template."""
        every_other = "[position() mod 2=1]" if cluster.alternate else ""
        return replace(cluster.block, row=self.path_to(cluster.elements) + every_other)

    def path_to(self, elements: tuple[int, ...]) -> str:
        """A short XPath to like elements, from what they and those around them have in common."""
        outline, steps, anchored = self.outline, list[str](), False
        level = set(elements)
        while level != {0}:
            steps.append(self._step(level, outermost=len(steps) > 0))
            level = {outline.parents[element] for element in level}
        exact = self.rows.numbers("/".join(["/html/body", *reversed(steps)]))
        for count, step in enumerate(steps, 1):
            anchored = anchored or "[" in step
            path = "//" + "/".join(reversed(steps[:count]))
            if anchored and count > 1 and self.rows.numbers(path) == exact:
                return path
        # With no named element near, the layout around the block is all that there is to go by.
        for count in range(min(len(steps), _UNNAMED_STEPS), len(steps)):
            if self.rows.numbers(path := "//" + "/".join(reversed(steps[:count]))) == exact:
                return path
        return "/".join(["/html/body", *reversed(steps)])

    def _step(self, level: set[int], outermost: bool) -> str:
        outline, first = self.outline, min(level)
        tag = name_test(outline.tags[first])
        # A lone row's name is likelier its property's than its template's.
        if outermost:
            for name in names_of(outline.elements[first]):
                if all(name in names_of(outline.elements[other]) for other in level):
                    return tag + name
        shared = (n for n in self._classes(first) if all(n in self._classes(e) for e in level))
        siblings = [e for e in self._children[outline.parents[first]] if e not in level]
        # The class that fewest of its siblings have tells it apart best.
        best = min(shared, key=lambda n: sum(n in self._classes(e) for e in siblings), default=None)
        return tag + (has_class(best) if best else "")

    def _readings(self, cell: int) -> Iterator[tuple[int, _Form]]:
        """Each row in which the cell could begin a key, and how that row would be read."""
        outline = self.outline
        starts, ends, tags = outline.starts, outline.ends, outline.tags
        owner, text = outline.owners[cell], outline.texts[cell]
        separator = ":" if COLON.search(text) else next((d for d in _DASHES if d in text), None)
        if separator:
            line = next((e for e in outline.ancestry(owner) if tags[e] not in _INLINE), 0)
            yield from ((row, _Form(separator=separator)) for row in {line, owner} if row)
        if starts[owner] != cell or not owner or len(text.strip()) > LONGEST_KEY:
            return
        if ends[owner] > cell + 1:
            yield owner, _Form()
        for key in outline.ancestry(owner):
            row = outline.parents[key]
            if (
                starts[key] != cell
                or outline.offsets[ends[key]] - outline.offsets[cell] > LONGEST_KEY
            ):
                break
            if ends[row] > ends[key]:
                yield from self._beside(key, row)
                if outline.gaps[ends[key]] >= LINE:
                    break

    def _beside(self, key: int, row: int) -> Iterator[tuple[int, _Form]]:
        """The readings of a key that has more after it in the element `row`."""
        outline = self.outline
        tag = name_test(outline.tags[key])
        if row and outline.starts[row] == outline.starts[key] and tag != "dt":
            first = next(iter(self.rows.numbers(f"{tag}[1]", outline.elements[row])), None)
            named = (
                "".join(map(has_class, self._classes(key)[:1])) if tag not in ("td", "th") else ""
            )
            path = tag + (named or ("[1]" if first == key else "[normalize-space()][1]"))
            yield row, _Form(path)
            if len(self._children[row]) > 2 and self._children[row][0] == key:
                yield row, _Form(path, value=f"{path}/following-sibling::*[1]")
        siblings = self._children[row]
        if len(siblings) > 2 and not len(siblings) % 2 and not bisect_left(siblings, key) % 2:
            yield key, _Form(".", alternate=True)
        yield key, _Form(".")
        yield key, _Form(".", value="following-sibling::*[1]")
