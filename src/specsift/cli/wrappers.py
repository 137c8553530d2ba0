"""`specsift wrappers`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

import specsift
from specsift.cli.learn import summary, write_wrapper
from specsift.cli.options import required_db_option
from specsift.cli.output import refuse_input, say
from specsift.cli.status import exit_status
from specsift.errors import UsageError
from specsift.publish.terminal import printable

if TYPE_CHECKING:
    from specsift.batch.wrapper_store import SiteWrapper


@click.command()
@click.argument("which", metavar="[ID|SITE]...", nargs=-1)
@click.option("--show", is_flag=True, help="Print the wrapper's file.")
@click.option("-o", "--output", "path", metavar="FILE", help="Save the wrapper to this file.")
@click.option("--drop", is_flag=True, help="Delete the wrappers.")
@click.option("--add", metavar="FILE", help="Keep this wrapper file as one taught for the SITE.")
@required_db_option
def wrappers(
    which: tuple[str, ...], show: bool, path: str | None, drop: bool, add: str | None, db: str
) -> None:
    """List, show, save, drop or add a catalogue's wrappers.

    A SITE is a host, a URL, or a folder of saved pages that name no address, written as ./NAME.
    """
    with exit_status():
        if sum(map(bool, (show or path, drop, add))) > 1:
            raise UsageError("--show or -o, --drop and --add are three jobs; give one at a time")
        if path and path != "-":
            refuse_input(path, [db])
        found = specsift.wrappers(*which, db=db, drop=drop, add=add)
        if show or path:
            if len(found) != 1:
                raise UsageError(f"{len(found)} wrappers are meant; give the id of one")
            write_wrapper(found[0].wrapper, path)
        elif found:
            _show(found, "deleted " if drop else "")
        else:
            say(f"{db} has no wrappers yet; `extract --db` and `learn wrapper --db` make them")


def _show(found: list[SiteWrapper], verb: str) -> None:
    lines = [
        [f"{verb}{w.id}", w.site, w.state, f"fitted {w.uses}", f"missed {w.misses}"] for w in found
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for cells, entry in zip(lines, found, strict=True):
        click.echo(printable("  ".join([*map(str.ljust, cells, widths), summary(entry.wrapper)])))
