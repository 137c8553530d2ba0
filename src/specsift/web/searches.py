"""A search as the parameters of an address, which Browse, Publish and downloads share."""

import math
from collections.abc import Iterator
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Request

from specsift.catalog import Selection
from specsift.catalog.facets import Interval
from specsift.errors import UsageError
from specsift.normalize.numbers import parse_number
from specsift.web.services.browsing import Search

Parameters = list[tuple[str, str]]

# Enough for any sentence, and well within what the index of words takes in one query.
_MAX_TEXT = 500


async def _parameters(request: Request) -> Parameters:
    """Those that state a search. Ticked products stand for themselves, whatever found them."""
    given = [(k, v.strip()) for k, v in request.query_params.multi_items() if v.strip()]
    bounded = {name[4:] for name, _ in given if name.startswith(("min.", "max."))}
    stating = [
        (name, value)
        for name, value in dict.fromkeys(given)
        if name in ("q", "where")
        or name.startswith(("is.", "min.", "max."))
        or (name.startswith("unit.") and name[5:] in bounded)
    ]
    return [(name, value) for name, value in dict.fromkeys(given) if name == "id"] or stating


Stated = Annotated[Parameters, Depends(_parameters)]


def search_of(stated: Parameters) -> Search:
    """The search. Raises `UsageError` for a bound that is no number."""
    single, choices = dict(stated), dict[str, list[str]]()
    for name, value in stated:
        if name.startswith("is."):
            choices.setdefault(name[3:], []).append(value)
    bounded = (name[4:] for name in single if name.startswith(("min.", "max.")))
    spans = {
        name: Interval(single.get(f"unit.{name}", ""), *_bounds(single, name)) for name in bounded
    }
    ids = tuple(value for name, value in stated if name == "id")
    selection = Selection(text=checked_text(single.get("q")), where=single.get("where"))
    return Search(selection=selection, ids=ids, choices=choices, spans=spans)


def checked_text(text: str | None) -> str | None:
    """Words to search for. Raises `UsageError` if they are too many."""
    if text and len(text) > _MAX_TEXT:
        raise UsageError(f"the search is over {_MAX_TEXT} characters long; shorten it")
    return text


def address(path: str, stated: Parameters, **more: str) -> str:
    """The address of a view on this search."""
    return f"{path}?{urlencode([*stated, *more.items()], safe=':')}".rstrip("?")


def _bounds(single: dict[str, str], name: str) -> Iterator[float | None]:
    for text in (single.get(f"{end}.{name}") for end in ("min", "max")):
        # The boxes print their numbers with a decimal point, so "1.250" is not 1250.
        number = parse_number(text.lstrip("-−"), ".") if text else None
        if text and (number is None or not math.isfinite(number)):
            raise UsageError(f"'{text:.40}' is no number; write a bound as in 1.5")
        yield None if number is None else float(number) * (-1 if text and text[0] in "-−" else 1)
