"""Records to snippets, in the vocabulary asked for."""

from collections import Counter
from collections.abc import Iterable, Iterator

from specsift.publish.internal import PublicRecords
from specsift.publish.layout import Layout
from specsift.publish.markup import goodrelations, schemaorg
from specsift.publish.markup.scope import Scope
from specsift.publish.rdf.terms import PREFIXES
from specsift.publish.rdf.things import things_of
from specsift.records import Failure, Product

NAMESPACES = {"schema": schemaorg.NAMESPACE, **{p: PREFIXES[p] for p in ("gr", "foaf", "xsd")}}


class Snippets:
    """Iterating gives each product's outermost items. `remarks` then says what was left out."""

    def __init__(self, records: Iterable[Product | Failure], layout: Layout) -> None:
        self._records = PublicRecords(records, layout)
        self._layout = layout
        self._others: Counter[str] = Counter()

    def __iter__(self) -> Iterator[list[Scope]]:
        terms = goodrelations if self._layout.vocabulary == "goodrelations" else schemaorg
        for product in things_of(self._records, self._layout):
            if product.kind:
                self._others[product.kind] += 1
            else:
                yield list(terms.scopes(product, self._layout))

    def remarks(self) -> list[str]:
        """A line for each kind of record that is no product, and one on internal specifications."""
        return [
            f"markup is for products, so {count:,} of the kind {kind} stayed out; turtle holds them"
            for kind, count in self._others.items()
        ] + self._records.remarks("--mapping")
