"""Shop systems' exports and XML feeds to products, by the dialects that packs describe."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from specsift.document.table import MAX_TITLE_ROWS, SheetRow, Table
from specsift.errors import InputError
from specsift.knowledge.dialects import Dialect
from specsift.knowledge.words import Words
from specsift.readers.feeds.elements import ElementReader, dialect_of_root
from specsift.readers.feeds.families import by_group, by_parent
from specsift.readers.feeds.items import Item
from specsift.readers.feeds.products import ItemReader
from specsift.readers.feeds.rows import RowReader, dialect_of_headings
from specsift.readers.feeds.variants import product_of_family
from specsift.readers.spreadsheets import read_table
from specsift.records import Product

__all__ = ["read_export_or_list", "read_feed"]

# The items that settle the number format, and show that XML is of products at all.
_SAMPLE_ITEMS = 500

#: Gives the elements of a document that a test accepts.
Elements = Callable[[Callable[[Element], bool]], Iterator[Element]]


def read_export_or_list(table: Table, words: Words) -> Iterator[Product | InputError]:
    """A table's products: by its dialect if its headings show one, else as a supplier's list."""
    head: list[SheetRow] = []
    rest = table.rows
    try:
        head += islice(rest, MAX_TITLE_ROWS)
    except InputError as error:
        rest = _raising(error)
    for place, row in enumerate(head):
        if dialect := dialect_of_headings(row, words):
            items = RowReader(table, row, dialect, words).items(chain(head[place + 1 :], rest))
            sample = list(islice(items := _until_broken(items), _SAMPLE_ITEMS))
            return _products(sample, items, dialect, dialect.setting("rows") == "parents", words)
    return read_table(replace(table, rows=chain(head, rest)), words)


def read_feed(
    source: str, root: str, elements: Elements, words: Words
) -> Iterator[Product | InputError]:
    """The products of XML that begins with the element `root`, and then any error that ended it."""
    dialect = dialect_of_root(root, words)
    reader = ElementReader(source, dialect, words)
    items = _until_broken(reader.items(elements(reader.is_wanted)))
    sample = list(islice(items, _SAMPLE_ITEMS))
    needs = dialect.feed["needs"]
    if any(isinstance(i, Item) and (not needs or i.cells.keys() & needs) for i in sample):
        yield from _products(sample, items, dialect, False, words)
    elif errors := [each for each in sample if isinstance(each, InputError)]:
        yield from errors
    elif needs:
        cause = (
            "this is XML, not HTML, and no feed of products that is known; "
            "give a web page, a PDF or a spreadsheet, or describe the feed in a pack"
        )
        yield InputError(source, "not_html", cause)
    else:
        cause = f"this feed has no {dialect.feed['item'][0]} element; check what was exported"
        yield InputError(source, "no_products", cause)


def _products(
    sample: list[Item | InputError],
    rest: Iterator[Item | InputError],
    dialect: Dialect,
    has_parents: bool,
    words: Words,
) -> Iterator[Product | InputError]:
    reader = ItemReader(dialect, [each for each in sample if isinstance(each, Item)], words)
    for family in (by_parent if has_parents else by_group)(chain(sample, rest), dialect):
        if isinstance(family, InputError):
            yield family
        elif _says_anything(product := product_of_family(family, reader)):
            yield product


def _says_anything(product: Product) -> bool:
    """A row of units, or a remark in the column of handles, is no product."""
    is_named = product.name or product.sku or product.gtin or product.mpn
    return bool(is_named or product.price or product.variants or len(product.specs) > 1)


def _until_broken(items: Iterator[Item | InputError]) -> Iterator[Item | InputError]:
    try:
        yield from items
    except InputError as error:
        yield error


def _raising(error: InputError) -> Iterator[SheetRow]:
    yield from ()
    raise error
