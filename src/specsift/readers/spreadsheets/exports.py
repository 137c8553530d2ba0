"""What specsift's own tables hold besides products, so that they can be edited and read again."""

import re
from collections.abc import Sequence
from typing import get_args

from specsift.document.table import SheetRow, Table
from specsift.errors import ErrorCode, InputError
from specsift.readers.spreadsheets.products import ProductCells

#: The columns that say how each record came about.
OUTCOME = ("status", "source", "remarks")
#: The last column of a comparison.
AGREEMENT = "agreement"

_CATALOGUE_ID = re.compile(r"p[0-9]+")
_TRACES = ["attribute", "product", "group", "key", "value", "source", "where"]
_CODES = frozenset(get_args(ErrorCode))


def only_repeats(table: Table, sample: Sequence[SheetRow]) -> bool:
    """Whether this is the sheet that traces a comparison, whose products are on the one before."""
    return table.sheet == "sources" and bool(sample) and sample[0].cells == _TRACES


def without_outcome(entry: ProductCells) -> ProductCells | InputError:
    """The entry with its outcome as notes, or the error that its row stands for."""
    outcome = {c.heading.key: c.text for c in entry.cells if c.heading.key in OUTCOME}
    status, source, remarks = (outcome.get(key, "") for key in OUTCOME)
    if status in _CODES and remarks:
        cause = remarks.removeprefix(f"{source}: ")
        return InputError(source or entry.source, status, cause)  # type: ignore[arg-type]
    if status not in ("read", "found") or not source:
        return entry
    cells = [cell for cell in entry.cells if not _is_bookkeeping(cell.heading.key, cell.text)]
    return ProductCells(entry.source, cells, (f"First read from {source}.", *remarks.splitlines()))


def _is_bookkeeping(key: str, text: str) -> bool:
    if key == "id":  # a list that `find` was given may have ids of its own
        return bool(_CATALOGUE_ID.fullmatch(text))
    return key in (*OUTCOME, "offers", "next_page")
