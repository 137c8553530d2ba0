"""Templates, and the wording of values in them. Whatever they are given is escaped."""

import os
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from http import HTTPStatus
from itertools import groupby
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from specsift.catalog.addresses import UPLOAD
from specsift.catalog.verdicts import ReviewedPair
from specsift.normalize.conversion import number_text, unit_text, wording
from specsift.publish.comparison import STOCK_WORDS
from specsift.records import Product, Spec
from specsift.web.advice import in_workbench_terms
from specsift.web.guard import is_admitted
from specsift.web.services.context import AppContext

# What fits on one line under a product's name.
_HIGHLIGHTS, _HIGHLIGHT_CHARS = 4, 32
# Without `allow-scripts` nothing in a copy runs. The origin lets the workbench reach into it.
_COPY_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'self'; form-action 'none';"
    " base-uri 'none'; frame-ancestors 'self'"
)
_RIGHT_TO_LEFT = ("ar", "fa", "he", "ur")


async def _context(request: Request) -> AppContext:
    context: AppContext = request.app.state.context
    return context


Context = Annotated[AppContext, Depends(_context)]


def view(request: Request, name: str, status: int = HTTPStatus.OK, **values: Any) -> HTMLResponse:
    """A template as the answer to a request."""
    template = _templates().get_template(f"{name}.html")
    # A request that is refused learns nothing of this machine.
    catalogue = os.path.basename(request.app.state.context.db) if is_admitted(request) else None
    has_token = bool(request.app.state.options.token)
    return HTMLResponse(template.render(catalogue=catalogue, has_token=has_token, **values), status)


def page_copy(request: Request, body: str, language: str | None) -> HTMLResponse:
    """A `PageSnapshot`'s markup, for a frame."""
    response = view(request, "copy", body=body, language=language)
    response.headers["Content-Security-Policy"] = _COPY_POLICY
    return response


def see(path: str) -> RedirectResponse:
    """Where the browser goes after a form."""
    return RedirectResponse(path, HTTPStatus.SEE_OTHER)


def figure(number: float, digits: int = 6) -> str:
    """A computed number without the noise of its arithmetic."""
    return number_text(float(f"{number:.{digits}g}"))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _rough(number: int) -> str:
    """An estimate, to the two digits that mean something."""
    return f"{float(figure(number, 2)):,.0f}"


def _is_link(text: str | None) -> bool:
    return bool(text and text.lower().startswith(("http://", "https://")))


def _place(source: str) -> str:
    """A source in short: a site's host, or a file's name."""
    if _is_link(source):
        return source.split("/")[2].removeprefix("www.")
    return os.path.basename(source).removeprefix(UPLOAD)


def _sentence(message: str) -> str:
    """An error's line as it stands in a page. One that opens with a file or an address is kept."""
    first = message.partition(" ")[0]
    text = in_workbench_terms(message).replace(UPLOAD, "")
    return (text[:1].upper() + text[1:] if first.isalpha() else text).rstrip(".") + "." * (
        not text.endswith("?")
    )


def _stock(availability: str, backorder: bool = False) -> str | None:
    return "On back order" if backorder else STOCK_WORDS.get(availability)


def _highlights(product: Product) -> list[Spec]:
    """A few short measures, which say most about a product in a list."""
    short = [spec for spec in product.specs if len(spec.key + spec.value) <= _HIGHLIGHT_CHARS]
    return sorted(short, key=lambda spec: not getattr(spec.parsed, "unit", None))[:_HIGHLIGHTS]


def _grouped(pairs: Iterable[ReviewedPair]) -> list[tuple[str | None, list[ReviewedPair]]]:
    runs = groupby(pairs, key=lambda pair: pair.variant or pair.spec.group)
    return [(heading, list(members)) for heading, members in runs]


def _filled(rows: Sequence[object], fields: Iterable[str]) -> list[str]:
    return [field for field in fields if any(getattr(row, field) for row in rows)]


def _day(moment: datetime) -> str:
    return moment.astimezone().strftime("%d %b %Y, %H:%M").lstrip("0")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("specsift.web"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: "" if value is None else value,
    )
    templates.filters.update(
        counted=_counted,
        day=_day,
        figure=figure,
        filled=_filled,
        grouped=_grouped,
        highlights=_highlights,
        place=_place,
        rough=_rough,
        sentence=_sentence,
        stock=_stock,
        unit=unit_text,
        wording=wording,
    )
    templates.tests.update(link=_is_link, right_to_left=_RIGHT_TO_LEFT.__contains__)
    return templates
