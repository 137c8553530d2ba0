"""Reading the product pages that have arrived together, which is quicker than one by one."""

from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress

from msgspec.structs import replace

from specsift.batch.reading import Reading
from specsift.crawler import Errand, Role
from specsift.document import Page
from specsift.normalize.products import typed
from specsift.readers.product import read_products
from specsift.records import Failure, Html, Product
from specsift.sources.content import open_usual_page, unpacked
from specsift.sources.http.messages import Response

Trip = tuple[Errand, Future[Response]]

# A parsed page takes six times its size.
_BYTES_TOGETHER = 6_000_000


class Preview:
    """Gives the same pages and records as reading each in its turn would."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._pages: dict[Future[Response], Page] = {}
        self._products: dict[Page, Product] = {}

    def page(self, trip: Trip, following: Iterable[Trip]) -> Page | None:
        """A trip's page, if it has been read along with those before or after it."""
        # What a catalogue learns from one page bears on the next, and packs add further steps.
        if not (trip[1] in self._pages or self._reading.experience or self._reading.packs):
            self._pages, self._products = {}, {}
            with suppress(Exception):  # reading them one by one shows whose fault it is
                self._read_together([trip, *following])
        return self._pages.pop(trip[1], None)

    def read(self, html: Html | Product, page: Page | None) -> Product | Failure:
        """As `Reading.read`."""
        if page and (product := self._products.pop(page, None)):
            return replace(product, fetched_at=html.fetched_at)
        return self._reading.read(html, page)

    def _read_together(self, trips: list[Trip]) -> None:
        held = 0
        for errand, trip in trips:
            if errand.role not in (Role.LISTED, Role.MAPPED) or not trip.done():
                break
            response = trip.result()
            html = unpacked(response.as_html(response.url))
            if not (page := open_usual_page(html)):
                break
            self._pages[trip] = page
            if (held := held + len(html.content)) > _BYTES_TOGETHER:
                break
        pages = list(self._pages.values())
        for page, product in zip(pages, read_products(pages), strict=True):
            self._products[page] = typed(product, self._reading.domain)
