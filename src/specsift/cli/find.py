"""`specsift find`."""

import os
from contextlib import closing
from typing import Any

import click

import specsift
from specsift.cli.layout import layout_of, layout_options
from specsift.cli.options import (
    db_option,
    domain_option,
    encoding_option,
    fetch_options,
    fetch_settings,
    find_options,
)
from specsift.cli.output import Output, output_options
from specsift.cli.progress import Task
from specsift.cli.status import exit_status
from specsift.errors import UsageError
from specsift.finder.options import FindOptions


@click.command()
@click.argument("names", metavar="[PRODUCER PRODUCT]", nargs=-1)
@click.option("--from", "listed", metavar="FILE", help="A CSV file or workbook of products.")
@click.option("--site", metavar="URL", help="The maker's site. No engine is then asked unbidden.")
@find_options
@click.option("--explain", is_flag=True, help="Print the candidates and their scores.")
@click.option(
    "--state", metavar="FILE", help="Where a list's progress is kept. Default: in the cache folder."
)
@click.option("--restart", is_flag=True, help="Seek again the rows that earlier runs found.")
@output_options
@layout_options
@encoding_option
@domain_option
@db_option
@fetch_options
def find(
    names: tuple[str, ...],
    listed: str | None,
    site: str | None,
    engines: tuple[str, ...],
    locale: str,
    max_pages: int,
    explain: bool,
    state: str | None,
    restart: bool,
    form: str | None,
    path: str | None,
    progress: bool,
    shape: dict[str, Any],
    encoding: str | None,
    domain: tuple[str, ...],
    db: str | None,
    **fetching: Any,
) -> None:
    """Find a product's page on its maker's site, and read its specifications.

    PRODUCT is a model's name, a part number or a GTIN. A list given with --from has columns for
    the producer, the product and optionally the site. Its rows keep their order and their other
    columns, and running the command again seeks only those that are not found yet.

    Exit status: 0 if every product was found, 1 if some were not, 2 for wrong usage.
    """
    with exit_status():
        output = Output([file for file in (listed, db) if file], form, path, progress)
        layout = layout_of(domain, shape)
        options = FindOptions(engines=engines, locale=locale, max_pages=max_pages, explain=explain)
        fetch, queries = fetch_settings(**fetching), _queries(names, listed, site, encoding, domain)
        state = state or (usual_state(listed, "lists") if listed else None)
        if state and path and os.path.realpath(state) == os.path.realpath(path):
            raise UsageError(f"{path} is also the state file; give -o another file")
        if state and not restart and os.path.exists(state):
            note = "rows that earlier runs found are not sought again; --restart seeks them anew"
            click.echo(f"specsift: {note}", err=True)
        records = specsift.find_all(
            queries,
            state=state,
            restart=restart,
            domain=domain,
            db=db,
            options=options,
            fetch=fetch,
        )
        with closing(records):
            failures = output.write(records, Task("Finding products", lambda: len(queries)), layout)
    if listed:
        click.echo(f"specsift: found {len(queries) - failures} of {len(queries)}", err=True)
    if failures:
        raise SystemExit(1)


def _queries(
    names: tuple[str, ...],
    listed: str | None,
    site: str | None,
    encoding: str | None,
    packs: tuple[str, ...],
) -> "list[specsift.Query]":
    from msgspec.structs import replace

    from specsift.knowledge.domain import load_domain
    from specsift.sources.lists import read_queries

    if listed and names:
        raise UsageError("both a product and --from are given; give one of them")
    if listed:
        notes: list[str] = []
        rows = read_queries(
            listed, site is not None, encoding, notes, words=load_domain(packs).words
        )
        for note in notes:
            click.echo(f"specsift: {note}", err=True)
        return [replace(row, site=row.site or site) for row in rows]
    if len(names) > 2:
        example = f'specsift find "{names[0]}" "{" ".join(names[1:])}"'
        raise UsageError(f"put quotes around a name of several words, as in: {example}")
    if len(names) != 2 or not names[1].strip() or not (names[0].strip() or site):
        raise UsageError('give a maker and a model, as in: specsift find Canon "EOS 90D"')
    return [specsift.Query(*names, site, dict(zip(("producer", "product"), names, strict=True)))]


def usual_state(listed: str, kind: str) -> str | None:
    """One file for each list, wherever the output goes. A list in a pipe has no name to go by."""
    from hashlib import sha256

    from specsift.sources.files import cache_folder

    if not os.path.isfile(listed):
        return None
    folder = cache_folder() / kind
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = f"{folder} cannot be made ({error.strerror}); name a file with --state"
        raise UsageError(cause) from error
    return str(folder / f"{sha256(os.fsencode(os.path.realpath(listed))).hexdigest()[:32]}.jsonl")
