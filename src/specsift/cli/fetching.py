"""The options of every command that fetches."""

from typing import Any

import click

from specsift.cli.options import Option, option_set
from specsift.errors import UsageError
from specsift.sources.http.options import FetchOptions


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
