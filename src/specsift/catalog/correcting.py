"""Correcting a product's fields and attributes by hand, inside a transaction."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from sqlite3 import Connection

from msgspec.structs import replace

from specsift.catalog import edits, links, source_rows, storing
from specsift.catalog.file import stamp
from specsift.catalog.identity import SourceIdentity, gtin_key
from specsift.catalog.merging import merge
from specsift.catalog.revision import Event
from specsift.catalog.source_rows import FIELDS, Edit, StoredSource
from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold_key
from specsift.normalize.identifiers import parse_gtin
from specsift.normalize.money import format_amount, parse_money
from specsift.normalize.numbers import is_ambiguous
from specsift.normalize.products import typed
from specsift.normalize.terms import fold_name
from specsift.records import Merged, Spec

#: Far longer than any key or value that a person types.
MAX_CHARS = 5000

_FIELDS = {fold_name(name): name for name in FIELDS if name != "kind"}
_FIELDS |= {"ean": "gtin", "upc": "gtin", "stock": "availability"}
_FIELDS |= dict.fromkeys(("type", "kind", "producttype"), "product_type")
_STATES = {fold_name(state): state for state in ("InStock", "OutOfStock", "PreOrder")}


def correct(
    db: Connection,
    product: int,
    values: Mapping[str, str | None],
    undo: Iterable[str],
    source: int | None,
    domain: Domain,
) -> int:
    """Make and take back corrections of a product, or of one `source`. Gives the product."""
    members = source_rows.load(db, "product", product)
    concerned = [entry for entry in members if source in (None, entry.id)]
    before, now = merge(concerned, domain.units), stamp()
    # What only its models state can be corrected in a family too.
    stated = (spec for entry in concerned for v in entry.record.variants for spec in v.specs)
    known = replace(before, specs=(*before.specs, *stated))
    made = {
        name: replace(edit, is_own=source is not None)
        for key, value in values.items()
        for name, edit in _edits(key, value, known, now, domain)
    }
    if (price := made.get(":price")) and price.value and source is None and before.currency:
        made.setdefault(":currency", Edit(now, before.currency))  # sellers may have several
    undone = {name for key in undo for name in _undone(key, concerned, known, domain)}
    renewed = []
    for entry in members:
        # The product's correction would hide a later one of a single source.
        kept = {
            name: edit
            for name, edit in entry.edits.items()
            if (name not in made and name not in undone) or (edit.is_own and entry not in concerned)
        }
        renewed.append(replace(entry, edits=kept | made if entry in concerned else kept))
        source_rows.update(db, entry, renewed[-1])
    after = merge([entry for entry in renewed if source in (None, entry.id)], domain.units)
    storing.log(db, source or product, now, _events([*made, *undone], before, after), by_user=True)
    affected = {product}
    for entry in renewed:
        links.label(db, SourceIdentity.of(entry))
    if not {":gtin", ":mpn", ":brand"}.isdisjoint({*made, *undone}):
        affected |= links.regroup(db, product)
    storing.reindex(db, affected, domain)
    for entry in renewed:
        if entry.record.variants:
            storing.renew_models(db, entry, domain)
    return links.product_of(db, source or product)


def withdraw(db: Connection, sources: Iterable[int], domain: Domain) -> None:
    """Rid sources that leave a product of that product's corrections."""
    for number in sources:
        (entry,) = source_rows.load(db, "id", number)
        left = replace(entry, edits={n: edit for n, edit in entry.edits.items() if edit.is_own})
        source_rows.update(db, entry, left)
        links.label(db, SourceIdentity.of(left))
        if left.record.variants:
            storing.renew_models(db, left, domain)


def _edits(
    key: str, value: str | None, product: Merged, at: str, domain: Domain
) -> Iterator[tuple[str, Edit]]:
    key, text = " ".join(key.split()), "\n".join((value or "").strip().splitlines())
    text = text.encode(errors="replace").decode()
    if not fold_name(key) or len(key + text) > MAX_CHARS:
        cause = f"a correction needs a field's name, and has at most {MAX_CHARS:,} characters"
        raise UsageError(f"{cause}; write it as in name='Orla K100'")
    field = _FIELDS.get(fold_name(key))
    if field and field not in FIELDS:
        raise UsageError(f"a catalogue keeps no {key}; correct the category")
    if field == "price" and text:
        yield from ((name, Edit(at, part)) for name, part in _price(text, product, domain))
    elif field:
        yield f":{field}", Edit(at, _checked(field, text) if text else None)
    else:
        spec = _spec(key, text, product, domain)
        name = edits.attribute(spec)
        if not text and name not in map(edits.attribute, product.specs):
            raise UsageError(f"{product.id} has no '{key}' to empty; export shows what it has")
        yield name, Edit(at, text, spec) if text else Edit(at)


def _price(text: str, product: Merged, domain: Domain) -> Iterator[tuple[str, str]]:
    money = parse_money(text, domain.words)
    if not money or text.startswith(("-", "−")) or is_ambiguous(money.number):
        raise UsageError(f"'{text:.40}' is no clear price; write it as in '1240.50 EUR'")
    yield ":price", format_amount(money.amount)
    if money.currency:
        yield ":currency", money.currency
    elif money.currencies and product.currency not in money.currencies:
        raise UsageError(f"the sign in '{text:.40}' is that of several currencies; give its code")


def _checked(field: str, text: str) -> str:
    match field:
        case "gtin":
            if not gtin_key(text):
                raise UsageError(f"'{text:.40}' is no valid GTIN; check its digits")
            return parse_gtin(text) or text
        case "currency":
            if not (len(text) == 3 and text.isascii() and text.isalpha()):
                raise UsageError(f"'{text:.40}' is no currency; give a code such as EUR")
            return text.upper()
        case "availability":
            if fold_name(text) not in _STATES:
                raise UsageError(f"'{text:.40}' is not one of {', '.join(_STATES.values())}")
            return _STATES[fold_name(text)]
        case "product_type":
            return "_".join(text.lower().split())
    return text if field == "description" else " ".join(text.split())


def _spec(key: str, text: str, product: Merged, domain: Domain) -> Spec:
    """The pair, typed among the product's own, whose key and attribute it takes if it has one."""
    wanted = fold_key(key.replace("_", " "))
    named = [s for s in product.specs if fold_key(s.key) == fold_key(key)]
    named += [s for s in product.specs if edits.attribute(s).replace("_", " ") == wanted]
    made = Spec(key=named[0].key if named else key, value=text, origin="user")
    made = typed(replace(product, specs=(made,), variants=()), domain).specs[0]
    named += [s for s in product.specs if edits.attribute(s) == edits.attribute(made)]
    if not named:
        return made
    return replace(made, key=named[0].key, group=named[0].group, attribute=named[0].attribute)


def _undone(key: str, members: Sequence[StoredSource], product: Merged, domain: Domain) -> set[str]:
    field = _FIELDS.get(fold_name(key))
    name = f":{field}" if field else edits.attribute(_spec(key, "", product, domain))
    known = {name for entry in members for name in entry.edits}
    if not (found := {name, key} & known):
        raise UsageError(f"'{key:.40}' of {product.id} was not corrected; there is nothing to undo")
    return found | {":currency"} if field == "price" else found


def _events(names: Iterable[str], before: Merged, after: Merged) -> Iterator[Event]:
    if (before.price, before.currency) != (after.price, after.currency):
        yield Event("price", None, before.price, after.price, before.currency, after.currency)
    for name in names:
        if name.startswith(":"):
            old, new = getattr(before, name[1:]), getattr(after, name[1:])
            kind, key = ("availability", None) if name == ":availability" else ("field", name[1:])
        else:
            was, now = ([s for s in p.specs if edits.attribute(s) == name] for p in (before, after))
            old, new = ("\n".join(spec.value for spec in specs) or None for specs in (was, now))
            kind, key = "spec", next((spec.key for spec in (*now, *was)), name)
        if old != new and name not in (":price", ":currency"):
            yield Event(kind, key, old, new)
