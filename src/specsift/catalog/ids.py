"""The numbers of sources and products, and the ids that users see.

Sources count from 1. A model takes no number from that series: its own is negative, and is made of
its family's and a count. A product has the number of one of its sources.
"""

import re
from collections.abc import Iterable

#: A family has fewer models than this, those that have vanished included.
MAX_MODELS = 2**20
# SQLite's integers end at 19 digits.
_ID = re.compile(r"[pP]([1-9][0-9]{0,11})(?:-([1-9][0-9]{0,5}))?")


def public_id(number: int) -> str:
    """The id of a source, and of the product that goes by it: `p7`, or `p7-2` for a model."""
    return f"p{number}" if number >= 0 else "p{}-{}".format(*divmod(-number, MAX_MODELS))


def number_of(text: str) -> int | None:
    """The number in a public id; None if the text is no id."""
    if not (match := _ID.fullmatch(text.strip())):
        return None
    return model_number(int(match[1]), int(match[2])) if match[2] else int(match[1])


def model_number(family: int, count: int) -> int:
    """The number of a family's first, second or later model."""
    return -(family * MAX_MODELS + count)


def model_span(family: int) -> tuple[int, int]:
    """The lowest and the highest number that a family's models may have."""
    return model_number(family, MAX_MODELS - 1), model_number(family, 1)


def family_of(number: int) -> int:
    """The source that a model is a variant of, or any other source itself."""
    return rank(number) // MAX_MODELS


def rank(number: int) -> int:
    """What orders sources by age, with each family's models after it."""
    return number * MAX_MODELS if number > 0 else -number


def leading(numbers: Iterable[int]) -> int:
    """The source that a product of these goes by: the oldest, and a model only for want of any."""
    return min(numbers, key=lambda number: (number < 0, abs(number)))
