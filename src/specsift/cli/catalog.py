"""The options that name a catalogue and select its products."""

from functools import wraps
from typing import Any

import click

from specsift.cli.options import Command, Option, option_set
from specsift.errors import SpecsiftError


def _db_option(explanation: str, required: bool) -> Option:
    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(*args: Any, **options: Any) -> None:
            if options["db"] == "" or (required and options["db"] is None):
                raise click.UsageError("no catalogue is named; add --db FILE or set SPECSIFT_DB")
            try:
                command(*args, **options)
            except SpecsiftError as error:  # such as a full disk
                raise click.ClickException(str(error)) from error

        return click.option(
            "--db", metavar="FILE", envvar="SPECSIFT_DB", show_envvar=True, help=explanation
        )(run)

    return decorate


db_option = _db_option("Store the products in this catalogue, made if need be.", required=False)
wrapper_db_option = _db_option("Keep the wrapper in this catalogue.", required=False)
required_db_option = _db_option("The catalogue.", required=True)

since_option = option_set(
    click.option(
        "--since",
        metavar="DATE",
        help="Only what is new or changed since 2027-01-31, '31 Jan', yesterday, '3 days ago'.",
    )
)

selection_options = option_set(
    click.option("--where", metavar="FILTER", help="As in 'weight < 2 kg and price < 100 EUR'."),
    click.option("--brand", metavar="NAME", help="Only this brand."),
    click.option("--category", metavar="WORDS", help="Only categories with these words."),
    click.option("--text", metavar="WORDS", help="Only products that mention all these words."),
    since_option,
)
