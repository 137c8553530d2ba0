"""A search with facets, as one typed query, and a page of what it finds."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from specsift.catalog import Catalog, Selection
from specsift.catalog.facets import (
    FIELD_LABELS,
    Facet,
    FacetCounts,
    Interval,
    Option,
    having,
    label_of,
    within,
)
from specsift.catalog.query import AllOf, Among, Condition
from specsift.catalog.source_rows import number_of
from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.records import Merged

#: Products on one page.
PAGE = 30
# More than anyone ticks, and well within SQLite's limits on one expression.
_MAX_CHOICES = 50


class Search(Struct, frozen=True, kw_only=True):
    """What is asked for: a selection, and for some attributes a choice of values or a span.

    `ids` are ticked products, of which those count that the catalogue still has.
    """

    selection: Selection = Selection()
    ids: tuple[str, ...] = ()
    choices: dict[str, list[str]] = {}
    spans: dict[str, Interval] = {}

    def condition(self, catalog: Catalog, domain: Domain, but: str | None = None) -> Condition:
        """The typed query, if need be without one attribute's choices. Raises `UsageError`."""
        if sum(map(len, self.choices.values())) + len(self.spans) > _MAX_CHOICES:
            raise UsageError(f"over {_MAX_CHOICES} values are chosen; clear some")
        parts = [having(name, labels) for name, labels in self.choices.items() if name != but]
        parts += [within(name, span, domain) for name, span in self.spans.items()]
        if self.ids:
            names = tuple(ticked(catalog, self.ids))
            parts.append(catalog.condition(Selection(names=names)) if names else Among(()))
        selected = catalog.condition(self.selection)
        return AllOf((selected, *parts)) if parts else selected


class SearchResult(Struct, frozen=True):
    """One page of products, newest first, with the counts of all that match."""

    products: list[Merged]
    has_more: bool
    counts: FacetCounts


def ticked(catalog: Catalog, ids: Iterable[str]) -> dict[str, Merged]:
    """The products to which these ids still lead. Raises `UsageError` for an unknown name."""
    found = {}
    for name in ids:
        if not (number := number_of(name)):
            found[name] = catalog.product(name)
            continue
        for product in catalog.named(name):  # which may be one that is called "P9"
            if any(number_of(source.id) == number for source in product.sources):
                found[name] = product
    return found


def browse(
    catalog: Catalog, search: Search, domain: Domain, before: str | None = None
) -> SearchResult:
    """The newest matches, or those after the product `before`. Fields lead the facets."""
    with catalog.snapshot():
        condition = search.condition(catalog, domain)
        products, counts = catalog.newest(condition, PAGE + 1, before), catalog.counts(condition)
        found = {facet.attribute: facet for facet in counts.facets}
        chosen = [_widened(catalog, search, name, domain) for name in search.choices]
    for name, span in search.spans.items():
        held = found[name].span if name in found else None
        shown = held if held and held.unit == span.unit else Interval(span.unit)
        chosen.append(Facet(name, label_of(name, domain), span=shown))
    rest = [f for name, f in found.items() if name not in (*search.choices, *search.spans)]
    places = {name: place for place, name in enumerate(FIELD_LABELS)}
    facets = sorted((*chosen, *rest), key=lambda facet: places.get(facet.attribute, len(places)))
    return SearchResult(
        products[:PAGE], len(products) > PAGE, replace(counts, facets=tuple(facets))
    )


def _widened(catalog: Catalog, search: Search, name: str, domain: Domain) -> Facet:
    """A facet with the values that could be ticked besides those that are."""
    facets = catalog.counts(search.condition(catalog, domain, but=name), only=name).facets
    facet = facets[0] if facets else Facet(name, label_of(name, domain))
    options = facet.options
    rare = [label for label in search.choices[name] if all(o.label != label for o in options)]
    return replace(facet, options=(*options, *(Option(label, 0) for label in rare)), span=None)
