"""What a template found for one product, on its listing and the pages linked from there."""

from collections.abc import Sequence

from msgspec import Struct

from specsift.knowledge.currencies import local_currency
from specsift.knowledge.words import TODO_WORDS, Words
from specsift.normalize import Money, format_amount
from specsift.readers.offer.presentation import host_of
from specsift.readers.templates.template import Node, Target, Template
from specsift.records import Listed, Spec


class Link(Struct, frozen=True):
    """A page to read with `nodes` or, if there are none, the automatic way."""

    url: str
    nodes: tuple[Node, ...]


class Findings(Struct, kw_only=True):
    """What one page gave for one product. `where` is the place of its record there."""

    source: str
    where: str | None = None
    locale: str = ""
    fields: dict[Target, str] = {}
    price: Money | None = None
    specs: list[Spec] = []
    links: list[Link] = []
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.fields or self.price or self.specs or self.links)


def product_of(template: Template, found: Sequence[Findings], words: Words = TODO_WORDS) -> Listed:
    """One record from the findings on a listing and then on its linked pages. The first counts."""
    listed = found[0]
    fields = {name: text for page in reversed(found) for name, text in page.fields.items()}
    url = fields.get("url") or next((link.url for link in listed.links), None)
    price = next((page.price for page in found if page.price), None)
    locale = found[-1].locale or listed.locale
    specs = {(spec.key, spec.value): spec for page in found for spec in page.specs}
    return Listed(
        source=found[-1].source,
        url=url,
        language=locale.partition("-")[0] or None,
        name=fields.get("title"),
        brand=fields.get("brand"),
        sku=fields.get("productID"),
        price=format_amount(price.amount) if price else None,
        currency=local_currency(price.currencies, host_of(url), locale, words) if price else None,
        category=template.product_class,
        image=fields.get("imgLink"),
        description=fields.get("description"),
        notes=listed.notes,
        specs=tuple(specs.values()),
        where=listed.where,
    )
