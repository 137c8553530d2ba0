"""A Fill job's sheet: which upload it is, and how its headings are understood."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from specsift.catalog.query import AllOf
from specsift.errors import UsageError
from specsift.filling.fields import own_field
from specsift.filling.sheet import UserSheet, heading_row
from specsift.filling.sheet_files import SheetFile, read_sheet_file, read_tab
from specsift.knowledge.domain import Domain
from specsift.normalize.headings import Column
from specsift.web.jobs.adding import upload
from specsift.web.jobs.job import Job, Order
from specsift.web.jobs.previews import is_table
from specsift.web.jobs.store import JobStore
from specsift.web.services.context import AppContext

#: For each role, a heading that gives a column that role.
ROLE_HEADINGS = {
    "maker": "maker",
    "model": "model",
    "code": "MPN",
    "source": "source",
    "site": "site",
}
# People work on a sheet or two at a time, and one of 100,000 rows takes 100 MB.
_OPEN_SHEETS = 4

_Pairs = tuple[tuple[str, str], ...]


class SheetHeading(NamedTuple):
    """A heading at its place. It has a `column` if it is to be filled, and may have a `role`.

    `field` is the product's own field that it asks for, such as the price.
    """

    place: int
    text: str
    column: Column | None = None
    role: str | None = None
    field: str | None = None


class OpenSheet(Struct, frozen=True):
    """A tab's headings. If they cannot be used as they are, there is an `error` and no `file`."""

    headings: tuple[SheetHeading, ...] = ()
    tabs: tuple[str, ...] = ()
    tab: str | None = None
    file: SheetFile | None = None
    error: str | None = None

    @property
    def sheet(self) -> UserSheet:
        """What is to be filled. Raises `UsageError` with the `error`, if there is one."""
        if not self.file:
            raise UsageError(self.error)
        return self.file.sheet


def open_sheet(job: Job, order: Order, store: JobStore, domain: Domain) -> OpenSheet:
    """The sheet as an order has it read."""
    path = str(store.folder(job) / order.sheet)
    read_as, pins = tuple(order.read_as.items()), tuple(order.pins.items())
    return _opened(path, order.sheet, order.tab, order.encoding, read_as, pins, domain)


def tables_of(job: Job, store: JobStore) -> list[str]:
    """Those of a job's files that could be the sheet."""
    return [name for name in job.order.files if is_table(upload(store, job, name))]


def first_order(job: Job, store: JobStore, context: AppContext) -> Order:
    """What new files most likely ask for. The sheet is the table with the most empty cells."""

    def emptiness(name: str) -> float:
        with suppress(UsageError):
            sheet = open_sheet(job, Order(kind="fill", sheet=name), store, context.domain).sheet
            given = sum(at in row.given for row in sheet.rows for at in sheet.names)
            return 1 - given / max(len(sheet.rows) * len(sheet.names), 1)
        return 0.5  # a mistake in a heading is likelier in the user's own table

    name, files = max(tables_of(job, store), key=emptiness), job.order.files
    with context.open() as catalog:
        has_products = bool(catalog.newest(AllOf(()), 1))
    return Order(
        kind="fill", files=files, sheet=name, uses_catalogue=has_products, finds=not files[1:]
    )


@lru_cache(_OPEN_SHEETS)
def _opened(
    path: str,
    name: str,
    tab: str | None,
    encoding: str | None,
    read_as: _Pairs,
    pins: _Pairs,
    domain: Domain,
) -> OpenSheet:
    opened = OpenSheet()
    try:
        _, table, rows, tabs = read_tab(path, tab, encoding, domain.words)
        top = rows[heading_row(rows, domain.words)[0]].filled()
        opened = OpenSheet(
            tuple(SheetHeading(*each) for each in top.items()), tuple(tabs), table.sheet
        )
        file = read_sheet_file(path, domain, dict(pins), tab, encoding, dict(read_as))
    except UsageError as error:
        return replace(opened, error=str(error).replace(path, name))
    columns = dict(zip(file.sheet.places, file.sheet.columns, strict=True))
    roles = {at: role for role, at in file.sheet.roles.items()}
    fields = {at: own_field(column, domain.words) for at, column in columns.items()}
    headings = (
        SheetHeading(at, text, columns.get(at), roles.get(at), fields.get(at))
        for at, text in top.items()
    )
    return replace(opened, headings=tuple(headings), file=file)
