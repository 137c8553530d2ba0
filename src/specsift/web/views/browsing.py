"""Browse: searching with facets, and comparing."""

from contextlib import closing
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from specsift.answer.comparison import compare
from specsift.catalog import Selection
from specsift.catalog.facets import label_of
from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.normalize.conversion import unit_text
from specsift.publish.comparison import sections, text_for_people
from specsift.publish.formats import FORMATS, TABLES, write_comparison
from specsift.publish.layout import System
from specsift.records import Comparison, Merged
from specsift.web.downloads import FORMAT_NAMES, download
from specsift.web.rendering import Context, view
from specsift.web.searches import Parameters, Stated, address, search_of
from specsift.web.services.browsing import Search, browse, ticked
from specsift.web.services.publishing import write_products

router = APIRouter()

Ids = Annotated[list[str] | None, Query(alias="id")]

# More columns than this are a table to download.
_MAX_COMPARED = 50


@router.get("/browse")
def products(request: Request, context: Context, stated: Stated, before: str = "") -> Response:
    found, search, error, more = None, Search(), None, None
    try:
        search = search_of(stated)
        with context.open() as catalog:
            found = browse(catalog, search, context.domain, before)
        if found.has_more:
            more = address("/browse", stated, before=found.products[-1].id or "")
    except UsageError as mistake:
        error = str(mistake)
    return view(
        request,
        "browse",
        HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK,
        found=found,
        search=search,
        stated=stated,
        typed=dict(stated),
        chips=chips("/browse", stated, context.domain),
        error=error,
        more=more,
        first=address("/browse", stated) if before else None,
        formats=FORMAT_NAMES | {name: name for name in FORMATS if name not in FORMAT_NAMES},
    )


@router.get("/browse/ticked")
def still_there(context: Context, ids: Ids = None) -> list[str]:
    with context.open() as catalog:
        return list(ticked(catalog, ids or ()))


@router.get("/download")
def products_file(
    context: Context,
    stated: Stated,
    format: str = "csv",
    vocabulary: str = "",
    base: str = "",
    models: bool = False,
) -> Response:
    options = {"vocabulary": vocabulary or None, "base": base.strip() or None, "models": models}
    with context.open() as catalog:
        selection = Selection(where=search_of(stated).condition(catalog, context.domain))
        with closing(catalog.products(selection)) as found:
            return download(
                "products",
                format,
                lambda file: write_products(
                    catalog, found, file, format, context.domain, **options
                ),
            )


@router.get("/compare")
def side_by_side(
    request: Request,
    context: Context,
    ids: Ids = None,
    units: System | Literal[""] = "",
    diff: bool = False,
) -> Response:
    found = _products(context, ids or [])
    comparison = _compared(context, found, units or None, diff)
    return view(
        request,
        "compare",
        comparison=comparison,
        sections=[(name, list(rows)) for name, rows in sections(comparison)],
        ids=list(found),
        gone=len(set(ids or ()) - found.keys()),
        text_for_people=text_for_people,
        units=units,
        diff=diff,
        formats={name: FORMAT_NAMES.get(name, name) for name in TABLES},
    )


@router.get("/compare/download")
def comparison_file(
    context: Context,
    ids: Ids = None,
    units: System | Literal[""] = "",
    diff: bool = False,
    format: str = "xlsx",
) -> Response:
    comparison = _compared(context, _products(context, ids or []), units or None, diff)
    return download(
        "comparison", format, lambda file: write_comparison(comparison, file, format, False)
    )


def chips(path: str, stated: Parameters, domain: Domain) -> list[tuple[str, str]]:
    """Each part of a search in words, with the address of the search without it."""
    found = []
    for name, value in stated:
        role, _, attribute = name.partition(".")
        label, unit = label_of(attribute, domain), unit_text(dict(stated).get(f"unit.{attribute}"))
        words = {
            "q": f"“{value}”",
            "where": value,
            "is": f"{label}: {value}",
            "min": f"{label} ≥ {value} {unit}",
            "max": f"{label} ≤ {value} {unit}",
        }
        if role in words:
            found.append((words[role], address(path, [p for p in stated if p != (name, value)])))
    return found


def _products(context: Context, ids: list[str]) -> dict[str, Merged]:
    if len(ids) > _MAX_COMPARED:
        raise UsageError(f"over {_MAX_COMPARED} products are ticked; download those as a table")
    with context.open() as catalog:
        return ticked(catalog, ids)


def _compared(
    context: Context, found: dict[str, Merged], units: System | None, diff: bool
) -> Comparison:
    distinct = {product.id: product for product in found.values()}
    return compare(context.unstored, list(distinct.values()), units=units, diff=diff)
