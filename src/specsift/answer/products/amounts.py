"""Which property an amount is of: a "9 kg washer" does not weigh 9 kg."""

import math
import re
from collections.abc import Sequence

from specsift.answer.products.holdings import Holdings
from specsift.answer.products.properties import PRICE, Property
from specsift.answer.products.scales import grades
from specsift.answer.products.wording import GRADE
from specsift.answer.questions.meanings import Amount
from specsift.answer.questions.sentences import RefusalError
from specsift.catalog.facts import COUNT, measured
from specsift.catalog.implied import METRES_A_BAR
from specsift.knowledge.domain import Domain

#: An amount is of a property if it lies within this `distance` of that property's numbers.
PLAUSIBLE = math.log(1.5)


def fitting(
    properties: Sequence[Property], amounts: Sequence[Amount], domain: Domain
) -> list[tuple[Property, Amount]]:
    """Each property with each reading of an amount that it can have."""
    pairs = []
    for each in properties:
        for amount in amounts:
            if amount.unit == GRADE:
                pairs += [(each, amount)] * bool(grades(each))
            elif PRICE in (each.name, amount.unit):
                pairs += [(each, amount)] * (each.name == PRICE == (amount.unit or PRICE))
            elif each.name == "water_resistance" and amount.unit in ("atm", "bar"):
                depth = float(amount.text.split()[0]) * METRES_A_BAR
                pairs += [(each, Amount(f"{depth:g} m", "m"))] * ("m" in each.numbers)
            elif amount.unit:
                unit = measured(1, amount.unit, domain.units)[0]
                pairs += [(each, amount)] * (unit in each.numbers)
                number, _, word = amount.text.partition(" ")
                texts = (text for own in each.texts.values() for text in own)
                if COUNT in each.numbers and any(text.endswith(f" {word}") for text in texts):
                    pairs.append((each, Amount(number, COUNT)))  # pages' "ppm" are counted
            elif each.numbers:  # "head above 50" is in the unit that shops print
                unit = next((unit for unit, _ in each.printed.most_common(1)), COUNT)
                bare = amount if unit == COUNT else Amount(f"{amount.text} {unit}", unit)
                pairs.append((each, bare))
    return pairs


def likeliest(
    pairs: list[tuple[Property, Amount]], typed: str, holdings: Holdings, domain: Domain
) -> tuple[Property, Amount]:
    """The property whose numbers are of this size. Raises `RefusalError` if several are."""
    stems = holdings.stems
    pairs = [p for p in pairs if not stems.of(p[0].name).literal & stems.other_thing] or pairs
    distances = {pair: distance(*pair, domain) for pair in pairs}
    nearest = min(distances.values(), default=0)
    near = [pair for pair in pairs if distances[pair] <= nearest + PLAUSIBLE]
    names = list(dict.fromkeys(each.name for each, _ in near))
    if len(names) == 1:
        return min(near, key=distances.__getitem__)
    inside = [pair for pair in near if not distances[pair]]
    exact = [pair for pair in inside if _is_stated(*pair, domain)] or inside
    if len(exact) == 1 and len({amount.unit for _, amount in near}) > 1:
        return exact[0]  # a "256g" phone has that much storage
    table = domain.words.table("questions", "measured")
    for each, amount in near:
        dimension = domain.units.dimension(amount.unit) or ""
        usual = [n for n in table.get(amount.unit) or table.get(dimension, ()) if n in names]
        if usual[:1] == [each.name]:
            return each, amount
    if len(inside) == 1:
        return inside[0]
    if len(foremost := holdings.foremost(each for each, _ in near)) == 1:
        return next(pair for pair in near if pair[0] is foremost[0])
    raise RefusalError("which_attribute" if names else "no_figure", words=typed, nearest=names)


def distance(each: Property, amount: Amount, domain: Domain) -> float:
    """By what factor an amount lies outside a property's numbers, as a logarithm."""
    number, numbers = _comparable(each, amount, domain)
    if number <= 0 or not numbers or min(numbers) <= 0:
        return 0
    return max(0, math.log(min(numbers) / number), math.log(number / max(numbers)))


def _is_stated(each: Property, amount: Amount, domain: Domain) -> bool:
    number, numbers = _comparable(each, amount, domain)
    return any(math.isclose(number, own) for own in numbers)


def _comparable(each: Property, amount: Amount, domain: Domain) -> tuple[float, list[float]]:
    """An amount's number and those of a property, in one unit."""
    found = re.search(r"\d[\d.]*", amount.text.replace(",", ""))
    if not found:
        return 0, []
    if each.name == PRICE:
        return float(found[0]), [n for own in each.numbers.values() for n in own]
    unit, number = measured(float(found[0]), amount.unit, domain.units)
    return number, each.numbers.get(unit, [])
