"""Many phrases found in a sentence in one pass over its tokens."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

from specsift.document.sentences import Sentence


class Lexicon:
    """Phrases under labels. Case does not count, and a space only between two words."""

    def __init__(self, phrases: Mapping[str, Iterable[str]]) -> None:
        self._labels: dict[str, dict[str, None]] = {}
        for label, members in phrases.items():
            for phrase in members:
                self._labels.setdefault(key_of(phrase), {})[label] = None
        self._keys = [*sorted(self._labels), "\U0010ffff"]
        # Most tokens begin no phrase, which this tells without a search.
        self._openings = {key[:size] for key in self._labels for size in range(1, 7)}

    def found_in(self, sentence: Sentence) -> Iterator[tuple[Iterable[str], int, int]]:
        """The labels, first token and end of each phrase, shorter ones first."""
        keys, lower, openings, count = (
            self._keys,
            sentence.lower,
            self._openings,
            len(sentence.lower),
        )
        for start, key in enumerate(lower):
            if key[:6] not in openings:
                continue
            end = start + 1
            while (nearest := keys[bisect_left(keys, key, 0, len(keys) - 1)]).startswith(key):
                if nearest == key:
                    yield self._labels.get(key, ()), start, end
                if end == count:
                    break
                key += _joined(sentence, end)
                end += 1


def key_of(phrase: str) -> str:
    """The form in which a phrase is looked up."""
    sentence = Sentence(phrase)
    return "".join(_joined(sentence, token) for token in range(len(sentence.lower)))


def _joined(sentence: Sentence, token: int) -> str:
    word = sentence.lower[token]
    if not token or sentence.starts[token] == sentence.ends[token - 1]:
        return word
    before, after = sentence.lower[token - 1][-1], word[0]
    are_words = before.isalpha() and after.isalpha() and max(before, after) < "\u2e80"
    return f" {word}" if are_words or (before.isdecimal() and after.isdecimal()) else word
