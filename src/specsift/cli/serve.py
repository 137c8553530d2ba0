"""`specsift serve`."""

from typing import Any

import click

from specsift.cli.options import domain_option, fetch_options, fetch_settings
from specsift.cli.output import say
from specsift.cli.status import exit_status
from specsift.finder.options import FindOptions
from specsift.web.options import CATALOGUE, ServeOptions


@click.command()
@click.option(
    "--db",
    metavar="FILE",
    default=CATALOGUE,
    show_default=True,
    envvar="SPECSIFT_DB",
    show_envvar=True,
    help="The catalogue, made if need be.",
)
@click.option(
    "--port", metavar="N", default=ServeOptions.port, show_default=True, help="0 takes a free one."
)
@click.option(
    "--host",
    metavar="ADDRESS",
    default=ServeOptions.host,
    show_default=True,
    help="Where to listen. Any address but loopback needs a token.",
)
@click.option(
    "--token",
    metavar="SECRET",
    envvar="SPECSIFT_TOKEN",
    show_envvar=True,
    help="What browsers and programs must present.",
)
@click.option(
    "--name",
    "names",
    metavar="HOST",
    multiple=True,
    help="A further host name by which the server is reached. Needs a token. Repeatable.",
)
@click.option("--allow-private", is_flag=True, help="Fetch any private address that a user names.")
@click.option(
    "--max-upload",
    metavar="MB",
    default=ServeOptions.max_upload,
    show_default=True,
    help="The largest request.",
)
@click.option(
    "--query-timeout",
    metavar="SECONDS",
    default=ServeOptions.query_timeout,
    show_default=True,
    help="Stop a SPARQL query that takes longer.",
)
@click.option(
    "--engine", "engines", metavar="ENGINE", multiple=True, help="A search engine, as for find."
)
@click.option("--locale", default=FindOptions.locale, show_default=True, help="As for find.")
@domain_option
@fetch_options
def serve(
    db: str, domain: tuple[str, ...], engines: tuple[str, ...], locale: str, **options: Any
) -> None:
    """Open the workbench: a web application, a JSON API and a SPARQL endpoint on a catalogue.

    It runs until Ctrl-C, and prints the address to open.

    Exit status: 1 if the catalogue failed, 2 for wrong usage.
    """
    from specsift.catalog import CatalogError
    from specsift.web.serving import serve

    with exit_status():
        own = ServeOptions(**{name: options.pop(name) for name in ServeOptions.__annotations__})
        find, fetch = FindOptions(engines=engines, locale=locale), fetch_settings(**options)
        try:
            with serve(db, options=own, domain=domain, find=find, fetch=fetch) as server:
                say(f"The workbench for {db} is at {server.url} (Ctrl-C stops it)")
                server.wait()
        except CatalogError as error:
            raise click.ClickException(str(error)) from error
