"""The specifications that a page shows, whatever its markup."""

from msgspec import Struct

from specsift.document import Page, text_of
from specsift.records import Spec, Variant


class Sheet(Struct, frozen=True):
    """A page's visible specifications, and those of each model if it tabulates several."""

    specs: tuple[Spec, ...] = ()
    variants: tuple[Variant, ...] = ()


def read_sheet(page: Page) -> Sheet:
    """Two-cell table rows."""
    rows = ([text_of(cell) for cell in row.select("td, th")] for row in page.select("tr"))
    return Sheet(tuple(Spec(key=row[0], value=row[1]) for row in rows if len(row) == 2))
