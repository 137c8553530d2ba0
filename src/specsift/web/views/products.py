"""A product as a whole: correcting its fields, joining it with another, parting and removing it."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from starlette.datastructures import FormData

from specsift.catalog import Catalog
from specsift.catalog.query import Mentions
from specsift.errors import UsageError
from specsift.knowledge.product_types import product_types
from specsift.records import Merged, Source
from specsift.web.rendering import Context, see, view
from specsift.web.searches import checked_text
from specsift.web.services.browsing import ticked

router = APIRouter(prefix="/check/{source}")

Text = Annotated[str, Form()]

_FIELDS = {"name": "Name", "brand": "Brand", "product_type": "Type", "price": "Price"}
_FIELDS |= {"mpn": "MPN", "gtin": "GTIN"}
# More products than this to join with call for other words.
_CANDIDATES = 8


async def _form(request: Request) -> FormData:
    return await request.form(max_files=0)


@router.get("/product")
def whole(request: Request, context: Context, source: str, q: str = "") -> Response:
    return _page(request, context, source, q=q.strip())


@router.post("/product")
def correct(
    request: Request, context: Context, source: str, form: Annotated[FormData, Depends(_form)]
) -> Response:
    typed = {name: str(form[name]).strip() for name in _FIELDS if name in form}
    reset = [str(name) for name in form.getlist("reset")]
    try:
        with context.open("write") as catalog:
            now = _values(*_found(catalog, source))
            # What was shown and left alone is no correction, even if the page has changed since.
            shown = {name: str(form.get(f"was.{name}", now[name])).strip() for name in typed}
            changed = {n: text or None for n, text in typed.items() if text != shown[n]}
            catalog.reviews.correct_product(
                source, {n: text for n, text in changed.items() if n not in reset}, reset
            )
    except UsageError as error:
        return _page(request, context, source, error=str(error), typed=typed)
    return see(f"/check/{source}")


@router.post("/join")
def join(
    request: Request, context: Context, source: str, other: Text, force: Text = ""
) -> Response:
    try:
        with context.open("write") as catalog:
            (own, _), (theirs, _) = _found(catalog, source), _found(catalog, other)
            if own.id == theirs.id:
                raise UsageError("these are one product already")
            if not force and own.gtin and theirs.gtin and own.gtin != theirs.gtin:
                raise UsageError("the products have different GTINs; check them, and join anyway")
            with catalog.reviews.relinking(source, "join", f"with {theirs.name or other}", other):
                catalog.join([source, other], force=True)
    except UsageError as error:
        return _page(request, context, source, error=str(error), q=other)
    return see(f"/check/{source}")


@router.post("/part")
def part(context: Context, source: str, other: Text) -> Response:
    with context.open("write") as catalog:
        _, leaving = _member(catalog, source, other)
        with catalog.reviews.relinking(source, "part", leaving.name or other):
            catalog.part([other])
    return see(f"/check/{source}")


@router.post("/remove")
def remove(context: Context, source: str, other: Text = "") -> Response:
    """Remove the source `other` of a product, or else all of it."""
    with context.open("write") as catalog:
        product, _ = _member(catalog, source, other or source)
        if other:
            catalog.remove([other])
        else:
            catalog.forget([source])
    left = [each.id for each in product.sources if other and each.id != other]
    return see(f"/check/{left[0]}/product" if left else "/browse")


def _found(catalog: Catalog, source: str) -> tuple[Merged, Source]:
    product = ticked(catalog, [source]).get(source)
    for own in product.sources if product else ():
        if product and own.id == source:
            return product, own
    cause = f"the catalogue has no source '{source:.40}'; it may have been removed"
    raise HTTPException(HTTPStatus.NOT_FOUND, cause)


def _member(catalog: Catalog, source: str, other: str) -> tuple[Merged, Source]:
    product, member = _found(catalog, other)
    if all(each.id != source for each in product.sources):
        raise UsageError("that source is no longer one of this product's; reload the page")
    return product, member


def _values(product: Merged, own: Source) -> dict[str, str]:
    values = {name: getattr(product, name) or "" for name in _FIELDS}
    price = f"{own.price} {own.currency or ''}".strip() if own.price else ""
    return values | {"price": price, "product_type": values["product_type"].replace("_", " ")}


def _candidates(catalog: Catalog, product: Merged, text: str) -> list[Merged]:
    """The products that some words name or, without any, those named like this one."""
    found = catalog.named(text or product.name or "")
    if text:
        found += catalog.newest(Mentions(text, names_only=True), _CANDIDATES + 1)
    return list({other.id: other for other in found if other.id != product.id}.values())[
        :_CANDIDATES
    ]


def _page(request: Request, context: Context, source: str, q: str = "", **more: Any) -> Response:
    with context.open() as catalog, catalog.snapshot():
        product, own = _found(catalog, source)
        candidates = _candidates(catalog, product, checked_text(q) or "")
    return view(
        request,
        "product",
        HTTPStatus.BAD_REQUEST if "error" in more else HTTPStatus.OK,
        id=source,
        product=product,
        own=own,
        labels=_FIELDS,
        values=_values(product, own),
        types=sorted({t.replace("_", " ") for t in product_types(context.domain).by_noun.values()}),
        q=q,
        candidates=candidates,
        **{"error": None, "typed": {}} | more,
    )
