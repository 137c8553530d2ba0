"""Ask: a question, its answer and rows, and the prices over time."""

from http import HTTPStatus

from fastapi import APIRouter, Request, Response

from specsift.answer.asking import ask, example_questions
from specsift.errors import UsageError
from specsift.web.chart import chart_of
from specsift.web.rendering import Context, view
from specsift.web.services.charting import trend_of

router = APIRouter()

_MAX_ROWS = 200


@router.get("/ask")
def question(request: Request, context: Context, q: str = "", today: str = "") -> Response:
    answer = chart = error = None
    examples: list[str] = []
    try:
        if q.strip():
            answer = ask(context.session, q, today=today or None)
        if not answer or not answer.answered:
            examples = example_questions(context.session, today=today or None)
        elif trend := trend_of(answer, context, today or None):
            chart = chart_of(trend)
    except UsageError as mistake:
        error = str(mistake)
    return view(
        request,
        "ask",
        HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK,
        q=q,
        today=today,
        answer=answer,
        rows=answer.rows[:_MAX_ROWS] if answer else (),
        chart=chart,
        examples=examples,
        error=error,
    )
