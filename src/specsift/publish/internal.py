"""Keeps costs, margins, suppliers and stock counts out of what is written for others to read."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.normalize.internal import is_internal
from specsift.publish.layout import Layout
from specsift.publish.rdf.terms import safe_name
from specsift.publish.rdf.things import key_of
from specsift.records import Failure, Product, Spec, Variant

_Owner = TypeVar("_Owner", Product, Variant)

# The remark names so many keys.
_NAMED = 10


class PublicRecords:
    """Iterating gives the records without the internal specifications that the user did not name.

    The user names one in the layout's columns or mapping. Afterwards, `withheld` has an example of
    each that was left out, under its name in a mapping.
    """

    def __init__(self, records: Iterable[Product | Failure], layout: Layout) -> None:
        self._records = records
        self._layout = layout
        self.withheld: dict[str, Spec] = {}

    def __iter__(self) -> Iterator[Product | Failure]:
        for record in self._records:
            if isinstance(record, Failure) or record.kind:
                yield record
            elif record.variants:
                variants = tuple(map(self._public, record.variants))
                yield replace(self._public(record), variants=variants)
            else:
                yield self._public(record)

    def remarks(self, option: str) -> list[str]:
        """Afterwards: a line on what was left out unasked, and the `option` that brings it in."""
        rules = self._layout.mapping.rules
        keys = [" ".join(s.key.split()) for name, s in self.withheld.items() if name not in rules]
        if not keys or self._layout.columns:
            return []
        named = ", ".join(keys[:_NAMED]) + ", ..." * (len(keys) > _NAMED)
        what = "left out as costs, margins, suppliers or stock counts"
        return [f"{what}: {named}; to publish one, name it in {option}"]

    def _public(self, owner: _Owner) -> _Owner:
        if not any(is_internal(spec, self._layout.domain.words) for spec in owner.specs):
            return owner
        return replace(owner, specs=tuple(filter(None, map(self._published, owner.specs))))

    def _published(self, spec: Spec) -> Spec | None:
        if not is_internal(spec, self._layout.domain.words) or self._is_column(spec):
            return spec
        spec = under_own_name(spec, self._layout.domain.words)
        if self._layout.mapping.rules.get(key_of(spec)):
            return spec
        self.withheld.setdefault(key_of(spec), spec)
        return None

    def _is_column(self, spec: Spec) -> bool:
        """A column such as `price` asks for no cost, though it may be that cost's attribute."""
        return any(
            (column.attribute == spec.attribute or fold_key(column.name) == fold_key(spec.key))
            and _is_internal_as(column.name, spec, self._layout.domain.words)
            for column in self._layout.columns
        )


def under_own_name(spec: Spec, words: Words) -> Spec:
    """The specification, under an attribute that no public one has if it is internal.

    "Vendor" has the attribute `brand`, and a mapping that lists the brand must not publish it.
    """
    if not is_internal(spec, words):
        return spec
    names = key_of(spec), safe_name(spec.key.lower())
    telling = (name for name in names if _is_internal_as(name, spec, words))
    name = next(telling, None) or safe_name(f"{spec.group or 'internal'} {spec.key}".lower())
    return replace(spec, attribute=name)


def _is_internal_as(key: str, spec: Spec, words: Words) -> bool:
    return is_internal(replace(spec, key=key, group=None), words)
