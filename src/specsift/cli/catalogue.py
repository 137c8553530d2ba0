"""The commands that read or correct a catalogue."""

from __future__ import annotations

from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import click

import specsift
from specsift.cli.layout import layout_of, layout_options
from specsift.cli.options import domain_option, required_db_option, selection_options, since_option
from specsift.cli.output import Output, output_options, say, table_options
from specsift.cli.progress import Task
from specsift.cli.status import exit_status
from specsift.errors import UsageError
from specsift.publish.replacing import RunOutcome
from specsift.publish.terminal import printable

if TYPE_CHECKING:
    from specsift.records import Merged

_HINTS = 5


@click.command()
@click.argument("names", metavar="[PRODUCT]...", nargs=-1)
@required_db_option
@selection_options
@output_options
@layout_options
@domain_option
def export(
    names: tuple[str, ...],
    db: str,
    form: str | None,
    path: str | None,
    progress: bool,
    shape: dict[str, Any],
    domain: tuple[str, ...],
    **selecting: Any,
) -> None:
    """Write a catalogue's products, each merged from all its sources.

    A PRODUCT is an id, a name, a part number or a GTIN. Without one, all products are written
    that meet the other options.

    Exit status: 0 if done, even with no product, 1 if a file failed, 2 for wrong usage.
    """
    from specsift.api.catalogue import count
    from specsift.batch.session import Session

    with exit_status():
        output, layout = Output([db], form, path, progress), layout_of(domain, shape)
        with closing(specsift.export(*names, db=db, domain=domain, **selecting)) as products:
            if not (first := list(islice(products, 1))):
                say(_no_match(db, domain, selecting))
            task = Task(
                "Writing products", lambda: count(Session(db=db, packs=domain), names, **selecting)
            )
            # That no product meets a filter is a result, which replaces an older one.
            is_filtered = any(value is not None for value in selecting.values())
            outcome = RunOutcome(
                has_content=bool(first) or is_filtered, is_usable_in_part=not first
            )
            output.write(chain(first, products), task, layout, outcome)


def _no_match(db: str, domain: tuple[str, ...], selecting: dict[str, Any]) -> str:
    from specsift.api.catalogue import narrower_attributes
    from specsift.batch.session import Session

    if all(value is None for value in selecting.values()):
        return "the catalogue is empty"
    where = selecting["where"]
    related = narrower_attributes(Session(db=db, packs=domain), where) if where else []
    others = ", ".join(related[:_HINTS])
    return f"no product matches; related attributes: {others}" if others else "no product matches"


@click.command()
@click.argument("product", required=False)
@required_db_option
@since_option
@table_options
def changes(
    product: str | None,
    db: str,
    since: str | None,
    form: str | None,
    path: str | None,
    progress: bool,
) -> None:
    """Report new, changed and vanished products, prices and stock, oldest first.

    With a PRODUCT, given by id or name, this is that product's history.

    Exit status: 0 if done, even with no change, 1 if a file failed, 2 for wrong usage.
    """
    from specsift.publish.changes import write_changes

    with exit_status():
        output = Output([db], form, path, progress, tables_only=True)
        with closing(specsift.changes(product, db=db, since=since)) as events:
            if not (first := list(islice(events, 1))):
                say("nothing has changed")
            output.write_with(partial(write_changes, chain(first, events)), RunOutcome())


@click.command()
@required_db_option
@click.option(
    "--dismiss", nargs=2, multiple=True, metavar="PRODUCT PRODUCT", help="These two are different."
)
@table_options
def duplicates(
    db: str,
    dismiss: tuple[tuple[str, str], ...],
    form: str | None,
    path: str | None,
    progress: bool,
) -> None:
    """List the pairs of products that may be one, the likeliest first.

    Accept a pair with join, or drop it for good with --dismiss.

    Exit status: 0 if done, even with no pair, 1 if a file failed, 2 for wrong usage.
    """
    from specsift.publish.duplicates import write_duplicates

    with exit_status():
        output = Output([db], form, path, progress, tables_only=True)
        if not (pairs := specsift.duplicates(db=db, dismiss=dismiss)):
            say("no products look like duplicates")
        output.write_with(partial(write_duplicates, pairs), RunOutcome())


@click.command()
@click.argument("products", metavar="PRODUCT PRODUCT...", nargs=-1, required=True)
@required_db_option
@click.option("--force", is_flag=True, help="Join them even if their GTINs differ.")
def join(products: tuple[str, ...], db: str, force: bool) -> None:
    """Make several products of a catalogue one, whatever later readings say.

    A PRODUCT is an id, a name, a part number or a GTIN. Each id still leads to the product.
    """
    with exit_status():
        _show(specsift.join(*products, db=db, force=force))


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


@click.command()
@click.argument("product")
@click.argument("pairs", metavar="[FIELD=VALUE]...", nargs=-1)
@required_db_option
@click.option("--undo", metavar="FIELD", multiple=True, help="Take a correction back.")
@click.option("--source", metavar="ID", help="Correct only what this source says, as its price.")
@domain_option
def correct(product: str, pairs: tuple[str, ...], **options: Any) -> None:
    """Set a product's fields or attributes, whatever later readings say.

    A FIELD is name, brand, type, price, currency, availability, sku, mpn, gtin, category, image,
    description, or the key of a specification. An empty VALUE empties it.
    """
    with exit_status():
        for pair in (pair for pair in pairs if "=" not in pair):
            raise UsageError(f"'{pair:.40}' has no value; write it as in brand=Orla")
        _show(specsift.correct(product, dict(pair.split("=", 1) for pair in pairs), **options))


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@required_db_option
@click.option("--prices-of", metavar="PRODUCT", help="Delete published prices of this product.")
@click.option("--market", metavar="NAME", help="Only its prices at this market.")
@click.option("--date", metavar="YYYY-MM-DD", help="Only its prices of this day.")
@click.option("--price", metavar="AMOUNT", help="Only its prices of this amount.")
def remove(sources: tuple[str, ...], db: str, prices_of: str | None, **fitting: Any) -> None:
    """Delete all that was read from sources, or rows of published prices.

    A SOURCE is an id, a file, a URL, a site or a supplier. A product goes with its last source.
    Rows deleted with --prices-of stay out when their bulletin is loaded again.
    """
    with exit_status():
        if bool(sources) == bool(prices_of) or (sources and any(fitting.values())):
            raise UsageError("give either sources, or --prices-of with --market, --date or --price")
        if prices_of:
            removed = specsift.remove_prices(prices_of, db=db, **fitting)
        else:
            removed = specsift.remove(*sources, db=db)
        click.echo(f"deleted sources: {removed.sources:,}; published prices: {removed.prices:,}")


def _show(product: Merged, verb: str = "") -> None:
    click.echo(printable(f"{verb}{product.id}  {product.name or ''}"))
    for source in product.sources:
        click.echo(printable(f"  from {source.id}  {source.source}"))
