"""What a specification says beyond its own value, so that products can be found by that too."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import folded_words
from specsift.normalize.axes import axes_of
from specsift.records import Items, Quantity, Spec

_LEADING = re.compile(r"(\d{1,6}(?:\.\d\d?)?)(?![\d.,]) ?([^\W\d]*)[ ,]")
# A number of things that are no unit: "250 sheets", "12页/分钟".
_COUNTED = re.compile(r"(\d{1,6}) ?(?:[^\W\d]{3,12}|[\u4e00-\u9fff]{1,2})(?:/[^\W\d]+\.?)?")
#: Watchmakers rate each bar as ten metres of water.
METRES_A_BAR = 10


def implied_specs(specs: Sequence[Spec], domain: Domain) -> Iterator[Spec]:
    """The axes of dimensions, the weight "without stand", and the 16 GB of "16 GB LPDDR5".

    Nothing is implied of an attribute that another of the specifications states.
    """
    stated = {spec.attribute for spec in specs}
    for spec in specs:
        for each in _implied(spec, domain):
            if each.attribute == spec.attribute or each.attribute not in stated:
                yield each


def _implied(spec: Spec, domain: Domain) -> Iterator[Spec]:
    yield from axes_of(spec, domain)
    known = domain.attributes.get(spec.attribute or "")
    is_plain = not known or not (
        known.dimension or known.kind != "text" or "material" in known.name
    )
    is_plain |= spec.attribute == "capacity"  # of persons or cups
    if spec.parsed is None and is_plain and (counted := _COUNTED.fullmatch(spec.value)):
        yield replace(spec, parsed=Quantity(float(counted[1])))
    if not known:
        return
    match spec.parsed:
        case Items(items):
            for item in items:
                if isinstance(item, Quantity) and item.condition:
                    name = "_".join((known.name, *folded_words(item.condition)))
                    if name in domain.attributes:
                        yield replace(spec, attribute=name, parsed=item)
        case Quantity(value, "atm" | "bar") if known.name == "water_resistance":
            yield replace(spec, parsed=Quantity(value * METRES_A_BAR, "m"))
        case None if (known.dimension or known.kind == "count") and (
            found := _LEADING.match(spec.value)
        ):
            unit = domain.units.symbol(found[2]) if known.dimension else None
            if (unit and domain.units.dimension(unit)) == known.dimension:
                yield replace(spec, parsed=Quantity(float(found[1]), unit))
