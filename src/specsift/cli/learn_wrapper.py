"""`specsift learn wrapper`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import click

from specsift.cli.fetching import fetch_options, fetch_settings
from specsift.cli.status import exit_status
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
@fetch_options
def wrapper(
    source: str,
    other: str | None,
    path: str | None,
    keys: tuple[str, ...],
    related: bool,
    selective: bool,
    **fetching: Any,
) -> None:
    """Learn how to read the pages of one template, for `extract --wrapper`.

    SOURCE is a page, or a JSON Lines file of examples: records with a "source" page and the
    "specs" wanted from it. On a page, the blocks are found by a --key, by comparing it with OTHER,
    a second page of the template, or else by known keys.

    Exit status: 0 if all was learnt, 2 for wrong usage, else 1. An example that is not on its page
    is reported, and the wrapper is still written from the rest.
    """
    from specsift.readers.wrappers import wrapper_to_text
    from specsift.workflows.wrapping import ExamplesMissed, learn_wrapper, save_wrapper

    with exit_status():
        if path and path != "-" and any(_is_same(path, given) for given in (source, other)):
            raise UsageError(f"{path} is also an input; give -o another file")
        learnt, problems, fetch = None, list[InputError](), fetch_settings(**fetching)
        try:
            learnt = learn_wrapper(
                source, other, keys=keys, related=related, selective=selective, fetch=fetch
            )
        except ExamplesMissed as error:
            learnt, problems = error.wrapper, list(error.problems)
        except InputError as error:
            problems = [error]
        for problem in problems:
            _say(str(problem))
        if learnt and path and path != "-":
            save_wrapper(learnt, path)
            _say(f"{path} reads {_summary(learnt)}")
        elif learnt:
            click.echo(wrapper_to_text(learnt).encode(), nl=False)
    if problems:
        raise SystemExit(1)


def _is_same(path: str, source: str | None) -> bool:
    return bool(
        source and all(map(os.path.exists, (path, source))) and os.path.samefile(path, source)
    )


def _summary(learnt: Wrapper) -> str:
    names = [field.name for field in learnt.fields]
    names += dict.fromkeys(key for block in learnt.blocks for key in block.keys)
    more = f" and {len(names) - _SHOWN} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more


def _say(message: str) -> None:
    click.echo("specsift: " + printable(message).replace("\n", "\\n"), err=True)
