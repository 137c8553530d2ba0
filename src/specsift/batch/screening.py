"""How `extract` reads a part: an archive's page only if it is a product's."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from specsift.batch.parts import Part
from specsift.batch.reading import PartReader
from specsift.records import Failure, Product
from specsift.sources.archives.members import Archived
from specsift.sources.content import is_pdf

CUT_SHORT = "The crawler stored only the start of this page, so specifications may be missing."


class Skipped(Struct, frozen=True):
    """Stands for a page of `archive` that is no product's."""

    archive: str


Screened = Product | Failure | Skipped


class ScreeningReader(Struct, frozen=True):
    """With `all_pages` nothing is passed over. `renders` tells that downloads were rendered.

    `encoding` is that of CSV files, if the user has stated it.
    """

    reader: PartReader
    all_pages: bool = False
    renders: bool = False
    encoding: str | None = None

    def read_all(self, parts: Iterable[Part]) -> Iterator[Screened]:
        """As `read` for each part. Files are read a few ahead."""
        for kind, run in groupby(parts, type):
            if kind is str:
                yield from self.reader.read_files(cast(Iterator[str], run))
            else:
                yield from map(self.read, run)

    def read(self, part: Part) -> Screened:
        """The part's record, unless it is passed over."""
        if not isinstance(part, Archived):
            record = self.reader.read(part)
            return record if self.renders else _suggest_rendering(record)
        if not (self.all_pages or self._is_worth_reader(part)):
            return Skipped(part.archive)
        record = self.reader.read(part)
        if not (self.all_pages or _is_worth_keeping(record, part)):
            return Skipped(part.archive)
        if part.is_cut and isinstance(record, Product):
            return replace(record, notes=(*record.notes, CUT_SHORT))
        return record

    def _is_worth_reader(self, page: Archived) -> bool:
        from specsift.readers.screening import may_be_product

        assert isinstance(page.content, bytes)
        if is_pdf(page.content):
            return not page.url  # of a crawl's PDFs few are data sheets, and each is slow to read
        # A wrapper or a pack may seek what no shop sells.
        is_taught = bool(self.reader.wrapper or self.reader.packs)
        return is_taught or may_be_product(
            page.content, page.charset, words=self.reader.domain.words
        )


def counting(results: Iterable[Screened], passed: Counter[str]) -> Iterator[Product | Failure]:
    """The records among the results. The other pages are counted in `passed`, by archive."""
    for result in results:
        if isinstance(result, Skipped):
            passed[result.archive] += 1
        else:
            yield result


def _is_worth_keeping(record: Product | Failure, page: Archived) -> bool:
    if isinstance(record, Failure):  # servers call all sorts of things HTML
        return not (page.url and record.code in ("not_html", "empty"))
    return bool(record.specs or record.variants or record.price or record.sku or record.gtin)


def _suggest_rendering(record: Product | Failure) -> Product | Failure:
    if isinstance(record, Product) and record.fetched_at and record.page_kind == "scripted":
        return replace(record, notes=(*record.notes, "--render may help: it runs the scripts."))
    return record
