"""Telling where a catalogue's sources disagree, for a format that holds one value of each."""

from collections.abc import Iterable, Iterator

from specsift.records import Failure, Merged, Product

# The remark names so many products.
_NAMED = 5


class Disputes:
    """Iterating gives the same records. Afterwards, `remarks` sums up their disagreements."""

    def __init__(self, records: Iterable[Product | Failure]) -> None:
        self._records = records
        self._count = 0
        self._examples: list[str] = []

    def __iter__(self) -> Iterator[Product | Failure]:
        for record in self._records:
            if isinstance(record, Merged) and record.disagreements:
                self._count += 1
                if self._count <= _NAMED:
                    names = dict.fromkeys(dispute.attribute for dispute in record.disagreements)
                    self._examples.append(f"{record.id} ({', '.join(names)})")
            yield record

    def remarks(self) -> list[str]:
        """A line, if any product's sources disagree."""
        named = ", ".join(self._examples) + f" and {self._count - _NAMED:,} more" * (
            self._count > _NAMED
        )
        advice = "this format has the chosen values; csv and jsonl show the others"
        return [f"sources disagree on {named}; {advice}"] if self._count else []
