"""`specsift learn rules`."""

import sys
from contextlib import closing
from typing import Any

import click

import specsift
from specsift.cli.fetching import fetch_options, fetch_settings
from specsift.cli.output import say
from specsift.cli.progress import ProgressBar, Task
from specsift.cli.status import exit_status
from specsift.publish.terminal import printable


@click.command("rules")
@click.argument("examples")
@click.option("-o", "--output", "folder", metavar="DIR", required=True, help="A new folder.")
@click.option("--kind", metavar="CLASS", help="What the texts describe, if not products.")
@click.option("--parser", metavar="NAME", help="A spaCy pipeline, whose trees the rules may use.")
@fetch_options
def rules(
    examples: str, folder: str, kind: str | None, parser: str | None, **fetching: Any
) -> None:
    """Learn to find values in sentences, as a domain pack for `extract --domain`.

    EXAMPLES is a JSON Lines file or spreadsheet of records with the "specs" wanted, and with a
    "name" and "description" or else a "source" page. Each rule is printed with its precision and
    coverage. A value that is not in its text is named, and the rest is still learnt.

    Exit status: 0 if every example was read, 1 if some failed, 2 for wrong usage.
    """
    from specsift.learning.rules.training import FOLDS

    with exit_status():
        bar = ProgressBar(Task("Learning", lambda: FOLDS + 1), sys.stderr.isatty())
        with closing(bar):
            fetch = fetch_settings(**fetching)
            lesson = specsift.learn_rules(
                examples, folder, kind=kind, parser=parser, fetch=fetch, on_round=bar.advance
            )
        click.echo("precision  coverage  rule")
        for rule in lesson.rules:
            place = f"  (in the {rule.place})" if rule.place else ""
            figures = f"{rule.precision:9.2f}  {f'{rule.covered}/{rule.wanted}':>8}"
            click.echo(printable(f"{figures}  [{rule.name}] {rule.pattern}{place}"))
    for problem in (*lesson.failures, *lesson.missed):
        say(problem.error)
    if lesson.rare:
        say(f"too few examples show these, so they were not learnt: {', '.join(lesson.rare)}")
    say(f"{folder} is learnt from {lesson.examples} examples (rules: {len(lesson.rules)})")
    if lesson.failures:
        raise SystemExit(1)
