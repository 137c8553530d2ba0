"""The options that shape the output: a table's rows, columns and units, or a graph's terms."""

from __future__ import annotations

from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from specsift.cli.options import Command, option_set
from specsift.cli.output import implied_format, refuse_input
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

graph_options = option_set(
    click.option("--base", metavar="IRI", help="What an ontology's own IRIs begin with."),
    click.option(
        "--mapping", metavar="FILE", help="An edited copy of what --format mapping writes."
    ),
    click.option(
        "--models", is_flag=True, default=None, help="Products are models, not single items."
    ),
)

_shape_options = option_set(
    click.option(
        "--rows",
        type=click.Choice(["products", "specs"], case_sensitive=False),
        help="What a table's row holds. Default: a product.",
    ),
    column_options,
    click.option(
        "--vocabulary",
        type=click.Choice(["goodrelations", "schema", "plain"], case_sensitive=False),
        help="Default: goodrelations for an ontology, schema (schema.org) for markup.",
    ),
    graph_options,
)
_SHAPING = "rows", "columns", "units", "vocabulary", "base", "mapping", "models"


def layout_options(command: Command) -> Command:
    """Add the options that shape the output. The command gets those that are given as `shape`."""

    @wraps(command)
    def run(**options: Any) -> None:
        given = {name: options.pop(name) for name in _SHAPING}
        shape = {name: value for name, value in given.items() if value is not None}
        with exit_status():
            form, path = options["form"] or implied_format(options["path"]), options["path"]
            check_options(form, shape)
            if path and "mapping" in shape and form != "mapping":
                refuse_input(path, [shape["mapping"]])
        command(shape=shape, **options)

    return _shape_options(run)


def layout_of(domain: tuple[str, ...], shape: dict[str, Any]) -> Layout | None:
    """What the values of `layout_options` and `--domain` ask for; None if nothing."""
    if not (domain or shape):
        return None
    from specsift.knowledge.domain import load_domain
    from specsift.publish.layout import Layout

    return Layout(load_domain(domain), **shape)
