"""Records as a pandas or Polars frame, in which each column has one type."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from importlib import import_module
from itertools import chain
from typing import Any

from msgspec.structs import asdict

from specsift.errors import UsageError
from specsift.knowledge.domain import Folders, load_domain
from specsift.normalize.cells import price_number
from specsift.publish.chosen import ChosenColumns
from specsift.publish.grids import Grid, Value, cell_value, text_of
from specsift.publish.layout import Layout, System
from specsift.publish.sheet import product_grid
from specsift.records import Boolean, Cell, Failure, Filled, PriceRow, Product

Records = Product | Iterable[Product | Failure] | Iterable[PriceRow | Failure] | Iterable[Filled]
_Column = tuple[str, type, list[Any]]

# Beyond this a whole number fits no column of integers.
_LARGEST_INT = 2**63 - 1
_MONEY = ("price", "low", "high")


def to_pandas(
    records: Records,
    *,
    columns: str | Iterable[str] | None = None,
    units: System | None = None,
    domain: Folders = (),
) -> Any:
    """A pandas frame with a row for each product or variant, published price or filled row.

    A quantity's column holds numbers in the unit that heads it, as in "weight (kg)", and yes or no
    is a boolean. What is not of its column's type, such as a range, stands in a column beside it,
    as "weight (kg) text". `columns` and `units` are those of `save`.
    """
    pandas = _library("pandas")
    types = {bool: "boolean", int: "Int64", float: "Float64", str: "string", date: "datetime64[s]"}
    found = _columns(records, Layout(load_domain(domain), None, columns, units))
    return pandas.DataFrame({n: pandas.array(cells, dtype=types[kind]) for n, kind, cells in found})


def to_polars(
    records: Records,
    *,
    columns: str | Iterable[str] | None = None,
    units: System | None = None,
    domain: Folders = (),
) -> Any:
    """As `to_pandas`, but a Polars frame."""
    polars = _library("polars")
    found = _columns(records, Layout(load_domain(domain), None, columns, units))
    return polars.DataFrame([polars.Series(name, cells, dtype=kind) for name, kind, cells in found])


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise UsageError(f"to_{name} needs {name}; run: pip install {name}") from error


def _columns(records: Records, layout: Layout) -> Iterator[_Column]:
    grid = _grid([records] if isinstance(records, Product) else list(records), layout)
    rows = list(grid.rows)
    for place, name in enumerate(grid.headings):
        yield from _typed(name, [None if row[place] == "" else row[place] for row in rows])


def _grid(records: list[Any], layout: Layout) -> Grid:
    kinds = {type(record) for record in records if not isinstance(record, Failure)}
    if all(issubclass(kind, Product) for kind in kinds):
        if layout.columns:
            return ChosenColumns(records, layout, _cell_value).grid
        return product_grid(records, layout, _cell_value)
    if not (kinds == {Filled} or all(issubclass(kind, PriceRow) for kind in kinds)):
        raise UsageError("a frame is of products, of prices or of filled rows; give one of these")
    if layout.given:
        raise UsageError("columns and units are for products; drop them")
    rows = list(map(_row, records))
    names = list(dict.fromkeys(chain.from_iterable(rows)))
    return Grid("records", names, ([*map(row.get, names)] for row in rows))


def _row(record: Filled | PriceRow | Failure) -> dict[str, Any]:
    if isinstance(record, Failure):
        return {"source": record.source, "error": record.error}
    if isinstance(record, Filled):
        said = {"source": record.source, "model": record.model, "error": record.error}
        return said | record.values
    row = {name: value for name, value in asdict(record).items() if name != "specs"}
    amounts = {name: price_number(row[name]) for name in _MONEY if row[name]}
    return row | amounts | {"date": record.date and date.fromisoformat(record.date)}


def _cell_value(cell: Cell | None, unit: str | None) -> Value:
    if cell and isinstance(cell.parsed, Boolean):
        return cell.parsed.value
    return cell_value(cell, unit)


def _typed(name: str, cells: Sequence[Any]) -> Iterator[_Column]:
    """The column in the type of at least half its values, and then the others as text."""
    kinds = [float if type(cell) is int else type(cell) for cell in cells if cell is not None]
    kind = next((k for k in (float, bool, date) if 2 * kinds.count(k) >= len(kinds) > 0), str)
    is_measured = name.endswith(")") and float in kinds
    if name in _MONEY or is_measured:
        kind = float
    if kind is str:
        yield name, str, list(map(_text, cells))
        return
    fitting = (int, float) if kind is float else (kind,)
    own = [cell if type(cell) in fitting else None for cell in cells]
    are_whole = all(type(c) is int and abs(c) <= _LARGEST_INT for c in own if c is not None)
    if kind is float and are_whole and not (name in _MONEY or is_measured):
        yield name, int, own
    else:
        yield name, kind, [float(cell) if type(cell) is int else cell for cell in own]
    rest = [_text(cell) if kept is None else None for cell, kept in zip(cells, own, strict=True)]
    if any(rest):
        yield f"{name} text", str, rest


def _text(cell: Any) -> str | None:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return None if cell is None else text_of(cell)
