"""Which source's word is taken for each attribute, and who says otherwise."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from specsift.catalog.agreement import agree, is_rounding, values_of
from specsift.catalog.edits import attribute
from specsift.catalog.source_rows import StoredSource
from specsift.knowledge.folding import fold_key
from specsift.knowledge.units import Units
from specsift.records import Boolean, Spec

# Past so many wordings of one attribute, only the commonest are weighed against each other.
_MAX_CANDIDATES = 12
_WORD = re.compile(r"\w+")


class Statement(NamedTuple):
    """What one source says of one attribute under one condition."""

    entry: StoredSource
    specs: list[Spec]


class Vote(NamedTuple):
    """The statement that was `taken`, and those that contradict it."""

    attribute: str
    taken: Statement
    dissent: list[Statement]


def votes(
    members: Sequence[StoredSource], is_maker: Callable[[StoredSource], bool], units: Units
) -> Iterator[Vote]:
    """A vote for each attribute and condition of these sources, which come most trusted first."""
    stated: dict[str, dict[str, dict[int, Statement]]] = {}
    for entry in members:
        for spec in entry.record.specs:
            said = stated.setdefault(attribute(spec), {}).setdefault(_condition(spec), {})
            said.setdefault(entry.id, Statement(entry, [])).specs.append(spec)
    makers = {entry.id for entry in members if is_maker(entry)}
    for name, conditions in stated.items():
        ballots = [list(said.values()) for said in conditions.values()]
        corrected = (s for b in ballots for s in b if any(p.origin == "user" for p in s.specs))
        if settled := next(corrected, None):
            own = (s for ballot in ballots for s in ballot if s.entry is settled.entry)
            yield from (Vote(name, statement, []) for statement in own)
            continue
        decided: list[Vote] = []
        for ballot in ballots:
            # Each seller has its own SKU.
            vote = (
                Vote(name, ballot[0], []) if name == "sku" else _vote(name, ballot, makers, units)
            )
            if vote.dissent or not _is_repeated(vote.taken, decided, units):
                decided.append(vote)
        yield from decided


def commonest(texts: Sequence[tuple[StoredSource, str]], fold: Callable[[str], str]) -> str | None:
    """The text that most sellers give, as the first of them spells it."""
    backers = Counter(key for key, _ in {(fold(text), _seller(e)) for e, text in texts} if key)
    return max((text for _, text in texts), key=lambda text: backers[fold(text)], default=None)


def _vote(name: str, ballot: list[Statement], makers: set[int], units: Units) -> Vote:
    if len(ballot) == 1:
        return Vote(name, ballot[0], [])
    voters = [s for s in ballot if s.entry.id in makers] or ballot
    voters = [s for s in voters if not s.entry.vanished_at] or voters
    taken = _winner(voters, units)
    dissent = [
        other
        for other in ballot
        if other is not taken
        and not agree(taken.specs, other.specs, units, _share_language(taken, other))
    ]
    return Vote(name, taken, dissent)


def _winner(voters: list[Statement], units: Units) -> Statement:
    """The statement that most sellers back. One also backs what says the same more exactly."""
    camps: dict[object, list[Statement]] = {}
    for statement in voters:
        wording = tuple(spec.parsed or spec.value.casefold() for spec in statement.specs)
        camps.setdefault(wording, []).append(statement)
    if len(camps) == 1:
        return voters[0]
    commonest_camps = sorted(camps.values(), key=len, reverse=True)[:_MAX_CANDIDATES]
    rivals = [camp for camp in camps.values() if camp in commonest_camps]
    if all(
        agree(a[0].specs, b[0].specs, units, True) for a in rivals for b in rivals if a is not b
    ):
        return voters[0]

    def backers(camp: list[Statement]) -> int:
        allies = (c for c in rivals if c is camp or _backs(c[0].specs, camp[0].specs, units))
        return len({_seller(statement.entry) for ally in allies for statement in ally})

    def is_rounded(camp: list[Statement]) -> bool:
        return any(is_rounding(camp[0].specs, other[0].specs, units) for other in rivals)

    return max(rivals, key=lambda camp: (backers(camp), not is_rounded(camp)))[0]


def _backs(voter: list[Spec], candidate: list[Spec], units: Units) -> bool:
    if is_rounding(voter, candidate, units):
        return True
    return agree(voter, candidate, units, True) and _detail(voter) <= _detail(candidate)


def _detail(specs: list[Spec]) -> int:
    """How much is said. "Yes" agrees with any value, and "steel" with any steel."""
    values = (value for spec in specs for value in values_of(spec))
    return sum(
        len(_WORD.findall(value)) if isinstance(value, str) else not isinstance(value, Boolean)
        for value in values
    )


def _is_repeated(statement: Statement, decided: list[Vote], units: Units) -> bool:
    """Whether another source gave this value already, only with other words for its condition."""
    return any(
        vote.taken.entry is not statement.entry
        and agree(vote.taken.specs, statement.specs, units, _share_language(vote.taken, statement))
        for vote in decided[:_MAX_CANDIDATES]
    )


def _condition(spec: Spec) -> str:
    own = getattr(spec.parsed, "condition", None)
    return fold_key(f"{spec.condition or ''} {own or ''}") if spec.condition or own else ""


def _seller(entry: StoredSource) -> object:
    """A site has one vote, however many pages it has for a product."""
    return entry.site or entry.id


def _share_language(one: Statement, other: Statement) -> bool:
    return len({one.entry.record.language, other.entry.record.language} - {None}) < 2
