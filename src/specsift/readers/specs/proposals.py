"""Candidate pairs: each possible key with each extent that its value could have."""

from dataclasses import dataclass

import numpy as np

from specsift.document import LINE
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.arrays import Flags, Floats, Ints, columns, grouped, integers
from specsift.readers.specs.blocks import Keys
from specsift.readers.specs.lexicon import describe, describe_value
from specsift.readers.specs.phrases import Phrases
from specsift.readers.specs.separators import COLON

# A value ends with the key's next sibling, with its row, before the next key of the same shape,
# with its line, or before the next label with a colon.
SIBLING, ROW, SHAPE, END_OF_LINE, NEXT_LABEL = range(5)

# Above the longest values seen, which list the languages that a phone speaks.
_MOST_VALUE_PHRASES, _LONGEST_VALUE = 120, 3000
# This much of a value shows what kind it is.
_GLIMPSE = 30
# Up to this many siblings, a key's place in its row is part of its shape.
_SHORT_ROW = 6


@dataclass(frozen=True, slots=True)
class Proposals:
    """Candidate `c` pairs key `key[c]` with the phrases from that key's end up to `end[c]`.

    `extents[kind, c]` says which kinds of extent give it. The other fields go by key:

    - `texts`, and `wording`, a number that equal texts share;
    - `words` and `value_words`: what the lexicon says of the key and of its next sibling;
    - `shape`: a number shared by keys that are marked up alike, and `uses`: how many of them
      have the same text;
    - `row_size` and `place`: how many siblings the key has, and which of them it is;
    - `twin`: whether the next sibling is marked up like the key.
    """

    keys: Keys
    texts: list[str]
    wording: Ints
    words: Floats
    value_words: Floats
    shape: Ints
    uses: Ints
    row_size: Ints
    place: Ints
    twin: Flags
    key: Ints
    end: Ints
    extents: Flags


def propose(phrases: Phrases, keys: Keys) -> Proposals | None:
    """All candidate pairs for `keys`, if there are any."""
    if not len(keys.end):
        return None
    plain, offset = phrases.outline.plain, phrases.offset
    # A button that closes a key only opens its explanation.
    buttons = phrases.inside[ph.IN_BUTTON]
    worded = keys.end - (buttons[keys.end - 1] > buttons[keys.start])
    spans = zip(offset[keys.start].tolist(), offset[worded].tolist(), strict=True)
    texts = [plain[start:end].strip() for start, end in spans]
    row_size, place = _places(phrases)
    row_size, place = row_size[keys.end], place[keys.end]
    style, twin = _styles(phrases, keys)
    ends = _value_ends(phrases, keys, style)
    length = phrases.totals[:, ph.LENGTH]
    size = length[ends] - length[keys.end]
    fits = (ends - keys.end <= _MOST_VALUE_PHRASES) & (size > 0) & (size <= _LONGEST_VALUE)
    if not fits.any():
        return None
    codes = np.sort((np.arange(len(texts)) * (phrases.count + 1) + ends)[fits])
    codes = codes[codes.searchsorted(codes) == np.arange(len(codes))]
    key, end = np.divmod(codes, phrases.count + 1)
    # Where nothing else tells keys from values, they stand in columns, or in turn if rows are even.
    in_turn = (row_size > _SHORT_ROW) | (row_size & 1 == 0)
    column = np.where(in_turn, twin * (place & 1), place * (twin | (place < 2)))
    shape = grouped(style * _SHORT_ROW + column)
    wording = grouped(integers([hash(text.rstrip(" :").lower()) for text in texts]))
    words = columns(list(map(describe, texts)))
    glimpse_end = np.minimum(offset[ends[SIBLING]], offset[keys.end] + _GLIMPSE)
    spans = zip(offset[keys.end].tolist(), glimpse_end.tolist(), strict=True)
    value_words = columns([describe_value(plain[start:end].strip()) for start, end in spans])
    alike = grouped(wording * len(shape) + shape)
    uses = np.bincount(alike)[alike]
    extents = ends.take(key, 1) == end
    return Proposals(
        keys,
        texts,
        wording,
        words,
        value_words,
        shape,
        uses,
        row_size,
        place,
        twin,
        key,
        end,
        extents,
    )


def _places(phrases: Phrases) -> tuple[Ints, Ints]:
    """For each boundary, how many siblings its row has, and which of them ends there."""
    row = phrases.row_end * (int(phrases.level.max()) + 2) + phrases.level
    order = np.argsort(row, kind="stable")
    first = np.searchsorted(row[order], row)
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    return np.searchsorted(row[order], row, side="right") - first + 1, place - first


def _styles(phrases: Phrases, keys: Keys) -> tuple[Ints, Flags]:
    """A number for each way that keys are marked up, and whether a value is marked up the same."""
    elements, kinds = phrases.outline.elements, phrases.kinds
    left, right = phrases.left[keys.end], phrases.right[keys.end]

    def classes(members: Ints) -> Ints:
        # Later class names tend to mark a state or one row, such as "odd" or "spec-weight".
        names = [(elements[e].attr("class") or "") if e >= 0 else "" for e in members.tolist()]
        return integers([hash(name.partition(" ")[0]) for name in names])

    key_class, value_class = grouped(classes(np.concatenate([left, right]))).reshape(2, -1)
    key_tag = kinds[phrases.owner[keys.start]]
    bold = phrases.inside[ph.IN_BOLD]
    twin = (key_class == value_class) & (kinds[left] == kinds[right]) & (left >= 0)
    twin &= bold[keys.start] == bold[keys.end]
    style = key_class * len(kinds) + phrases.level[keys.end] // ph.RANKS
    for part in (
        kinds[left],
        kinds[phrases.parent[keys.end]],
        key_tag,
        phrases.separator[keys.end],
    ):
        style = style * (ph.BARE + 1) + part
    return style, twin


def _value_ends(phrases: Phrases, keys: Keys, style: Ints) -> Ints:
    """Where each key's value ends under each kind of extent."""
    sibling, row = phrases.sibling_end[keys.end], phrases.row_end[keys.end]
    order = np.argsort(style, kind="stable")
    alike = np.full(len(order), phrases.count)
    followed = style[order[1:]] == style[order[:-1]]
    alike[order[:-1][followed]] = keys.start[order[1:][followed]]
    breaks = np.flatnonzero(phrases.gap >= LINE)
    line = breaks[np.searchsorted(breaks, keys.end, side="right")]
    colon = phrases.separator[keys.end] == COLON
    labels = np.append(np.sort(keys.start[colon]), phrases.count)
    label = labels[np.searchsorted(labels, keys.end)]
    # A label's lines may go on in the following paragraphs, but not beyond their container.
    container = np.where(row == line, phrases.row_end[row], row)
    return np.array(
        [
            sibling,
            row,
            np.minimum(alike, row),
            line,
            np.where(colon, np.minimum(label, container), keys.end),
        ]
    )
