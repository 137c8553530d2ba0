"""Words that nothing knows: typos to correct, small talk to pass over, or a reason to refuse.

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

# One typo is corrected in a word of this many letters, and two in a word of that many.
_ONE_TYPO_FROM, _TWO_TYPOS_FROM = 4, 8
# A corrected name has no more words or characters than this.
_LONGEST = 6
# Beside one of these, an unknown word is likely to be a name or to qualify one.
_LINKS = NAMES | {"and", "than", "compare"}
_BEFORE_NAME = _LINKS | {"except", "unwanted", "between", "cheapest", "dearest", "in"}
_AFTER_NAME = _LINKS | {"aside", "kinds"}
# Beside one of these it may be the place, in a question that names none.
_NEAR_PLACE = {
    "date",
    "now",
    "price",
    "average",
    "to",
    "since",
    "where",
    "lowest",
    "highest",
    "stop",
}
# A clause with none of these is small talk.
_ASKING = NAMES | {"price", "date", "cheapest", "dearest", "except", "aside", "than", "average"}
_ASKING |= {"where", "compare", "unwanted", "rise", "fall"}
_OF_PRICES = _ASKING - NAMES | {
    "place",
    "lowest",
    "highest",
    "trend",
    "change",
    "cheaper",
    "dearer",
    "best",
    "sell",
}
# A corrected name takes no part of one of these: 今天金价 does not hold 天津.
_WHOLE = NAMES | {"date", "now", "price"}
_SUBJECTS = ("product", "category", "everything")
_ADVERB_OR_VERB = re.compile(r"[a-z]{3,}(?:ly|ing|ed)")
# A clause of up to this many unknown words or characters, and nothing else, may be a name.
_BARE_NAME = 3


def matters(tokens: Sequence[Token], index: int) -> bool:
    """Whether the unknown words of a token may name or qualify what is asked for."""
    token, roles = tokens[index], {other.role for other in tokens}
    before, after = _beside(tokens, index, -1), _beside(tokens, index, 1)
    clause = [other for other in tokens if other.clause == token.clause and other.role != "stop"]
    if roles.isdisjoint(_SUBJECTS) or roles.isdisjoint(_OF_PRICES) or after in ("market", "area"):
        return True
    if token.text[0].isupper() and token is not clause[0]:
        return True
    if not any(other.role in _ASKING for other in clause):
        return _is_named_apart(token, clause) or (before == "in" and "place" not in roles)
    if role_at(tokens, index + 1) in NAMES:
        return True
    if is_han(token.text) and len(token.text) == 1:
        return (
            role_at(tokens, index - 1) in (*NAMES, "date")
            or before in ("and", "than", "except")
            or after == "number"
        )
    if token.text.isascii() and " " not in token.text and before not in ("in", "and", "than"):
        is_common = before == "own" or (index > 0 and tokens[index - 1].text in ("a", "an"))
        if is_common or (_ADVERB_OR_VERB.fullmatch(token.text) and before not in NAMES):
            return False
    may_be_place = "place" not in roles and (token.text.isascii() or {before, after} & _NEAR_PLACE)
    return before in _BEFORE_NAME or after in _AFTER_NAME or bool(may_be_place)


def _is_named_apart(token: Token, clause: Sequence[Token]) -> bool:
    """Whether a clause of small talk is really a name, as in ", Lyon" or "那里昂呢"."""
    size = len(token.text.split() if token.text.isascii() else token.text)
    is_bare = all(other.role in ("unknown", "and", "in", "of") for other in clause)
    return (is_bare and size <= _BARE_NAME) or clause[0].role == "and" or clause[-1].text == "呢"


def corrections(
    question: Question, tokens: Sequence[Token], names: Lexicon, grammar: Lexicon
) -> Iterator[Span]:
    """What unknown words may be typos for: a name, or an English word of the grammar."""
    inside = {at for t in tokens if t.role in _WHOLE for at in range(t.start + 1, t.end)}
    has_subject = any(token.role in _SUBJECTS for token in tokens)
    for index, token in enumerate(tokens):
        if token.role != "unknown":
            continue
        is_listed = "and" in (role_at(tokens, index - 1), role_at(tokens, index + 1))
        is_name = matters(tokens, index)
        is_place = role_at(tokens, index - 1) == "in" or (token.text.istitle() and index > 0)
        for first, last, key in question.stretches(_LONGEST):
            start, end = question.atoms[first][0], question.atoms[last - 1][1]
            has_known = key.isascii() and any(part in grammar for part in question.keys[first:last])
            if start < token.end and end > token.start and not (has_known or inside & {start, end}):
                senses = list(_nearest(key, names, last - first)) if is_name else []
                if last - first == 1 and key.isascii() and not is_place:
                    senses += (s._replace(cost=s.cost - 0.1) for s in _nearest(key, grammar, 1))
                if is_name and (is_listed or not has_subject):  # "gold" is no typo for "good"
                    senses = [sense for sense in senses if sense.role != "filler"]
                yield from (Span(start, end, sense) for sense in senses)


def sound_of(text: str) -> str:
    """Chinese characters in pinyin."""
    from anyascii import anyascii

    return anyascii(text).lower()


def _beside(tokens: Sequence[Token], index: int, step: int) -> str:
    """The next role. A Chinese name may well end in a character that is a word, as 那 is."""
    token, index = tokens[index], index + step
    is_tail = role_at(tokens, index) == "filler" and len(tokens[index].text) == 1 < len(token.text)
    index += step * (is_tail and step > 0 and is_han(token.text))
    return role_at(tokens, index + step if role_at(tokens, index) == "of" else index)


def _nearest(key: str, lexicon: Lexicon, atoms: int) -> Iterator[Sense]:
    """The senses of the one entry that a key is a typo for."""
    if is_han(key):
        typos = 1 if len(key) > 1 else 0
    else:
        typos = (len(key) >= _ONE_TYPO_FROM) + (len(key) >= _TWO_TYPOS_FROM and atoms == 1)
    found = process.extract(
        key, lexicon.keys(), scorer=OSA.distance, score_cutoff=typos, limit=None
    )
    near = [(entry, typos) for entry, typos, _ in found if typos and _is_typo(key, entry)]
    near = [(entry, typos) for entry, typos in near if typos == near[0][1]]
    if len({lexicon[entry][0].value for entry, _ in near if lexicon[entry][0].value}) <= 1:
        for entry, typos in sorted(near, key=lambda each: lexicon[each[0]][0].role == "filler")[:1]:
            yield from (
                s._replace(cost=s.cost + 0.4 * typos + 0.4, meant=entry) for s in lexicon[entry]
            )


def _is_typo(key: str, entry: str) -> bool:
    """Chinese is mistyped by its sound, and English seldom in its first letter."""
    if is_han(key):
        return len(key) == len(entry) and _blurred(sound_of(key)) == _blurred(sound_of(entry))
    return key[0] == entry[0] and (
        len(key) > _ONE_TYPO_FROM or sorted(key) == sorted(entry) or len(entry) > len(key)
    )


def _blurred(pinyin: str) -> str:
    """Many speakers do not tell zh from z, or -ng from -n."""
    return re.sub("(?<=[zcs])h|(?<=n)g", "", pinyin)
