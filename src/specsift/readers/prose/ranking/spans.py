"""From the scores of tokens to the chance that a span of them is a key's value."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from specsift.readers.prose.marks import Marks

# In tokens. Of the values in 866 shop offers, one in a thousand is longer.
MAX_SPAN = 16

Floats = NDArray[np.float32]


class Spans:
    """A text's spans, by first token and length less one. None crosses a sentence's end.

    Token `t` of the text is token `places[t][1]` of sentence `places[t][0]`.
    """

    def __init__(self, text: Sequence[Marks], void: Sequence[set[int]]) -> None:
        self.places = [
            (s, t) for s, marks in enumerate(text) for t in range(len(marks.sentence.ends))
        ]
        count = len(self.places)
        lasts = np.arange(count)[:, None] + np.arange(MAX_SPAN)
        self.lasts = np.minimum(lasts, count - 1)
        sentences = np.array([sentence for sentence, _ in self.places])
        is_void = np.array([token in void[sentence] for sentence, token in self.places], bool)
        allowed = (lasts < count) & (sentences[self.lasts] == sentences[:, None])
        self.allowed = allowed & ~np.logical_or.accumulate(is_void[self.lasts], axis=1)

    def scores(self, tokens: Floats) -> Floats:
        """The score of each span for each key, given each token's as first, last and any."""
        first, last, inside = tokens[:, 0::3], tokens[:, 1::3], tokens[:, 2::3]
        total = np.cumsum(inside, axis=0)
        scores: Floats = (first + inside - total)[:, None] + (last + total)[self.lasts]
        scores[~self.allowed] = -1e4
        return scores


def chances(scores: Floats) -> Floats:
    """Each span's probability. What a key's spans leave of 1 is the chance that it has no value."""
    top = np.maximum(scores.max(axis=(0, 1)), 0)
    odds: Floats = np.exp(np.maximum(scores - top, -30))
    odds /= odds.sum(axis=(0, 1)) + np.exp(-top)
    return odds
