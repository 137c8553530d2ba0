"""The options that shape a table: its rows, columns and units."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from specsift.cli.options import option_set

if TYPE_CHECKING:
    from specsift.publish.layout import Layout, Rows, System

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

layout_options = option_set(
    click.option(
        "--rows",
        type=click.Choice(["products", "specs"], case_sensitive=False),
        help="What a table's row holds. Default: a product.",
    ),
    column_options,
)


def layout_of(
    domain: tuple[str, ...], rows: Rows | None, columns: str | None, units: System | None
) -> Layout | None:
    """What the values of `layout_options` and `--domain` ask for; None if nothing."""
    if not (domain or rows or units) and columns is None:
        return None
    from specsift.knowledge.domain import load_domain
    from specsift.publish.layout import Layout

    return Layout(load_domain(domain), rows, columns, units)
