"""`specsift export` and `specsift changes`."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager, closing
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, BinaryIO

import click

import specsift
from specsift.cli.catalog import required_db_option, selection_options, since_option
from specsift.cli.layout import layout_of, layout_options
from specsift.cli.options import domain_option
from specsift.cli.output import Output, output_options, say
from specsift.cli.progress import Task
from specsift.cli.status import exit_status

if TYPE_CHECKING:
    from specsift.records import Change

_HINTS = 5


class _Report(Output):
    """What a catalogue gives can be had again, so a failed run leaves the old file whole."""

    def write_changes(self, changes: Iterable[Change]) -> None:
        from specsift.publish.changes import write_changes

        with self._open(streams=False) as stream:
            write_changes(changes, stream, self._form)

    def _open(self, streams: bool) -> AbstractContextManager[BinaryIO]:
        return super()._open(streams=False)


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
    from specsift.workflows.keeping import count

    with exit_status():
        output, layout = _Report([db], form, path, progress), layout_of(domain, shape)
        with closing(specsift.export(*names, db=db, domain=domain, **selecting)) as products:
            if not (first := list(islice(products, 1))):
                say(_no_match(db, domain, selecting))
            task = Task("Writing products", lambda: count(names, db, domain, **selecting))
            output.write(chain(first, products), task, layout)


def _no_match(db: str, domain: tuple[str, ...], selecting: dict[str, Any]) -> str:
    from specsift.workflows.keeping import narrower_attributes

    if all(value is None for value in selecting.values()):
        return "the catalogue is empty"
    where = selecting["where"]
    others = ", ".join(narrower_attributes(where, db, domain)[:_HINTS]) if where else ""
    return f"no product matches; related attributes: {others}" if others else "no product matches"


@click.command()
@click.argument("product", required=False)
@required_db_option
@since_option
@output_options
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
    with exit_status():
        output = _Report([db], form, path, progress)
        with closing(specsift.changes(product, db=db, since=since)) as events:
            if not (first := list(islice(events, 1))):
                say("nothing has changed")
            output.write_changes(chain(first, events))
