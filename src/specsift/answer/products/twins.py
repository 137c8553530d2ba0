"""Keys that mean the same, such as "Steam" and "Dampffunktion", as one property."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from specsift.answer.products.properties import Property, Stems, colours, synonyms
from specsift.answer.questions.tokens import key_of
from specsift.catalog.facts import COUNT
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import folded_packed
from specsift.normalize.headings.terms import NO_TERMS, Terms

# Two attributes are alike in size if their numbers come within this factor of each other.
_ALIKE = 2
# Each pair of attributes is compared only among so many of the commonest.
_MAX_COMPARED = 150
# Too many things have a mass or a length for the unit to say which is meant.
_COMMON = ("mass", "length", None)
_CODED = re.compile(r"[a-z]+\d[a-z\d]*")
# Products have several figures of these kinds, so that English keys must have a word in common.
_VARIED = ("time", "power", "voltage", "current", "temperature", "frequency", "volume")
# A longer value is shared by chance or not at all.
_VALUE_CHARS = 30


def joined(ranked: list[Property], stems: Stems, domain: Domain) -> list[Property]:
    """The properties, the commonest first. Of those that mean the same, the earliest takes all."""
    for pairs in _same_words, _same_figure, _same_place, _same_unit, _same_values:
        ranked = _merged(ranked, pairs(ranked, stems, domain))
    return sorted(ranked, key=lambda each: -len(each.products))


def _merged(ranked: list[Property], pairs: Iterable[tuple[Property, Property]]) -> list[Property]:
    """A product that states both of a pair shows that they differ."""
    into: dict[Property, Property] = {}
    for one, other in pairs:
        while one in into:
            one = into[one]
        if one is not other and other not in into and one.products.isdisjoint(other.products):
            one.absorb(other)
            into[other] = one
    return [each for each in ranked if each not in into]


def _same_words(
    ranked: list[Property], stems: Stems, domain: Domain
) -> Iterator[tuple[Property, Property]]:
    """Properties of which two keys have the same terms: "Steam" and "Dampffunktion"."""
    by_terms: defaultdict[Terms, list[Property]] = defaultdict(list)
    for each in ranked:
        if each.attributes[0][0] != ":":
            keys = [each.name, *each.keys[each.attributes[0]]]
            keys += [names[0] for key in keys if (names := synonyms(domain).get(key_of(key)))]
            readings = [stems.of(key) for key in keys]
            for terms in {stems.telling(t) for r in readings for t in (r.literal, r.free)}:
                by_terms[terms] += [each] * bool(terms)
    for terms, alike in by_terms.items():
        for one, other in combinations(alike[:_MAX_COMPARED], 2):
            units = [each.numbers.keys() - {COUNT} for each in (one, other)]
            limits = _limits(one, stems), _limits(other, stems)
            if one.numbers.keys() & other.numbers.keys():
                is_alike = "min" not in limits[0] ^ limits[1]
            else:
                is_known = one.name in domain.attributes and other.name in domain.attributes
                is_mixed = is_known and one.is_feature != other.is_feature
                is_alike = not (any(units) or is_mixed or terms <= stems.weak)
            if is_alike:
                yield one, other


def _same_figure(
    ranked: list[Property], stems: Stems, domain: Domain
) -> Iterator[tuple[Property, Property]]:
    """Attributes that the pack lists as names for one figure, such as power and motor power."""
    by_name = {each.name: each for each in ranked}
    for name, others in domain.words.table("questions", "same_figure").items():
        for other in filter(None, map(by_name.get, others if name in by_name else ())):
            units = by_name[name].numbers.keys() & other.numbers.keys()
            if units and _are_near(by_name[name], other, min(units)):
                yield by_name[name], other


def _same_place(
    ranked: list[Property], stems: Stems, domain: Domain
) -> Iterator[tuple[Property, Property]]:
    """A property that stands where products lack just one other: "spin noise" for "noise level".

    Figures have one unit and numbers of a size, and a term in common unless one is not translated.
    Other values need both a term in common and a key that is partly not translated.
    """
    compared = [each for each in ranked if each.attributes[0][0] != ":"][:_MAX_COMPARED]
    terms = {each: _terms(each, stems) for each in compared}

    def is_alike(one: Property, other: Property) -> bool:
        if not one.products.isdisjoint(other.products) or one.is_feature != other.is_feature:
            return False
        apart, shared = terms[one] ^ terms[other], terms[one] & terms[other]
        if _are_opposed(apart, stems):
            return False
        if not (one.numbers or other.numbers):
            unread = (t for t in terms[other] - shared if not stems.is_english(t))
            return bool(shared) and not other.is_english and any(unread)
        if not (units := one.numbers.keys() & other.numbers.keys()):
            return False
        is_near = _are_near(one, other, min(units))
        is_part = shared in (terms[one], terms[other]) and not apart & stems.narrowing - {"peak"}
        is_unread = not other.is_english and not all(map(stems.is_english, terms[other]))
        is_worded = is_part or is_unread or (shared and not other.is_english)
        return bool(is_near and is_worded) and "min" not in _limits(one, stems) ^ _limits(
            other, stems
        )

    for other in compared:
        is_listed = other.name in domain.attributes
        if not (is_listed and other.is_english):
            partners = [one for one in compared if one is not other and is_alike(one, other)]
            if is_listed:  # it is understood, so it is only a vaguer name: "power" for consumption
                partners = [one for one in partners if terms[other] < terms[one]]
            worded = [one for one in partners if terms[one] & terms[other]] or partners
            read = [one for one in worded if one.is_english or one.name in domain.attributes]
            if len(read or worded) == 1:
                yield (read or worded)[0], other


def _same_unit(
    ranked: list[Property], stems: Stems, domain: Domain
) -> Iterator[tuple[Property, Property]]:
    """All properties in one unit, if no product has two and their keys' languages differ."""
    by_unit: defaultdict[str, list[Property]] = defaultdict(list)
    for each in ranked:
        for unit in each.numbers if each.attributes[0][0] != ":" else ():
            by_unit[unit].append(each)
    for unit, (first, *others) in by_unit.items():
        bearers = [number for each in (first, *others) for number in each.products]
        for other in others if len(bearers) == len(set(bearers)) else ():
            mine, theirs = _terms(first, stems), _terms(other, stems)
            is_told = mine & theirs or domain.units.dimension(unit) not in _COMMON
            is_foreign = not (first.is_english and other.is_english)
            # Of two English keys, one may be the other in words that the pack lacks.
            is_foreign |= not {first.name, other.name} <= domain.attributes.keys() and bool(
                mine & theirs or domain.units.dimension(unit) not in _VARIED
            )
            apart = mine ^ theirs if mine & theirs else (mine | theirs) - stems.other_thing
            is_alike = _are_near(first, other, unit) and not _are_opposed(apart, stems)
            if is_told and is_foreign and is_alike and unit != COUNT:
                yield first, other


def _same_values(
    ranked: list[Property], stems: Stems, domain: Domain
) -> Iterator[tuple[Property, Property]]:
    """Properties that share a value: "Cap" and "Sockel" have E27, "Frame" and "车架" aluminium."""
    by_value: defaultdict[str | Terms, list[Property]] = defaultdict(list)
    for each in ranked[:_MAX_COMPARED]:
        if each.attributes[0][0] != ":" and not each.is_feature and each.numbers.keys() <= {COUNT}:
            texts = sorted(text for own in each.texts.values() for text in own)
            for value in dict.fromkeys(_value_key(text, stems, domain) for text in texts):
                by_value[value] += [each] * bool(value)
    for alike in by_value.values():
        for one, other in combinations(alike, 2):
            mine, theirs = _terms(one, stems), _terms(other, stems)
            # "Case material" and "Strap material" are both steel.
            is_read = all(map(stems.is_english, mine ^ theirs)) and mine - theirs and theirs - mine
            is_other = is_read and (mine & theirs or (mine ^ theirs) & stems.narrowing)
            is_vague = mine <= stems.weak or theirs <= stems.weak  # a capacity of "2 persons"
            if is_vague or not (is_other or _are_opposed(mine ^ theirs, stems)):
                yield one, other


def _value_key(text: str, stems: Stems, domain: Domain) -> str | Terms:
    """What is equal for the spellings of a value. Colours and long values show nothing."""
    if _CODED.fullmatch(code := folded_packed(text)):
        return code
    if len(text) > _VALUE_CHARS or key_of(text) in colours(domain):
        return NO_TERMS
    return stems.of(synonyms(domain).get(key_of(text), (text,))[0]).literal - stems.weak


def possible_twins(
    each: Property, properties: Iterable[Property], domain: Domain
) -> list[Property]:
    """In each language that lacks a property, the one key of its kind that is left unexplained."""
    by_language: defaultdict[str, list[Property]] = defaultdict(list)
    for other in properties:
        is_listed = other.name in domain.attributes
        if ":" in (other.attributes[0][0], each.attributes[0][0]):
            continue
        if other.languages & each.languages or (is_listed and each.name in domain.attributes):
            continue
        units = each.numbers.keys() & other.numbers.keys()
        if _are_near(each, other, min(units)) if units else each.is_feature and other.is_feature:
            for language in sorted(other.languages):
                by_language[language].append(other)
    return list(dict.fromkeys(own[0] for own in by_language.values() if len(own) == 1))


def _terms(each: Property, stems: Stems) -> Terms:
    keys = (key for own in each.keys.values() for key in own)
    return stems.telling(NO_TERMS.union(*(stems.of(key).all for key in keys)))


def _are_opposed(apart: Terms, stems: Stems) -> bool:
    """Whether the terms that only one of two keys has show two different things."""
    return bool(apart & stems.other_thing) or any(len(own & apart) > 1 for own in stems.opposites)


def _are_near(one: Property, other: Property, unit: str) -> bool:
    mine, theirs = one.numbers[unit], other.numbers[unit]
    return min(mine) <= _ALIKE * max(theirs) and min(theirs) <= _ALIKE * max(mine)


def _limits(each: Property, stems: Stems) -> Terms:
    return stems.of(each.name).literal & {"min", "max"}
