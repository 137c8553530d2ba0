"""Products as they are given out: a family with its models as variants, or a model by itself."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from sqlite3 import Connection
from typing import NamedTuple

from msgspec.structs import asdict, replace

from specsift.catalog import ids, links, source_rows
from specsift.catalog.merging import merge
from specsift.catalog.models import variant_keys
from specsift.catalog.source_rows import StoredSource
from specsift.knowledge.units import Units
from specsift.records import Merged, Spec, Variant

_OFFER = ("sku", "mpn", "gtin", "price", "currency", "availability", "backorder")
# Each model that its family still lists, and whether another source or the user has added to it.
_MODELS = """
    SELECT variant, id, product, edits IS NOT NULL
        OR EXISTS (SELECT 1 FROM sources o WHERE o.product = s.product AND o.id != s.id)
    FROM sources s WHERE id BETWEEN ? AND ? AND (vanished_at IS NULL OR ?)"""
# A family that is only its models is left out where other products have taken them all.
_ALL = f"""
    SELECT id FROM products p WHERE id > 0 AND (rank IS NOT NULL OR EXISTS (
        SELECT 1 FROM sources f CROSS JOIN sources m
        ON m.id BETWEEN -(f.id + 1) * {ids.MAX_MODELS} AND -f.id * {ids.MAX_MODELS}
        WHERE f.product = p.id AND +m.product = m.id
    )) ORDER BY id"""


class Listing(NamedTuple):
    """A product to give out, with some of its `models`, or with all that bear its id."""

    product: int
    models: Collection[int] | None = None


def everything(db: Connection) -> Iterator[Listing]:
    """The whole catalogue, in which each model stands once."""
    return (Listing(number) for (number,) in db.execute(_ALL))


def grouped(db: Connection, numbers: Iterable[int]) -> Iterator[Listing]:
    """Products in the order of their ranks. Several models of a family are given as that family."""
    for family, run in groupby(numbers, ids.family_of):
        found = list(run)
        if found[1:] and links.product_of(db, family) == family:
            (entry,) = source_rows.load(db, "id", family, specs=False)
            listed = {number for _, number, *_ in _models(db, entry)}.intersection(found)
            if family in found or len(listed) > 1:
                yield Listing(family, listed)
                found = [number for number in found if number != family and number not in listed]
        yield from (Listing(number, ()) for number in found)


def with_models(db: Connection, products: Iterable[int]) -> list[int]:
    """These products and those of their models."""
    found = dict.fromkeys(products)
    sql = "SELECT product FROM sources WHERE id BETWEEN ? AND ?"
    for source in [n for product in found for n in links.members_of(db, product) if n > 0]:
        found |= {number: None for (number,) in db.execute(sql, ids.model_span(source))}
    return list(found)


def with_own_models(db: Connection, numbers: Iterable[int]) -> list[int]:
    """These numbers, each followed by those of the models of the source that has it."""
    return [n for number in numbers for n in (number, *source_rows.models_of(db, number))]


def product(db: Connection, listing: Listing, units: Units, whole: bool = False) -> Merged:
    """A merged product. If `whole`, it also has the models that go by other products' ids."""
    members = source_rows.load(db, "product", listing.product)
    merged = merge(members, units)
    if model := next((entry.id for entry in members if entry.id < 0), None):
        return replace(merged, family=ids.public_id(links.product_of(db, ids.family_of(model))))
    if not any(entry.record.variants for entry in members):
        return merged
    variants: dict[int, Variant] = {}
    notes = list(merged.notes)
    for entry in members:
        models = {key: rest for key, *rest in _models(db, entry)}
        for key, variant in zip(
            variant_keys(entry.record.variants), entry.record.variants, strict=True
        ):
            number, home, is_added_to = models.get(key, (0, 0, False))
            is_wanted = number == home if listing.models is None else number in listing.models
            if not home or home in variants or not (whole or is_wanted):
                continue
            if is_added_to or entry.edits:
                own = merge(source_rows.load(db, "product", home), units)
                variant = _as_variant(own, variant.name, merged.specs)
                notes += [f"{variant.name}: {note}" for note in own.notes if own.disagreements]
            variants[home] = replace(variant, id=ids.public_id(home))
    return replace(merged, variants=tuple(variants.values()), notes=tuple(notes))


def _models(db: Connection, family: StoredSource) -> list[tuple[str, int, int, bool]]:
    return db.execute(_MODELS, (*ids.model_span(family.id), bool(family.vanished_at))).fetchall()


def _as_variant(model: Merged, name: str, common: Sequence[Spec]) -> Variant:
    """What a model has beyond what is common to its family."""
    shared = {(spec.attribute, spec.value) for spec in common}
    differing = {s.attribute for s in model.specs if (s.attribute, s.value) not in shared}
    specs = [asdict(spec) for spec in model.specs if spec.attribute in differing]
    return Variant(
        name=model.name if model.name and "name" in model.corrected else name,
        specs=tuple(Spec(**{n: spec[n] for n in Spec.__struct_fields__}) for spec in specs),
        **{field: getattr(model, field) for field in _OFFER},
    )
