"""Check: a sheet beside its page, verdicts on its pairs, and lessons for its wrapper."""

from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, HTTPException, Request, Response

from specsift.catalog import Catalog
from specsift.catalog.ids import number_of, public_id
from specsift.catalog.query import AllOf
from specsift.catalog.reviews import Review
from specsift.document.snapshot import Highlight, PageSnapshot
from specsift.errors import InputError, UsageError
from specsift.web.rendering import Context, page_copy, see, view
from specsift.web.services import checking, lessons

router = APIRouter(prefix="/check")

Text = Annotated[str, Form()]

_QUEUE = 30


@router.get("")
def queue(request: Request, context: Context, before: str = "") -> Response:
    with context.open() as catalog, catalog.snapshot():
        doubts, total = (
            catalog.reviews.doubtful(_QUEUE + 1, before),
            catalog.reviews.count_doubtful(),
        )
        recent = catalog.newest(AllOf(()), _QUEUE // 3)
    return view(
        request,
        "queue",
        doubts=doubts[:_QUEUE],
        total=total,
        before=before,
        has_more=len(doubts) > _QUEUE,
        recent=recent,
    )


@router.get("/{source}")
def sheet(
    request: Request,
    context: Context,
    source: str,
    teach: str | None = None,
    taught: int | None = None,
) -> Response:
    lesson, error = None, None
    if teach is not None:
        try:
            with context.open() as catalog:
                lesson = lessons.preview(catalog, context.domain, source, teach)
        except (InputError, UsageError) as mistake:
            error = getattr(mistake, "cause", str(mistake))
    return _page(request, context, source, key=teach, lesson=lesson, error=error, taught=taught)


@router.get("/{source}/copy")
def copy(request: Request, context: Context, source: str, teach: str | None = None) -> Response:
    with context.open() as catalog:
        review = _review(catalog, source)
        page = checking.page_of(catalog, review.entry, context.domain.words)
    if not page:
        raise HTTPException(HTTPStatus.NOT_FOUND, "no copy of this page is kept; read it again")
    spots = list(_spots(review))
    if teach:
        with suppress(InputError, UsageError), context.open() as catalog:
            gained = lessons.preview(catalog, context.domain, source, teach, 0).effects[0].gained
            spots += [
                Highlight(f"new-{n}", "new", s.where or "", s.key, s.value)
                for n, s in enumerate(gained)
            ]
    return page_copy(request, PageSnapshot(page, spots).html(), review.entry.record.language)


@router.post("/{source}/pairs")
def decide(
    context: Context,
    source: str,
    action: Annotated[Literal["confirm", "correct", "delete", "restore"], Form()],
    pair: Text,
    key: Text = "",
    value: Text = "",
) -> Response:
    with context.open("write") as catalog:
        match action:
            case "confirm":
                catalog.reviews.confirm(source, *pair.split())
            case "correct":
                catalog.reviews.correct(source, pair, key, value)
            case "delete":
                catalog.reviews.delete(source, pair)
            case "restore":
                catalog.reviews.restore(source, pair)
    return see(f"/check/{source}#pair-{pair.partition(' ')[0]}")


@router.post("/{source}/undo")
def undo(context: Context, source: str, last: Annotated[int | None, Form()] = None) -> Response:
    with context.open("write") as catalog:
        catalog.reviews.undo(source, last)
    return see(f"/check/{source}")


@router.post("/{source}/teach")
def save_lesson(context: Context, source: str, key: Text) -> Response:
    with context.open("write") as catalog:
        lesson = lessons.teach(catalog, context.domain, source, key)
    return see(f"/check/{source}?{urlencode({'taught': len(lesson.changed)})}")


@router.post("/{source}/read")
def read_again(request: Request, context: Context, source: str) -> Response:
    with context.open() as catalog:
        entry = _review(catalog, source).entry
    try:
        events = checking.read_again(context, entry)
    except InputError as error:
        return _page(request, context, source, error=f"the sheet stays as it was: {error.cause}")
    return _page(request, context, source, events=events)


def _review(catalog: Catalog, source: str) -> Review:
    try:
        return catalog.reviews.of(source)
    except UsageError as error:
        raise HTTPException(HTTPStatus.NOT_FOUND, str(error)) from error


def _page(request: Request, context: Context, source: str, **more: Any) -> Response:
    with context.open() as catalog, catalog.snapshot():
        review = _review(catalog, source)
        source = public_id(number_of(source) or 0)
        product, pairs = catalog.product(source), review.pairs
        if review.model and any(pair.variant == review.model for pair in pairs):
            pairs = [pair for pair in pairs if pair.variant in (None, review.model)]
        has_copy = checking.page_of(catalog, review.entry, context.domain.words) is not None
        doubts = catalog.reviews.doubtful(1, source) or catalog.reviews.doubtful(1)
    values: dict[str, Any] = {"key": None, "lesson": None, "error": None, "taught": None}
    values |= {"events": None} | more
    return view(
        request,
        "check",
        id=source,
        family=public_id(review.entry.id) if review.model else None,
        entry=review.entry,
        pairs=pairs,
        last=review.last,
        product=product,
        has_copy=has_copy,
        waiting=[sheet.id for sheet in doubts if sheet.id != source],
        **values,
    )


def _spots(review: Review) -> Iterator[Highlight]:
    for pair in review.pairs:
        if pair.spec.where and not pair.is_gone:
            look = "doubtful" if pair.is_doubtful else pair.state
            yield Highlight(pair.id, look, pair.spec.where, pair.read.key, pair.read.value)
