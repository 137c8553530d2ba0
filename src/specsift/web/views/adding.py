"""Add: the one box, and the jobs that it starts."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, File, Form, Request, Response, UploadFile

from specsift.catalog.query import AllOf
from specsift.errors import UsageError
from specsift.web.rendering import Context, see, view
from specsift.web.services.job_requests import Kind, job_requests, uploaded

router = APIRouter()

_RECENT = 5


@router.get("/")
def box(request: Request, context: Context) -> Response:
    return _page(request, context)


@router.post("/add")
def add(
    request: Request,
    context: Context,
    text: Annotated[str, Form()] = "",
    kind: Annotated[Kind, Form()] = "auto",
    files: Annotated[list[UploadFile] | None, File()] = None,
) -> Response:
    sent = [uploaded(file.filename, file.file.read()) for file in files or () if file.filename]
    try:
        request.app.state.jobs.start(job_requests(text, sent, kind, context.domain.words))
    except UsageError as error:
        return _page(request, context, text, kind, str(error))
    return see("/")


@router.get("/jobs")
def jobs(request: Request) -> Response:
    return view(request, "jobs", jobs=request.app.state.jobs.all())


@router.post("/jobs/{number}/stop")
def stop(request: Request, number: int) -> Response:
    request.app.state.jobs.stop(number)
    return see("/")


def _page(
    request: Request,
    context: Context,
    text: str = "",
    kind: Kind = "auto",
    error: str | None = None,
) -> Response:
    with context.open() as catalog:
        recent = catalog.newest(AllOf(()), _RECENT)
    return view(
        request,
        "add",
        HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK,
        text=text,
        kind=kind,
        error=error,
        recent=recent,
        jobs=request.app.state.jobs.all(),
        max_upload=request.app.state.options.max_upload,
    )
