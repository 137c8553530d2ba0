"""Where tables are: columns of keys, each with a column of values to its right."""

from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from specsift.knowledge.words import Words
from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.runs import Run
from specsift.tables import texts as reading

# In ems: rows may be parted by a heading, by a long value, or stand close enough that the values
# need not line up. Keys may be indented.
_PAST_HEADING, _PAST_VALUE, _NEXT_ROW, _INDENT = 5.5, 30, 2.8, 2.1
# Unknown phrases beside unknown phrases score 0.7, and beside figures 1.3.
_ENOUGH, _ENOUGH_IF_LIKE_ANOTHER = 1.15, 0.7
# What a column of few rows must make up for: it may line up by chance.
_CHANCE = 0.6
# What a title such as "Specifications" over it adds.
_TITLED = 0.25
# This few rows may be a drawing's labels, unless one of them is plainly a pair.
_FEW = 2
# A symbol such as "Vmpp" has no more bytes.
_SYMBOL = 5
# Groups are fewer than their keys. With one in nearly every row, they are the keys themselves.
_GROUPS_TO_KEYS = 0.7


class RunPair(NamedTuple):
    """A run and the next on its line."""

    key: Run
    value: Run


@dataclass(slots=True, eq=False)
class _Chain:
    links: list[RunPair] = field(default_factory=list)
    # The last line of the text that goes on under the last value.
    floor: float = 0.0


def chains_of(canvas: Canvas) -> list[list[RunPair]]:
    """Every series of links that line up under each other, whatever they say."""
    chains: list[_Chain] = []
    current: list[_Chain] = []
    floors = _floors(canvas)
    for key in canvas.runs:
        value = canvas.right_of(key)
        if value is None or not 0.6 < value.size / key.size < 1.5:
            continue
        current = [c for c in current if key.y - c.links[-1].key.y < _PAST_VALUE * key.size]
        link = RunPair(key, value)
        chain = max(current, key=lambda chain: _fit(chain, link), default=None)
        if chain is None or not _fit(chain, link)[0]:
            chains.append(chain := _Chain())
            current.append(chain)
        chain.links.append(link)
        chain.floor = floors[value]
    return [chain.links for chain in chains]


def _floors(canvas: Canvas) -> dict[Run, float]:
    floors: dict[Run, float] = {}
    for run in reversed(canvas.runs):
        under = canvas.below(run, _NEXT_ROW)
        floors[run] = floors[under] if under and under.lines_up(run) else run.y
    return floors


def _fit(chain: _Chain, link: RunPair) -> tuple[int, float]:
    """How well the link continues the chain, 0 if not at all; then how near it is."""
    last, key = chain.links[-1].key, link.key
    drop = (key.y - last.y) / key.size
    if abs(key.left - last.left) > _INDENT * key.size and not key.lines_up(last):
        return 0, 0
    if drop < 0.5 or abs(key.size - last.size) > 0.15 * key.size:
        return 0, 0
    if key.y - chain.floor > _PAST_HEADING * key.size:
        return 0, 0
    if any(link.value.lines_up(earlier.value) for earlier in chain.links[-4:]):
        return 2, last.y
    return int(drop < _NEXT_ROW and key.lines_up(last) and key.style == last.style), last.y


def choose(canvas: Canvas, chains: list[list[RunPair]]) -> list[list[RunPair]]:
    """The chains that are keys and values. The likeliest goes first, and a run has one role."""
    chosen: list[list[RunPair]] = []
    keys: set[Run] = set()
    values: set[Run] = set()
    scored = [(_score(canvas, chain), chain) for chain in _without_groups(canvas, chains)]
    for score, chain in sorted(scored, key=lambda entry: -entry[0]):
        if score + _CHANCE / len(chain) < _ENOUGH_IF_LIKE_ANOTHER:
            continue
        strong = score >= _ENOUGH and len(chain) > _FEW
        free = [
            link
            for link in chain
            if link.key not in values and link.value not in keys
            if not any(_trespasses(canvas, link, other, strong) for other in chosen)
        ]
        if not free or (2 * len(free) < len(chain) and not _share_values(free, chosen)):
            continue
        if any(_set_alike(free[-1], other[-1]) for other in chosen):
            wanted = _score(canvas, free) + _CHANCE / len(free) >= _ENOUGH_IF_LIKE_ANOTHER
        else:
            sure = len(free) > _FEW or any(_is_plain(canvas, link) for link in free)
            wanted = sure and _score(canvas, free) >= _ENOUGH
        if wanted:
            chosen.append(free)
            keys.update(link.key for link in free)
            values.update(link.value for link in free)
    kept = ([link for link in chain if link.value not in keys] for chain in chosen)
    return [chain for chain in kept if chain]


def _without_groups(canvas: Canvas, chains: list[list[RunPair]]) -> list[list[RunPair]]:
    """The chains, less links from a group to one of its keys, as in `Body | Weight | 2 kg`."""
    scored = [(chain, _score(canvas, chain)) for chain in chains if len(chain) > _FEW]
    as_key = {
        link.key: (max(score, _link_score(canvas, link)), len(chain))
        for chain, score in scored
        if score >= _ENOUGH and median(len(link.key.text.encode()) for link in chain) > _SYMBOL
        for link in chain
        if reading.keyness(link.key.text, canvas.words) > 0
    }
    kept = []
    for chain in chains:
        onto_keys = [link for link in chain if link.value in as_key]
        groups = {
            link
            for link in onto_keys
            if as_key[link.value][0] + _CHANCE > _link_score(canvas, link)
            if len(onto_keys) < _GROUPS_TO_KEYS * as_key[link.value][1]
        }
        kept.append([link for link in chain if link not in groups])
    return [chain for chain in kept if chain]


def _trespasses(canvas: Canvas, link: RunPair, table: list[RunPair], strong: bool) -> bool:
    """Whether the link begins among a table's values, or leaps over its keys from outside."""
    key, value = link
    first, last = table[0], table[-1]
    if not first.key.y - key.size < key.y < last.key.y + 2 * key.size:
        return False
    near = min(table, key=lambda other: abs(other.key.y - key.y))
    if key.lines_up(near.value) and key.style == near.value.style:
        return not strong
    return key.right < near.key.left < value.left and not is_ruled(canvas, link)


def is_ruled(canvas: Canvas, link: RunPair) -> bool:
    """Whether one rule passes under both the key and the value."""
    under = canvas.rules_under(link.key, link.key.y + 6 * link.key.size)
    return bool(under) and under[0].end > link.value.left


def _is_plain(canvas: Canvas, link: RunPair) -> bool:
    key, value = link.key.text, link.value.text
    signs = reading.is_known(key, canvas.words), reading.has_measure(value), is_ruled(canvas, link)
    return sum(signs) + key.endswith(":") >= 2 and link.key.level_with(link.value)


def _share_values(links: list[RunPair], chosen: list[list[RunPair]]) -> bool:
    return any(links[0].value.lines_up(chain[0].value) for chain in chosen)


def _set_alike(one: RunPair, other: RunPair) -> bool:
    styled = one.key.style == other.key.style and one.value.style == other.value.style
    return styled and one.value.lines_up(other.value)


def _score(canvas: Canvas, chain: list[RunPair]) -> float:
    if _is_contents(chain):
        return 0.0
    scores = sorted(_link_score(canvas, link) for link in chain)
    titled = _are_titles(chain[0], canvas.words) or _is_under_spec_heading(canvas, chain[0].key)
    # The further lines of wrapped keys are no keys, so the worst few say little.
    return fmean(scores[len(scores) // 5 :]) + _TITLED * titled - _CHANCE / len(chain)


def _are_titles(link: RunPair, words: Words) -> bool:
    key, value = link.key.text, link.value.text
    return reading.titles(key, "key", "model", words=words) and reading.titles(
        value, "value", "unit", words=words
    )


def _is_under_spec_heading(canvas: Canvas, key: Run) -> bool:
    over = canvas.between(key.y - _PAST_HEADING * key.size, key.y - 1)
    return any(
        abs(run.left - key.left) < 2 * key.size and reading.heads_specs(run.text, canvas.words)
        for run in over
    )


def _link_score(canvas: Canvas, link: RunPair) -> float:
    key, value = link
    if _are_titles(link, canvas.words):
        return 2.0
    worth = reading.valueness(value.text, canvas.words)
    if len(value.text) < 7 and (further := canvas.right_of(value)):  # A symbol may come between.
        worth = max(worth, reading.valueness(further.text, canvas.words) - 0.2)
    ruled = is_ruled(canvas, link)
    stressed = (key.style.bold and not value.style.bold) or key.style.color != value.style.color
    if _is_whole_pair(value, canvas.words) and not ruled and not key.text.endswith(":"):
        worth = -1.0 if _is_whole_pair(key, canvas.words) else 0.1
    signs = 0.3 * ruled + 0.15 * stressed - 0.7 * (not ruled and not _in_register(canvas, link))
    faults = float(key.bulleted and value.bulleted) + (key.text == value.text)
    faults += 0.4 * (value.style.bold > key.style.bold and not reading.has_digit(value.text))
    return reading.keyness(key.text, canvas.words) + worth + signs - faults


def _is_whole_pair(run: Run, words: Words) -> bool:
    pair = reading.split_at_colon(run.text)
    return pair is not None and bool(pair[1]) and reading.keyness(pair[0], words) > 0.2


def _in_register(canvas: Canvas, link: RunPair) -> bool:
    """Whether the two are level, or one is centred on two lines of the other."""
    key, value = link
    if abs(key.middle - value.middle) < 0.2 * key.size:
        return True
    return any(
        other is not None and abs(run.middle + other.middle - 2 * centre.middle) < 0.4 * key.size
        for run, centre in (link, link[::-1])
        for other in (canvas.above(run), canvas.below(run))
    )


def _is_contents(chain: list[RunPair]) -> bool:
    """Whether the values are page numbers, which only rise."""
    texts = [link.value.text for link in chain]
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) < 4]
    rising = all(one <= other for one, other in pairwise(numbers))
    return len(numbers) >= max(3, 0.8 * len(texts)) and rising
