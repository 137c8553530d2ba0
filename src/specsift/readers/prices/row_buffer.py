"""Looking ahead in a table that streams."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from specsift.document.table import SheetRow
from specsift.errors import InputError


class RowBuffer:
    """Rows that can be looked at and put back. An error in reading them waits for its turn."""

    def __init__(self, rows: Iterable[SheetRow]) -> None:
        self._rest = iter(rows)
        self._ahead: deque[SheetRow] = deque()
        self.error: InputError | None = None

    def __iter__(self) -> Iterator[SheetRow]:
        while self._ahead:
            yield self._ahead.popleft()
        try:
            for row in self._rest:  # noqa: UP028, since `yield from` would close them
                yield row
        except InputError as error:
            self.error = error

    def peek(self, count: int) -> list[SheetRow]:
        """The next rows, which are still to be read."""
        rows = list(islice(self, count))
        self.put_back(rows)
        return rows

    def put_back(self, rows: list[SheetRow]) -> None:
        """Have these rows be read next."""
        self._ahead.extendleft(reversed(rows))
