"""Sets of options that several commands share."""

from collections.abc import Callable
from functools import reduce, wraps
from typing import Any

import click

from specsift.errors import SpecsiftError, UsageError
from specsift.finder.options import FindOptions
from specsift.sources.http.options import FetchOptions

Command = Callable[..., None]
Option = Callable[[Command], Command]


def option_set(*options: Option) -> Option:
    """One decorator that adds all the options, listed by `--help` in the order given."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


encoding_option = option_set(
    click.option(
        "--encoding",
        metavar="NAME",
        help="The encoding of CSV and text files, as in cp1250. Default: detected.",
    )
)

model_option = option_set(
    click.option(
        "--model",
        metavar="NAME",
        multiple=True,
        help="Of a source with several models, take only this one. May be repeated.",
    )
)

domain_option = option_set(
    click.option(
        "--domain",
        multiple=True,
        metavar="DIR",
        help="Add a domain pack's terms and rules: a folder, or prose-en. May be repeated.",
    )
)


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
reading_db_option = _db_option("Take the products from this catalogue.", required=False)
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


find_options = option_set(
    click.option(
        "--engine",
        "engines",
        metavar="ENGINE",
        multiple=True,
        help="ddgs (the default), searxng=URL, or brave (with BRAVE_API_KEY set). Repeatable.",
    ),
    click.option(
        "--locale",
        metavar="LANG[-COUNTRY]",
        default=FindOptions.locale,
        show_default=True,
        help="Prefer the site of this language and country.",
    ),
    click.option(
        "--max-pages",
        type=click.IntRange(min=1),
        metavar="N",
        default=FindOptions.max_pages,
        show_default=True,
        help="Pages to try on one site for one product.",
    ),
)


def _setting(flag: str, metavar: str, explanation: str) -> Option:
    default = getattr(FetchOptions, flag.removeprefix("--").replace("-", "_"))
    return click.option(flag, metavar=metavar, default=default, show_default=True, help=explanation)


fetch_options = option_set(
    _setting("--delay", "SECONDS", "Pause between requests to one host."),
    _setting("--per-host", "N", "Requests in flight to one host."),
    _setting("--timeout", "SECONDS", "Limit on one whole request."),
    _setting("--retries", "N", "Further tries after a passing fault."),
    _setting("--user-agent", "TEXT", "How specsift names itself to sites."),
    click.option(
        "-H",
        "--header",
        "headers",
        metavar="'NAME: VALUE'",
        multiple=True,
        help="A header for the hosts that you name. Repeatable.",
    ),
    click.option("--proxy", metavar="URL", help="An HTTP proxy for all requests."),
    click.option(
        "--allow-host",
        "allow_hosts",
        metavar="HOST[:PORT]",
        multiple=True,
        help="A private host to which links and redirects may lead. Repeatable.",
    ),
    click.option("--render", is_flag=True, help="Run each page's scripts in Chromium first."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write the HTTP cache."),
)


def fetch_settings(headers: tuple[str, ...], no_cache: bool, **others: Any) -> FetchOptions:
    """The settings that the values of `fetch_options` stand for."""
    if any(":" not in header for header in headers):
        raise UsageError("a --header has no colon; write it as 'Name: value'")
    pairs = (header.split(":", 1) for header in headers)
    named = {name.strip(): value.strip() for name, value in pairs}
    return FetchOptions(headers=named, cache=not no_cache, **others)
