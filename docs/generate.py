"""Write the documentation that is derived from the code: `python docs/generate.py`."""

import html
import inspect
import json
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from specsift.cli import specsift
from specsift.publish.json import record_schema

SHARED_BY = 3  # an option that this many commands take is described once, not under each

HEAD = """# Commands

<!-- Written by docs/generate.py. -->

`specsift COMMAND --help` prints the same, and `specsift --version` the version.
"""

Option = tuple[str, str]
"""An option as `--help` shows it: its names with their argument, and its meaning."""


def generated() -> dict[str, str]:
    """The text of each generated file, by its path in the docs."""
    return {
        "reference/commands.md": _command_reference(),
        "records.schema.json": json.dumps(record_schema(), indent=2) + "\n",
    }


def commands(context: click.Context | None = None) -> Iterator[click.Context]:
    """Every command that can be run, such as `specsift learn rules`, in alphabetical order."""
    context = context or click.Context(specsift, None, "specsift", **specsift.context_settings)
    if not isinstance(context.command, click.Group):
        yield context
        return
    for name in context.command.list_commands(context):
        command = context.command.get_command(context, name)
        yield from commands(click.Context(command, context, name))


def _command_reference() -> str:
    uses = Counter(option for context in commands() for option in _options(context))
    common = sorted((option for option in uses if uses[option] >= SHARED_BY), key=_name)
    shared = {}  # by name: of two options with one name, the commoner
    for option in common:
        shared[_name(option)] = max(option, shared.get(_name(option), option), key=uses.get)
    sections = [_section(context, set(shared.values())) for context in commands()]
    return "\n".join([HEAD, *sections, "## Shared options\n", _table(shared.values())])


def _section(context: click.Context, shared: set[Option]) -> str:
    command, options = context.command, _options(context)
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    parts = [
        f"## {context.command_path.removeprefix('specsift ')}\n",
        f"`{usage}`\n",
        html.escape(inspect.cleandoc(command.help), quote=False) + "\n",
    ]
    if own := [option for option in options if option not in shared]:
        parts.append(_table(own))
    if names := [f"`{_name(option)}`" for option in options if option in shared]:
        line = f"[Shared options](#shared-options): {', '.join(names)}."
        parts.append(textwrap.fill(line, 100, break_on_hyphens=False) + "\n")
    return "\n".join(parts)


def _options(context: click.Context) -> list[Option]:
    options = (each for each in context.command.params if isinstance(each, click.Option))
    return [_described(option, context) for option in options if not option.hidden]


def _described(option: click.Option, context: click.Context) -> Option:
    """The option's help, with its choices moved out of the first column, where they do not fit."""
    names, meaning = option.get_help_record(context)
    if isinstance(option.type, click.Choice):
        choices = ", ".join(f"`{choice}`" for choice in option.type.choices)
        names, meaning = names.split(" [")[0], f"One of {choices}. {meaning}"
    return names, html.escape(" ".join(meaning.split()), quote=False).replace("|", "&#124;")


def _name(option: Option) -> str:
    return next(word for word in option[0].split() if word.startswith("--"))


def _table(options: Iterable[Option]) -> str:
    rows = (f"| `{names}` | {meaning} |\n" for names, meaning in options)
    return "| option | meaning |\n| --- | --- |\n" + "".join(rows)


if __name__ == "__main__":
    for name, text in generated().items():
        (Path(__file__).parent / name).write_text(text, encoding="utf-8")
