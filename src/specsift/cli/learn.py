"""`specsift learn`."""

import click

from specsift.cli.learn_rules import rules
from specsift.cli.learn_template import template
from specsift.cli.learn_terms import terms
from specsift.cli.learn_wrapper import wrapper


@click.group(commands=[rules, template, terms, wrapper])
def learn() -> None:
    """Learn rules, a template, a terminology or a wrapper from your own products."""
