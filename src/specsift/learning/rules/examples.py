"""An example's wanted values, located in its text."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

from specsift.document.sentences import Sentence
from specsift.readers.prose.findings import findings_in, folded
from specsift.readers.prose.marks import with_digits
from specsift.readers.prose.rulebook import Rulebook
from specsift.records import Spec

# A sentence's index, and the first token and the end of a span in it.
Place = tuple[int, int, int]


class TextExample:
    """A text and what is wanted from it. Of several values under one key, each is right.

    `places` holds where each key's values stand, and `missed` those that stand nowhere. A key
    whose values are all missed or `denied` has no places, and teaches nothing either way.
    """

    def __init__(
        self,
        sentences: Sequence[Sentence],
        category: str | None,
        wanted: Iterable[Spec],
        guards: Rulebook,
    ) -> None:
        self.sentences = sentences
        self.category = category
        self._words = guards.words
        self.text = list(map(guards.marks, sentences))
        self.void = findings_in(self.text, guards, None).void
        self.places: dict[str, list[Place]] = {}
        self.missed: list[Spec] = []
        for spec in wanted:
            found = self._located(spec.value)
            self.places.setdefault(spec.key, []).extend(filter(self.holds_fact, found))
            if not found:
                self.missed.append(spec)
        unfound = {spec.key for spec in self.missed}
        self.denied = [key for key, at in self.places.items() if not at and key not in unfound]
        self.values = {
            key: {folded(self.written(place)) for place in places}
            for key, places in self.places.items()
        }

    def written(self, place: Place) -> str:
        """The text at a place."""
        return self.sentences[place[0]].between(*place[1:])

    def holds_fact(self, place: Place) -> bool:
        """Whether the text neither denies a span nor says it of something else."""
        return self.void[place[0]].isdisjoint(range(*place[1:]))

    def teaches(self, key: str) -> bool:
        """Whether the example shows where a key's value is, or that it has none."""
        return self.places.get(key) != []

    def mentions(self, value: str) -> list[Place]:
        """The spans whose folded text is `value`, less any punctuation around them."""
        text, starts, ends = self._folded
        places, at = [], text.find(value) if value else -1
        while at >= 0:
            if (first := starts.get(at)) and (last := ends.get(at + len(value))):
                places.append((*first, last))
            at = text.find(value, at + 1)
        return places

    def _located(self, value: str) -> list[Place]:
        """The spans that print a value, with its own signs if any do, or else spell it out."""
        own = Sentence(value.strip())
        core = [token for token, text in enumerate(own.tokens) if folded(text)]
        places = self.mentions("".join(map(folded, own.tokens)))
        places = [place for place in places if folded(self.written(place)) == folded(value)]
        if places:
            before, after = core[0], len(own.tokens) - 1 - core[-1]
            wider = [
                (s, start - before, end + after) for s, start, end in places if start >= before
            ]
            places = [p for p in wider if self._has_signs(p, own.lower, before, after)] or places
        if value.strip().isdecimal():
            numbers = [
                (index, start, ends[0])
                for index, marks in enumerate(self.text)
                for start, ends in marks["<number>"].items()
            ]
            places += [
                p
                for p in numbers
                if self.written(p) != with_digits(self.written(p), self._words) == value
            ]
        return places

    def _has_signs(self, place: Place, tokens: list[str], before: int, after: int) -> bool:
        found = self.sentences[place[0]].lower[place[1] : place[2]]
        return (
            len(found) == place[2] - place[1]
            and found[:before] == tokens[:before]
            and found[len(found) - after :] == tokens[len(tokens) - after :]
        )

    @cached_property
    def _folded(self) -> tuple[str, dict[int, tuple[int, int]], dict[int, int]]:
        """The folded tokens in a row, and the token that starts and that ends at each offset."""
        pieces = [
            (index, token, piece)
            for index, sentence in enumerate(self.sentences)
            for token, piece in enumerate([*map(folded, sentence.tokens), "\n"])
            if piece
        ]
        offsets = [0, *accumulate(len(piece) for _, _, piece in pieces)]
        starts = {offsets[n]: (index, token) for n, (index, token, _) in enumerate(pieces)}
        ends = {offsets[n + 1]: token + 1 for n, (_, token, _) in enumerate(pieces)}
        return "".join(piece for _, _, piece in pieces), starts, ends
