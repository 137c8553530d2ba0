"""`specsift learn`."""

from __future__ import annotations

import os
import sys
from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

import specsift
from specsift.cli.options import (
    domain_option,
    encoding_option,
    fetch_options,
    fetch_settings,
    wrapper_db_option,
)
from specsift.cli.output import Output, refuse_input, say
from specsift.cli.progress import ProgressBar, Task
from specsift.cli.status import exit_status, writing_to
from specsift.errors import InputError, UsageError
from specsift.publish.terminal import printable

if TYPE_CHECKING:
    from specsift.readers.wrappers import Wrapper

# Enough keys to see at a glance that the right block was found.
_SHOWN = 6


@click.command("wrapper")
@click.argument("source")
@click.argument("other", required=False)
@click.option("-o", "--output", "path", metavar="FILE", help="Write the wrapper to this file.")
@click.option(
    "--key", "keys", metavar="TEXT", multiple=True, help="A key of the block wanted. Repeatable."
)
@click.option("--related", is_flag=True, help="Find the second page on the site of the URL.")
@click.option("--selective", is_flag=True, help="Take those blocks only, not the whole sheet.")
@wrapper_db_option
@fetch_options
def wrapper(
    source: str,
    other: str | None,
    path: str | None,
    keys: tuple[str, ...],
    related: bool,
    selective: bool,
    db: str | None,
    **fetching: Any,
) -> None:
    """Learn how to read the pages of one template, for `extract --wrapper`.

    SOURCE is a page, or a JSON Lines file of examples: records with a "source" page and the
    "specs" wanted from it. On a page, the blocks are found by a --key, by comparing it with OTHER,
    a second page of the template, or else by known keys. With --db, the catalogue keeps the
    wrapper, and reads the site's pages by it from then on.

    Exit status: 0 if all was learnt, 2 for wrong usage, else 1. An example that is not on its page
    is reported, and the wrapper is still written from the rest.
    """
    from specsift import ExamplesMissed, learn_wrapper

    with exit_status():
        if path and path != "-":
            refuse_input(path, [given for given in (source, other, db) if given])
        learnt, problems, fetch = None, list[InputError](), fetch_settings(**fetching)
        try:
            learnt = learn_wrapper(
                source, other, keys=keys, related=related, selective=selective, db=db, fetch=fetch
            )
        except ExamplesMissed as error:
            learnt, problems = error.wrapper, list(error.problems)
        except InputError as error:
            problems = [error]
        for problem in problems:
            say(str(problem))
        if learnt:
            write_wrapper(learnt, path)
        if learnt and db:
            say(f"{db} keeps it for this site; `specsift wrappers` lists and drops them")
    if problems:
        raise SystemExit(1)


def write_wrapper(learnt: Wrapper, path: str | None) -> None:
    """Save a wrapper to a file, or else print it."""
    from specsift.batch.wrapper_files import save_wrapper
    from specsift.readers.wrappers import wrapper_to_text

    if path and path != "-":
        with writing_to(path):
            save_wrapper(learnt, path)
        say(f"{path} reads {summary(learnt)}")
    else:
        click.echo(wrapper_to_text(learnt).encode(), nl=False)


def summary(learnt: Wrapper) -> str:
    """The first few fields and keys that a wrapper reads."""
    names = [field.name for field in learnt.fields]
    names += dict.fromkeys(key for block in learnt.blocks for key in block.keys)
    more = f" and {len(names) - _SHOWN} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more


@click.command("terms")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("-o", "--output", "folder", metavar="DIR", required=True, help="A new folder.")
@click.option("--category", metavar="NAME", help="What all the products are. Default: their own.")
@encoding_option
@domain_option
@fetch_options
def terms(
    sources: tuple[str, ...],
    folder: str,
    category: str | None,
    encoding: str | None,
    domain: tuple[str, ...],
    **fetching: Any,
) -> None:
    """Draft a domain pack from a set of products, to edit and then use with --domain.

    It holds each category's frequent attributes, the keys that the terminology lacks, and which
    of those seem to be one. A SOURCE is anything that extract reads.

    Exit status: 0 if every source was read, 1 if some failed, 2 for wrong usage.
    """
    from specsift.sources.inputs import count_pages

    with exit_status():
        records = specsift.extract(
            sources, encoding=encoding, domain=domain, fetch=fetch_settings(**fetching)
        )
        task = Task("Reading products", lambda: count_pages(sources))
        with Output(sources, None, None, progress=True).watching(records, task) as watched:
            draft = specsift.learn_terms(watched, folder, category=category, domain=domain)
    for name, keys in draft.synonyms.items():
        say(f"taken for {name}: {' = '.join(keys)}")
    say(
        f"{folder} is drafted from {draft.products} products "
        f"(categories: {len(draft.categories)}, new attributes: {len(draft.attributes)})"
    )
    if draft.failures:
        raise SystemExit(1)


@click.command()
@click.argument("source")
@click.option("-o", "--output", "path", metavar="FILE", help="Write the template to a new file.")
@fetch_options
def template(source: str, path: str | None, **fetching: Any) -> None:
    """Write an IRIS template for a listing page, to edit and then run with crawl --template.

    SOURCE is the page's URL, or a saved copy.

    Exit status: 0 if it was written, 1 if the page gave none, 2 for wrong usage.
    """
    from specsift.publish.replacing import replacing

    with exit_status():
        if path and os.path.isfile(path):
            raise UsageError(f"{path} exists already; name a new file, so that no edit is lost")
        try:
            text = specsift.learn_template(source, fetch=fetch_settings(**fetching))
        except InputError as error:
            say(str(error))
            raise SystemExit(1) from None
        if path and path != "-":
            with writing_to(path), replacing(path) as stream:
                stream.write(text.encode())
        else:
            click.echo(text.encode(), nl=False)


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


@click.group(commands=[rules, template, terms, wrapper])
def learn() -> None:
    """Learn rules, a template, a terminology or a wrapper from your own products."""
