"""The `specsift` command: parse, call, show.

Commands import what they need when they run, so that `--help` answers at once.
"""

import atexit
import gc
import os

import click

from specsift.cli.ask import ask
from specsift.cli.catalogue import changes, correct, duplicates, export, forget, join, part, remove
from specsift.cli.compare import compare
from specsift.cli.crawl import crawl
from specsift.cli.extract import extract
from specsift.cli.fill import fill
from specsift.cli.find import find
from specsift.cli.learn import learn
from specsift.cli.listing import listing
from specsift.cli.prices import prices
from specsift.cli.serve import serve
from specsift.cli.sparql import sparql
from specsift.cli.status import exit_status
from specsift.cli.wrappers import wrappers
from specsift.version import __version__

_BLAS_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@click.group(
    commands=[
        *(fill, extract, find, listing, crawl, prices, learn),
        *(compare, ask, export, changes, sparql),
        *(correct, duplicates, join, part, forget, remove, wrappers, serve),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, message="specsift %(version)s")
def specsift() -> None:
    """Read the spec sheet of any product, from its page or its name."""


def main() -> None:
    """Run the command line."""
    # The matrices are tiny: BLAS threads would only slow the start and fight the workers.
    for setting in _BLAS_THREAD_SETTINGS:
        os.environ.setdefault(setting, "1")
    # Python would search all modules and models for garbage as it exits, for a third of a start.
    atexit.register(gc.freeze)
    try:
        with exit_status():  # for what click prints itself, such as the help
            specsift(prog_name="specsift")
    except click.ClickException as error:
        error.show()
        raise SystemExit(error.exit_code) from None
