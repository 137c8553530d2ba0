"""What a column could hold: the numbers, answers, choices and short texts of some passages."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from specsift.filling.numbers import Number
from specsift.filling.passages import Passage
from specsift.knowledge.folding import folded_words
from specsift.knowledge.words import Words
from specsift.normalize.axes import axes_named
from specsift.normalize.conversion import number_text, unit_text
from specsift.normalize.headings import Choice, Column
from specsift.normalize.headings.terms import NO_TERMS, TermLists, Terms
from specsift.normalize.values import parse_value, unit_in_key
from specsift.normalize.values.notation import tidy
from specsift.records import Boolean, CellValue, Quantity

# Words further than this from a number, in characters, are about something else.
_REACH = 60
# A cell's text is a name or a code, and not a sentence.
_SHORT_TEXT, _LONGEST_TEXT = 40, 90
# A conversion keeps this many digits, unless more were printed.
_DIGITS = 4
_NUMBER_WORDS = {"on": 1, "two": 2, "thre": 3, "four": 4, "fiv": 5, "six": 6, "eight": 8, "ten": 10}
_SIDE_LETTERS = {"W": "width", "H": "height", "D": "depth", "L": "length", "B": "width"}
_LETTER_BEFORE = re.compile(r"(?<![^\W\d])([WHDLB])[ .:)]{0,2}$")
_LETTER_AFTER = re.compile(r"\.? ?\(?([WHDL])(?![^\W\dx])")
_BRACKETED = re.compile(r" ?\([^()]*\)")
_TIMES = ("x", "×", "X", "*")


class Candidate(Struct, gc=False):
    """A value for a column, and the words `near` it in its passage.

    `added` has terms that its place implies, as "min" for the start of a range. `number` is its
    number in the text, if it is one. `directness` runs from 0, for a value that is only implied,
    to 3 for one that is printed just as the column wants it.
    """

    value: CellValue
    passage: Passage
    near: str
    directness: int
    added: Terms = NO_TERMS
    number: Number | None = None


def candidates_in(passages: Sequence[Passage], column: Column) -> list[Candidate]:
    """All values of the column's kind in the passages."""
    find = _FINDERS[column.kind]
    return [candidate for passage in passages for candidate in find(passage, column)]


def _numbers(passage: Passage, column: Column) -> Iterator[Candidate]:
    if not column.dimension:
        yield from _plain_numbers(passage, column)
        return
    spec, units = passage.spec, passage.document.domain.units
    key_unit = unit_in_key(spec.key, units, passage.document.domain.words)
    found: list[tuple[Number, str, int]] = []
    for number in passage.numbers:
        possible = number.units or (
            (key_unit,) if key_unit and not _is_code(number, passage) else ()
        )
        if unit := next((u for u in possible if units.dimension(u) == column.dimension), None):
            found.append(
                (
                    number,
                    unit,
                    (3 if unit == column.unit else 2) if number.is_sure or not number.units else 1,
                )
            )
    whole = spec.parsed
    if (
        isinstance(whole, Quantity)
        and whole.unit
        and units.dimension(whole.unit) == column.dimension
    ):
        if not any(number.value == whole.value for number, _, _ in found):  # as "2 lb 3 oz"
            value = _converted(whole.value, whole.unit, passage, column)
            yield Candidate(value, passage, passage.text, 2)
            return
    peers = [number for number, _, _ in found]
    for number, unit, directness in found:
        value = _converted(number.value, unit, passage, column)
        near = _near(number, peers, passage)
        yield Candidate(value, passage, near, directness, _role(number, passage), number)


def _converted(number: float, unit: str, passage: Passage, column: Column) -> CellValue:
    if not column.unit:
        return f"{number_text(tidy(number))} {unit_text(unit)}"
    exact = passage.document.domain.units.convert(number, unit, column.unit)
    digits = max(_DIGITS, len(number_text(tidy(number)).strip("-0.")), len(str(int(abs(exact)))))
    return tidy(float(f"{exact:.{digits}g}"))


def _plain_numbers(passage: Passage, column: Column) -> Iterator[Candidate]:
    """Numbers without a unit, or with the one that the heading prints."""
    wanted = _squeezed(column.printed_unit or "")
    is_in_key = bool(wanted) and len(wanted) > 1 and wanted in _squeezed(passage.spec.key)
    domain = passage.document.domain
    key_unit = unit_in_key(passage.spec.key, domain.units, domain.words)
    found: list[tuple[Number, int]] = []
    for number in passage.numbers:
        printed = _squeezed(number.printed)
        if wanted and wanted in (printed, f"{printed}s", printed.removesuffix("rms")):
            found.append((number, 3))
        elif not (
            number.units
            or number.sides
            or _is_code(number, passage)
            or (key_unit and not is_in_key)
        ):
            is_other_unit = wanted and re.search("[/%°]", printed)
            found += [] if is_other_unit else [(number, 2 if is_in_key or not wanted else 0)]
    peers = [number for number, _ in found]
    for number, directness in found:
        near, role = _near(number, peers, passage), _role(number, passage)
        yield Candidate(tidy(number.value), passage, near, directness, role, number)


@lru_cache(maxsize=4096)
def _squeezed(unit: str) -> str:
    return re.sub(r"[\s.·⋅*-]", "", unit).lower().replace("×", "x").replace("μ", "u")


def _is_code(number: Number, passage: Passage) -> bool:
    """Whether letters run on from a number, as in "5500U", or it is one side of a ratio."""
    following, before = passage.text[number.end : number.end + 2], passage.text[: number.start][-2:]
    is_run_on = following[:1].isalpha() and following.isascii() and len(number.printed) < 4
    is_ratio = re.match(r":\d", following) or re.fullmatch(r"\d:", before)
    return bool(is_ratio) or (is_run_on and number.printed not in _TIMES)


def _near(number: Number, peers: list[Number], passage: Passage) -> str:
    """A number's clause, or its share of one that has other such numbers."""
    start, end = passage.clause_at(number.start)
    text = passage.text
    first = last = peers.index(number) if len(peers) > 1 else 0
    while first and peers[first].before and peers[first - 1].start >= start:
        first -= 1
    while last + 1 < len(peers) and peers[last].after and peers[last + 1].start < end:
        last += 1
    left, right = peers[first].start, max(peers[last].end, number.end)
    # Words between two numbers go with the second if the clause begins with words.
    leading = next(peer for peer in peers if peer.start >= start)
    words_lead = any(map(str.isalpha, text[start : leading.start]))
    if first and (previous := peers[first - 1].end) > start:
        gap = text[previous:left]
        if gap.strip(" ./") not in ("(", "", "["):  # not the same again in another unit
            start = (
                previous + gap.rfind(")") + 1 if words_lead or ")" in gap or "(" in gap else left
            )
    if last + 1 < len(peers) and (following := peers[last + 1].start) < end:
        gap = text[right:following]
        if gap.strip(" ./") not in ("(", "", "["):
            end = (
                right + gap.rfind(")") + 1 if words_lead or ")" in gap or "(" in gap else following
            )
    return text[max(start, left - _REACH) : min(max(end, right), right + _REACH)].strip()


def _role(number: Number, passage: Passage) -> Terms:
    """What a number is by its place: an end of a range, a tolerance, or a named side."""
    text = passage.text
    if number.before == "tolerance" or text[: number.start].rstrip().endswith(("±", "+/-")):
        return frozenset(("accurac",))
    roles = {"min"} if number.after == "to" else {"max"} if number.before == "to" else set()
    if sides := number.sides:
        domain, count = passage.document.domain, len(sides)
        start, end = passage.clause_at(number.start)
        for label in (text[start:end], passage.spec.key, text, passage.spec.group or ""):
            if axes := axes_named(label, count, domain):
                return frozenset((axes[[side is number for side in sides].index(True)],))
    letter = _LETTER_BEFORE.search(text, max(number.start - 4, 0), number.start)
    if letter := letter or _LETTER_AFTER.match(text, number.end):
        roles.add(_SIDE_LETTERS[letter[1]])
    return frozenset(roles)


def _counts(passage: Passage, column: Column) -> Iterator[Candidate]:
    """Whole numbers, "no" as none, and the items of a list that are what the column counts."""
    reader = passage.document.reader
    counted = reader.lists.telling(column.name.literal)
    numbers = [
        c for c in _plain_numbers(passage, column) if isinstance(c.value, int) and c.value >= 0
    ]
    if answer_of(passage) is False:
        yield Candidate(0, passage, passage.text, 2)
        return
    items = [clause for clause in passage.clauses if counted <= reader.terms(clause)]
    amounts = [_amount(item, passage) for item in items]
    if items and len(passage.clauses) > 1 and all(len(item) <= _LONGEST_TEXT for item in items):
        total = sum(amount or 1 for amount in amounts)
        yield Candidate(total, passage, ", ".join(items), 3 if all(amounts) else 0)
        numbers = [
            candidate for candidate in numbers if not any(candidate.near in i for i in items)
        ]
    elif not counted.isdisjoint(passage.terms | passage.key.all):
        for clause in passage.clauses:
            for word in reader.terms(clause) & _NUMBER_WORDS.keys() - {"on"}:
                yield Candidate(_NUMBER_WORDS[word], passage, clause, 1)
    for candidate in numbers:
        number = candidate.number
        is_alone = number is not None and len(passage.text) <= number.end - number.start + 1
        is_amount = _amount(candidate.near, passage) == candidate.value
        candidate.directness = 3 if is_alone else 2 if is_amount else 0
        yield candidate


def _amount(item: str, passage: Passage) -> int | None:
    """The number of "2 x HDMI", "2 HDMI", "HDMI x2", "HDMI (2)" or "two HDMI"."""
    found = re.search(
        r"^\W*(\d+)(?: ?[x×]|[ -](?=[^\W\d])|(?=[^\x00-\u3000]))|[x×(] ?(\d{1,2})\)?$|\b(\d{1,2}) ?[x×] ?[^\W\d]|: ?(\d+)$",
        item,
        re.IGNORECASE,
    )
    if found:
        return int(found[found.lastindex or 0][:9])
    spelt = passage.document.reader.terms(item) & _NUMBER_WORDS.keys() - {"on"}
    return _NUMBER_WORDS[min(spelt)] if len(spelt) == 1 else None


def answer_of(passage: Passage) -> bool | None:
    """The yes or no that a value is, or begins with."""
    if isinstance(passage.spec.parsed, Boolean):
        return passage.spec.parsed.value
    return _opening_answer(passage.text[:_SHORT_TEXT], passage.document.domain.words)


@lru_cache(maxsize=4096)
def _opening_answer(text: str, words: Words) -> bool | None:
    first = re.split(r"[,;:(|*\n/]| - |\. ", text)[0].strip(" .").lower()
    if len(first) == 1 and first.isascii() and first != text.lower():
        return None
    is_yes, is_no = (first in words.terms("values", "answers", answer) for answer in ("yes", "no"))
    return is_yes if is_yes or is_no else None


def _answers(passage: Passage, column: Column) -> Iterator[Candidate]:
    """A yes or no under a key, any other value under it, and clauses that name the feature."""
    lists = passage.document.lists
    asked = lists.telling(column.name.all)
    answer = answer_of(passage)
    if not asked.isdisjoint(passage.key.all) and not is_unknown(passage.text, passage):
        if answer is not None:
            yield Candidate(answer, passage, "", 3)
        else:
            first = passage.clauses[0] if passage.clauses else ""
            yield Candidate(first != "0" and not is_denied(first, lists), passage, first, 2)
    if not asked.isdisjoint(passage.terms):
        for clause in passage.clauses:
            if not asked.isdisjoint(passage.document.reader.terms(clause)) and not is_unknown(
                clause, passage
            ):
                is_without = "without" in passage.key.all or not lists.denying.isdisjoint(
                    folded_words(passage.spec.key)[:1]
                )
                yield Candidate(not (is_denied(clause, lists) or is_without), passage, clause, 1)


@lru_cache(maxsize=4096)
def is_denied(clause: str, lists: TermLists) -> bool:
    """Whether a clause has a "no", "not" or "without"."""
    denying, words = lists.denying, folded_words(_BRACKETED.sub("", clause))
    if len(words) > 1 and words[-1] in lists.denying_after:
        return True
    return any(word in denying or (word >= "\u3040" and word[0] in denying) for word in words)


def is_unknown(text: str, passage: Passage) -> bool:
    """Whether a value says only that it is not known, as "N/A" and "-" do."""
    packed = "".join(folded_words(_BRACKETED.sub("", text[:_LONGEST_TEXT])))
    if packed:
        return packed in passage.document.lists.unknown
    return _opening_answer(text, passage.document.domain.words) is None


def _choices(passage: Passage, column: Column) -> Iterator[Candidate]:
    """The allowed values that a passage names, in its value or in a key that is answered yes."""
    reader, answer = passage.document.reader, answer_of(passage)
    words = passage.document.domain.words
    is_keyed = not column.name.all.isdisjoint(passage.key.all)
    for choice in column.choices:
        if is_keyed and answer is False and _opening_answer(choice.text, words) is False:
            yield Candidate(choice.text, passage, passage.text, 3)
        elif answer and choice.terms and choice.terms <= passage.key.literal:
            yield Candidate(choice.text, passage, passage.spec.key, 1)
    for clause in passage.clauses:
        terms = reader.terms(clause)
        named = [(c, how) for c in column.choices if (how := _naming(c, clause, terms, is_keyed))]
        for choice, directness in named:
            # "Stainless steel" is not also "steel".
            if not any(_is_within(choice, other) for other, _ in named):
                yield Candidate(choice.text, passage, clause, directness)


def _naming(choice: Choice, clause: str, terms: Terms, is_keyed: bool) -> int:
    """3 if a clause is the choice, 2 if it has it, 1 if a word begins with it, and else 0."""
    if choice.text.lower() in clause.lower() and _pattern(choice.text).search(clause):
        return 3 if len(clause) == len(choice.text) else 2
    if len(choice.text) < 3 or not choice.terms or choice.text.endswith("+"):
        return 0
    if choice.terms <= terms:
        return 3 if choice.terms == terms else 2
    if not is_keyed and len(choice.text) < 6:
        return 0
    packed, own = "".join(folded_words(clause)), "".join(folded_words(choice.text))
    return 1 if len(own) > 3 and own in packed else 0


@lru_cache(maxsize=1024)
def _pattern(choice: str) -> re.Pattern[str]:
    """A choice as a whole word. Case counts in short ones, so that "a" is not class A."""
    flags = re.IGNORECASE if len(choice) > 2 else re.NOFLAG
    return re.compile(rf"(?<![A-Za-zÀ-ž\d]){re.escape(choice)}(?![A-Za-zÀ-ž\d+]|[.,]\d)", flags)


def _is_within(choice: Choice, other: Choice) -> bool:
    is_narrower = choice.text.lower() in other.text.lower() or (
        bool(choice.terms) and choice.terms < other.terms
    )
    return is_narrower and choice is not other and len(choice.text) > 1


def _texts(passage: Passage, column: Column) -> Iterator[Candidate]:
    """A short value whole, or else its first clause. A number is given as one."""
    text = passage.spec.value.strip()
    is_named = not column.name.all.isdisjoint(passage.key.all)
    if not (is_named or passage.spec.attribute == column.attribute) or is_unknown(text, passage):
        return
    if answer_of(passage) is not None:
        if isinstance(passage.spec.parsed, Boolean):
            yield Candidate(text, passage, "", 0)
        return
    directness = 3
    sides = next((number.sides for number in passage.numbers if number.sides), None)
    if sides and "resolution" in column.name.all:
        text = passage.text[sides[0].start : sides[-1].end]
    elif len(text) > _SHORT_TEXT or "\n" in text:
        text, directness = _BRACKETED.sub("", passage.clauses[0]) if passage.clauses else "", 2
    is_named_by_code = column.name.all & {"version", "model", "number", "cod"}
    if isinstance(number := parse_value(text, passage.spec.key), Quantity) and not is_named_by_code:
        if not number.unit and isinstance(passage.spec.parsed, Quantity) and text[-1].isdecimal():
            yield Candidate(passage.spec.parsed.value, passage, "", directness)
            return
    if 0 < len(text) <= _LONGEST_TEXT:
        yield Candidate(text, passage, text, directness)


_FINDERS = {
    "number": _numbers,
    "count": _counts,
    "boolean": _answers,
    "choice": _choices,
    "text": _texts,
}
