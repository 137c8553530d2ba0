"""The JSON API. Its records are those that the commands print."""

from collections.abc import Generator, Sequence
from contextlib import closing
from email.message import Message
from http import HTTPStatus
from itertools import islice
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request, Response
from msgspec import Meta, Struct
from msgspec.structs import replace

from specsift import records
from specsift.answer import asking
from specsift.batch import extraction
from specsift.catalog import Selection
from specsift.errors import UsageError
from specsift.finder import run as find_run
from specsift.publish.json import to_json
from specsift.records import Answer, Failure, Found, Html, Merged, Missing, Product
from specsift.web.rendering import Context
from specsift.web.searches import checked_text
from specsift.web.services.job_requests import FindRequest, ReadRequest, uploaded, web_address
from specsift.web.services.job_runner import run_job

T = TypeVar("T")

router = APIRouter(prefix="/api")

#: The whole answer is held in memory. The Add box takes tables of any length.
MAX_RECORDS = 10_000
_MAX_PAGE = 500
# What curl calls any body unless it is told otherwise.
_CURLS = "application/x-www-form-urlencoded"


class ExtractBody(Struct, forbid_unknown_fields=True):
    """A page to read: by its address, or its markup."""

    url: Annotated[str, Meta(description="What to fetch or, with html, where that is from.")] = ""
    html: Annotated[str | None, Meta(description="The page's markup.")] = None
    store: Annotated[bool, Meta(description="Keep the products in the catalogue.")] = False


class FindBody(Struct, forbid_unknown_fields=True):
    """A product to find."""

    producer: Annotated[str, Meta(description="The maker.")]
    product: Annotated[str, Meta(description="A model's name, a part number or a GTIN.")]
    site: Annotated[str | None, Meta(description="The maker's site, if it is known.")] = None
    store: Annotated[bool, Meta(description="Keep the product in the catalogue.")] = False


class Products(Struct):
    """One page of products. `next` is the `before` of the next page, if there is one."""

    products: list[Merged]
    next: str | None


class Problem(Struct):
    """Why a request was refused: `error` is for people, `code` for programs."""

    error: str
    code: str


#: What the OpenAPI document refers to.
SCHEMAS = ExtractBody, FindBody, Products, Problem, Answer, Product, Failure, Found, Missing


def _reference(*kinds: type) -> dict[str, Any]:
    named = [{"$ref": f"#/components/schemas/{kind.__name__}"} for kind in kinds]
    return {"anyOf": named} if named[1:] else named[0]


def gives(description: str, content: dict[str, Any]) -> dict[int | str, dict[str, Any]]:
    """An operation's responses, as OpenAPI describes them."""
    refusal = {"description": "Why the request was refused.", "content": _json(_reference(Problem))}
    return {200: {"description": description, "content": content}, "4XX": refusal}


def _json(schema: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"application/json": {"schema": schema, **more}}


def _takes(kind: type, example: dict[str, str], *files: str) -> dict[str, Any]:
    content = _json(_reference(kind), example=example) | {name: dict[str, Any]() for name in files}
    return {"requestBody": {"required": True, "content": content}}


async def _body(request: Request) -> bytes:
    return await request.body()


Body = Annotated[bytes, Depends(_body)]


@router.post(
    "/extract",
    operation_id="extract",
    summary="Read a page, a data sheet or a table",
    responses=gives(
        "A record for each product.",
        _json({"type": "array", "items": _reference(Product, Failure)}),
    ),
    openapi_extra=_takes(
        ExtractBody,
        {"url": "https://shop.example/kettle"},
        *("text/html", "application/pdf", "text/csv", "application/octet-stream"),
    ),
)
def extract(
    request: Request,
    context: Context,
    body: Body,
    url: Annotated[str, Query(description="With a file as the body: where it is from.")] = "",
    name: Annotated[str, Query(description="With a file as the body: its name.")] = "",
    store: Annotated[bool, Query(description="With a file as the body: as in JSON.")] = False,
) -> Response:
    """Send JSON with an address or markup, or a file as the body. A source that cannot be read
    gives a record with `error` and `code`."""
    media = Message()
    content: str | bytes | None = body or None
    media["content-type"] = request.headers.get("content-type", "")
    source: str | Html
    kind = media.get_content_type()
    if not name and (kind == "application/json" or (kind == _CURLS and body.startswith(b"{"))):
        asked = _decoded(body, ExtractBody)
        url, content, store = asked.url, asked.html, asked.store or store
    if content is not None:
        source = uploaded(name, content, web_address(url) if url else None)
        source = replace(source, charset=media.get_content_charset())
    elif url:
        source = web_address(url)
    else:
        raise UsageError("there is nothing to read; send a url, html or a file")
    if store:
        return _listed(run_job(ReadRequest("", [source]), context))
    return _listed(extraction.extract(context.unstored, [source]))


@router.post(
    "/find",
    operation_id="find",
    summary="Find a product by its maker and model",
    responses=gives("The product, or why it was not found.", _json(_reference(Found, Missing))),
    openapi_extra=_takes(FindBody, {"producer": "Canon", "product": "EOS 90D"}),
)
def find(context: Context, body: Body) -> Response:
    """Locates the maker's own specification page and reads it. That may take minutes."""
    asked = _decoded(body, FindBody)
    queries = [records.Query(asked.producer, asked.product, asked.site and web_address(asked.site))]
    found = (
        run_job(FindRequest("", queries), context)
        if asked.store
        else find_run.find_all(context.unstored, queries, options=context.find)
    )
    with closing(found):
        return _answer(next(found))


@router.get(
    "/products",
    operation_id="products",
    summary="List the catalogue's products",
    responses=gives("One page of products.", _json(_reference(Products))),
)
def products(
    context: Context,
    text: Annotated[str, Query(description="Words that a product must mention.")] = "",
    where: Annotated[str, Query(description="A filter.", examples=["weight < 2 kg"])] = "",
    brand: Annotated[str, Query(description="Only this brand.")] = "",
    category: Annotated[str, Query(description="Only categories with these words.")] = "",
    since: Annotated[str, Query(description="Only what is new or changed since a date.")] = "",
    limit: Annotated[int, Query(ge=1, le=_MAX_PAGE, description="Products on a page.")] = 50,
    before: Annotated[
        str,
        Query(pattern=r"^(p[1-9]\d{0,11}(-[1-9]\d{0,5})?)?$", description="The last page's next."),
    ] = "",
) -> Response:
    """Each merged from all its sources, the newest first. All conditions must hold."""
    selection = Selection(
        text=checked_text(text or None),
        where=where or None,
        brand=brand or None,
        category=category or None,
        since=since or None,
    )
    with context.open() as catalog:
        found = catalog.newest(catalog.condition(selection), limit + 1, before)
    return _answer(Products(found[:limit], found[limit - 1].id if found[limit:] else None))


@router.get(
    "/products/{id}",
    operation_id="product",
    summary="Get one product",
    responses=gives("The product.", _json(_reference(Merged))),
)
def product(
    context: Context,
    id: Annotated[str, Path(description="An id, name, part number or GTIN.", examples=["p1"])],
) -> Response:
    """With its sources, and where they disagree."""
    with context.open() as catalog:
        try:
            return _answer(catalog.product(checked_text(id) or ""))
        except UsageError as error:
            raise HTTPException(HTTPStatus.NOT_FOUND, str(error)) from error


@router.get(
    "/ask",
    operation_id="ask",
    summary="Answer a question",
    responses=gives("The answer and its rows.", _json(_reference(Answer))),
)
def ask(
    context: Context,
    q: Annotated[str, Query(description="The question.", examples=["cheapest drill"])],
    today: Annotated[str, Query(description="The day from which dates are counted.")] = "",
) -> Response:
    """About prices or products, in English or Chinese. If not `answered`, `text` says why."""
    return _answer(asking.ask(context.session, q, today=today or None))


def _decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"the body is not the JSON expected ({error!s:.200}); see /docs") from None


def _listed(found: Generator[Any, None, None]) -> Response:
    with closing(found):
        some: Sequence[Any] = list(islice(found, MAX_RECORDS + 1))
    if len(some) > MAX_RECORDS:
        cause = f"the source has over {MAX_RECORDS:,} products; split it, or use the Add box"
        raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
    return _answer(some)


def _answer(value: Any) -> Response:
    return Response(to_json(value), media_type="application/json")
