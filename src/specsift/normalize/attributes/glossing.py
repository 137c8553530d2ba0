"""Translating a key word by word into English terms, through compounds and small typing errors."""

from collections.abc import Sequence

from msgspec import Struct

from specsift.knowledge.vocabulary import Vocabulary

# The longest phrase that is looked up as one term, in words.
_LONGEST_PHRASE = 4
# Shorter parts turn up inside words by chance. Digits and Asian scripts are exempt.
_SHORTEST_PART = 3
_UNSPACED_FROM = "\u0e00"
# No compound in a key is longer, and the search for its parts is quadratic.
_LONGEST_COMPOUND = 40
# In a shorter word, one letter more or less makes another word.
_SHORTEST_MISTYPED = 6


class Gloss(Struct, frozen=True):
    """A key's terms. Words with no translation stay as they are, and make it incomplete."""

    terms: list[str]
    complete: bool


def gloss(words: Sequence[str], languages: Sequence[Vocabulary], *, freely: bool) -> Gloss:
    """The terms of folded words, longest phrase first, in the first language that has them.

    Read `freely`, synonyms stand for their attribute's name, and an unknown word may be a compound
    or mistyped.
    """
    terms: list[str] = []
    complete = True
    start = 0
    while start < len(words):
        found, length = _phrase(words[start : start + _LONGEST_PHRASE], languages, freely)
        if found is None and freely:
            found = _compound(words[start], languages) or _mistyped(words[start], languages[0])
        complete = complete and (found is not None or words[start].isdecimal())
        terms += [words[start]] if found is None else found.replace("_", " ").split()
        start += length
    return Gloss(terms, complete)


def _phrase(
    words: Sequence[str], languages: Sequence[Vocabulary], freely: bool
) -> tuple[str | None, int]:
    """The term of the longest phrase that the words begin with, and its length."""
    for length in range(len(words), 1, -1):
        found = _listed("".join(words[:length]), languages, freely)
        if found is not None:
            return found, length
    return _inflected(words[0], languages, freely), 1


def _listed(packed: str, languages: Sequence[Vocabulary], freely: bool) -> str | None:
    for language in languages:
        if packed in language.terms:
            return language.terms[packed]
        if freely and packed in language.attributes:
            return language.attributes[packed]
    return None


def _inflected(word: str, languages: Sequence[Vocabulary], freely: bool) -> str | None:
    found = _listed(word, languages, freely)
    for language in languages:
        if found is None:
            found = language.term(word)
        if found is None and freely:
            found = language.attribute(word)
    return found


def _compound(word: str, languages: Sequence[Vocabulary]) -> str | None:
    """The terms of a word made wholly of known parts, preferring long ones."""
    if len(word) > _LONGEST_COMPOUND:
        return None
    links = ["", *languages[0].endings]
    rests: dict[int, str | None] = {}

    def split(start: int) -> str | None:
        rest = word[start:]
        if start and _may_be_part(rest) and (whole := _inflected(rest, languages, True)):
            return whole
        for end in range(len(word) - 1, start, -1):
            part = word[start:end]
            term = _listed(part, languages, True)
            if term is None or not _may_be_part(part) or (not term and part < _UNSPACED_FROM):
                continue
            for after in (end + len(link) for link in links if word.startswith(link, end)):
                if after not in rests:
                    rests[after] = split(after) if after < len(word) else None
                if rests[after]:
                    return f"{term} {rests[after]}"
        return None

    return split(0)


def _may_be_part(part: str) -> bool:
    return len(part) >= _SHORTEST_PART or part.isdecimal() or part >= _UNSPACED_FROM


def _mistyped(word: str, language: Vocabulary) -> str | None:
    """The term of the one known word that differs by a letter too many, too few or out of turn."""
    if len(word) < _SHORTEST_MISTYPED or word >= _UNSPACED_FROM:
        return None
    near = [known for known in language.starting_with(word[:2]) if _one_slip(word, known)]
    terms = {_listed(known, [language], True) for known in near}
    return terms.pop() if len(terms) == 1 else None


def _one_slip(word: str, known: str) -> bool:
    # A last letter more or less is grammar, not a slip: "printer" is not "printe".
    if abs(len(word) - len(known)) > 1 or word[-1] not in known[-2:] or word == known:
        return False
    short, long = sorted((word, known), key=len)
    at = next((i for i, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), None)
    if at is None:
        return False
    if len(short) < len(long):
        return short[at:] == long[at + 1 :]
    return short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
