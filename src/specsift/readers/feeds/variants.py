"""A family of items to one product: what all share, and a variant for each with the rest."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec.structs import replace

from specsift.readers.feeds.families import Family
from specsift.readers.feeds.items import Item
from specsift.readers.feeds.products import ItemReader
from specsift.records import Product, Spec, Variant

# A product has these from its first item that states them.
_INHERITED = ("brand", "category", "image", "description", "url", "currency")
_STOCK_ORDER = ("InStock", "PreOrder", "OutOfStock")
# These stay with each variant, however alike they are.
_OF_OFFER = {"Stock", "Regular price", "Compare-at price", "Sale price"}
_SEPARATORS = " -–—,:;/|(["
# Without a name or options, a variant is named by so many of the values that set it apart.
_NAMING_VALUES = 3


def product_of_family(family: Family, reader: ItemReader) -> Product:
    """The record. A group of one is a product without variants."""
    parent = family.parent and reader.product(family.parent)
    members = [reader.product(item) for item in family.members]
    if parent and not members:
        return parent
    if not parent and len(members) == 1:
        return members[0]
    everyone = [parent, *members] if parent else members
    shared = _shared(family, members, reader)
    stated = Counter(key for member in members for key in {spec.key for spec in member.specs})
    own = [s for s in parent.specs if stated[s.key] < len(members)] if parent else []
    product = replace(
        parent or Product(source=members[0].source),
        name=(parent and parent.name) or _common_name(members) or _group_name(family),
        notes=tuple(dict.fromkeys(note for each in everyone for note in each.notes)),
        specs=(*own, *shared),
        **{field: _first(getattr(each, field) for each in everyone) for field in _INHERITED},
    )
    if not product.price and len({(each.price, each.currency) for each in members}) == 1:
        product = replace(product, price=members[0].price)
    if stocked := [each for each in members if each.availability]:
        best = min(stocked, key=lambda m: _STOCK_ORDER.index(m.availability))
        product = replace(product, availability=best.availability, backorder=best.backorder)
    common = set(map(_stated, shared))
    variants = (
        _variant(item, member, product, [s for s in member.specs if _stated(s) not in common])
        for item, member in zip(family.members, members, strict=True)
    )
    return replace(product, variants=tuple(variants))


def _shared(family: Family, members: Sequence[Product], reader: ItemReader) -> list[Spec]:
    """The specs that all members state alike, and those that Shopify has in the first row."""
    if len(members) == 1:
        return []
    own = {cell.rule.key for item in family.members for cell in item.options}
    own |= _OF_OFFER
    counts = Counter(pair for member in members for pair in set(map(_stated, member.specs)))
    is_first_for_all = reader.dialect.setting("rows") == "variants" and not family.parent
    later = {spec.key for member in members[1:] for spec in member.specs}
    later.update(reader.dialect.feed["variant_specs"])
    return [
        spec
        for spec in members[0].specs
        if spec.key not in own
        and (counts[_stated(spec)] == len(members) or (is_first_for_all and spec.key not in later))
    ]


def _variant(item: Item, member: Product, product: Product, specs: list[Spec]) -> Variant:
    options = [spec.value for spec in member.specs[: len(item.options)]]
    apart = [spec.value for spec in specs if spec.key not in _OF_OFFER]
    name = member.name if member.name != product.name else None
    name = name or " / ".join(options or apart[:_NAMING_VALUES])
    brand = [Spec(key="Brand", value=member.brand)] if member.brand else []
    return Variant(
        name=name or member.sku or member.gtin or product.name or "",
        sku=member.sku,
        mpn=member.mpn,
        gtin=member.gtin,
        price=member.price or product.price,
        currency=member.currency or product.currency,
        availability=member.availability,
        backorder=member.backorder,
        url=member.url if member.url != product.url else None,
        image=member.image if member.image != product.image else None,
        specs=(*specs, *(brand if member.brand != product.brand else ())),
    )


def _common_name(members: Sequence[Product]) -> str | None:
    """The words that all names begin with, or else the first name."""
    names = [member.name.split() for member in members if member.name]
    if not names or all(name == names[0] for name in names):
        return " ".join(names[0]) if names else None
    columns = takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))
    return " ".join(words[0] for words in columns).rstrip(_SEPARATORS) or " ".join(names[0])


def _group_name(family: Family) -> str | None:
    return _first(str(item.text("group") or item.text("parent")) for item in family.members)


def _first(texts: Iterable[str | None]) -> str | None:
    return next(filter(None, texts), None)


def _stated(spec: Spec) -> tuple[str | None, str, str]:
    return spec.group, spec.key, spec.value
