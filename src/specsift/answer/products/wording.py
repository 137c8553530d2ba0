"""The words of questions about products, and the amounts and properties among them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from specsift.answer.products.holdings import Holdings
from specsift.answer.products.properties import FIELDS, PRICE, synonyms
from specsift.answer.questions import numbers as counting
from specsift.answer.questions.meanings import Amount, Role
from specsift.answer.questions.tokens import (
    Lexicon,
    Question,
    Sense,
    Span,
    Token,
    grammar,
    is_han,
    key_of,
)
from specsift.catalog.facts import COUNT
from specsift.knowledge.currencies import currencies_of
from specsift.knowledge.domain import Domain
from specsift.knowledge.product_types import product_types
from specsift.normalize.money import find_money

#: The unit of a letter such as an energy class.
GRADE = "grade"

# A unit is no more words or characters than this: "sq ft", "转/分钟".
_LONGEST_UNIT = 4
# A property is named in no more words than this, or twice as many Chinese characters.
_LONGEST_PHRASE = 4
# The tables of words that imply an attribute, such as "heavy" and "lighter", and their roles.
_ADJECTIVES: dict[str, Role] = {
    "asking": "attribute",
    "less": "less",
    "more": "more",
    "least": "least",
    "most": "most",
}
_OF_PRICE: dict[Role, Role] = {"price": "attribute", "cheapest": "least", "dearest": "most"}
_SIGNS: dict[str, Role] = {"<=": "at_most", ">=": "at_least", "w/": "with", "#": "count"}
_NO_UNIT = re.compile(r"in (?:stock|the|1)\b|-in-|(?:an?|to|go|or|and|at|of)\b")
# The end of 一米五, 两斤半 and "a litre and a half".
_TENTHS = re.compile("半| and a half|([一二三四五六七八九])(?=$|[以的之左高宽长,?到])")
_IN = re.compile(r" in ([a-z]{2,})\W*$")
_PER = re.compile(r" (?:an?|per) (?=day|hour|minute|second)")
# The "a" of "under a litre".
_ONE = r"(?:(?<=under )|(?<=over )|(?<=than )|(?<=least ))an?(?= [a-z]{4})"
# Where the catalogue holds what words name, that reading costs less than any other.
_HELD, _LISTED = 0.9, 1.2
# A code that is a value costs less than one that is taken for a model's.
_CODED = 0.4
# Words with these roles may turn out to name a property. No phrase begins or ends in others.
_OPEN = ("unknown", "filler", "attribute", "category", "feature", "unusable", "own")
# 小 by itself is "small".
_HOW_MANY_HOURS = re.compile("(?:多少|几)个?(小时)")
# The unit in which an answer is wanted, where that has several words.
_IN_UNIT = re.compile(
    r"\b(?:in|many) ([a-z]+(?: per |/)[a-z]+|(?:square|cubic|newton|[a-z]*watt) [a-z]+)\b"
)
_GRADED = re.compile(r"class|grade|rat(?:ed|ing)|energy|label|能效|级")
_LETTER = re.compile(r"(?<![a-z\d'’])(?<!usb.)(?<!type.)(?<!\d )[a-g]\+{0,3}(?![a-z\d])")
_BEFORE_A = re.compile(r"(?:class|grade|rated|rating|label|least|than)(?: of| is)? $|[^ -~]$")
_AFTER_A = re.compile(r"\+|[- ](?:rated|or)\b|[^ -~]")


@lru_cache(maxsize=4)
def lexicon_of(domain: Domain) -> Lexicon:
    """The words of questions about any catalogue. An attribute's value is the words to resolve."""
    table = domain.words.table
    terms = {**domain.vocabulary("zh").attributes, **domain.vocabulary("en").attributes}
    terms |= {key_of(name): name for name in table("questions", "akin")}
    # "Maximum power" may ask for an order, so it is read in two parts.
    attributes = {
        key: Sense("attribute", key, _LISTED)
        for key in terms
        if not key.startswith(("max", "min", "highest", "lowest", "最", "average", "平均", "with"))
    }
    for key in terms:
        if key.startswith(("最大", "最高")) and key[3:]:
            attributes.setdefault(key[2:], Sense("attribute", key, _LISTED))
    senses = attributes | {
        key: Sense("feature", key, _LISTED) for key in synonyms(domain) if key not in attributes
    }
    for brand, names in table("questions", "brands").items():
        senses |= dict.fromkeys(names, Sense("brand", brand))
    fillers = table("questions", "fillers")
    idle, telling = "".join(fillers["characters"]), {*map(key_of, fillers["telling"])}
    idle += "".join(word for word in table("questions", "products")["filler"] if not word[1:])
    for key, (sense,) in grammar("products", domain.words).items():
        is_lone = is_han(key) and not key[1:] and key not in idle
        if key in telling or (sense.role in ("filler", "own") and is_lone):
            continue
        senses[key] = Sense(_OF_PRICE[sense.role], PRICE) if sense.role in _OF_PRICE else sense
    for section, role in _ADJECTIVES.items():
        for name, entries in table("questions", section).items():
            senses |= dict.fromkeys(map(key_of, entries), Sense(role, name))
    lexicon = {key: [sense] for key, sense in senses.items()}
    types = product_types(domain)
    nouns = {key: key for key in types.by_noun}
    for key in (key for code in ("zh", "en") for key in domain.vocabulary(code).categories):
        # A "hammer drill" is a drill of some sort, so it is read in two parts.
        ends = (key[at:] for at in range(1, len(key) - (0 if is_han(key) else 1)))
        if not (types.singular(key) or any(map(types.singular, ends))):
            nouns[key] = key
    nouns |= {f"{key}s": key for key in types.by_noun if key.isascii() and key[-1] != "s"}
    short = table("questions", "short").items()
    nouns |= {key_of(word): name.replace("_", "") for name, words in short for word in words}
    for key, noun in nouns.items():
        other = senses.get(key)
        if not other or other.role in ("attribute", "feature"):
            # "Processor" is a type of product, and an attribute of others.
            is_part = other or key in terms or f"{key}s" in terms
            own = Sense("attribute", other.value if other else key, _LISTED)
            lexicon[key] = [Sense("category", noun), *[own] * bool(is_part)]
    return lexicon


def amount_spans(question: Question, domain: Domain) -> Iterator[Span]:
    """Each price, grade, sign, and number with a unit. A span's value lists what it may mean."""
    text = question.text
    for money in find_money(question.typed, words=domain.words):
        # In "3000元的手机", the price ends with its currency.
        end = money.start + len(re.split("的|以|之|左|到", text[money.start : money.end])[0])
        price = Amount(question.typed[money.start : end], PRICE)
        yield Span(money.start, end, Sense("amount", [price], 0.9))
    count = counting.pattern(domain.words)
    numbers = rf"(?<![a-z\d.])(?:(半|half an?)|({_ONE})|(?:{count})(?P<half> and a half|个半)?)\+?"
    for found in re.finditer(numbers, text):
        rest = text[found.end() :]
        if _NO_UNIT.match(rest.lstrip()) and not rest.startswith("a"):
            continue
        if (wanted := _IN.match(rest)) and _amounts(1, wanted[1], domain):
            continue  # the "Aero 13 in pounds" is not 13 inches
        whole = found[0].removesuffix("+").removesuffix(found["half"] or "")
        number = 0.5 if found[1] else 1 if found[2] else counting.number_of(whole, domain.words)
        number += 0.5 * bool(found["half"])
        for end in [end for _, end in question.atoms if end > found.end()][:_LONGEST_UNIT]:
            unit = question.typed[found.end() : end].strip(" -")
            if tenths := _TENTHS.match(text, end):
                more = counting.number_of(tenths[1], domain.words) / 10 if tenths[1] else 0.5
                amounts, end = _amounts(number + more, unit, domain), tenths.end()
            else:
                amounts = _amounts(number, unit, domain)
            if amounts:
                yield Span(found.start(), end, Sense("amount", amounts, 0.85))
                if text[end : end + 1] == "+":
                    yield Span(end, end + 1, Sense("or_more", cost=0.1))
    for found in re.finditer(rf"每(小时|分钟|秒)({count})(立方米?|\w)", text):
        number = counting.number_of(found[2], domain.words)
        if amounts := _amounts(number, f"{found[3]}/{found[1]}", domain):
            yield Span(*found.span(), Sense("amount", amounts, 0.85))
    for found in re.finditer(r"[<>]=|\bw/(?!o)|#", text):
        yield Span(*found.span(), Sense(_SIGNS[found[0]], cost=0))
    for found in (*_IN_UNIT.finditer(text), *_HOW_MANY_HOURS.finditer(text)):
        if unit_symbols(found[1], domain):
            yield Span(*found.span(1), Sense("unknown", cost=0.5))
    for found in re.finditer("[单双](?=人)", text):
        yield Span(*found.span(), Sense("number", "单双".index(found[0]) + 1))
    for found in _LETTER.finditer(text) if _GRADED.search(text) else ():
        start, end = found.span()
        is_capital = start and question.typed[start] == "A"
        is_article = found[0] == "a" and not is_capital and not _BEFORE_A.search(text[:start])
        if not is_article or _AFTER_A.match(text, end):
            yield Span(start, end, Sense("amount", [Amount(found[0].upper(), GRADE)], 0.1))


def held_spans(question: Question, tokens: Sequence[Token], holdings: Holdings) -> Iterator[Span]:
    """Each phrase that names a property or a value of the products in question."""
    atoms = question.atoms
    has_noun = any(token.role == "category" and not token.value for token in tokens)
    for code in holdings.codes() if has_noun else ():
        for found in re.finditer(rf"(?<![a-z\d]){re.escape(code)}(?![a-z\d]|\.\d)", question.text):
            yield Span(*found.span(), Sense("feature", code, _CODED))
    within = [next((t for t in tokens if t.start <= at < t.end), None) for at, _ in atoms]
    for first, last, key in question.stretches(2 * _LONGEST_PHRASE):
        start, end = atoms[first][0], atoms[last - 1][1]
        text, run = question.text[start:end], list(dict.fromkeys(filter(None, within[first:last])))
        if (
            not run
            or (key.isascii() and not key[1:])
            or (key.isascii() and len(text.split()) > _LONGEST_PHRASE)
        ):
            continue
        is_coded = bool(
            re.fullmatch(
                r"\d+[a-z]+|\d+ [a-z]|[a-z]{2}[a-z -]*\d[\d.]*|\d+ ?[x×*] ?\d+|.{1,2}级", text
            )
        )
        is_coded &= run[0].role in _OPEN or text[0].isdecimal() or is_han(text)
        is_without = (
            run[0].role in ("except", "unwanted") and bool(run[1:]) and run[-1].role in _OPEN
        )
        if not (is_coded or is_without or _may_name(run, start, end)) or not _is_unbroken(run):
            continue
        is_idle = all(token.role in ("filler", "own", "of") for token in run)
        meant = holdings.meaning(text, not is_idle)
        if not meant or (is_han(key) and not key[1:] and run[0].role != "unknown"):
            continue
        terms = holdings.stems.of(text).literal
        if is_idle and (terms <= holdings.stems.weak or not _is_whole(text, holdings)):
            continue
        has_unit = bool(meant.best[0].numbers.keys() - {COUNT})
        is_figure = has_unit or (meant.best[0].numbers and text.rpartition(" ")[2].isdecimal())
        if is_coded and meant.is_value and is_figure and any(t.role != "unknown" for t in run):
            continue  # "16 GB" is an amount, though a value is printed so
        if is_without and not _may_name(run, start, end) and "without" not in meant.best[0].name:
            continue
        # A known word at either end must add to the meaning, or it is the question's own.
        ends = {
            text[atoms[first][1] - start :]: run[0],
            text[: atoms[last - 1][0] - start]: run[-1],
        }
        shorter = (rest for rest, token in ends.items() if token.role not in ("unknown", "feature"))
        if is_coded or all(holdings.stems.of(rest).literal != terms for rest in shorter):
            role: Role = "feature" if meant.is_value else "attribute"
            yield Span(start, end, Sense(role, text, _HELD - 0.1 * is_coded))


def _may_name(run: Sequence[Token], start: int, end: int) -> bool:
    """Whether a phrase leaves the question's grammar alone. 无 is "no", but 无刷 "brushless"."""
    if run[0].start < start and run[0].role != "unknown" and run[0].text[2:]:
        return False
    if len(run) == 1 and run[0].role == "attribute" and (run[0].start, run[0].end) == (start, end):
        return False  # it has its sense already
    return all(
        token.role in _OPEN
        or (token.role == "with" and token.text.lower() in ("support", "supports"))
        or (len(token.text) == 1 and is_han(token.text) and token.role != "of" and bool(run[1:]))
        for token in (run[0], run[-1])
    )


def _is_unbroken(run: Sequence[Token]) -> bool:
    is_used = any(token.role in ("product", "category") and not token.value for token in run)
    return not is_used and run[0].clause == run[-1].clause and "and" not in (t.role for t in run)


def _is_whole(text: str, holdings: Holdings) -> bool:
    """Whether an everyday word such as "head" is all that a key says."""
    stems, meant = holdings.stems, holdings.meaning(text, False)
    keys = (
        (key for each in meant.best for keys in each.keys.values() for key in keys) if meant else ()
    )
    is_field = meant and meant.best[0].name in FIELDS
    return not is_field and any(
        stems.telling(stems.of(k).literal) <= stems.of(text).all for k in keys
    )


def unit_symbols(text: str, domain: Domain) -> list[str]:
    """The units that some words may be, as shops write them and then as people speak."""
    spellings = text, text.removesuffix("s") if text[2:] else text, _PER.sub("/", text)
    symbols = [next(filter(None, map(domain.units.symbol, spellings)), None)]
    spoken = domain.words.table("questions", "units").values()
    symbols += (domain.units.symbol(names[0]) for names in spoken if text.lower() in names[1:])
    return [*dict.fromkeys(filter(None, symbols))]


def _amounts(number: float, unit: str, domain: Domain) -> list[Amount]:
    found = []
    slang = domain.words.table("questions", "money")
    if code := next((code for code, names in slang.items() if unit.lower() in names), None):
        return [Amount(f"{number:.12g} {code.upper()}", PRICE)]
    if codes := currencies_of(unit.lower(), "trade", words=domain.words):
        # The catalogue settles a shared name, but knows none of the informal ones.
        name = unit if currencies_of(unit, words=domain.words) else codes[0]
        found.append(Amount(f"{number:.12g} {name}", PRICE))
    symbols = unit_symbols(unit, domain) or unit_symbols(unit.upper(), domain)
    if unit.isupper() and unit[1:] == "":
        symbols.reverse()  # "16G" is a size of memory before it is a weight
    if unit == "斤":
        number, symbols = number / 2, ["kg"]
    return found + [Amount(f"{number:.12g} {s}", s) for s in symbols]
