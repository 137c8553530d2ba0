"""The rules of a pack, read from its `rules.txt`, and its word classes from `classes.txt`."""

import os
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from msgspec import Struct

from specsift.knowledge.packfile import Entry, entries_if_any
from specsift.knowledge.patterns import Mark, Pattern, Slot, needs_tree, parse_pattern, within

# What holds beside every pack: common word classes, and rules that mark where no fact stands.
BASE = os.path.join(os.path.dirname(__file__), "base")
_FIELDS = ("match", "in", "category", "precision", "coverage")
_PLACES = ("name", "text")


class Rule(Struct, frozen=True, kw_only=True):
    """One `match` line. `place` is "name" or "text" if it holds only there.

    A learnt rule has the `precision` that it reached on the examples.
    """

    name: str
    pattern: Pattern
    needs_tree: bool = False
    place: str | None = None
    category: str | None = None
    precision: float | None = None


class RuleSet(Struct, frozen=True):
    """Rules in the order written, and the phrases of each word class."""

    rules: tuple[Rule, ...]
    classes: dict[str, list[str]]


def read_rules(folders: Sequence[str], dimensions: Collection[str]) -> RuleSet:
    """The rules of some packs. Each may use the classes and patterns of those before it.

    Raises FormatError, with file and line.
    """
    classes: dict[str, list[str]] = {}
    named: dict[str, Pattern] = {}
    rules: list[Rule] = []
    for folder in folders:
        for entry in entries_if_any(folder, "classes.txt"):
            classes.setdefault(entry.name, []).extend(entry.items)
            named[entry.name] = Mark(f"@{entry.name}")
        for section, entries in groupby(entries_if_any(folder, "rules.txt"), lambda e: e.section):
            if section.lower() == "patterns":
                for entry in entries:
                    named[entry.name] = parse_pattern(entry, named, dimensions)
            else:
                rules += rules_of(list(entries), named, dimensions)
    return RuleSet(tuple(rules), classes)


def rules_of(
    entries: Sequence[Entry], named: dict[str, Pattern], dimensions: Collection[str]
) -> Iterable[Rule]:
    """The rules under one heading."""
    fields = _checked_fields(entries)
    place, category, precision = map(fields.get, ("in", "category", "precision"))
    for entry in entries:
        if entry.name == "match":
            pattern = parse_pattern(entry, named, dimensions)
            parts = within(pattern)
            if not any(isinstance(part, Slot) for part in parts):
                raise entry.mistake("this rule fills no slot; name one, as in weight:<mass>")
            yield Rule(
                name=entry.section,
                pattern=pattern,
                needs_tree=any(map(needs_tree, parts)),
                place=place.text if place else None,
                category=category.text if category else None,
                precision=_share(precision) if precision else None,
            )


def _checked_fields(entries: Sequence[Entry]) -> dict[str, Entry]:
    if not entries[0].section:
        raise entries[0].mistake("this rule has no name; put a line such as [weight] above it")
    for entry in entries:
        if entry.name not in _FIELDS:
            raise entry.unknown("field of a rule", entry.name, _FIELDS)
        if entry.name == "in" and entry.text not in _PLACES:
            raise entry.unknown("place", entry.text, _PLACES)
    fields = {entry.name: entry for entry in entries}
    if "match" not in fields:
        raise entries[0].mistake("this rule has no pattern; add a line that begins with 'match:'")
    return fields


def _share(entry: Entry) -> float:
    if not entry.text.replace(".", "", 1).isdecimal() or float(entry.text) > 1:
        raise entry.mistake(f"{entry.text!r} is no precision; write a number from 0 to 1")
    return float(entry.text)
