"""Facts from sentences, by rules over their tokens and trees (Dědek 2009)."""

from specsift.readers.prose.reader import ProseReader
from specsift.readers.prose.rulebook import Rulebook, RuleMatch, SlotValue

__all__ = ["ProseReader", "RuleMatch", "Rulebook", "SlotValue"]
