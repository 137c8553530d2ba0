"""A job: what was asked for, and how far it has come."""

from datetime import UTC, datetime
from typing import Any, Literal
from uuid import uuid4

from msgspec import Struct, field
from msgspec.structs import replace

from specsift.sources.http.addresses import shown_address

Kind = Literal["products", "crawl", "list", "prices", "fill"]
State = Literal[
    "draft", "waiting", "running", "done", "cut_short", "stopped", "interrupted", "failed", "undone"
]


class Order(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What to do with some `urls`, and with the job's uploaded `files`.

    The other fields are the arguments of `find`, `extract` and `fill`, and `stated` has those of
    `prices`. A list without a file is the one product `maker` and `model`. `sheet` is that one of
    the files which is filled. `other_tables` came with the same name, so are other sellers' lists.
    """

    kind: Kind
    urls: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    encoding: str | None = None
    maker: str = ""
    model: str = ""
    site: str | None = None
    supplier: str | None = None
    is_partial: bool = False
    other_tables: tuple[str, ...] = ()
    stated: dict[str, str] = {}
    sheet: str = ""
    tab: str | None = None
    read_as: dict[str, str] = {}
    pins: dict[str, str] = {}
    uses_catalogue: bool = False
    finds: bool = False

    @property
    def price_options(self) -> dict[str, Any]:
        """The arguments for `prices`."""
        return {**self.stated, "encoding": self.encoding}

    def without_logins(self) -> "Order":
        """The order as it may be shown or written down."""
        site = self.site and shown_address(self.site)
        return replace(self, urls=tuple(map(shown_address, self.urls)), site=site)


class Preview(Struct, frozen=True, kw_only=True):
    """The first `rows` of a table as they are understood, and what is open to doubt.

    `encodings` has what each choice makes of a sample, and `questions` has the same for each
    option of `prices` without which the table cannot be read.
    """

    headings: tuple[str, ...] = ()
    rows: tuple[tuple[str | None, ...], ...] = ()
    questions: dict[str, dict[str, str]] = {}
    encodings: dict[str, str] = {}
    notes: tuple[str, ...] = ()
    error: str | None = None


class Problem(Struct, frozen=True):
    """Why something was not stored or, if it `is_doubt`, why it needs a look at `link`."""

    text: str
    is_doubt: bool = False
    link: str | None = None


class Job(Struct, kw_only=True):
    """`run` is its name in the catalogue's journal. `latest` has the last products' ids and names.

    `done` counts the rows or sources that have a result, of a `total` if that is known. `nearest`
    has the keys most like each heading under which nothing was filled.
    """

    id: int
    title: str
    order: Order
    preview: Preview | None = None
    state: State = "draft"
    run: str = field(default_factory=lambda: uuid4().hex)
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    total: int | None = None
    done: int = 0
    pages: int = 0
    documents: int = 0
    products: int = 0
    vanished: int = 0
    prices: int = 0
    latest: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    nearest: dict[str, tuple[str, ...]] = {}
    error: str | None = None

    @property
    def is_active(self) -> bool:
        """Whether it has begun and has yet to end."""
        return self.state in ("waiting", "running")

    @property
    def is_unfinished(self) -> bool:
        """Whether it ended before its work did."""
        return self.state in ("cut_short", "stopped", "interrupted")

    @property
    def is_open(self) -> bool:
        """Whether it has stored nothing, so that its order may be changed."""
        is_empty = self.state == "failed" and not (self.products or self.prices or self.vanished)
        return is_empty or self.state in ("draft", "undone")
