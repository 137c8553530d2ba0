"""The nodes of dependency trees, whichever parser they come from."""

from msgspec import Struct


class Word(Struct, frozen=True, gc=False):
    """A node of a dependency tree, at `text[start:end]`. A root's `head` is -1."""

    start: int
    end: int
    lemma: str
    pos: str
    relation: str
    head: int
    features: str = ""
