"""`specsift learn template`."""

import os
from typing import Any

import click

import specsift
from specsift.cli.fetching import fetch_options, fetch_settings
from specsift.cli.output import say
from specsift.cli.status import exit_status, writing_to
from specsift.errors import InputError, UsageError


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
