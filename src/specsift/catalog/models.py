"""A source's variants as sources of their own, so that each is a product."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from specsift.catalog import edits, ids
from specsift.catalog.source_rows import StoredSource
from specsift.normalize.cells import stands_alone, variants_of
from specsift.records import Product, Variant

# A correction of these in a family is no correction of its models.
_OWN = (":name", ":sku", ":mpn", ":gtin")


def variant_keys(variants: Sequence[Variant]) -> list[str]:
    """The variants' names, of which one that recurs is numbered."""
    counts: Counter[str] = Counter()
    keys = []
    for variant in variants:
        counts[variant.name] += 1
        count = counts[variant.name]
        keys.append(variant.name if count == 1 else f"{variant.name}\n{count}")
    return keys


def is_only_family(members: Sequence[StoredSource]) -> bool:
    """Whether a product is nothing but its models: no source sells it as a whole."""
    return not any(stands_alone(entry.record) for entry in members)


def revised_models(
    family: StoredSource, stored: Sequence[StoredSource], at: str
) -> Iterator[tuple[StoredSource | None, StoredSource]]:
    """Each model as it was, if it was, and as its family now has it. One that is gone vanishes."""
    keys = variant_keys(family.record.variants)[: ids.MAX_MODELS - len(stored) - 1]
    records = list(_records(family))[: len(keys)]
    common = _common(family.record)
    earlier = _earlier(keys, records, stored)
    last = min((entry.id for entry in stored), default=ids.model_number(family.id, 0))
    for index, (key, record) in enumerate(zip(keys, records, strict=True)):
        old = earlier.get(index)
        last -= not old
        yield (
            old,
            replace(
                family,
                record=record,
                variant=key,
                inherited={
                    f: t for f, t in common.items() if f == "name" or not getattr(record, f)
                },
                id=old.id if old else last,
                product=old.product if old else last,
                edits=old.edits if old else {},
                first_read_at=old.first_read_at if old else family.read_at,
                priced_at=family.read_at if record.price else None,
                digest=None,
                model=None,
            ),
        )
    kept = {entry.id for entry in earlier.values()}
    for old in stored:
        if old.id not in kept and not old.vanished_at:
            yield old, replace(old, vanished_at=at)


def _common(family: Product) -> dict[str, str]:
    """The words and codes that are the whole family's."""
    # A word with digits may be one model's code, as in "1N4001 to 1N4007".
    words = (word for word in (family.name or "").split() if not any(map(str.isdecimal, word)))
    found = {"name": " ".join(words)}
    for field in "sku", "mpn", "gtin":  # a page gives its selected variant's codes as its own
        code = getattr(family, field)
        if all(getattr(variant, field) != code for variant in family.variants):
            found[field] = code
    return {field: text for field, text in found.items() if text}


def _records(family: StoredSource) -> Iterator[Product]:
    whole = edits.edited(family, family.edits).record
    handed_down = {name: edit for name, edit in family.edits.items() if name not in _OWN}
    is_priced_apart = any(variant.price for variant in whole.variants)
    for record in variants_of(whole):
        if not is_priced_apart:
            record = replace(record, price=whole.price)
        yield edits.edited(replace(family, record=record), handed_down).record


def _earlier(
    keys: Sequence[str], records: Sequence[Product], stored: Sequence[StoredSource]
) -> dict[int, StoredSource]:
    """The stored model of each variant: by a code that only it bears, or else by its name."""
    found: dict[int, StoredSource] = {}
    left = {entry.id: entry for entry in stored}
    for field in "gtin", "sku", "mpn":
        codes = [getattr(record, field) for record in records]
        counts = Counter([*codes, *(getattr(entry.record, field) for entry in stored)])
        unique = {code for code, count in Counter(codes).items() if code and count == 1}
        bearers = {getattr(entry.record, field): entry for entry in left.values()}
        for index, code in enumerate(codes):
            if index not in found and code in unique and counts[code] == 2 and code in bearers:
                found[index] = left.pop(bearers[code].id)
    named = {entry.variant: entry for entry in left.values()}
    return found | {n: named[key] for n, key in enumerate(keys) if n not in found and key in named}
