"""Blocks that look like specifications and are none, from `other_blocks.txt`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass
class OtherBlock:
    titles: list
    classes: list
    values: dict

    def pairs(self, rng):
        keys = rng.sample([*self.values], rng.randint(2, min(len(self.values), 6)))
        return [(key, rng.choice(self.values[key])) for key in keys]


@cache
def other_blocks():
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    blocks = []
    for section in text.split("\n[")[1:]:
        _, head, *lines = section.strip().splitlines()
        titles, classes = (part.split(" | ") for part in head.split(" ; "))
        rows = (line.split(": ", 1) for line in lines)
        blocks.append(OtherBlock(titles, classes, {key: own.split(" | ") for key, own in rows}))
    return blocks
