"""How records are laid out as a table."""

from collections.abc import Iterable
from typing import Literal, get_args

from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.normalize.columns import parse_columns

Rows = Literal["products", "specs"]
System = Literal["metric", "imperial"]


class Layout:
    """One product or one specification a row; all attributes or the user's; in which units."""

    def __init__(
        self,
        domain: Domain,
        rows: Rows | None = None,
        columns: str | Iterable[str] | None = None,
        units: System | None = None,
    ) -> None:
        for name, value, kind in ("rows", rows, Rows), ("units", units, System):
            if value is not None and value not in get_args(kind):
                raise UsageError(f"{name} is {value!r}; give {' or '.join(get_args(kind))}")
        if rows == "specs" and (columns is not None or units):
            raise UsageError(
                "one specification a row shows values as printed; drop the other option"
            )
        self.domain = domain
        self.rows = rows
        self.columns = () if columns is None else parse_columns(columns, domain)
        self.system = units
        chosen = {"rows": rows, "columns": columns, "units": units}
        #: The options by which the user asked for anything in particular.
        self.given = tuple(name for name, value in chosen.items() if value)
