"""One source to the cells of each row that it describes, in whichever process is given it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from specsift.batch.failures import error_of, failure_of, name_of
from specsift.batch.models import lacking
from specsift.batch.parts import Part
from specsift.batch.reading import PartReader
from specsift.document import Page
from specsift.errors import InputError
from specsift.filling.cells import FilledCell, Text, document_of, fill_cells
from specsift.filling.identity import RowIndex, RowKey
from specsift.filling.links import datasheet_links
from specsift.isolation import limited
from specsift.normalize.headings import Column, nearest_keys
from specsift.records import Failure, Html, Product
from specsift.sources.content import is_pdf, open_page, unpacked
from specsift.sources.files import read_file


class RowCells(Struct, frozen=True):
    """What one source gives one row. `datasheets` are its links that may fill the empty cells."""

    key: RowKey
    source: str
    model: str | None
    cells: list[FilledCell]
    nearest: dict[int, tuple[str, ...]] = {}
    datasheets: tuple[str, ...] = ()


#: A source's result for each row that it was asked about, or else why it gave none.
Outcome = list[RowCells | Failure] | Failure


class SourceFiller(Struct, frozen=True, kw_only=True, dict=True):
    """How sources are read. It goes to every worker.

    A source that is in `named` is read for those rows. Any other is read for those of `sought`
    that it describes or, if that is null, for each of its own products and models.
    """

    reader: PartReader
    columns: tuple[Column, ...]
    named: dict[str, tuple[RowKey, ...]] = {}
    sought: tuple[RowKey, ...] | None = None

    def read_all(self, parts: Iterable[Part]) -> Iterator[Outcome]:
        """The outcome of each part, in order."""
        for part in parts:
            try:
                product, text = read_document(part, self.reader)
                size = text.size if isinstance(text, Page) else 0
                yield limited(product.source, size, self._rows, name_of(part), product, text)
            except Exception as error:  # one source's fault, even if ours, must not end the batch
                yield failure_of(part, error)

    def fill(
        self, key: RowKey, product: Product, text: Text, model: str | None
    ) -> RowCells | Failure:
        """The cells of one row from a typed record, and from the text that it was read from."""
        document = document_of(product, text, model, self.reader.domain)
        if document is None:
            return failure_of(product, lacking(model or "", product))
        if product.page_kind in ("listing", "error", "blocked") and not product.variants:
            return failure_of(product, InputError(product.source, "no_products", product.notes[0]))
        cells = fill_cells(self.columns, document)
        empty = [at for at, cell in enumerate(cells) if not cell.chosen]
        specs = [*product.specs, *(document.variant.specs if document.variant else ())]
        nearest = {}
        if self._unfilled:  # only a column that stays empty throughout is reported
            self._unfilled.intersection_update(empty)
            domain, language = document.domain, product.language
            nearest = {
                n: nearest_keys(self.columns[n], specs, domain, language) for n in self._unfilled
            }
        links = (
            datasheet_links(text, model or product.name) if empty and isinstance(text, Page) else ()
        )
        return RowCells(key, product.source, model, cells, nearest, links)

    def _rows(self, name: str, product: Product, text: Text) -> Outcome:
        if name in self.named:
            return [self.fill(key, product, text, key.name) for key in self.named[name]]
        found = _own_rows(product) if self.sought is None else self._index.described(product, text)
        return [self.fill(key, product, text, model) for key, model in found]

    @cached_property
    def _index(self) -> RowIndex:
        return RowIndex(self.sought or ())

    @cached_property
    def _unfilled(self) -> set[int]:
        return set(range(len(self.columns)))


def read_document(part: Part, reader: PartReader) -> tuple[Product, Text]:
    """A part's typed record, and its page or lines. Raises `InputError`."""
    text: Text = None
    if isinstance(part, str | Html):
        part = html = unpacked(read_file(part) if isinstance(part, str) else part)
        if isinstance(html.content, bytes) and is_pdf(html.content):
            from specsift.readers.datasheets import read_datasheet_with_text

            words = reader.domain.words
            part, text = read_datasheet_with_text(html.content, html.name, html.url, words=words)
        else:
            text = open_page(html, words=reader.domain.words)
    product = reader.read(part, text if isinstance(text, Page) else None)
    if isinstance(product, Failure):
        raise error_of(product)
    return product, text


def _own_rows(product: Product) -> Sequence[tuple[RowKey, str | None]]:
    """A row for each model of a record, or else for the record itself."""
    rows = [(RowKey(source=product.source, model=v.name), v.name) for v in product.variants]
    if rows or not (product.specs or product.sku or product.price):
        return rows
    return [(RowKey(source=product.source, model=product.name), None)]
