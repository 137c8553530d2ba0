"""Putting readings into the file, inside a transaction."""

from collections.abc import Iterable
from sqlite3 import Connection

from msgspec.structs import astuple, replace

from specsift.catalog import facts, ids, links, models, revision, source_rows, verdicts
from specsift.catalog.file import stamp
from specsift.catalog.identity import SourceIdentity
from specsift.catalog.revision import Event
from specsift.catalog.similarity import pairs_of
from specsift.catalog.source_rows import Observation, StoredSource
from specsift.knowledge.domain import Domain
from specsift.records import Product

# Where all of a site's pages name its home page as their address, only the newest are tried.
_MAX_AT_ADDRESS = 50
_OF_A_SOURCE = (
    *("addresses", "specs", "history", "corrections", "sightings", "labels"),
    *("verdicts", "actions", "copies", "list_rows"),
)
_IDENTIFYING = ("name", "brand", "sku", "mpn", "gtin", "language")


def store(db: Connection, reading: Observation, domain: Domain) -> int:
    """Add a source or bring it up to date, and give its number."""
    new = revision.first_entry(reading, stamp(reading.record.fetched_at))
    old, superseded = _predecessor(db, new)
    for entry in superseded:
        vanish(db, entry, new.read_at, domain)
    number = _update(db, old, new, domain) if old else _add(db, new, domain)
    addresses = [(address, number) for address in {new.place, new.origin}]
    db.executemany("INSERT OR IGNORE INTO addresses VALUES (?, ?)", addresses)
    return number


def restate(db: Connection, old: StoredSource, record: Product, domain: Domain) -> None:
    """Give a source other pairs, though it was not read again."""
    new = replace(old, record=record)
    source_rows.update(db, old, new)
    log(db, old.id, stamp(), revision.events(old, new), by_user=True)
    reindex(db, [old.product], domain)
    renew_models(db, new, domain)


def renew_models(db: Connection, family: StoredSource, domain: Domain) -> None:
    """Bring the models of a source into line with its variants."""
    stored = [source_rows.load(db, "id", n)[0] for n in source_rows.models_of(db, family.id)]
    if not stored and not family.record.variants:
        return
    for old, new in models.revised_models(family, stored, family.read_at):
        if old:
            home = links.product_of(db, old.id)  # an earlier model may have changed that
            _rewrite(db, replace(old, product=home), replace(new, product=home), domain)
        else:
            source_rows.insert(db, new)
            _link(db, new, domain)
    reindex(db, links.pair_models(db, links.product_of(db, family.id)), domain)


def upgrade(db: Connection, domain: Domain) -> None:
    """Derive anew all that an older format derived otherwise. Sources stay linked as they are."""
    numbers = [number for (number,) in db.execute("SELECT id FROM sources WHERE id > 0")]
    for number in numbers:
        links.label(db, SourceIdentity.of(source_rows.load(db, "id", number, specs=False)[0]))
    reindex(db, [number for (number,) in db.execute("SELECT id FROM products")], domain)
    sql = "SELECT id FROM sources WHERE variants IS NOT NULL"
    for (number,) in db.execute(sql).fetchall():
        renew_models(db, source_rows.load(db, "id", number)[0], domain)


def vanish(db: Connection, entry: StoredSource, at: str, domain: Domain) -> None:
    """Mark a source as gone. All that it said is kept."""
    db.execute("UPDATE sources SET vanished_at = ? WHERE id = ?", (at, entry.id))
    record = entry.record
    log(db, entry.id, at, [Event("vanished", old=record.price, old_currency=record.currency)])
    reindex(db, [links.product_of(db, entry.id)], domain)
    if entry.record.variants:
        renew_models(db, source_rows.load(db, "id", entry.id)[0], domain)


def sight(db: Connection, sources: Iterable[int], crawl: str | None) -> None:
    """Note that a crawl, if there is one, has just met these sources."""
    if crawl:
        rows = [(source, crawl, stamp()) for source in sources]
        db.executemany("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?)", rows)


def unseen(db: Connection, crawl: str, since: str) -> list[int]:
    """The sources, not yet vanished, that a crawl once met and none has met since a time."""
    rows = db.execute(
        "SELECT id FROM sightings JOIN sources ON id = sightings.source"
        " WHERE crawl = ?1 AND at < ?2 AND vanished_at IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM sightings s WHERE s.source = id AND s.at >= ?2)",
        (crawl, since),
    )
    return [number for (number,) in rows]


def remove(db: Connection, sources: Iterable[int], domain: Domain) -> None:
    """Delete sources with their history. What stays of their products stays together."""
    products: set[int] = set()
    named = set(sources)
    for number in named:
        if number < 0 and ids.family_of(number) not in named:
            products.add(_drop_variant(db, number))
    for number in named.union(*(source_rows.models_of(db, n) for n in named if n > 0)):
        products.add(links.product_of(db, number))
        db.execute(
            "DELETE FROM corrections WHERE other = ?1"
            " AND source IN (SELECT other FROM corrections WHERE source = ?1)",
            (number,),
        )
        for table in _OF_A_SOURCE:
            db.execute(f"DELETE FROM {table} WHERE source = ?", (number,))
        db.execute("DELETE FROM sources WHERE id = ?", (number,))
    reindex(db, products | {links.renumber(db, product) for product in products}, domain)


def put_back(db: Connection, earlier: StoredSource, domain: Domain) -> None:
    """Make a source what it was before a reading."""
    (now,) = source_rows.load(db, "id", earlier.id)
    earlier = replace(earlier, product=now.product, edits=now.edits)
    source_rows.update(db, now, earlier)
    if now.record.specs != earlier.record.specs:
        db.execute("DELETE FROM copies WHERE source = ?", (now.id,))
    addresses = [(address, now.id) for address in {earlier.place, earlier.origin}]
    db.executemany("INSERT OR IGNORE INTO addresses VALUES (?, ?)", addresses)
    links.label(db, SourceIdentity.of(earlier))
    reindex(db, links.regroup(db, now.product), domain)


def reindex(db: Connection, products: Iterable[int], domain: Domain) -> None:
    """Derive anew what these products are found by. One may have ceased to be."""
    for product in products:
        facts.remove(db, product)
        if members := source_rows.load(db, "product", product):
            facts.index(db, product, members, domain)


def _drop_variant(db: Connection, model: int) -> int:
    """Take a model out of its family's variants, and give the family's product."""
    (family,) = source_rows.load(db, "id", ids.family_of(model))
    (entry,) = source_rows.load(db, "id", model, specs=False)
    variants = family.record.variants
    named = zip(models.variant_keys(variants), variants, strict=True)
    kept = {key: variant for key, variant in named if key != entry.variant}
    left = tuple(kept.values())
    source_rows.update(db, family, replace(family, record=replace(family.record, variants=left)))
    db.executemany(
        "UPDATE sources SET variant = ? WHERE variant = ? AND id BETWEEN ? AND ?",
        [
            (new, old, *ids.model_span(family.id))
            for new, old in zip(models.variant_keys(left), kept, strict=True)
            if new != old
        ],
    )
    return family.product


def _predecessor(
    db: Connection, new: StoredSource
) -> tuple[StoredSource | None, list[StoredSource]]:
    """The entry that a reading continues, and those whose page now shows another product."""
    numbers = dict.fromkeys(source_rows.at_address(db, new.place, _MAX_AT_ADDRESS), True)
    if new.origin != new.place:
        numbers = (
            dict.fromkeys(source_rows.at_address(db, new.origin, _MAX_AT_ADDRESS), False) | numbers
        )
    by_content = new.kind == "row" or not new.has_address
    known = [
        old
        for number, is_in_place in numbers.items()
        for old in source_rows.load(db, "id", number, specs=by_content)
        # One file's name may serve in turn for many pages.
        if is_in_place or old.place in (old.origin, new.place)
    ]
    fitting = [old for old in known if revision.sameness(old, new)]
    if fitting[1:]:
        fitting.sort(key=lambda old: _closeness(old, new), reverse=True)
    if fitting and by_content:
        return fitting[0], []
    if not fitting and new.digest:
        fitting = source_rows.load(db, "digest", new.digest, specs=False)
    best = next(iter(fitting), None)
    superseded = [
        old
        for old in known
        if old.kind == new.kind == "page"
        and new.has_address
        and old.origin == new.origin
        and old.read_at < new.read_at
        and not old.vanished_at
        and not (best and best.id == old.id)
    ]
    return best and source_rows.load(db, "id", best.id)[0], superseded


def _closeness(old: StoredSource, new: StoredSource) -> tuple[int, bool, int]:
    shared = pairs_of(old.record) & pairs_of(new.record)
    return revision.sameness(old, new), old.origin == new.origin, len(shared)


def _add(db: Connection, entry: StoredSource, domain: Domain) -> int:
    number = source_rows.insert(db, entry)
    entry = replace(entry, id=number, product=number)
    record = entry.record
    log(db, number, entry.read_at, [Event("new", new=record.price, currency=record.currency)])
    if record.variants:  # the models come first, as another source is more likely one of them
        renew_models(db, entry, domain)
    _link(db, entry, domain)
    return number


def _link(db: Connection, entry: StoredSource, domain: Domain) -> None:
    """Enter a source that was just inserted, in a product of its own or in another."""
    identity = SourceIdentity(entry)
    links.label(db, identity)
    affected = links.attach(db, identity)
    if affected == {entry.id}:
        facts.index(db, entry.id, [entry], domain)
        return
    if entry.record.variants:
        affected |= links.pair_models(db, links.product_of(db, entry.id))
    reindex(db, affected, domain)


def _update(db: Connection, old: StoredSource, reading: StoredSource, domain: Domain) -> int:
    record = verdicts.judged(reading.record, verdicts.load(db, old.id))
    new = revision.revised(old, replace(reading, record=record))
    if reading.kind != "listed" and reading.read_at >= old.read_at:
        verdicts.renew(db, old.id, reading.record, is_whole=new.record.specs == record.specs)
    if reading.kind != "listed" and old.record.specs != new.record.specs:
        db.execute("DELETE FROM copies WHERE source = ?", (old.id,))  # it shows the old pairs
    events = list(revision.events(old, new))
    log(db, old.id, new.read_at, events)
    _rewrite(db, old, new, domain)
    if old.record.variants or new.record.variants:
        renew_models(db, new, domain)
    return old.id


def _rewrite(db: Connection, old: StoredSource, new: StoredSource, domain: Domain) -> None:
    """Write a source's new state, and derive anew what depends on that which has changed."""
    source_rows.update(db, old, new)
    if _identity_of(old) != _identity_of(new):
        links.label(db, SourceIdentity.of(new))
        reindex(db, links.regroup(db, old.product, pair=old.id > 0), domain)
    elif revision.has_news(old, new):
        reindex(db, [old.product], domain)
    elif _offer_of(old) != _offer_of(new):
        facts.reprice(db, old.product, source_rows.load(db, "product", old.product, specs=False))


def _identity_of(entry: StoredSource) -> list[object]:
    told = [getattr(entry.record, name) for name in _IDENTIFYING]
    return [
        *told,
        entry.site,
        entry.is_maker,
        entry.model,
        entry.variant,
        bool(entry.record.variants),
    ]


def _offer_of(entry: StoredSource) -> list[str | None]:
    return [getattr(entry.record, name) for name in revision.OFFER]


def log(
    db: Connection, source: int, at: str, events: Iterable[Event], by_user: bool = False
) -> None:
    """Add events to a source's history."""
    rows = [(source, at, *astuple(event), by_user) for event in events]
    db.executemany("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
