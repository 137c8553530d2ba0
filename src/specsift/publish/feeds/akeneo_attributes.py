"""Our attributes as Akeneo's: their codes, types and units.

Akeneo never lets an attribute change its type. So a code and its type follow from the attribute's
name and definition alone, never from the products of one export.
"""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from specsift.knowledge.attributes import Attribute
from specsift.knowledge.units import Units
from specsift.normalize.conversion import unit_text
from specsift.publish.feeds.items import digest

Kind = Literal["identifier", "text", "textarea", "number", "metric", "boolean", "price_collection"]

# Leaves room, in Akeneo's 255 characters, for a digest and suffixes.
_MAX_STEM = 80
# No plain code has two underscores in a row, so none can be mistaken for a suffixed one.
_PLAIN = re.compile(r"(?=.*[a-z])[a-z0-9]+(_[a-z0-9]+)*")
_RESERVED = re.compile(
    "id|uuid|identifier|associationtypes|categories|categoryid|completeness|enabled|family|groups"
    "|associations|products|scope|treeid|values|category|parent|label|entity_type|attributes"
    "|.*_(products|groups)"
)


class Definition(NamedTuple):
    """An Akeneo attribute. A measurement or number has the `dimension` and `unit` that we know."""

    code: str
    label: str
    kind: Kind
    dimension: str | None = None
    unit: str | None = None

    def beside(self, suffix: Literal["min", "max", "text"]) -> "Definition":
        """The attribute for one end of a range, or for a value that is not of this one's type."""
        code, label = f"{self.code}__{suffix}", f"{self.label} ({suffix})"
        if suffix == "text":
            return Definition(code, label, "textarea")
        return self._replace(code=code, label=label)


class Family(NamedTuple):
    """A measurement family, and its code for each of our symbols."""

    name: str
    codes: dict[str, str]


@cache
def families() -> dict[str, Family]:
    """The family of each dimension that has one."""
    text = Path(__file__).with_name("akeneo_units.toml").read_text(encoding="utf-8")
    return {name: Family(*table.popitem()) for name, table in tomllib.loads(text).items()}


@lru_cache(maxsize=4096)
def defined(attribute: Attribute, units: Units, unit: str | None) -> Definition:
    """An attribute of the domain. Where Akeneo has no unit for it, its number is in `unit`."""
    code, dimension = code_of(attribute.name), attribute.dimension
    if not dimension:
        kinds: dict[str, Kind] = {"count": "number", "boolean": "boolean"}
        return Definition(code, attribute.label, kinds.get(attribute.kind, "text"))
    if family := families().get(dimension):
        usual = attribute.unit if attribute.unit in family.codes else next(iter(family.codes))
        return Definition(code, attribute.label, "metric", dimension, usual)
    unit = unit or attribute.unit or units.everyday(dimension, "metric")[0]
    suffix = code_of(unit.lower().replace("%", "percent").replace("/", "_per_"))
    label = f"{attribute.label} ({unit_text(unit)})"
    return Definition(f"{code}__{suffix}", label, "number", dimension, unit)


@lru_cache(maxsize=4096)
def code_of(name: str) -> str:
    """The name, if Akeneo takes it as a code; else its Latin letters and a digest of it."""
    if len(name) <= _MAX_STEM and _PLAIN.fullmatch(name):
        return f"{name}__spec" if _RESERVED.fullmatch(name) else name
    latin = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    stem = "_".join(re.findall("[a-z0-9]+", latin))[:_MAX_STEM]
    return f"{stem or 'spec'}__{digest(name)}"
