"""The attributes that a user asks for by name, as in "weight:kg,width:mm,color"."""

from collections.abc import Iterable

from msgspec import Struct

from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold_key, folded_words
from specsift.normalize.attributes import attribute_of
from specsift.normalize.cells import Facts, field_spec
from specsift.normalize.headings import column_named, keys_meant
from specsift.normalize.headings.parts import take_apart
from specsift.records import Product, Spec

FIELDS = (
    *("name", "brand", "sku", "mpn", "gtin", "price", "currency", "availability"),
    *("category", "url", "image", "description"),
)
#: A table has these only if some record fills them.
RARE_FIELDS = ("id", "kind", "offers", "next_page")
_ALL_FIELDS = (*FIELDS, *RARE_FIELDS)


class NamedColumn(Struct, frozen=True):
    """`name` is the user's word for `attribute`; `unit` is null unless they gave one."""

    name: str
    attribute: str
    unit: str | None = None

    def specs(self, product: Product, facts: Facts, domain: Domain) -> list[Spec]:
        """What the product says under this attribute, or else under the keys that are meant."""
        if self.attribute in _ALL_FIELDS and (field := field_spec(product, self.attribute)):
            return [field]
        word = fold_key(self.name)
        found = facts.get(self.attribute) or [s for s in product.specs if fold_key(s.key) == word]
        if found or self.attribute in _ALL_FIELDS or not folded_words(self.name):
            return found
        return keys_meant(column_named(self.name, domain), product.specs, domain, product.language)


def parse_columns(names: str | Iterable[str], domain: Domain) -> tuple[NamedColumn, ...]:
    """Columns from `NAME[:UNIT]` or `NAME (UNIT)` entries, or from one string of them."""
    entries = names.replace(";", ",").split(",") if isinstance(names, str) else names
    columns = tuple(dict.fromkeys(_column(entry, domain) for entry in entries if entry.strip()))
    if not columns:
        raise UsageError("no column is named; write them as 'weight:kg,width:mm,color'")
    return columns


def _column(entry: str, domain: Domain) -> NamedColumn:
    name, _, spelling = (part.strip() for part in entry.partition(":"))
    if name and not spelling and name[-1] in ")]" and (unit := take_apart(name, domain).unit):
        name, spelling = name[: max(name.rfind("("), name.rfind("["))].strip(), unit
    if not name:
        raise UsageError(f"the column {entry.strip()!r} has no name; write it as 'weight:kg'")
    meaning = domain.units.meaning(spelling) if spelling else None
    if spelling and not meaning:
        raise UsageError(
            f"column {name}: {spelling!r} is no known unit; write it as in 'weight:kg'"
        )
    usual = domain.units.symbol(spelling) if spelling else None
    attribute = _attribute(name, domain.units.dimension(usual or ""), domain)
    if not meaning:
        return NamedColumn(name, attribute)
    known = domain.attributes.get(attribute)
    dimension = known.dimension if known else None
    fitting = [unit for unit in meaning.possible if domain.units.dimension(unit) == dimension]
    unit = usual if usual in fitting or not dimension else next(iter(fitting), None)
    if attribute in _ALL_FIELDS:
        raise UsageError(f"column {name} takes no unit; leave out ':{spelling}'")
    if unit is None:
        choices = domain.units.everyday(dimension, "metric") if dimension else meaning.possible
        cause = f"is no unit of {dimension}" if dimension else "is ambiguous"
        raise UsageError(f"column {name}: {spelling!r} {cause}; give one of {', '.join(choices)}")
    return NamedColumn(name, attribute, unit)


def _attribute(name: str, dimension: str | None, domain: Domain) -> str:
    """The unit may settle what a word such as "capacity" means, but not overrule a plain name."""
    plain = "_".join(name.lower().split())
    if plain in _ALL_FIELDS or (plain in domain.attributes and not dimension):
        return plain
    hinted = attribute_of(name, domain, dimension=dimension)
    return hinted if hinted in domain.attributes else attribute_of(name, domain)
