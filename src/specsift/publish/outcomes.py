"""Whether a run's records are worth replacing an output file for."""

from collections.abc import Iterable, Iterator
from typing import TypeGuard, TypeVar

from specsift.publish.replacing import RunOutcome
from specsift.records import Failure, Product

R = TypeVar("R", bound=Product | Failure)


def tracked(records: Iterable[R], outcome: RunOutcome) -> Iterator[R]:
    """The same records, noted in `outcome` as they pass, as is a crawl that ends cut short."""
    for record in records:
        if not (outcome.has_content or isinstance(record, Failure) or is_blank(record)):
            outcome.has_content = True
        yield record
    outcome.is_cut_short = getattr(records, "is_cut_short", False)


def is_blank(record: Product | Failure) -> TypeGuard[Product]:
    """Whether a page was read and said nothing of any product."""
    return isinstance(record, Product) and not (
        record.name or record.specs or record.sku or record.variants or record.price
    )
