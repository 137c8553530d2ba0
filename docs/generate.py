"""Write the documentation that is derived from the code: `python docs/generate.py`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from specsift.cli import specsift
from specsift.publish.json import record_schema


def generated() -> dict[str, str]:
    """The text of each generated file, by name."""
    return {
        "commands.md": _command_reference(),
        "records.schema.json": json.dumps(record_schema(), indent=2) + "\n",
    }


def _command_reference() -> str:
    root = click.Context(specsift, None, "specsift", terminal_width=96, **specsift.context_settings)
    sections = [f"## {c.command_path}\n\n```text\n{c.get_help()}\n```\n" for c in _family(root)]
    return "\n".join(["# Commands\n\n<!-- Written by docs/generate.py. -->\n", *sections])


def _family(context: click.Context) -> Iterator[click.Context]:
    yield context
    for name, command in getattr(context.command, "commands", {}).items():
        yield from _family(click.Context(command, context, name))


if __name__ == "__main__":
    for name, text in generated().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
