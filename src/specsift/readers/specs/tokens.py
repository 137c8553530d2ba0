"""A candidate as the run of tag and word tokens that the network reads."""

import re
from functools import lru_cache

import numpy as np

from specsift.knowledge.words import Words
from specsift.normalize import lexicon
from specsift.readers.specs import naming
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.naming import Naming
from specsift.readers.specs.phrases import PagePhrases
from specsift.readers.specs.proposals import Proposals
from specsift.scoring.arrays import Ints, integers

# Tokens taken from the heading above, the key and the value.
HEADING_WORDS, KEY_WORDS, VALUE_WORDS = 3, 5, 7
_TAGS = 3
# Where the tokens of the key and of the value begin, and how many a candidate has.
KEY_AT = naming.WORDS + HEADING_WORDS
VALUE_AT = KEY_AT + _TAGS + KEY_WORDS
WIDTH = VALUE_AT + _TAGS - 1 + VALUE_WORDS
PADDING = ""

_TOKEN = re.compile(r"[\u3040-\u9fff]|\d+|[^\W\d_\u3040-\u9fff]+|\S")
TAG_TOKENS = [f"<{tags.partition(' ')[0]}>" for tags in (*ph.TAG_KINDS, "text")]
# Enough characters for the tokens taken from a text.
_GLIMPSE = 40


def split(text: str) -> list[str]:
    """The words, numbers, Han characters and marks of `text`."""
    return _TOKEN.findall(text)


def shape_of(word: str, words: Words) -> str:
    """What stands for a word that has no embedding of its own."""
    if word.isdigit():
        return "0" * min(len(word), 5)
    if not word.isalpha():
        return "<mark>"
    case = "XX" if word.isupper() else "Xx" if word.istitle() else "xx"
    lower = word.lower()
    if lower in lexicon.key_words(words):
        return f"<key {case}>"
    if lower in lexicon.non_spec_words(words):
        return "<foreign>"
    return f"<{case} {min(len(word) // 3, 3)}>"


class TokenIndex:
    """Numbers the tokens that have an embedding; `tokens[0]` is the padding."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self._numbers = {token: number for number, token in enumerate(tokens)}
        self._tags = np.array([self._numbers.get(token, 0) for token in TAG_TOKENS])
        self._word = lru_cache(maxsize=16384)(self._look_up)
        self._first = lru_cache(maxsize=4096)(self._first_words)

    def _look_up(self, word: str, words: Words) -> int:
        return self._numbers.get(word.lower()) or self._numbers.get(shape_of(word, words), 0)

    def _first_words(self, text: str, count: int, words: Words) -> list[int]:
        numbers = [self._word(word, words) for word in split(text)[:count]]
        return numbers + [0] * (count - len(numbers))

    def _names(self, stems: tuple[str, ...]) -> list[int]:
        numbers = [self._numbers[stem] for stem in reversed(stems) if stem in self._numbers]
        return [0] * (naming.WORDS - len(numbers)) + numbers

    def encode(
        self, phrases: PagePhrases, proposals: Proposals, chosen: Ints, names: Naming
    ) -> Ints:
        """A row of `WIDTH` token numbers for each chosen candidate."""
        keys, key, plain = proposals.keys, proposals.key[chosen], phrases.outline.plain
        start, middle, offset = keys.start[key], keys.end[key], phrases.offset
        headed = phrases.inside[ph.IN_TITLE : ph.IN_SUBHEADING + 1].max(axis=0)
        above = np.maximum.accumulate(headed * np.arange(len(headed)))[np.maximum(start - 1, 0)]
        value_end = np.minimum(offset[proposals.end[chosen]], offset[middle] + _GLIMPSE)
        containers = phrases.parents[phrases.parent[middle]]
        contexts: dict[tuple[int, int], list[int]] = {}
        rows = []
        columns = key, containers, above, offset[middle], value_end
        for one, container, heading, first, last in np.array(columns).T.tolist():
            context = contexts.get((container, heading))
            if context is None:
                title = plain[offset[heading] : offset[heading + 1]][:_GLIMPSE] if heading else ""
                context = self._names(names.around(container).stems) + self._first(
                    title, HEADING_WORDS, phrases.words
                )
                contexts[container, heading] = context
            rows += context
            rows += self._first(proposals.texts[one], KEY_WORDS, phrases.words)
            rows += self._first(plain[first:last], VALUE_WORDS, phrases.words)
        numbers = integers(rows).reshape(len(key), -1)
        of_key = phrases.parent[middle], phrases.left[middle], phrases.owner[start]
        elements = np.array([*of_key, phrases.right[middle], phrases.owner[middle]])
        tags = self._tags[phrases.kinds[elements.T]]
        after_key = KEY_AT + KEY_WORDS
        parts = numbers[:, :KEY_AT], tags[:, :_TAGS], numbers[:, KEY_AT:after_key], tags[:, _TAGS:]
        return np.concatenate([*parts, numbers[:, after_key:]], axis=1)
