"""Sets of options that several commands share."""

from collections.abc import Callable
from functools import reduce

Command = Callable[..., None]
Option = Callable[[Command], Command]


def option_set(*options: Option) -> Option:
    """One decorator that adds all the options, listed by `--help` in the order given."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)
