"""Sets of options that several commands share."""

from collections.abc import Callable
from functools import reduce

import click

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

domain_option = option_set(
    click.option(
        "--domain",
        multiple=True,
        metavar="DIR",
        help="Add a domain pack's terms and rules: a folder, or prose-en. May be repeated.",
    )
)
