"""Which sources make one product: by their identities, and by what the user said."""

from collections.abc import Collection, Iterable
from itertools import combinations
from itertools import product as pairs_of
from sqlite3 import Connection

from specsift.catalog import ids, source_rows
from specsift.catalog.identity import LinkEvidence, SourceIdentity
from specsift.catalog.source_rows import StoredSource
from specsift.normalize.terms import fold_name

# A label on more sources than this is a word such as "USB3". It bounds the work for each page.
_MAX_BEARERS = 40

Group = list[SourceIdentity]


def label(db: Connection, identity: SourceIdentity) -> None:
    """Make a source known under its present labels."""
    number = identity.entry.id
    db.execute("DELETE FROM labels WHERE source = ?", (number,))
    db.executemany(
        "INSERT INTO labels VALUES (?, ?)", [(text, number) for text in identity.labels()]
    )


def attach(db: Connection, identity: SourceIdentity) -> set[int]:
    """Join a source's product with the others that it belongs to. Gives the products affected."""
    home = product_of(db, identity.entry.id)
    bearers = _bearers(db, identity)
    by_hand = {product_of(db, other) for other in _corrected(db, identity.entry.id, True)}
    links = dict.fromkeys(by_hand, LinkEvidence.HAND)
    for entry in bearers:
        links[entry.product] = max(
            links.get(entry.product, LinkEvidence.NONE), identity.link(SourceIdentity.of(entry))
        )
    for entry in bearers:  # what is one model is not its whole family
        if entry.id < 0 and (family := product_of(db, ids.family_of(entry.id))) not in by_hand:
            links.pop(family if links.get(entry.product) else 0, None)
    links.pop(home, None)
    affected = {home}
    for evidence in sorted(set(links.values()) - {LinkEvidence.NONE}, reverse=True):
        own = _group(db, home)
        groups = {key: _group(db, key) for key, link in links.items() if link == evidence}
        fitting = {key: g for key, g in groups.items() if not _clash(db, own, g, evidence)}
        # Where the candidates exclude each other, as two colours do, nothing says which is meant.
        pairs = combinations(fitting, 2)
        rivals = {
            n for a, b in pairs if _clash(db, fitting[a], fitting[b], evidence) for n in (a, b)
        }
        # Those with the same number that are as undecided as this source still go with it.
        if not rivals or evidence > LinkEvidence.NAME:
            affected |= fitting.keys() - rivals
            home = _unite(db, {home, *fitting.keys() - rivals})
    return affected


def pair_models(db: Connection, product: int) -> set[int]:
    """Join the like-named models of one product's sources. Gives the products affected."""
    affected: set[int] = set()
    families = [number for number in members_of(db, product) if number > 0]
    first: dict[str, int] = {}
    sql = "SELECT id, variant FROM sources WHERE id BETWEEN ? AND ?"
    for family in families if families[1:] else ():
        for number, name in db.execute(sql, ids.model_span(family)).fetchall():
            pair = {product_of(db, n) for n in (number, first.setdefault(fold_name(name), number))}
            if len(pair) == 2:
                one, other = (_group(db, home) for home in pair)
                if not _clash(db, one, other, LinkEvidence.GTIN):
                    affected |= pair
                    _unite(db, pair)
    return affected


def is_family_with_model(db: Connection, products: Collection[int]) -> bool:
    """Whether these products hold both a source with variants and a model."""
    entries = [identity.entry for product in products for identity in _group(db, product)]
    return any(entry.id < 0 for entry in entries) and any(e.record.variants for e in entries)


def regroup(db: Connection, product: int, pair: bool = True) -> set[int]:
    """Take a product apart and link its sources afresh. Gives the products affected.

    Without `pair`, the caller runs `pair_models`, once for all the models of a family.
    """
    members = source_rows.load(db, "product", product, specs=False)
    db.execute("UPDATE sources SET product = id WHERE product = ?", (product,))
    affected = {entry.id for entry in members}
    for entry in members:  # what the user joined comes first, lest a weaker link stand in its way
        if same := _corrected(db, entry.id, True):
            _unite(db, {product_of(db, number) for number in (entry.id, *same)})
    for entry in members:
        affected |= attach(db, SourceIdentity.of(entry))
    for entry in (
        members if pair else ()
    ):  # the like-named models of linked families, which nothing else links
        if entry.id < 0 and members[1:]:
            affected |= pair_models(db, product_of(db, ids.family_of(entry.id)))
    return affected


def join(db: Connection, products: Collection[int]) -> int:
    """Make several products one for good, and give its number."""
    home = _unite(db, products)
    members = members_of(db, home)
    _correct(db, members, members, True)
    return home


def clashing_gtins(db: Connection, products: Collection[int]) -> list[str]:
    """The GTINs of two of these products, if two have some and share none."""
    stated = [
        {i.gtin: i.entry.record.gtin or "" for i in _group(db, product) if i.gtin}
        for product in sorted(products)
    ]
    for one, other in combinations(filter(None, stated), 2):
        if one.keys().isdisjoint(other):
            return [min(one.values()), min(other.values())]
    return []


def part(db: Connection, leaving: Collection[int]) -> tuple[int, int]:
    """Make some of a product's sources a product of their own for good. Gives both."""
    staying = set(members_of(db, product_of(db, min(leaving)))) - set(leaving)
    _correct(db, leaving, staying, False)
    _correct(db, leaving, leaving, True)
    for group in leaving, staying:
        db.executemany(
            "UPDATE sources SET product = ? WHERE id = ?", [(ids.leading(group), n) for n in group]
        )
    return ids.leading(leaving), ids.leading(staying)


def keep_apart(db: Connection, one: int, other: int) -> None:
    """Note that two products are different ones, whatever later readings say."""
    _correct(db, members_of(db, one), members_of(db, other), False)


def renumber(db: Connection, product: int) -> int:
    """Give a product that has lost sources the number of its oldest one, and give that."""
    home = ids.leading(members_of(db, product) or [product])
    db.execute("UPDATE sources SET product = ? WHERE product = ?", (home, product))
    return home


def product_of(db: Connection, source: int) -> int:
    """The product that a source belongs to; 0 if there is no such source."""
    row = db.execute("SELECT product FROM sources WHERE id = ?", (source,)).fetchone()
    return row[0] if row else 0


def members_of(db: Connection, product: int) -> list[int]:
    """A product's sources."""
    return [
        number for (number,) in db.execute("SELECT id FROM sources WHERE product = ?", (product,))
    ]


def _bearers(db: Connection, identity: SourceIdentity) -> list[StoredSource]:
    """The other sites' sources that share a label, and this site's that share an identifier."""
    numbers: set[int] = set()
    entry = identity.entry
    for text in identity.links():
        is_identifier = text in (identity.gtin, f"{entry.site}#{identity.sku}")
        rows = db.execute(
            "SELECT id, site FROM labels l JOIN sources ON id = l.source WHERE label = ? LIMIT ?",
            (text, _MAX_BEARERS + 1),
        ).fetchall()
        if len(rows) <= _MAX_BEARERS or text in (identity.gtin, f"{identity.brand}#{identity.mpn}"):
            numbers.update(n for n, site in rows if is_identifier or not site or site != entry.site)
    others = (n for n in sorted(numbers) if ids.family_of(n) != ids.family_of(entry.id))
    return [source_rows.load(db, "id", number, specs=False)[0] for number in others]


def _group(db: Connection, product: int) -> Group:
    return list(map(SourceIdentity.of, source_rows.load(db, "product", product, specs=False)))


def _clash(db: Connection, one: Group, other: Group, evidence: LinkEvidence) -> bool:
    """Whether any source of one product rules out any of the other's."""
    one, other = sorted((one, other), key=len)
    numbers = {identity.entry.id for identity in other}
    if any(not numbers.isdisjoint(_corrected(db, i.entry.id, False)) for i in one):
        return True
    # A product has several GTINs only where the user has said so, and any of them leads to it.
    if shared := {i.gtin for i in one} & {i.gtin for i in other} - {None}:
        one, other = (
            [i for i in group if not i.gtin or i.gtin in shared] for group in (one, other)
        )
    # Names that say less than a part number do not stand in the way of one that both have.
    elif evidence == LinkEvidence.NUMBER and {i.mpn for i in one} & {i.mpn for i in other} - {""}:
        one, other = ([i for i in group if i.mpn or i.gtin] for group in (one, other))
    return any(a.excludes(b, evidence) for a, b in pairs_of(one, other))


def _unite(db: Connection, products: Collection[int]) -> int:
    home = ids.leading(products)
    others = [(home, product) for product in products if product != home]
    db.executemany("UPDATE sources SET product = ? WHERE product = ?", others)
    return home


def _corrected(db: Connection, source: int, is_same: bool) -> list[int]:
    sql = "SELECT other FROM corrections WHERE source = ? AND is_same = ?"
    return [other for (other,) in db.execute(sql, (source, is_same))]


def _correct(db: Connection, some: Iterable[int], others: Iterable[int], is_same: bool) -> None:
    pairs = [(a, b) for a, b in pairs_of(some, others) if a != b]
    rows = [(*pair, is_same) for a, b in pairs for pair in ((a, b), (b, a))]
    db.executemany("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?)", rows)
