"""`specsift learn terms`."""

from typing import Any

import click

import specsift
from specsift.cli.fetching import fetch_options, fetch_settings
from specsift.cli.options import domain_option, encoding_option
from specsift.cli.output import Output, say
from specsift.cli.progress import Task
from specsift.cli.status import exit_status


@click.command("terms")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("-o", "--output", "folder", metavar="DIR", required=True, help="A new folder.")
@click.option("--category", metavar="NAME", help="What all the products are. Default: their own.")
@encoding_option
@domain_option
@fetch_options
def terms(
    sources: tuple[str, ...],
    folder: str,
    category: str | None,
    encoding: str | None,
    domain: tuple[str, ...],
    **fetching: Any,
) -> None:
    """Draft a domain pack from a set of products, to edit and then use with --domain.

    It holds each category's frequent attributes, the keys that the terminology lacks, and which
    of those seem to be one. A SOURCE is anything that extract reads.

    Exit status: 0 if every source was read, 1 if some failed, 2 for wrong usage.
    """
    from specsift.sources.inputs import count_pages

    with exit_status():
        records = specsift.extract(
            sources, encoding=encoding, domain=domain, fetch=fetch_settings(**fetching)
        )
        task = Task("Reading products", lambda: count_pages(sources))
        with Output(sources, None, None, progress=True).watching(records, task) as watched:
            draft = specsift.learn_terms(watched, folder, category=category, domain=domain)
    for name, keys in draft.synonyms.items():
        say(f"taken for {name}: {' = '.join(keys)}")
    say(
        f"{folder} is drafted from {draft.products} products "
        f"(categories: {len(draft.categories)}, new attributes: {len(draft.attributes)})"
    )
    if draft.failures:
        raise SystemExit(1)
