"""Unknown keys that seem to be one attribute, by their spelling and their values."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import OSA

from specsift.normalize.usage import Usage

# What more attributes than this have in common, such as the value "black", tells nothing.
_MAX_SHARERS = 12
# Two sources that agree on one product's value may do so by chance; on three, hardly.
_MIN_CLAIMS = 3
# Shared values count if they are this many, and most of the rarer key's.
_MIN_VALUES = 2
# In a shorter word one changed letter makes another word, as in "min" and "mid".
_MIN_TYPO_LENGTH = 6


@dataclass
class SynonymGroup:
    """Attributes taken for one, the first giving its name, each later one with the reason."""

    usages: list[Usage]
    reasons: list[str] = field(default_factory=list)

    @property
    def products(self) -> set[int]:
        """The products that state it under any of its keys."""
        return set().union(*(usage.products for usage in self.usages))


def group_synonyms(usages: Iterable[Usage], known: Container[str]) -> list[SynonymGroup]:
    """One term for each group. Keys that one product uses side by side are never one, nor are
    two `known` attributes."""
    ranked = sorted(usages, key=lambda usage: (usage.name not in known, -len(usage.products)))
    terms = [SynonymGroup([usage]) for usage in ranked]
    leaders = list(range(len(ranked)))
    for first, second, reason in _likenesses(ranked):
        kept, joined = sorted((leaders[first], leaders[second]))
        term, other = terms[kept], terms[joined]
        # Only a lone key joins a group, so that one weak link cannot chain two groups.
        is_free = len(other.usages) == 1 and ranked[joined].name not in known
        if kept != joined and is_free and term.products.isdisjoint(other.products):
            term.usages += other.usages
            term.reasons.append(reason)
            leaders[joined] = kept
    return [term for number, term in enumerate(terms) if leaders[number] == number]


def _likenesses(usages: Sequence[Usage]) -> Iterator[tuple[int, int, str]]:
    """Pairs of one kind that may be synonyms, those with the best evidence first."""
    for (a, b), count in _sharing(usages, lambda usage: usage.claims):
        if len({value for _, value in usages[a].claims & usages[b].claims}) >= _MIN_CLAIMS:
            yield a, b, f"the same value for {count} products that two sources describe"
    for (a, b), _ in _sharing(usages, _shortenings):
        if _is_misspelt(usages[a].name, usages[b].name):
            yield a, b, "nearly the same spelling"
    for (a, b), count in _sharing(usages, lambda usage: usage.values):
        one, other = usages[a], usages[b]
        is_most = count >= _MIN_VALUES and 2 * count > min(len(one.values), len(other.values))
        # Numbers coincide easily, so their keys must also be worded alike.
        if is_most and (_are_words(one.values & other.values) or _extends(one.name, other.name)):
            yield a, b, f"{count} values in common"


def _sharing(
    usages: Sequence[Usage], marks: Callable[[Usage], Iterable[object]]
) -> list[tuple[tuple[int, int], int]]:
    """How many marks each pair of usages of one kind has in common, most first."""
    holders: defaultdict[object, list[int]] = defaultdict(list)
    for number, usage in enumerate(usages):
        for mark in marks(usage):
            holders[usage.kind, mark].append(number)
    groups = (group for group in holders.values() if len(group) <= _MAX_SHARERS)
    counts = Counter((a, b) for group in groups for a in group for b in group if a < b)
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))


def _shortenings(usage: Usage) -> set[str]:
    """The name less any one letter. Names one slip apart have one of these in common."""
    name = usage.name
    return {name, *(name[:n] + name[n + 1 :] for n in range(len(name)))}


def _is_misspelt(one: str, other: str) -> bool:
    mine, theirs = set(one.split("_")), set(other.split("_"))
    differing = mine ^ theirs
    plain = all(word.isalpha() and len(word) >= _MIN_TYPO_LENGTH for word in differing)
    return len(differing) == 2 and plain and OSA.distance(*differing) == 1


def _are_words(values: set[str]) -> bool:
    wordy = [v for v in values if v not in ("yes", "no") and not v.lstrip("-")[:1].isdecimal()]
    return len(wordy) >= _MIN_VALUES


def _extends(one: str, other: str) -> bool:
    """Whether one name is the other with more words."""
    mine, theirs = set(one.split("_")), set(other.split("_"))
    return mine < theirs or theirs < mine
