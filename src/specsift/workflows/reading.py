"""One part of a batch to its record, in whichever process is given it."""

from msgspec import Struct
from msgspec.structs import replace

from specsift.readers import read_product
from specsift.records import Failure, Html, Product
from specsift.sources.content import open_page
from specsift.sources.files import read_file
from specsift.workflows.failures import failure_of
from specsift.workflows.parts import Part


class Reading(Struct, frozen=True, kw_only=True):
    """How a batch is read. It goes to every worker, so it names files rather than holding them."""

    def read(self, part: Part) -> Product | Failure:
        """The part's record."""
        if isinstance(part, Failure):
            return part
        try:
            return part if isinstance(part, Product) else self._product(part)
        except Exception as error:  # one part's fault, even if it is ours, must not end the batch
            return failure_of(part, error)

    def _product(self, document: str | Html) -> Product:
        html = read_file(document) if isinstance(document, str) else document
        return replace(read_product(open_page(html)), fetched_at=html.fetched_at)
