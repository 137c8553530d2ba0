"""Comparing two readings by content, where their address does not prove them one product's."""

from enum import IntEnum

from msgspec.structs import replace
from rapidfuzz import fuzz

from specsift.catalog.identity import SourceIdentity, brand_key, gtin_key
from specsift.catalog.source_rows import StoredSource
from specsift.knowledge.folding import fold_key
from specsift.normalize.terms import fold_name
from specsift.records import Product

# Of 100. Names this alike differ by a slip of the pen, or by added words.
_REWORDED = 85
# One equal value may be a coincidence, and one changed value a correction.
_FEWEST_PAIRS = 2


class Similarity(IntEnum):
    """How two rows with one item number or name compare."""

    #: A code, the brand or the model in the name shows another product.
    OTHER = 0
    #: The names are unrelated, and nothing else speaks for or against.
    UNSURE = 1
    #: The name differs or is missing, but the rest shows one product.
    RENAMED = 2
    SAME = 3


def compare_rows(old: StoredSource, now: Product) -> Similarity:
    """How a row compares with a stored one that has its item number or its name."""
    was = old.record
    is_named = bool(now.name or now.sku or now.gtin or now.mpn)
    is_namesake = is_named and fold_name(was.name or "") == fold_name(now.name or "")
    gtins = gtin_key(was.gtin), gtin_key(now.gtin)
    if differ(was.sku, now.sku):
        return Similarity.OTHER
    if gtins[0] and gtins[0] == gtins[1]:
        return Similarity.SAME if is_namesake else Similarity.RENAMED
    if _brands_differ(was, now):
        return Similarity.OTHER
    if is_namesake:
        return Similarity.SAME
    if all(gtins) or differ(was.mpn, now.mpn):
        return Similarity.OTHER
    if not is_named and not _sheets_agree(was, now):
        return Similarity.OTHER  # only the row's number is the same
    if not was.name or not now.name or (was.mpn and now.mpn):
        return Similarity.RENAMED
    before, after = SourceIdentity(old), SourceIdentity(replace(old, record=now))
    if before.names_sibling(after) or before.is_other_kind(after):
        return Similarity.OTHER
    # A whole range has one brand, and many goods are M8.
    has_hint = (before.brand and after.brand) or not set(before.codes).isdisjoint(after.codes)
    is_related = (
        (has_hint and not before.is_priced_apart(after))
        or fuzz.token_set_ratio(was.name, now.name, processor=str.casefold) >= _REWORDED
        or (len(now.specs) >= _FEWEST_PAIRS and pairs_of(was) == pairs_of(now))
    )
    return Similarity.RENAMED if is_related else Similarity.UNSURE


def is_other_page(was: Product, now: Product) -> bool:
    """Whether two pages of one title are of different products or shops."""
    has_sheets = min(len(was.specs), len(now.specs)) >= _FEWEST_PAIRS
    return (
        _brands_differ(was, now)
        or differ(was.currency, now.currency)
        or (has_sheets and not _sheets_agree(was, now))
    )


def pairs_of(record: Product) -> set[tuple[str, str]]:
    """A record's keys and values, folded."""
    return {(fold_key(spec.key), spec.value.casefold()) for spec in record.specs}


def differ(one: str | None, other: str | None) -> bool:
    """Whether both are stated, and differ in more than case."""
    return bool(one and other and one.casefold() != other.casefold())


def _brands_differ(was: Product, now: Product) -> bool:
    """`Orla` and `Orla Home` are one brand."""
    short, long = sorted((brand_key(was.brand), brand_key(now.brand)), key=len)
    return not long.startswith(short)


def _sheets_agree(was: Product, now: Product) -> bool:
    """Whether at least half of the shorter sheet is in the longer."""
    few, many = sorted((pairs_of(was), pairs_of(now)), key=len)
    return 2 * len(few & many) >= len(few)
