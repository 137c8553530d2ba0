"""What a user has said of a source's pairs, and what that makes of any later reading."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from hashlib import blake2b
from sqlite3 import Connection
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from specsift.knowledge.folding import fold_key
from specsift.records import Product, Spec

P = TypeVar("P", bound=Product)
State = Literal["open", "confirmed", "corrected", "deleted", "lapsed"]

#: Below this confidence a pair is worth a look. The index `specs_in_doubt` has the same number.
DOUBT = 0.8


class Verdict(Struct, frozen=True):
    """A pair as it was `read`, and what the user `made` of it: None if it was deleted.

    To delete a pair whose key `is_sole` in its sheet is to delete that key, whatever its value.
    If that is undone, the pair returns to its `position`.
    """

    variant: str | None
    read: Spec
    made: Spec | None
    position: int = 0
    is_sole: bool = False


class ReviewedPair(Struct, frozen=True):
    """A pair under review. A correction has `lapsed` if its source no longer says what it read."""

    id: str
    variant: str | None
    spec: Spec
    read: Spec
    state: State

    @property
    def is_doubtful(self) -> bool:
        """Whether it is unsure, and nobody has looked at it."""
        return self.state == "open" and self.spec.confidence < DOUBT


_decode = msgspec.json.Decoder(Verdict).decode


def load(db: Connection, source: int) -> dict[str, Verdict]:
    """A source's verdicts by the ids of their pairs."""
    rows = db.execute("SELECT pair, verdict FROM verdicts WHERE source = ?", (source,))
    return {pair: _decode(verdict) for pair, verdict in rows}


def save(db: Connection, source: int, verdicts: Mapping[str, Verdict]) -> None:
    """Keep verdicts in place of any earlier ones on their pairs."""
    rows = [(source, pair, msgspec.json.encode(verdict)) for pair, verdict in verdicts.items()]
    db.executemany("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)", rows)


def pair_id(variant: str | None, spec: Spec) -> str:
    """What a pair is known by in any reading of its source, wherever it has moved."""
    told = variant, fold_key(spec.key), spec.value.split()
    return blake2b(ascii(told).encode(), digest_size=8).hexdigest()


def judged(record: P, verdicts: Mapping[str, Verdict]) -> P:
    """A fresh reading with the verdicts carried out."""
    if not verdicts:
        return record
    banned = {
        (v.variant, fold_key(v.read.key)) for v in verdicts.values() if v.is_sole and not v.made
    }

    def outcomes(variant: str | None, specs: tuple[Spec, ...]) -> Iterator[Spec]:
        keys = Counter(fold_key(spec.key) for spec in specs)
        for spec in specs:
            verdict, key = verdicts.get(pair_id(variant, spec)), fold_key(spec.key)
            if not verdict:
                if (variant, key) not in banned or keys[key] > 1:
                    yield spec
            elif verdict.made and verdict.made.origin == "user":
                yield replace(verdict.made, where=spec.where)
            elif verdict.made:
                yield replace(spec, confidence=1.0)

    return with_sheets(record, lambda variant, specs: tuple(outcomes(variant, specs)))


def pairs_of(record: Product, verdicts: Mapping[str, Verdict]) -> list[ReviewedPair]:
    """A stored record's pairs in order, then the deleted ones and the lapsed corrections."""
    outcomes = {pair_id(v.variant, v.made): name for name, v in verdicts.items() if v.made}
    pairs: dict[str, ReviewedPair] = {}
    for variant, specs in sheets_of(record):
        for spec in specs:
            own = pair_id(variant, spec)
            name = outcomes.get(own, own) if spec.origin == "user" else own
            verdict = verdicts.get(name)
            if verdict and verdict.made and verdict.made.origin == spec.origin:
                state: State = "corrected" if spec.origin == "user" else "confirmed"
                pairs[name] = ReviewedPair(name, variant, spec, verdict.read, state)
            else:
                pairs.setdefault(name, ReviewedPair(name, variant, spec, spec, "open"))
    for name, verdict in verdicts.items():
        read, made = verdict.read, verdict.made
        if name not in pairs and (not made or made.origin == "user"):
            state = "lapsed" if made else "deleted"
            pairs[name] = ReviewedPair(name, verdict.variant, made or read, read, state)
    return list(pairs.values())


def sheets_of(record: Product) -> list[tuple[str | None, tuple[Spec, ...]]]:
    """The product's own pairs, and each variant's under its name."""
    return [(None, record.specs), *((variant.name, variant.specs) for variant in record.variants)]


def with_sheets(record: P, change: Callable[[str | None, tuple[Spec, ...]], tuple[Spec, ...]]) -> P:
    """The record with each of `sheets_of` changed."""
    variants = tuple(replace(v, specs=change(v.name, v.specs)) for v in record.variants)
    return replace(record, specs=change(None, record.specs), variants=variants)
