"""What the judges know of a table's rows and columns: the traits of their cells, and neighbours."""

from collections.abc import Sequence

import numpy as np

from specsift.knowledge.words import Words
from specsift.scoring.arrays import Floats
from specsift.tables import traits as tr
from specsift.tables.grid import Line

# So many rows tell what a column holds.
_SAMPLE = 40
# The traits by which a neighbour is described.
_MAIN = [tr.FILLED, tr.LIKE_KEY, tr.PHRASE, tr.OPENS_FIGURE, tr.FIGURE, tr.UNIT, tr.SYMBOL, tr.CODE]


class Cells:
    """The traits of a grid's cells, as an array by row, column and trait."""

    def __init__(self, lines: Sequence[Line], words: Words) -> None:
        self.lines = lines
        packed = b"".join(tr.traits_of(slot.text, words) for line in lines for slot in line)
        flat = np.frombuffer(packed, np.uint8).astype(np.float32)
        self.traits = flat.reshape(len(lines), len(lines[0]), tr.COUNT)
        #: Where a cell goes on from the one on its left.
        self.joined = np.array(
            [[n and slot is line[n - 1] for n, slot in enumerate(line)] for line in lines], bool
        )


def row_features(cells: Cells) -> Floats:
    """A column of features for each row."""
    first = cells.traits[:, 0]
    rest = cells.traits[:, 1:] * ~cells.joined[:, 1:, None]
    shares = _shares(rest.sum(1), rest.shape[1])
    main = np.hstack([first[:, _MAIN], shares[:, _MAIN], shares[:, tr.LIMIT, None]])
    titled = cells.traits[:, :, tr.KEY_TITLE :].max(2).sum(1) + rest[:, :, tr.LIMIT].sum(1)
    main = np.hstack([main, titled.clip(0, 3)[:, None] / 3])
    padded = _padded(main)
    places = np.arange(len(first))
    texts = [[slot.text for slot in line if slot.text] for line in cells.lines]
    others = [
        places == 0,
        places == 1,
        places == 2,
        places == places[-1],
        cells.joined.mean(1),
        [len(set(row)) / (len(row) or 1) for row in texts],
        [bool(row) and row[0] == above[0] for row, above in _with_above(texts)],
        main[:, -1],
    ]
    usual = np.broadcast_to(main.mean(0), main.shape)
    blocks = [first, shares, padded[:-2], padded[2:], usual, np.array(others).T]
    return np.hstack(blocks, dtype=np.float32).T


def column_features(cells: Cells, headings: range, body: Sequence[int]) -> Floats:
    """A column of features for each column of some rows under their headings."""
    rows = [*body[:_SAMPLE]]
    own = cells.traits[rows] * ~cells.joined[rows][:, :, None]
    shares = _shares(own.sum(0), len(rows))
    titles = cells.traits[headings.start : headings.stop].max(0, initial=0)
    width = len(shares)
    main = np.hstack([shares[:, _MAIN], titles[:, [tr.KEY_TITLE, tr.LIMIT, tr.CODE]]])
    padded, places = _padded(main), np.arange(width)
    before = np.maximum.accumulate(padded[:-2])
    after = np.maximum.accumulate(padded[:1:-1])[::-1]
    columns = [[cells.lines[row][n].text for row in rows] for n in range(width)]
    distinct = [len({*texts} - {""}) / (len(texts) - texts.count("") or 1) for texts in columns]
    whole = np.concatenate(
        [titles[0], titles[1:].mean(0), shares[0, _MAIN], shares[1:, _MAIN].mean(0)]
    )
    others = [
        places == 0,
        places == 1,
        places == width - 1,
        places / width,
        distinct,
        cells.joined[rows].mean(0),
        np.full(width, min(len(rows), 8) / 8),
        np.full(width, min(width, 8) / 8),
    ]
    blocks = [shares, titles, padded[:-2], padded[2:], before, after, np.array(others).T]
    return np.hstack([*blocks, np.broadcast_to(whole, (width, len(whole)))], dtype=np.float32).T


def _padded(rows: Floats) -> Floats:
    """The rows with one of zeros before and after."""
    padded = np.zeros((len(rows) + 2, rows.shape[1]), np.float32)
    padded[1:-1] = rows
    return padded


def _shares(counts: Floats, size: int) -> Floats:
    """Each trait's share of the filled cells. Those of filled cells and dashes are of all."""
    shares = (counts / np.maximum(counts[:, tr.FILLED, None], 1)).astype(np.float32)
    shares[:, [tr.FILLED, tr.DASH]] = counts[:, [tr.FILLED, tr.DASH]] / max(size, 1)
    return shares


def _with_above(texts: list[list[str]]) -> list[tuple[list[str], list[str]]]:
    return [(row, above or [""]) for row, above in zip(texts, [[], *texts], strict=False)]
