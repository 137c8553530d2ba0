"""A CSV file or a workbook's sheet as a table of prices."""

from msgspec.structs import replace

from specsift.document.rows import Table
from specsift.readers.prices.context import Context, context_of
from specsift.readers.prices.tables import Places, Setting, TableReader


def read_price_table(table: Table, setting: Setting) -> TableReader:
    """The table's prices and unreadable rows, lazily. A sheet may be named for a market or day."""
    around = Context()
    if table.sheet:
        around = context_of([table.sheet], setting.names, setting.order or "dmy")
        if setting.names.sort_of(table.sheet) == "region":
            around = replace(around, market=table.sheet)
    places = Places(
        table.source,
        lambda number: table.place(row=number),
        lambda column: (table.column_reference(column).replace("%", "%%") + "%d").__mod__,
    )
    return TableReader(table.rows, places, setting, around)
