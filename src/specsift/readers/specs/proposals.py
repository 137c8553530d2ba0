"""Candidate pairs: each possible key with each extent that its value could have."""

import numpy as np
from msgspec import Struct

from specsift.document import LINE
from specsift.document.outline import MAX_DEPTH
from specsift.normalize.lexicon import describe, describe_values
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.blocks import Keys
from specsift.readers.specs.phrases import PagePhrases
from specsift.readers.specs.separators import COLON
from specsift.scoring.arrays import Flags, Floats, Ints, columns, grouped, numbered, ordered

# A value ends with the key's next sibling, with its row, before the next key of the same shape,
# with its line, or before the next label with a colon.
SIBLING, ROW, SHAPE, END_OF_LINE, NEXT_LABEL = range(5)

# Above the longest values seen, which list the languages that a phone speaks.
_MOST_VALUE_PHRASES, _LONGEST_VALUE = 120, 3000
# This much of a value shows what kind it is.
_GLIMPSE = 30
# Up to this many siblings, a key's place in its row is part of its shape.
_SHORT_ROW = 6
# More than there are levels of boundaries.
_LEVELS = (MAX_DEPTH + 2) * ph.RANKS


class Proposals(Struct, frozen=True):
    """Candidate `c` pairs key `key[c]` with the phrases from that key's end up to `end[c]`.

    `extents[kind, c]` says which kinds of extent give it. The other fields go by key:

    - `texts`, and `wording`, a number that equal texts share;
    - `words` and `value_words`: what the lexicon says of the key and of its next sibling;
    - `shape`: a number shared by keys that are marked up alike, and `uses`: how many of them
      have the same text; `run`: a number shared by those of them that are in one block;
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
    run: Ints
    row_size: Ints
    place: Ints
    twin: Flags
    key: Ints
    end: Ints
    extents: Flags


def propose(phrases: PagePhrases, keys: Keys) -> Proposals | None:
    """All candidate pairs for `keys`, if there are any."""
    if not len(keys.end):
        return None
    plain, offset = phrases.outline.plain, phrases.offset
    # A button that closes a key only opens its explanation.
    buttons = phrases.inside[ph.IN_BUTTON]
    worded = keys.end - (buttons[keys.end - 1] > buttons[keys.start])
    spans = zip(offset[keys.start].tolist(), offset[worded].tolist(), strict=True)
    texts = [plain[start:end].strip() for start, end in spans]
    row_size, place = _places(phrases, keys.end)
    style, twin = _styles(phrases, keys)
    ends = _value_ends(phrases, keys, style)
    length = phrases.totals[:, ph.LENGTH]
    size = length[ends] - length[keys.end]
    fits = (ends - keys.end <= _MOST_VALUE_PHRASES) & (size > 0) & (size <= _LONGEST_VALUE)
    codes = ordered((np.arange(len(texts)) * (phrases.count + 1) + ends)[fits])
    if not len(codes):
        return None
    codes = codes[codes.searchsorted(codes) == np.arange(len(codes))]
    key, end = np.divmod(codes, phrases.count + 1)
    # Where nothing else tells keys from values, they stand in columns, or in turn if rows are even.
    in_turn = (row_size > _SHORT_ROW) | (row_size & 1 == 0)
    column = np.where(in_turn, twin * (place & 1), place * (twin | (place < 2)))
    shape = grouped(style * _SHORT_ROW + column)
    wording = numbered(texts)
    lexical = columns([describe(text, phrases.words) for text in texts])
    glimpse_end = np.minimum(offset[ends[SIBLING]], offset[keys.end] + _GLIMPSE)
    spans = zip(offset[keys.end].tolist(), glimpse_end.tolist(), strict=True)
    value_words = describe_values([plain[start:end].strip() for start, end in spans], phrases.words)
    alike = grouped(wording * len(shape) + shape)
    uses = np.bincount(alike)[alike]
    run = grouped(keys.block * len(shape) + shape)
    extents = ends.take(key, 1) == end
    return Proposals(
        keys,
        texts,
        wording,
        lexical,
        value_words,
        shape,
        uses,
        run,
        row_size,
        place,
        twin,
        key,
        end,
        extents,
    )


def _places(phrases: PagePhrases, ends: Ints) -> tuple[Ints, Ints]:
    """For each of some boundaries, how many siblings its row has, and which of them ends there."""
    size = phrases.count + 1
    rows = (phrases.row_end * _LEVELS + phrases.level) * size
    members, row = ordered(rows + np.arange(size)), rows[ends]
    first, own, last = members.searchsorted(np.array([row, row + ends, row + size]))
    return last - first + 1, own - first


def _styles(phrases: PagePhrases, keys: Keys) -> tuple[Ints, Flags]:
    """A number for each way that keys are marked up, and whether a value is marked up the same."""
    elements, kinds, bold = phrases.outline.elements, phrases.kinds, phrases.inside[ph.IN_BOLD]
    left, right = phrases.left[keys.end], phrases.right[keys.end]
    twin = (kinds[left] == kinds[right]) & (left >= 0) & (bold[keys.start] == bold[keys.end])
    # Later class names tend to mark a state or one row, such as "odd" or "spec-weight".
    names = [
        (elements[element].attr("class") or "").partition(" ")[0] if element >= 0 else ""
        for element in left.tolist() + right[twin].tolist()
    ]
    classes = numbered(names)
    key_class, value_class = classes[: len(left)], classes[len(left) :]
    twin[twin.nonzero()[0]] = key_class[twin] == value_class
    key_tag = kinds[phrases.owner[keys.start]]
    style = key_class * len(kinds) + phrases.level[keys.end] // ph.RANKS
    for part in (
        kinds[left],
        kinds[phrases.parent[keys.end]],
        key_tag,
        phrases.separator[keys.end],
    ):
        style = style * (ph.BARE + 1) + part
    return style, twin


def _value_ends(phrases: PagePhrases, keys: Keys, style: Ints) -> Ints:
    """Where each key's value ends under each kind of extent."""
    sibling, row = phrases.sibling_end[keys.end], phrases.row_end[keys.end]
    order = style.argsort(kind="stable")
    earlier, later, alike = order[:-1], order[1:], row.copy()
    alike[earlier] = np.where(style[earlier] == style[later], keys.start[later], phrases.count)
    breaks = (phrases.gap >= LINE).nonzero()[0]
    line = breaks[breaks.searchsorted(keys.end + 1)]
    colon = phrases.separator[keys.end] == COLON
    labels = ordered(np.concatenate([keys.start[colon], breaks[-1:]]))
    label = labels[labels.searchsorted(keys.end)]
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
