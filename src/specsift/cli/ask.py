"""`specsift ask`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import specsift
from specsift.cli.options import domain_option, required_db_option
from specsift.cli.output import Output, say, table_options
from specsift.cli.status import exit_status
from specsift.publish.replacing import RunOutcome

if TYPE_CHECKING:
    from specsift.records import Answer


class _Reply(Output):
    def write_answer(self, answer: Answer) -> None:
        from specsift.publish.answers import write_answer

        with self._open(RunOutcome(has_content=answer.answered, is_usable_in_part=True)) as stream:
            write_answer(answer, stream, self._form)
        if self._path or self._form in ("csv", "xlsx", "html"):
            say(answer.text)


@click.command()
@click.argument("question", nargs=-1, required=True)
@required_db_option
@click.option("--today", metavar="DATE", help="Answer as of this day. Default: the clock's.")
@table_options
@domain_option
def ask(
    question: tuple[str, ...],
    db: str,
    today: str | None,
    form: str | None,
    path: str | None,
    progress: bool,
    domain: tuple[str, ...],
) -> None:
    """Answer a question, in English or Chinese, about a catalogue's prices or products.

    For example "cheapest vegetable in Beijing except cabbage", "牛肉涨价了吧?" or "lightest laptop
    with at least 16 GB of memory under €1,000". The answer is a sentence, how the question was
    understood, and the rows behind it. No network or language model is used.

    Exit status: 0 if it was answered, 1 if not, 2 for wrong usage.
    """
    with exit_status():
        output = _Reply([db], form, path, progress, tables_only=True)
        answer = specsift.ask(" ".join(question), db=db, today=today, domain=domain)
        output.write_answer(answer)
    if not answer.answered:
        raise SystemExit(1)
