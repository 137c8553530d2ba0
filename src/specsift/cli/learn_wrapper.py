"""`specsift learn wrapper`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from specsift.cli.catalog import wrapper_db_option
from specsift.cli.fetching import fetch_options, fetch_settings
from specsift.cli.output import refuse_input, say
from specsift.cli.status import exit_status, writing_to
from specsift.errors import InputError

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
