"""Facts from sentences, by rules over their tokens and trees (Dědek 2009)."""

from specsift.readers.prose.facts import ProseReader
from specsift.readers.prose.matching import Filled
from specsift.readers.prose.rulebook import Match, Rulebook

__all__ = ["Filled", "Match", "ProseReader", "Rulebook"]
