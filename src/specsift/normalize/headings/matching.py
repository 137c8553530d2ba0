"""Which of a product's keys a heading means."""

from collections.abc import Iterable, Mapping, Sequence

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold_key, packed
from specsift.normalize.attributes import languages_of
from specsift.normalize.conversion import measures_in
from specsift.normalize.headings.columns import Column, column_named, figures_in
from specsift.normalize.headings.terms import NO_TERMS, Terms, term_reader
from specsift.records import Spec

# A key is meant if it has the heading's strong words, and most of its own are the heading's.
_MEANT = 0.8
# So many keys are offered to a user whose column stayed empty.
_OFFERED = 3

#: A key's telling terms, the figures of its condition, and the dimension of its value.
Meaning = tuple[Terms, frozenset[float], str | None]


def keys_meant(
    column: Column, specs: Sequence[Spec], domain: Domain, language: str | None = None
) -> list[Spec]:
    """Those of one product's typed specs whose keys name the column's property best."""
    if column.key:
        return [spec for spec in specs if is_pinned(column, spec.key)]
    likeness = _likeness(column, specs, domain, language)
    best = max(likeness, default=0)
    return [spec for spec, like in zip(specs, likeness, strict=True) if like == best >= _MEANT]


def attributes_meant(name: str, attributes: Iterable[str], domain: Domain) -> list[str]:
    """Those of a catalogue's attributes that a user's name means best."""
    if not packed(name):
        return []
    specs = [Spec(key=a.replace("_", " "), value=a, attribute=a) for a in attributes if a[0] != ":"]
    return [spec.value for spec in keys_meant(column_named(name, domain), specs, domain)]


def nearest_keys(
    column: Column, specs: Sequence[Spec], domain: Domain, language: str | None = None
) -> tuple[str, ...]:
    """The few keys most like a heading."""
    likeness = _likeness(column, specs, domain, language)
    ranked = sorted(range(len(specs)), key=lambda at: -likeness[at])
    return tuple(dict.fromkeys(specs[at].key for at in ranked if likeness[at] > 0))[:_OFFERED]


def meanings_of(
    facts: Mapping[str, Sequence[Spec]], domain: Domain, language: str | None
) -> dict[str, Meaning]:
    """What each attribute of one product means, in a form that equal keys of others share."""
    reader = term_reader(domain, languages_of([s[0].key for s in facts.values()], domain, language))
    lists, meanings = reader.lists, {}
    idle = lists.weak.difference(*lists.opposites.values())
    for attribute, (spec, *_) in facts.items():
        unit = next((measure.unit for measure in measures_in(spec.parsed)), None)
        dimension = domain.units.dimension(unit) if unit else None
        terms = reader.terms(fold_key(spec.key))
        telling = terms - idle - lists.implied.get(dimension or "", NO_TERMS)
        meanings[attribute] = (
            telling or terms or frozenset([attribute]),
            figures_in(spec.key),
            dimension,
        )
    return meanings


def is_pinned(column: Column, key: str) -> bool:
    """Whether the user has pinned the column to this key. Case and spacing do not count."""
    return column.key is not None and packed(column.key) == packed(key)


def _likeness(
    column: Column, specs: Sequence[Spec], domain: Domain, language: str | None
) -> list[float]:
    reader = term_reader(domain, languages_of([spec.key for spec in specs], domain, language))
    lists, asked = reader.lists, column.name.all | column.remark
    opposed = frozenset().union(*(g for g in lists.opposites.values() if g & asked)) - asked

    def likeness(spec: Spec) -> float:
        key = reader.readings(spec.key)
        if key.all.isdisjoint(asked):
            return spec.attribute == column.attribute
        around = reader.terms(f"{spec.group or ''} {spec.condition or ''}")
        overlap = lists.share_found(column.name, key.all | around)
        overlap *= (1 + lists.share_found(key, asked)) / 2
        is_other = key.literal & opposed or key.literal & lists.narrowing - asked
        return (spec.attribute == column.attribute) + overlap / (2 if is_other else 1)

    return [*map(likeness, specs)]
