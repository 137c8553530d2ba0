"""One part of a batch to its record, in whichever process is given it."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from specsift.batch.failures import failure_of
from specsift.batch.parts import Part
from specsift.document import Page
from specsift.isolation import can_limit, limited
from specsift.knowledge.domain import Domain, load_domain
from specsift.knowledge.words import Words
from specsift.normalize.marks import typed_as_settled
from specsift.normalize.products import typed
from specsift.readers.product import explained, read_product, read_products
from specsift.records import Failure, Html, Product
from specsift.sources.content import is_pdf, open_page, open_usual_page, read_page, unpacked
from specsift.sources.files import read_file

if TYPE_CHECKING:
    from specsift.batch.auto_wrappers import AutoWrappers
    from specsift.readers.wrappers import Wrapper


# Parsing a page pushes the readers' code out of the processor's caches, so several are parsed
# before any is read. More than this gains nothing, and a parsed page takes six times its size.
_PAGES_TOGETHER, _BYTES_TOGETHER = 8, 4_000_000


class PartReader(Struct, frozen=True, kw_only=True, dict=True):
    """How a batch is read. It goes to every worker, so it names files rather than holding them.

    Pages are read by `wrapper`, or else with `auto_wrappers`. `explain` notes which way one was
    read.
    """

    packs: tuple[str, ...] = ()
    wrapper: "Wrapper | None" = None
    auto_wrappers: "AutoWrappers | None" = None
    explain: bool = False

    @cached_property
    def domain(self) -> Domain:
        """The shipped terminology with the user's packs."""
        return load_domain(self.packs)

    def checked(self) -> "PartReader":
        """These settings, once their files have been loaded. Raises `UsageError` for a mistake."""
        if self.domain.parser:
            from specsift.document.parsers import pipeline

            pipeline(self.domain.parser)
        return self

    def with_auto_wrappers(self, db: str | os.PathLike[str], stack: ExitStack) -> "PartReader":
        """These settings with a catalogue's wrappers and keys, for as long as `stack` lasts."""
        from specsift.batch.auto_wrappers import AutoWrappers

        return replace(self, auto_wrappers=stack.enter_context(AutoWrappers(db)))

    def read(self, part: Part, page: Page | None = None) -> Product | Failure:
        """The part's record, with its specs typed. `page` is the part, if it is open already."""
        if isinstance(part, Failure):
            return part
        try:
            if isinstance(part, Product):
                return typed_as_settled(self._with_prose(part), self.domain)
            return typed(self._product(part, page), self.domain)
        except Exception as error:  # one part's fault, even if it is ours, must not end the batch
            return failure_of(part, error)

    def read_files(self, paths: Iterable[str]) -> Iterator[Product | Failure]:
        """As `read` for each file, but quicker for reading a few of them ahead."""
        if self.packs or self.wrapper or self.auto_wrappers or self.explain or not can_limit():
            yield from map(self.read, paths)
            return
        unread = iter(paths)
        while True:
            with _collector_paused():
                records = self._read_some(unread)
            if not records:
                return
            yield from records

    def _read_some(self, paths: Iterator[str]) -> list[Product | Failure]:
        pages: list[Page] = []
        held = 0
        for path in paths:
            page = _opened(path, self.domain.words)
            if not isinstance(page, Page):
                return [*self._read_together(pages), page or self.read(path)]
            pages.append(page)
            held += page.size
            if len(pages) == _PAGES_TOGETHER or held > _BYTES_TOGETHER:
                break
        return self._read_together(pages)

    def _read_together(self, pages: list[Page]) -> list[Product | Failure]:
        try:
            return [typed(product, self.domain) for product in read_products(pages)]
        except Exception:  # reading them one by one shows whose fault it is
            return [self.read(page.source, page) for page in pages]

    def _product(self, document: str | Html, page: Page | None) -> Product:
        html = unpacked(read_file(document) if isinstance(document, str) else document)
        if isinstance(html.content, bytes) and is_pdf(html.content):
            from specsift.readers.datasheets import read_datasheet

            product = read_datasheet(html.content, html.name, html.url, words=self.domain.words)
        elif page or self.packs or self.auto_wrappers:  # these need the page in this process
            page = page or open_page(html, words=self.domain.words)
            product = limited(page.source, page.size, self._page, page)
        else:
            product = read_page(html, self._page, self.domain.words)
        return replace(self._with_prose(product, page), fetched_at=html.fetched_at)

    def _page(self, page: Page) -> Product:
        if self.auto_wrappers and not self.wrapper:
            return self.auto_wrappers.read(page, explain=self.explain)
        if self.wrapper:
            from specsift.readers.wrappers import read_wrapped

            wrapped = read_wrapped(page, self.wrapper)
            product, is_wrapped = read_product(page, wrapped), wrapped.fit != "stale"
        else:
            product, is_wrapped = read_product(page), False
        if not self.explain:
            return product
        return explained(product, "by the wrapper given" if is_wrapped else "automatically")

    def _with_prose(self, product: Product, page: Page | None = None) -> Product:
        if not self.packs and type(product) is Product:  # a parsed text is of a subclass
            return product
        from specsift.batch.prose import sentences_of, with_prose

        read = with_prose(product, page, self.domain)
        if not (self.auto_wrappers and self.domain.rules):
            return read
        from specsift.batch.mentions import linked

        sentences = sentences_of(
            product, page, self.domain.words, is_product=self.domain.kind is None
        )
        return linked(read, sentences, self.auto_wrappers)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Open pages are no garbage, and searching them for some would take 3% of the time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _opened(path: str, words: Words) -> Page | Failure | None:
    """A file's page, or None for a PDF or an unusual page, which is read alone."""
    try:
        html = unpacked(read_file(path))
        is_page = isinstance(html.content, str) or not is_pdf(html.content)
        return open_usual_page(html, words) if is_page else None
    except Exception as error:
        return failure_of(path, error)
