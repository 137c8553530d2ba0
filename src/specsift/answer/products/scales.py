"""Values that have an order though they are no amounts: class B, IP67, 2560 x 1440."""

import re
from collections.abc import Callable

from specsift.answer.products.properties import Property, synonyms
from specsift.answer.questions.tokens import key_of
from specsift.knowledge.domain import Domain

_GRADE = re.compile(r"(?<![^\W\d])([A-G])(\+*)(?![a-zA-Z\d])")
# A grade stands within so many characters of a value's start.
_OPENING = 12
_PIXELS = re.compile(r"(\d{3,4}) ?[x×*] ?(\d{3,4})(?! ?[x×*]| ?[mc]m|\d)")
_PROTECTION = re.compile(r"\bip ?([x\d])(\d)", re.IGNORECASE)
_VERSION = re.compile(r"(?:[^\W\d]+ ?)?(\d\.\d)")

Places = dict[tuple[str, str], float]


def grade_of(text: str) -> float | None:
    """A letter's place in a scale such as A++ to G, on which more is better."""
    found = _GRADE.search(text[:_OPENING])
    return ord("G") - ord(found[1]) + len(found[2]) if found else None


def grades(each: Property) -> Places:
    """The place of each attribute and value, if the property's values are letters of a scale."""
    return _places(each, grade_of)


def places(each: Property, domain: Domain) -> Places:
    """As `grades`, on whichever scale the property's values lie."""
    return grades(each) or _places(each, lambda text: place_of(text, domain))


def place_of(text: str, domain: Domain) -> float | None:
    """The place of a resolution, a version or an IP code. Of the last, water counts before dust."""
    spellings = (
        text,
        *(s for word in text.split() for s in synonyms(domain).get(key_of(word), ())),
    )
    for spelling in (*synonyms(domain).get(key_of(text), ()), *spellings):
        if found := _PIXELS.search(spelling):
            return int(found[1]) * int(found[2])
    if found := _PROTECTION.search(text):
        return int(found[2]) + int(found[1].lower().replace("x", "0")) / 10
    return float(found[1]) if (found := _VERSION.fullmatch(text)) else None


def _places(each: Property, place: Callable[[str], float | None]) -> Places:
    texts = [(name, text) for name, own in each.texts.items() if name[0] != ":" for text in own]
    found = {pair: at for pair in texts if (at := place(pair[1])) is not None}
    return found if 2 * len(found) > len(texts) else {}
