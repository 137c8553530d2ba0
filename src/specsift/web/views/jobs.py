"""What Fill and Add share: uploads, and stopping, resuming, undoing and removing a job."""

from http import HTTPStatus
from pathlib import PurePath
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from starlette.datastructures import FormData, UploadFile

from specsift.web.jobs.job import Job
from specsift.web.jobs.queue import Jobs
from specsift.web.rendering import see

router = APIRouter()

# A document for each row of a long sheet, or four fields for each column of a wide one.
_MOST_PARTS = 10_000


async def _queue(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


Queue = Annotated[Jobs, Depends(_queue)]


async def _job(jobs: Queue, number: int) -> Job:
    if job := jobs.get(number):
        return job
    raise HTTPException(HTTPStatus.NOT_FOUND, "there is no such job; it may have been removed")


async def _form(request: Request) -> FormData:
    return await request.form(max_files=_MOST_PARTS, max_fields=_MOST_PARTS)


Fields = Annotated[FormData, Depends(_form)]


async def _uploads(form: Fields) -> list[tuple[str, bytes]]:
    files = (part for part in form.getlist("files") if isinstance(part, UploadFile))
    try:
        return [(file.filename, await file.read()) for file in files if file.filename]
    finally:
        await form.close()


TheJob = Annotated[Job, Depends(_job)]
Uploads = Annotated[list[tuple[str, bytes]], Depends(_uploads)]


@router.post("/jobs/{number}/{action}")
def act(jobs: Queue, job: TheJob, action: Literal["stop", "resume", "undo", "remove"]) -> Response:
    is_fill = job.order.kind == "fill"
    match action:
        case "stop":
            jobs.stop(job)
        case "resume" if job.state not in ("draft", "undone"):
            jobs.start(job)
        case "undo" if not is_fill:
            jobs.undo(job)
        case "remove":
            jobs.remove(job)
            return see("/" if is_fill else "/add")
    return see(f"/fill/{job.id}" if is_fill else "/add")


def named_after(download: Response, file: str, ending: str) -> Response:
    """A download under the name of the user's own file, in any script, with another ending."""
    name = quote(PurePath(file).stem + ending, safe="")
    download.headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{name}"
    return download
