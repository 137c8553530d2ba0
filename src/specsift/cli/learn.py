"""`specsift learn`."""

import click

from specsift.cli.learn_terms import terms
from specsift.cli.learn_wrapper import wrapper


@click.group(commands=[terms, wrapper])
def learn() -> None:
    """Learn a terminology or a wrapper from your own products."""
