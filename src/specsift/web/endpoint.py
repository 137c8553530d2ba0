"""The query operation of the SPARQL 1.1 Protocol. There is no update operation."""

from http import HTTPStatus
from io import BytesIO
from typing import Annotated
from urllib.parse import parse_qsl

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException, Query, Request, Response

from specsift.answer.graph import sparql
from specsift.errors import UsageError
from specsift.publish.formats import GRAPH_RESULTS, TABLE_RESULTS
from specsift.web.api import gives
from specsift.web.rendering import Context
from specsift.web.services.publishing import saved_mapping

router = APIRouter()

# Each query has a process, which may take a core and two gigabytes.
_AT_ONCE = 2
_FORM, _DIRECT = "application/x-www-form-urlencoded", "application/sparql-query"
# What general clients ask for, and the standard type that serves them.
_KIN = {"application/json": ("json", "jsonld"), "application/xml": ("xml", "rdfxml")}
_RESULTS = gives(
    "Rows or a graph, in the format that Accept asks for.",
    {media: {} for media in (*TABLE_RESULTS.values(), *GRAPH_RESULTS.values())},
)
_EXAMPLE = "SELECT ?name WHERE { ?product a gr:Individual ; gr:name ?name } LIMIT 10"


def limiter() -> CapacityLimiter:
    """One server's turns for queries. A query that waits holds no thread."""
    return CapacityLimiter(_AT_ONCE)


@router.get("/sparql", operation_id="sparql", summary="Run a SPARQL query", responses=_RESULTS)
async def by_get(
    request: Request,
    context: Context,
    query: Annotated[str, Query(description="A SPARQL 1.1 query.", examples=[_EXAMPLE])] = "",
) -> Response:
    """Read-only, over the catalogue's products and prices, under the mapping saved in Publish.

    A query that runs long is stopped.
    """
    return await _answered(request, context, request.query_params.multi_items())


@router.post(
    "/sparql",
    operation_id="sparql_post",
    summary="Run a long SPARQL query",
    responses=_RESULTS,
    openapi_extra={
        "requestBody": {"required": True, "content": {_DIRECT: {"example": _EXAMPLE}, _FORM: {}}}
    },
)
async def by_post(request: Request, context: Context) -> Response:
    """The query is the body, or the field `query` of a form."""
    media = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media not in (_FORM, _DIRECT):
        cause = f"the endpoint is read-only, and takes queries as {_DIRECT} or in a form"
        raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, cause)
    try:
        text = (await request.body()).decode()
        fields = parse_qsl(text, errors="strict") if media == _FORM else [("query", text)]
    except UnicodeDecodeError:
        raise UsageError("the query is not UTF-8; convert it") from None
    return await _answered(request, context, [*request.query_params.multi_items(), *fields])


async def _answered(request: Request, context: Context, fields: list[tuple[str, str]]) -> Response:
    given = {name for name, value in fields if value}
    queries = [value for name, value in fields if name == "query"]
    if "update" in given:
        raise UsageError("the endpoint is read-only; send a query with SELECT, ASK or CONSTRUCT")
    if given & {"default-graph-uri", "named-graph-uri"}:
        raise UsageError("the catalogue is the only graph; name no other")
    if len(queries) != 1:
        raise UsageError(f"a request has one query; send query={_EXAMPLE}")
    timeout = request.app.state.options.query_timeout

    def run() -> Response:
        with context.open() as catalog, saved_mapping(catalog) as mapping:
            results = sparql(context.session, queries[0], timeout=timeout, mapping=mapping)
        offered, stream = GRAPH_RESULTS if results.is_graph else TABLE_RESULTS, BytesIO()
        form = _preferred(request.headers.get("accept") or "*/*", offered)
        results.write(stream, form)
        return Response(stream.getvalue(), headers={"Vary": "Accept"}, media_type=offered[form])

    return await to_thread.run_sync(run, limiter=request.app.state.queries)


def _preferred(accept: str, offered: dict[str, str]) -> str:
    """The format that Accept rates highest. Its most specific range counts, as in RFC 9110."""
    ranges = {}
    for part in accept.lower().replace(" ", "").split(","):
        media, *parameters = part.split(";")
        weight = next((p[2:] for p in parameters if p.startswith("q=")), "1")
        ranges[media] = float(weight) if weight.replace(".", "", 1).isdecimal() else 0

    def rating(form: str) -> tuple[float, int]:
        media = offered[form]
        kin = [general for general, forms in _KIN.items() if form in forms]
        fitting = enumerate((media, *kin, f"{media.partition('/')[0]}/*"))
        rated = ((ranges[name], -rank) for rank, name in fitting if name in ranges)
        return next(rated, (ranges.get("*/*", 0), -len(ranges) - 2))

    if not rating(best := max(offered, key=rating))[0]:
        cause = f"the answer has no such format; accept one of {', '.join(offered.values())}"
        raise HTTPException(HTTPStatus.NOT_ACCEPTABLE, cause)
    return best
