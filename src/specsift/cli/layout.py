"""The options that shape a table: its rows, columns and units."""

from __future__ import annotations

from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from specsift.cli.options import Command, option_set
from specsift.cli.output import implied_format
from specsift.cli.status import exit_status
from specsift.publish.formats import check_options

if TYPE_CHECKING:
    from specsift.publish.layout import Layout

column_options = option_set(
    click.option(
        "--columns",
        metavar="NAME[:UNIT],...",
        help="Only these attributes, in these units, as in 'weight:kg,width:mm,color'.",
    ),
    click.option(
        "--units",
        type=click.Choice(["metric", "imperial"], case_sensitive=False),
        help="Convert to this system. Default: the unit that all share, else metric.",
    ),
)

_shape_options = option_set(
    click.option(
        "--rows",
        type=click.Choice(["products", "specs"], case_sensitive=False),
        help="What a table's row holds. Default: a product.",
    ),
    column_options,
)


def layout_options(command: Command) -> Command:
    """Add the options that shape the output. The command gets those that are given as `shape`."""

    @wraps(command)
    def run(**options: Any) -> None:
        given = {name: options.pop(name) for name in ("rows", "columns", "units")}
        shape = {name: value for name, value in given.items() if value is not None}
        with exit_status():
            check_options(options["form"] or implied_format(options["path"]), shape)
        command(shape=shape, **options)

    return _shape_options(run)


def layout_of(domain: tuple[str, ...], shape: dict[str, Any]) -> Layout | None:
    """What the values of `layout_options` and `--domain` ask for; None if nothing."""
    if not (domain or shape):
        return None
    from specsift.knowledge.domain import load_domain
    from specsift.publish.layout import Layout

    return Layout(load_domain(domain), **shape)
