"""Amounts that state a need, which more or less also meets, though no word compares."""

import re
from collections.abc import Sequence

from specsift.answer.questions.tokens import Token

_ABLE = re.compile(
    r"(?:that|which) can \w+(?: \w+)?$|able to|capable of|(?:enough|good) for|能[扬承撑跑]"
)
_ROOMS = ("room", "rooms", "房间")
_GAPS = ("gap", "space", "niche", "recess", "opening", "alcove")
_DUTIES = ("lift", "head", "load", "depth")
#: Where a product is to go.
PLACES = (*_ROOMS, *_GAPS)
# A verb stands within so many tokens before its amount, and a noun within half as many after.
_REACH = 4


def implied_sign(tokens: Sequence[Token], index: int) -> str:
    """At least, in "can lift 40 m" and "for a 40 m lift". At most, in "for a 60 cm gap".

    The noun of a place is then used up.
    """
    before = " ".join(token.text.lower() for token in tokens[max(index - _REACH, 0) : index])
    for token in tokens[index + 1 : index + 1 + _REACH // 2]:
        if (word := token.text.lower()) in PLACES:
            token.role = "limit"
            return "<=" if word in _GAPS else ">="
    is_duty = any(token.text.lower() in _DUTIES for token in tokens[index + 1 : index + 2])
    return ">=" if _ABLE.search(before) or (is_duty and before.endswith("for a")) else "="
