"""`specsift join`, `specsift part` and `specsift forget`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import specsift
from specsift.cli.catalog import required_db_option
from specsift.cli.status import exit_status
from specsift.publish.terminal import printable

if TYPE_CHECKING:
    from specsift.records import Merged


@click.command()
@click.argument("products", metavar="PRODUCT PRODUCT...", nargs=-1, required=True)
@required_db_option
def join(products: tuple[str, ...], db: str) -> None:
    """Make several products of a catalogue one, whatever later readings say.

    A PRODUCT is an id, a name, a part number or a GTIN. Each id still leads to the product.
    """
    with exit_status():
        _show(specsift.join(*products, db=db))


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@required_db_option
def part(sources: tuple[str, ...], db: str) -> None:
    """Take sources out of a catalogue's product, whatever later readings say.

    A SOURCE is the id, file or URL of one of the product's sources. Several leave together.
    """
    with exit_status():
        for product in specsift.part(*sources, db=db):
            _show(product)


@click.command()
@click.argument("products", metavar="PRODUCT...", nargs=-1, required=True)
@required_db_option
def forget(products: tuple[str, ...], db: str) -> None:
    """Delete products from a catalogue, with their sources and history.

    A PRODUCT is an id, a name, a part number or a GTIN.
    """
    with exit_status():
        for product in specsift.forget(*products, db=db):
            _show(product, "deleted ")


def _show(product: Merged, verb: str = "") -> None:
    click.echo(printable(f"{verb}{product.id}  {product.name or ''}"))
    for source in product.sources:
        click.echo(printable(f"  from {source.id}  {source.source}"))
