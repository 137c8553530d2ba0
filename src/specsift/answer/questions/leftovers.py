"""Words that nothing knows: typos to mend, small talk to pass over, or a reason to refuse.

An unknown word matters where a name could stand. Elsewhere it is reported as ignored.
"""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from specsift.answer.questions.tokens import (
    NAMES,
    Lexicon,
    Question,
    Sense,
    Span,
    Token,
    is_han,
    role_at,
)

# One slip is mended in a word of this many letters, and two in a word of that many.
_ONE_SLIP_FROM, _TWO_SLIPS_FROM = 4, 8
# A mended name has no more words or characters than this.
_LONGEST = 6
# Beside one of these, an unknown word is likely to be a name or to qualify one.
_BEFORE_NAME = NAMES | {"in", "and", "than", "compare", "except", "unwanted", "between", "since"}
_BEFORE_NAME |= {"cheapest", "dearest", "lowest", "highest", "date", "now", "to", "number", "unit"}
_AFTER_NAME = NAMES | {"market", "area", "and", "than", "compare", "aside", "date", "now", "price"}
_AFTER_NAME |= {"average", "kinds"}
_ASKING = NAMES | {"price", "date", "cheapest", "dearest", "except", "aside", "than", "average"}
_ASKING |= {"where", "compare", "unwanted", "rise", "fall"}
_ADVERB_OR_VERB = re.compile(r"[a-z]{3,}(?:ly|ing|ed)")


def matters(tokens: Sequence[Token], index: int) -> bool:
    """Whether the unknown words of a token may name or qualify what is asked for."""
    token = tokens[index]
    before, after = _beside(tokens, index, -1), _beside(tokens, index, 1)
    clause = [other for other in tokens if other.clause == token.clause and other.role != "stop"]
    if not any(other.role in ("product", "category", "everything") for other in tokens):
        return True
    if not any(other.role in _ASKING for other in clause):
        is_capital = token.text[0].isupper() and token is not clause[0]
        is_place = before == "in" and not any(other.role == "place" for other in tokens)
        is_bare = all(other.role in ("unknown", "and", "in", "of") for other in clause)
        is_afterthought = clause[0].role == "and" or clause[-1].text == "呢"
        is_name = is_capital or is_place or after == "market" or is_afterthought
        return (
            is_name
            or (is_bare
            and len(token.text.split() if token.text.isascii() else token.text) <= 3)
        )
    if role_at(tokens, index + 1) in NAMES or after == "market":
        return True
    if is_han(token.text):
        if len(token.text) == 1:
            return role_at(tokens, index - 1) in NAMES or before in ("and", "than", "except")
        return before in _BEFORE_NAME or after in _AFTER_NAME
    if " " in token.text or (token.text[0].isupper() and index) or after in NAMES:
        return True
    is_verb = _ADVERB_OR_VERB.fullmatch(token.text) and before not in ("in", "and", "than")
    return not (is_verb or before == "own" or (index and tokens[index - 1].text in ("a", "an")))


def mendings(
    question: Question, tokens: Sequence[Token], names: Lexicon, grammar: Lexicon
) -> Iterator[Span]:
    """What unknown words may be slips for: a name, or an English word of the grammar."""
    for index, token in enumerate(tokens):
        if token.role != "unknown":
            continue
        is_name = matters(tokens, index)
        is_place = role_at(tokens, index - 1) == "in" or (token.text.istitle() and index > 0)
        for first, last, key in question.stretches(_LONGEST):
            start, end = question.atoms[first][0], question.atoms[last - 1][1]
            if start < token.end and end > token.start:
                senses = list(_nearest(key, names, last - first)) if is_name else []
                if last - first == 1 and key.isascii() and not is_place:
                    senses += (s._replace(cost=s.cost - 0.1) for s in _nearest(key, grammar, 1))
                yield from (Span(start, end, sense) for sense in senses)


def sound_of(text: str) -> str:
    """Chinese characters in pinyin."""
    from anyascii import anyascii

    return anyascii(text).lower()


def _beside(tokens: Sequence[Token], index: int, step: int) -> str:
    index += step
    return role_at(tokens, index + step if role_at(tokens, index) == "of" else index)


def _nearest(key: str, lexicon: Lexicon, atoms: int) -> Iterator[Sense]:
    """The senses of the one entry that a key is a slip for."""
    if is_han(key):
        slips = 1 if len(key) > 1 else 0
    else:
        slips = (len(key) >= _ONE_SLIP_FROM) + (len(key) >= _TWO_SLIPS_FROM and atoms == 1)
    found = process.extract(
        key, lexicon.keys(), scorer=OSA.distance, score_cutoff=slips, limit=None
    )
    near = [(entry, slips) for entry, slips, _ in found if slips and _is_slip(key, entry)]
    near = [(entry, slips) for entry, slips in near if slips == near[0][1]]
    if len({lexicon[entry][0].value for entry, _ in near if lexicon[entry][0].value}) <= 1:
        for entry, slips in sorted(near, key=lambda each: lexicon[each[0]][0].role == "filler")[:1]:
            yield from (
                s._replace(cost=s.cost + 0.4 * slips + 0.4, meant=entry) for s in lexicon[entry]
            )


def _is_slip(key: str, entry: str) -> bool:
    """Chinese is mistyped by its sound, and English seldom in its first letter."""
    if is_han(key):
        return len(key) == len(entry) and _blurred(sound_of(key)) == _blurred(sound_of(entry))
    return key[0] == entry[0] and (
        len(key) > _ONE_SLIP_FROM or sorted(key) == sorted(entry) or len(entry) > len(key)
    )


def _blurred(pinyin: str) -> str:
    """Many speakers do not tell zh from z, or -ng from -n."""
    return re.sub("(?<=[zcs])h|(?<=n)g", "", pinyin)
