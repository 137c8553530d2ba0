"""Any error as an answer: a page for people, and `error` with `code` for programs."""

from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from specsift.catalog import CatalogError
from specsift.errors import InputError, UsageError, unexpected
from specsift.web.guard import HEADERS, is_for_programs
from specsift.web.rendering import view

_CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "bad_method",
    406: "not_acceptable",
    413: "too_large",
    415: "bad_media_type",
}
# What the framework says in a word, with a next step.
_PLAIN = {
    "Not Found": "there is nothing at this address; check it, or start from the first page",
    "Method Not Allowed": "this address does not take that method; see /docs",
}


def problem(request: Request, error: Exception) -> Response:
    """The answer to a request that ended in `error`."""
    status, code, message = _told(request, error)
    if is_for_programs(request) or "application/json" in request.headers.get("accept", ""):
        response: Response = JSONResponse({"error": message, "code": code}, status)
    else:
        response = view(
            request, "problem", status, message=message, title=HTTPStatus(status).phrase
        )
    response.headers.update(HEADERS | dict(getattr(error, "headers", None) or {}))
    return response


def _told(request: Request, error: Exception) -> tuple[int, str, str]:
    match error:
        case HTTPException(status_code=status, detail=detail):
            return status, _CODES.get(status, "bad_request"), _PLAIN.get(detail, detail)
        case RequestValidationError():
            first = error.errors()[0]
            cause = f"{first['loc'][-1]}: {first['msg'].lower()}; see /docs"
            return HTTPStatus.BAD_REQUEST, "bad_request", cause
        case UsageError():
            return HTTPStatus.BAD_REQUEST, "bad_request", str(error)
        case InputError():
            return HTTPStatus.UNPROCESSABLE_ENTITY, error.code, str(error)
        case CatalogError():
            return HTTPStatus.SERVICE_UNAVAILABLE, "catalogue_failed", str(error)
    fault = unexpected(request.scope["path"], error)
    return HTTPStatus.INTERNAL_SERVER_ERROR, fault.code, str(fault)
