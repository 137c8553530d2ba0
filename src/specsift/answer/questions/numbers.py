"""The numbers of a question, in digits or in words."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from specsift.answer.questions.tokens import Question, Sense, Span, Token
from specsift.knowledge.currencies import currencies_of, is_name
from specsift.knowledge.words import Words
from specsift.normalize.money import find_money
from specsift.normalize.numbers import parse_number

#: "The cheapest few" are this many.
FEW = 3
#: What the sign of a limit tests.
TESTS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
#: These are money or a weight.
POUNDS = frozenset(("pound", "pounds"))

# In words or Chinese characters.
_LONGEST_CURRENCY = 4
_BARE_SIGN = re.compile(r"[a-z]{0,2}[$¢-¥₠-₿]")
_MONEY = re.compile(r"[\d$¢-¥₠-₿]")
_DIGITS = dict(zip("零一二三四五六七八九两仨", (*range(10), 2, 3), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "亿": 10**8}


@cache
def pattern(words: Words) -> str:
    """A regular expression for one number."""
    spelt = "|".join(words.table("questions", "numbers")["cardinal"])
    digits = r"\d{1,12}(?:,\d\d\d(?!\d)|,\d\d(?=,))*(?:\.\d+)?"
    han = "[一二三四五六七八九十两仨][零一二三四五六七八九十两百千万亿]{0,8}"
    return rf"(?:{digits}[千万亿]?(?!克)|{han}(?!(?<=千)克)|{digits}|\b(?:{spelt})\b)"


def number_of(text: str, words: Words) -> float:
    """The value of what `pattern` matched."""
    spelt = words.table("questions", "numbers")["cardinal"]
    if text in spelt:
        return spelt.index(text) + 1
    if text[0].isdecimal():
        return float(parse_number(text.rstrip("千万亿").replace(",", "")) or 0) * _POWERS.get(
            text[-1], 1
        )
    total, digit, power = 0, 0, 1
    for letter in text:
        if letter in "万亿":
            total, digit, power = (total + digit) * _POWERS[letter], 0, _POWERS[letter]
        elif letter in _POWERS:
            power = _POWERS[letter]
            total, digit = total + (digit or 1) * power, 0
        else:
            digit, power = _DIGITS[letter], 1 if letter == "零" else power
    return total + digit * max(power // 10, 1)  # 两千五 is 2,500


def currencies_in(text: str, tokens: Iterable[Token], words: Words) -> frozenset[str]:
    """The currencies that a question's signs and words may mean."""
    typed = {token.text.lower() for token in tokens if token.role == "currency"}
    if not typed and not _MONEY.search(text):
        return frozenset()
    named = (code for word in typed for code in currencies_of(word, "trade", words=words))
    coded = (word.upper() for word in typed if is_currency_code(word.upper(), words))
    signed = (code for money in find_money(text, words=words) for code in money.currencies)
    bare = (code for sign in _BARE_SIGN.findall(text) for code in currencies_of(sign, words=words))
    pounds = ["GBP"] * bool(typed & POUNDS)
    return frozenset((*named, *coded, *(set(signed) or bare), *pounds))


def currency_spans(question: Question, words: Words) -> Iterator[Span]:
    """The names of currencies, such as "yen" and "US dollars". Any other sense of a word wins."""
    for start, end, key in question.stretches(_LONGEST_CURRENCY):
        if len(key) > 1 and is_name(key, words) and currencies_of(key, words=words):
            span = question.atoms[start][0], question.atoms[end - 1][1]
            yield Span(*span, Sense("currency", cost=1.3))


def is_currency_code(word: str, words: Words) -> bool:
    """Whether a word is a code such as BRL, in capitals."""
    return word in currencies_of(word, words=words)


def number_spans(text: str, words: Words) -> Iterator[Span]:
    """Each number, and each place in an order, such as "second" or "第二"."""
    for found in re.finditer(pattern(words), text):
        yield Span(*found.span(), Sense("number", number_of(found[0], words), 1.05))
    for found in re.finditer(r"半|half(?: an?)?", text):
        yield Span(*found.span(), Sense("number", 0.5))
    ordinals = words.table("questions", "numbers")["ordinal"]
    for found in re.finditer(rf"第({pattern(words)})|\b(?:{'|'.join(ordinals)})\b", text):
        place = number_of(found[1], words) if found[1] else ordinals.index(found[0]) + 1
        yield Span(*found.span(), Sense("ordinal", place))
