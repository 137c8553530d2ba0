"""The spans of a sentence that the simplest parts of a pattern stand for."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from specsift.document.sentences import Sentence, shape_of
from specsift.knowledge.patterns import TREE_TESTS, tests_of
from specsift.knowledge.units import Units
from specsift.knowledge.words import Words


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


_NUMBER = (
    r"(?:\d{1,3}[ -]\d{1,2}/\d{1,2}(?!\d)|\d{1,2}/\d{1,2}(?![\d/]|[.,]\d)"
    r"|\d+(?:[.,]\d+)*(?: ?[¼-¾⅛-⅞])?)"
)
# Digits after a letter belong to a code, as in "X1", unless the letter is the x of "5x8".
_FIGURES = re.compile(
    rf"(?:(?<![A-Za-z\d])|(?<=[\d\"'mnWHDL][xX]))(?:(?<![\w)\"'.,°%-])[-−])?{_NUMBER}"
)
_CODE = re.compile(r"(?<![A-Za-z\d])(?=[A-Za-z./-]{0,20}\d)[A-Za-z\d]+(?:[./-][A-Za-z\d]+)*")
# The longest spelling of a unit has this many tokens, as "cd/m2" or "公里/小时".
_UNIT_TOKENS = 5
_AXIS = r"(?:\.? ?\(?[whdl]\)?)?"

_LabelledSpan = tuple[str, int, int]


@cache
def number_words(words: Words) -> dict[str, int]:
    """The value of each number below a hundred that is written in words, by its lexicon key."""
    values = {}
    for language, forms in words.table("prose", "numbers").items():
        own = {form: value for value, listed in enumerate(forms) for form in listed.split("/")}
        for tens, word in enumerate(words.table("prose", "tens").get(language, ()), 2):
            values[word] = 10 * tens
            for digit, value in own.items():
                if 0 < value < 10:
                    values[f"{word}-{digit}"] = values[key_of(f"{word} {digit}")] = (
                        10 * tens + value
                    )
        values |= own
    return values


def measures_in(
    sentence: Sentence, spelt: dict[int, int], units: Units, words: Words
) -> Iterator[_LabelledSpan]:
    """Each measure's label, first token and end. `spelt` gives the end of each number in words."""
    numbers = [sentence.covering(*found.span()) for found in _FIGURES.finditer(sentence.plain)]
    if spelt:
        numbers = sorted([*numbers, *spelt.items()])
    chain: list[_LabelledSpan] = []
    before = (0, -2)
    for start, end in numbers:
        if start < before[1]:
            continue
        yield "<number>", start, end
        dimension, last = _unit_at(sentence, end, units, words)
        if dimension:
            is_range = start == before[1] + 1 and sentence.lower[start - 1] in _listed(
                "through", words
            )
            first = before[0] if is_range else start
            yield "<quantity>", first, last
            yield f"<{dimension}>", first, last
        if chain and not _is_by(sentence, chain[-1][2], start, words):
            yield from _dimensions(chain)
            chain = []
        chain.append((dimension, start, last))
        before = (start, last)
    yield from _dimensions(chain)


def codes_in(sentence: Sentence) -> Iterator[tuple[int, int]]:
    """Runs of letters and digits such as `458420-B21`, with five characters or both kinds."""
    for found in _CODE.finditer(sentence.plain):
        if len(found[0]) > 4 or found[0].lower() != found[0].upper():
            yield sentence.covering(*found.span())


def _listed(name: str, words: Words) -> frozenset[str]:
    return words.terms("prose", "measures", name)


def _unit_at(sentence: Sentence, start: int, units: Units, words: Words) -> tuple[str, int]:
    """The dimension of the unit after a number, if any, and where the two end."""
    tokens = sentence.tokens
    first = start + (tokens[start : start + 1] == ["-"] and sentence.is_glued(start + 1))
    if first >= len(tokens):
        return "", start
    last = min(first + _UNIT_TOKENS, len(tokens) - 1)
    dimension, size = _unit_opening(
        sentence.plain[sentence.starts[first] : sentence.ends[last]], units
    )
    end = first + size
    if not dimension or (size == 1 and _is_everyday_word(sentence, first, words)):
        return "", start
    return dimension, end


@lru_cache(maxsize=4096)
def _unit_opening(text: str, units: Units) -> tuple[str, int]:
    """The dimension of the longest unit that opens a text, and its count of tokens."""
    part = Sentence(text)
    for end in range(min(_UNIT_TOKENS, len(part.tokens)), 0, -1):
        spelling = part.between(0, end)
        if spelling[-1] in ".-*" or spelling.count(" ") > 1 or not _is_unit_end(part, end):
            continue
        # Units do not heed spaces, but "5 m in" is no five minutes.
        if " " in spelling and len(part.tokens[0]) == 1:
            continue
        if symbol := units.symbol(spelling):
            return units.dimension(symbol) or "", end
    return "", 0


def _is_unit_end(part: Sentence, end: int) -> bool:
    if not part.is_glued(end):
        return True
    last, after = part.tokens[end - 1], part.tokens[end]
    return not (last.isalpha() and last.isascii() and after.isalnum() and after.isascii()) or (
        after in ("x", "W", "H", "D", "L") or (len(after) > 3 and after.istitle())
    )


def _is_everyday_word(sentence: Sentence, token: int, words: Words) -> bool:
    if sentence.tokens[token] not in _listed("everyday", words):
        return False
    after = "".join(sentence.lower[token + 1 : token + 3])
    if after[:1] == "-":
        return after[1:].isdecimal()
    if sentence.is_glued(token) or not after[:1].isalnum():
        return False
    return sentence.lower[token + 1] not in _listed("following", words)


def _is_by(sentence: Sentence, start: int, end: int, words: Words) -> bool:
    if not 0 < end - start < 6 or sentence.lower[end - 1] not in _listed("by", words):
        return False
    return re.fullmatch(rf"\.?{_AXIS}", sentence.between(start, end - 1).lower()) is not None


def _dimensions(chain: list[_LabelledSpan]) -> Iterator[_LabelledSpan]:
    if len(chain) > 1 and {dimension for dimension, _, _ in chain} <= {"", "length", "pixels"}:
        yield "<dimensions>", chain[0][1], chain[-1][2]


def with_digits(value: str, words: Words) -> str:
    """A value with its opening number in digits: "two-year" is "2-year"."""
    if value[:1].isdecimal():
        return value
    part = Sentence(value)
    for end in range(min(3, len(part.tokens)), 0, -1):
        if (number := number_words(words).get(key_of(part.between(0, end)))) is not None:
            return f"{number}{value[part.ends[end - 1] :]}"
    return value


# The lexicon's label for numbers in words.
SPELT = "spelt"

Ends = dict[int, list[int]]
_Spans = Iterable[tuple[int, int]]
_tests_of = cache(tests_of)


class Marks(dict[str, Ends]):
    """For a label such as `@color` or `<mass>`: each token where it starts, and its ends there.

    Longer spans come first. Phrases and measures are found at once, and so a sentence that has
    none lacks their label. Other labels are worked out when asked for.
    """

    def __init__(self, sentence: Sentence, lexicon: Lexicon, units: Units, words: Words) -> None:
        self.sentence, self.words = sentence, words
        # What the targets of tree rules matched, since many words ask about the same one.
        self.by_head: dict[object, Any] = {}
        # What `!` and `~` found at each token, since a repetition asks again from every start.
        self.looked: dict[tuple[object, int], bool] = {}
        for labels, start, end in lexicon.found_in(sentence):
            for label in labels:
                if label in self:
                    self[label].setdefault(start, []).insert(0, end)
                else:
                    self[label] = {start: [end]}
        spelt = {start: ends[0] for start, ends in self.pop(SPELT, {}).items()}
        for label, start, end in measures_in(sentence, spelt, units, words):
            self.setdefault(label, {})[start] = [end]

    def __missing__(self, label: str) -> Ends:
        if is_found_at_once(label):
            return {}
        self.add(label, _spans(self.sentence, label))
        return self[label]

    def add(self, label: str, spans: _Spans) -> None:
        """Give a label to further spans of tokens."""
        self.looked.clear()
        ends = self.setdefault(label, {})
        for start, end in spans:
            ends[start] = sorted({*ends[start], end}, reverse=True) if start in ends else [end]


def is_found_at_once(label: str) -> bool:
    """Whether the label's absence from new `Marks` shows that the sentence has no such span."""
    return label[0] in "@=<" and label not in ("<code>", "<phrase>")


def _spans(sentence: Sentence, label: str) -> _Spans:
    count = len(sentence.tokens)
    if label[0] == "/":
        return _matching(sentence, re.compile(label[1:-1]))
    if label[0] == "[":
        return _passing(sentence, label)
    if label == "<code>":
        return codes_in(sentence)
    if label == "<phrase>":
        return _subtrees(sentence)
    if label == "_":
        return ((token, token + 1) for token in range(count))
    return [(0, 0) if label == "^" else (count, count)]


def _matching(sentence: Sentence, regex: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Matches that begin and end with a token, overlapping or not."""
    place, length = 0, len(sentence.plain)
    while place < length and (found := regex.search(sentence.plain, place)):
        start, end = sentence.covering(*found.span())
        if start < end and (sentence.starts[start], sentence.ends[end - 1]) == found.span():
            yield start, end
        place = sentence.ends[start] if start < len(sentence.ends) else length


def _passing(sentence: Sentence, label: str) -> _Spans:
    """The tokens that pass all tests, or the tree's words if a test is about those."""
    tests = _tests_of(label)
    on_tree = any(name in TREE_TESTS for name, _, _ in tests)
    spans = sentence.word_spans if on_tree else [(t, t + 1) for t in range(len(sentence.tokens))]
    left: Iterable[int] = range(len(spans))
    for name, holds, values in tests:
        seen = _properties(sentence, name, spans)
        if name in ("rel", "feature"):
            left = [i for i in left if values.isdisjoint(seen[i].split("|")) != holds]
        else:
            left = [i for i in left if (seen[i] in values) == holds]
    return (spans[index] for index in left if spans[index][0] < spans[index][1])


def _properties(sentence: Sentence, name: str, spans: list[tuple[int, int]]) -> list[str]:
    if name == "word":
        return ["".join(sentence.lower[start:end]) for start, end in spans]
    if name == "shape":
        return ["".join(map(shape_of, sentence.tokens[start:end])) for start, end in spans]
    if name == "rel":  # "nsubj" also stands for "nsubj:pass"
        return [f"{word.relation}|{word.relation.partition(':')[0]}" for word in sentence.tree]
    if name == "feature":
        return [word.features for word in sentence.tree]
    return [word.lemma if name == "lemma" else word.pos for word in sentence.tree]


def _subtrees(sentence: Sentence) -> Iterator[tuple[int, int]]:
    spans = sentence.word_spans
    for word in range(len(spans)):
        words = [word, *(w for w in sentence.descendants(word) if sentence.tree[w].pos != "punct")]
        yield spans[min(words)][0], spans[max(words)][1]
