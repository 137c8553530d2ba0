"""From what a user calls a product to its number."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from sqlite3 import Connection

from specsift.catalog import ids, links, search, source_rows
from specsift.catalog.identity import gtin_key
from specsift.catalog.query import Mentions
from specsift.errors import UsageError
from specsift.normalize.codes import is_filler
from specsift.normalize.names import Fit, ModelName
from specsift.normalize.terms import fold_name

# A name that more products mention than this is a kind of product, not one of them.
_MAX_CANDIDATES = 200
_SHOWN = 4
# A mistyped name usually begins right. This many labels on either side of it are weighed.
_NEIGHBOURS = 25


def named(db: Connection, name: str) -> list[int]:
    """The products that bear an id, a name, a part number or a GTIN, without their siblings."""
    if product := links.product_of(db, source_rows.number_of(name) or 0):
        return [product]
    return _labelled(db, gtin_key(name) or fold_name(name)) or _fitting(db, name)


def only(db: Connection, name: str) -> int:
    """The one product of that name. Raises `UsageError` if there is none or there are several."""
    found = named(db, name)
    if len(found) == 1:
        return found[0]
    if found:
        listed = ", ".join(_titles(db, found)) + ", ..." * (len(found) > _SHOWN)
        raise UsageError(f"'{name}' fits several products: {listed}; give an id")
    near = " or ".join(_titles(db, _nearest(db, name)))
    advice = f"did you mean {near}?" if near else "export lists those that it has"
    raise UsageError(f"the catalogue has no product '{name}'; {advice}")


def nearest_names(db: Connection, name: str) -> list[str]:
    """The names of the few products that are most like a name."""
    return [_name(db, product) for product in _nearest(db, name)]


def sources(db: Connection, name: str, address: str) -> list[int]:
    """The source with this id, or those of a file, a URL or a seller. There may be none."""
    if links.product_of(db, number := source_rows.number_of(name) or 0):
        return [number]
    return source_rows.of_file(db, address) or source_rows.of_file(db, name)


def leaving(db: Connection, names: Sequence[str]) -> set[int]:
    """The sources with these ids, which must be some but not all of one product's."""
    numbers = {text: source_rows.number_of(text) or 0 for text in names}
    for text, number in numbers.items():
        if not links.product_of(db, number):
            advice = "give its id, file or URL, as export shows them under 'sources'"
            raise UsageError(f"the catalogue has no source '{text}'; {advice}")
    products = {links.product_of(db, number) for number in numbers.values()}
    if len(products) != 1:
        raise UsageError("the sources to part must be of one product; name one product's at a time")
    if len(links.members_of(db, *products)) == len(set(numbers.values())):
        title = _titles(db, list(products))[0]
        raise UsageError(f"{title} has no other source, so there is nothing to part it from")
    return set(numbers.values())


def _labelled(db: Connection, label: str) -> list[int]:
    sql = "SELECT DISTINCT product FROM labels JOIN sources ON id = labels.source WHERE label = ?"
    found = [n for (n,) in db.execute(f"{sql} LIMIT {_MAX_CANDIDATES}", (label,))]
    # A page gives the codes of the variant that is selected as its own.
    models = (n for product in found for n in links.members_of(db, product) if n < 0 and found[1:])
    families = Counter(links.product_of(db, ids.family_of(n)) for n in models)
    is_shared = {n for n in found if n < 0 and families[links.product_of(db, ids.family_of(n))] > 1}
    found = [n for n in found if families[n] != 1]
    if any(families[n] for n in found):  # a code that all its models share is the family's
        found = [n for n in found if n not in is_shared]
    return sorted(found, key=ids.rank)


def _fitting(db: Connection, name: str) -> list[int]:
    """Those whose longer names hold this one as their model's."""
    telling = " ".join(word for word in name.split() if not is_filler(fold_name(word))) or name
    best: dict[Fit, list[int]] = {}
    found = _mentioning(db, telling)
    families = {n: links.product_of(db, ids.family_of(n)) for n in found if n < 0}
    for product in dict.fromkeys([*found, *families.values()]):
        members = source_rows.load(db, "product", product, specs=False)
        brand = next((entry.record.brand for entry in members if entry.record.brand), "")
        titles = [entry.record.name or "" for entry in members]
        model = ModelName(name, brand)
        best.setdefault(max(map(model.fit, titles)), []).append(product)
    fitting = best.get(Fit.EXACT) or best.get(Fit.DESCRIBED, [])
    return [product for product in fitting if families.get(product) not in fitting]


def _mentioning(db: Connection, text: str) -> list[int]:
    return list(islice(search.matching(db, Mentions(text, names_only=True)), _MAX_CANDIDATES))


def _nearest(db: Connection, name: str) -> list[int]:
    if not (label := fold_name(name)):
        return []
    products = _mentioning(db, name)[:_NEIGHBOURS]
    for side in ">= ? ORDER BY label", "< ? ORDER BY label DESC":
        sql = f"SELECT product FROM labels JOIN sources ON id = labels.source WHERE label {side}"
        products += [n for (n,) in db.execute(f"{sql} LIMIT {_NEIGHBOURS}", (label,))]
    titles = {_name(db, product): product for product in products}
    return [titles[title] for title in ModelName(name).nearest(titles, _SHOWN - 1)]


def _name(db: Connection, product: int) -> str:
    return db.execute("SELECT name FROM products WHERE id = ?", (product,)).fetchone()[0] or ""


def _titles(db: Connection, products: list[int]) -> list[str]:
    return [f"{source_rows.public_id(n)} ({_name(db, n):.60})" for n in products[:_SHOWN]]
