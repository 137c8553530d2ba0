"""A listing page's records as one table for people to read."""

from collections.abc import Callable, Sequence

from rich import box
from rich.console import Group
from rich.table import Table

from specsift.publish.console import plain
from specsift.records import Listed

_COLUMNS: dict[str, Callable[[Listed], str | None]] = {
    "Name": lambda record: record.name,
    "Price": lambda record: record.price and f"{record.price} {record.currency or ''}".strip(),
    "Availability": lambda record: record.availability,
    "URL": lambda record: record.url,
}


def listing_table(records: Sequence[Listed]) -> Group:
    """A row for each record of one page, between the page's name and the next one's address."""
    table = Table(box=box.ROUNDED)
    cells = {name: cell for name, cell in _COLUMNS.items() if any(map(cell, records))}
    for name in cells:
        is_price = name == "Price"
        table.add_column(
            name, overflow="fold", justify="right" if is_price else "left", no_wrap=is_price
        )
    for record in records:
        table.add_row(*(plain(cell(record) or "") for cell in cells.values()))
    first = records[0]
    onward = [plain(f"Next page: {first.next_page}")] if first.next_page else []
    return Group(plain(first.source, "bold"), table, *onward)
