"""What a user has said of a source's pairs, and what that makes of any later reading."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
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
    If that is undone, the pair returns to its `position`. A pair `has_twin` if only its group or
    condition tells it from another. `latest` is the pair as the source has it now, where that
    differs, and it `is_gone` if the source no longer has it.
    """

    variant: str | None
    read: Spec
    made: Spec | None
    position: int = 0
    is_sole: bool = False
    has_twin: bool = False
    latest: Spec | None = None
    is_gone: bool = False

    @property
    def state(self) -> State:
        """What it makes of its pair."""
        if not self.made:
            return "deleted"
        return "corrected" if self.made.origin == "user" else "confirmed"

    def applied(self, spec: Spec) -> Spec | None:
        """What it makes of a reading of its pair."""
        if self.made and self.state == "corrected":
            return replace(self.made, where=spec.where)
        return self.made and replace(spec, confidence=1.0)

    def seeing(self, spec: Spec | None) -> "Verdict":
        """The verdict, now that its source has the pair so, or not at all."""
        if not spec:
            return replace(self, is_gone=True)
        return replace(self, latest=None if spec == self.read else spec, is_gone=False)


class ReviewedPair(Struct, frozen=True):
    """A pair under review. A correction has `lapsed` if its source no longer says what it read."""

    id: str
    variant: str | None
    spec: Spec
    read: Spec
    state: State
    is_gone: bool = False

    @property
    def is_doubtful(self) -> bool:
        """Whether it is unsure, and nobody has looked at it."""
        return self.state == "open" and self.spec.confidence < DOUBT


_decode = msgspec.json.Decoder(Verdict).decode


def load(db: Connection, source: int) -> dict[str, Verdict]:
    """A source's verdicts by the ids of their pairs."""
    rows = db.execute("SELECT pair, verdict FROM verdicts WHERE source = ?", (source,))
    return {pair: _decode(verdict) for pair, verdict in rows}


def save(db: Connection, source: int, verdicts: Mapping[str, Verdict | None]) -> None:
    """Keep verdicts in place of any earlier ones on their pairs. None withdraws one."""
    for pair, verdict in verdicts.items():
        db.execute("DELETE FROM verdicts WHERE source = ? AND pair = ?", (source, pair))
        if verdict:
            key = fold_key(verdict.read.key) if verdict.state == "confirmed" else None
            row = source, pair, msgspec.json.encode(verdict), key or None
            db.execute("INSERT INTO verdicts VALUES (?, ?, ?, ?)", row)


def renew(db: Connection, source: int, reading: Product, is_whole: bool) -> None:
    """Note what a reading says of the pairs with verdicts. Only a whole one shows what is gone."""
    if not (verdicts := load(db, source)):
        return
    found = {name: spec for (_, spec), name in reversed(_covered(reading, verdicts).items())}
    for name, verdict in verdicts.items():
        is_told = name in found or (reading.variants if verdict.variant else is_whole)
        if is_told and (renewed := verdict.seeing(found.get(name))) != verdict:
            sql = "UPDATE verdicts SET verdict = ? WHERE source = ? AND pair = ?"
            db.execute(sql, (msgspec.json.encode(renewed), source, name))


def wording(variant: str | None, spec: Spec) -> Hashable:
    """What a pair says. A key's brackets count, as in "Width (top)" and "Width (side)"."""
    return variant, *spec.key.casefold().rstrip(": ").split(), None, *spec.value.split()


def identity(variant: str | None, spec: Spec) -> Hashable:
    """What tells a pair from the others of its source, wherever it has moved."""
    return wording(variant, spec), spec.group, spec.condition


def pair_id(variant: str | None, spec: Spec) -> str:
    """A pair's `identity` in short. One with a verdict keeps the id that it had then."""
    return blake2b(ascii(identity(variant, spec)).encode(), digest_size=8).hexdigest()


def judged(record: P, verdicts: Mapping[str, Verdict]) -> P:
    """A fresh reading with the verdicts carried out."""
    if not verdicts:
        return record
    covered = _covered(record, verdicts)

    def outcomes(variant: str | None, specs: tuple[Spec, ...]) -> Iterator[Spec]:
        done = set()  # A pair that the page repeats is one pair once it has a verdict.
        for spec in specs:
            if not (name := covered.get((variant, spec))):
                yield spec
            elif name not in done and (made := verdicts[name].applied(spec)):
                done.add(name)
                yield made

    return with_sheets(record, lambda variant, specs: tuple(outcomes(variant, specs)))


def pairs_of(record: Product, verdicts: Mapping[str, Verdict]) -> list[ReviewedPair]:
    """A stored record's pairs in order, then the deleted ones and the lapsed corrections."""
    confirmed = _covered(record, {n: v for n, v in verdicts.items() if v.state == "confirmed"})
    corrected: dict[Hashable, list[str]] = {}
    for known, said in verdicts.items():
        if said.made and said.state == "corrected" and not said.is_gone:
            corrected.setdefault(identity(said.variant, said.made), []).append(known)
    pairs: dict[str, ReviewedPair] = {}
    for variant, specs in sheets_of(record):
        for spec in specs:
            names = corrected.get(identity(variant, spec)) if spec.origin == "user" else None
            if name := names.pop(0) if names else confirmed.get((variant, spec)):
                verdict = verdicts[name]
                read = verdict.latest or verdict.read
                pairs[name] = ReviewedPair(name, variant, spec, read, verdict.state)
            else:
                name = pair_id(variant, spec)
                pairs.setdefault(name, ReviewedPair(name, variant, spec, spec, "open"))
    for name, verdict in verdicts.items():
        read, made = verdict.latest or verdict.read, verdict.made
        if name not in pairs and verdict.state != "confirmed":
            state: State = "lapsed" if made else "deleted"
            is_gone = bool(made) or verdict.is_gone
            pairs[name] = ReviewedPair(name, verdict.variant, made or read, read, state, is_gone)
    return list(pairs.values())


def _covered(
    record: Product, verdicts: Mapping[str, Verdict]
) -> dict[tuple[str | None, Spec], str]:
    """The pairs that a verdict holds for: its own, that one regrouped, or one of a deleted key."""
    pairs = [(variant, spec) for variant, specs in sheets_of(record) for spec in specs if verdicts]
    present = {identity(*pair) for pair in pairs}
    keys = Counter((variant, fold_key(spec.key)) for variant, spec in pairs)
    own, regrouped, banned = {}, {}, {}
    for name, verdict in verdicts.items():
        own[known := identity(verdict.variant, verdict.read)] = name
        if known not in present and not verdict.has_twin:
            regrouped[wording(verdict.variant, verdict.read)] = name
        key = verdict.variant, fold_key(verdict.read.key)
        if verdict.is_sole and not verdict.made and keys[key] == 1:
            banned[key] = name
    return {
        (variant, spec): found
        for variant, spec in pairs
        if (
            found := own.get(identity(variant, spec))
            or regrouped.get(wording(variant, spec))
            or banned.get((variant, fold_key(spec.key)))
        )
    }


def sheets_of(record: Product) -> list[tuple[str | None, tuple[Spec, ...]]]:
    """The product's own pairs, and each variant's under its name."""
    return [(None, record.specs), *((variant.name, variant.specs) for variant in record.variants)]


def with_sheets(record: P, change: Callable[[str | None, tuple[Spec, ...]], tuple[Spec, ...]]) -> P:
    """The record with each of `sheets_of` changed."""
    variants = tuple(replace(v, specs=change(v.name, v.specs)) for v in record.variants)
    return replace(record, specs=change(None, record.specs), variants=variants)
