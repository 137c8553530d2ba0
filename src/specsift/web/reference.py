"""The API's OpenAPI document, and the page that shows it."""

import shlex
from typing import Any
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.openapi.utils import get_openapi
from fastapi.responses import JSONResponse

from specsift.version import __version__
from specsift.web.api import SCHEMAS
from specsift.web.rendering import view

router = APIRouter()


@router.get("/openapi.json")
def as_json(request: Request) -> Response:
    return JSONResponse(_document(request))


@router.get("/docs")
def as_page(request: Request) -> Response:
    document = _document(request)
    operations = [
        {"path": path, "method": method.upper(), "curl": _curl(request, path, operation)}
        | operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    ]
    return view(request, "docs", operations=operations, schemas=document["components"]["schemas"])


def _document(request: Request) -> dict[str, Any]:
    document = get_openapi(
        title="specsift",
        version=__version__,
        description="Spec sheets from pages and names, and a catalogue's products and prices.",
        routes=request.app.routes,
    )
    _, schemas = msgspec.json.schema_components(SCHEMAS, ref_template="#/components/schemas/{name}")
    document["components"] = {"schemas": schemas}
    if request.app.state.options.token:
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
    return document


def _curl(request: Request, path: str, operation: dict[str, Any]) -> str:
    """A command that tries an operation with its examples."""
    options = ['-H "Authorization: Bearer $SPECSIFT_TOKEN"'] * bool(request.app.state.options.token)
    for parameter in operation.get("parameters", ()):
        for example in parameter["schema"].get("examples", ()):
            if parameter["in"] == "path":
                path = path.replace(f"{{{parameter['name']}}}", quote(example))
            else:
                field = shlex.quote(f"{parameter['name']}={example}")
                options.append(f"-G --data-urlencode {field}")
    for media, content in operation.get("requestBody", {}).get("content", {}).items():
        if example := content.get("example"):
            text = example if isinstance(example, str) else msgspec.json.encode(example).decode()
            options += [f"-H 'Content-Type: {media}'", f"-d {shlex.quote(text)}"]
    return " \\\n  ".join([f"curl {str(request.base_url).rstrip('/')}{path}", *options])
