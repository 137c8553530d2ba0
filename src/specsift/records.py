"""The immutable values that every part of specsift exchanges."""

from datetime import datetime
from typing import Literal, Self, cast

from msgspec import Struct

Origin = Literal["page", "markup", "script", "prose", "user"]
PageKind = Literal["product", "listing", "article", "error", "blocked", "scripted"]
Availability = Literal["InStock", "OutOfStock", "PreOrder"]
Bound = Literal["<", "<=", ">", ">="]

#: Any page may have a pair or two: a teaser's highlights, or a variant's colour and size.
MIN_SHEET_PAIRS = 3
#: So many are a product's own sheet even where something else on the page competes with them.
SURE_SHEET_PAIRS = 4


class Html(Struct, frozen=True):
    """A page already in memory. `url` resolves its relative links; `source` names its record.

    For bytes, `charset` is what the HTTP response declared, if anything.
    """

    content: str | bytes
    url: str | None = None
    source: str | None = None
    charset: str | None = None
    fetched_at: datetime | None = None

    @property
    def name(self) -> str:
        """The `source` of this page's record."""
        return self.source or self.url or "<html>"


class _Typed(Struct, frozen=True, gc=False, tag_field="type", repr_omit_defaults=True):
    """A value as it was printed, not converted."""


class _Measure(_Typed, frozen=True):
    """A value that may have a unit."""

    def to(self, unit: str) -> Self:
        """The value in another unit of the same kind, such as "lb" or "°F", without rounding.

        Raises `UsageError` if it has no unit, or one that cannot be converted to this one.
        """
        from specsift.normalize.conversion import in_unit

        return cast(Self, in_unit(cast("Quantity | Range | Dimensions", self), unit))


class Quantity(_Measure, frozen=True, tag="quantity"):
    """A number with its unit, or a count if it has none.

    With a `bound`, the true value only lies on that side of the number, as of "< 0.5 W".
    `condition` has the value's own words for when it holds, such as "with stand".
    """

    value: int | float
    unit: str | None = None
    bound: Bound | None = None
    condition: str | None = None


class Range(_Measure, frozen=True, tag="range"):
    """Everything from one number to another."""

    min: int | float
    max: int | float
    unit: str | None = None
    condition: str | None = None


class Dimensions(_Measure, frozen=True, tag="dimensions"):
    """Measures joined by "by", as of a box or a screen, in the order printed."""

    values: tuple[int | float, ...]
    unit: str | None = None
    condition: str | None = None


class Boolean(_Typed, frozen=True, tag="boolean"):
    """Yes or no."""

    value: bool


class Items(_Typed, frozen=True, tag="list"):
    """Several values under one key. An item that is plain text stays a string."""

    items: tuple[str | Quantity | Range | Dimensions | Boolean, ...]


Parsed = Quantity | Range | Dimensions | Boolean | Items


class Spec(Struct, frozen=True, kw_only=True):
    """One named property of a product, in the page's own words.

    `condition` has what its table says of when the value holds, such as "Max, IF = 1 A", and
    `symbol` is the key's sign in formulas, such as "VF".
    """

    key: str
    value: str
    group: str | None = None
    condition: str | None = None
    symbol: str | None = None
    attribute: str | None = None
    parsed: Parsed | None = None
    origin: Origin = "page"
    where: str | None = None
    confidence: float = 1.0
    sentence: str | None = None
    rule: str | None = None


class Variant(Struct, frozen=True, kw_only=True):
    """One model of a page that describes several. In a catalogue it has a product's `id`."""

    name: str
    id: str | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    price: str | None = None
    currency: str | None = None
    availability: Availability | None = None
    backorder: bool = False
    url: str | None = None
    image: str | None = None
    specs: tuple[Spec, ...] = ()


class Confidence(Struct, frozen=True, kw_only=True):
    """The chance, from 0 to 1, that each field of a page's record is right; null if not judged."""

    name: float | None = None
    brand: float | None = None
    sku: float | None = None
    price: float | None = None
    availability: float | None = None


class Product(Struct, frozen=True, kw_only=True):
    """What one page says of its main product, or of a thing of a domain pack's own `kind`.

    `backorder` marks a `PreOrder` product that is released, and waits for new stock. `page_kind`
    says what the page turned out to be; it is null for a record that is from no page.
    `wrapper_missed` says that a wrapper did not fit the page, or only in part. `product_type` is
    what the product is judged to be, such as "laptop"; `category` is the seller's own.
    """

    source: str
    id: str | None = None
    url: str | None = None
    fetched_at: datetime | None = None
    language: str | None = None
    kind: str | None = None
    page_kind: PageKind | None = None
    name: str | None = None
    brand: str | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    price: str | None = None
    currency: str | None = None
    availability: Availability | None = None
    backorder: bool = False
    category: str | None = None
    product_type: str | None = None
    image: str | None = None
    description: str | None = None
    variants: tuple[Variant, ...] = ()
    confidence: Confidence | None = None
    wrapper_missed: bool = False
    notes: tuple[str, ...] = ()
    specs: tuple[Spec, ...] = ()


class Listed(Product, frozen=True, kw_only=True):
    """One record of a listing page. `url` is its link, `where` its place on the page."""

    where: str | None = None
    next_page: str | None = None


class Mention(Struct, frozen=True, kw_only=True):
    """A name in a text, and what the catalogue calls it. Only a product has an `id`."""

    text: str
    kind: Literal["product", "brand", "market", "commodity"]
    name: str
    id: str | None = None
    sentence: str
    where: str | None = None


class Linked(Product, frozen=True, kw_only=True):
    """A record with the things of a catalogue that its text names."""

    mentions: tuple[Mention, ...]


class Source(Struct, frozen=True, kw_only=True):
    """One page or row that a catalogue's product was read from, with that seller's offer."""

    id: str
    source: str
    url: str | None = None
    site: str | None = None
    is_maker: bool = False
    name: str | None = None
    sku: str | None = None
    price: str | None = None
    currency: str | None = None
    availability: Availability | None = None
    backorder: bool = False
    priced_at: datetime | None = None
    first_read_at: datetime
    read_at: datetime
    vanished_at: datetime | None = None


class SourcedSpec(Spec, frozen=True, kw_only=True):
    """A specification in a catalogue, with the id of the source that states it."""

    source_id: str


class Disagreement(Struct, frozen=True):
    """What several sources state of one attribute. The first is the value that was taken."""

    attribute: str
    specs: tuple[SourcedSpec, ...]


class Merged(Product, frozen=True, kw_only=True):
    """A catalogue's product: what all its sources say, the most trusted first.

    `corrected` names the fields and attributes that hold the user's word. A model has the id of
    the product that lists it among its variants as its `family`.
    """

    specs: tuple[SourcedSpec, ...] = ()
    sources: tuple[Source, ...] = ()
    disagreements: tuple[Disagreement, ...] = ()
    corrected: tuple[str, ...] = ()
    family: str | None = None
    vanished_at: datetime | None = None


ChangeKind = Literal[
    "new",
    "new_source",
    "price",
    "availability",
    "spec",
    "field",
    "vanished",
    "source_vanished",
    "returned",
]


class Change(Struct, frozen=True, kw_only=True):
    """One event in a catalogue's history. `key` names the specification or field that changed.

    `by` tells the user's corrections from what a source itself has changed.
    """

    at: datetime
    kind: ChangeKind
    id: str
    name: str | None = None
    source: str
    site: str | None = None
    key: str | None = None
    old: str | None = None
    new: str | None = None
    old_currency: str | None = None
    currency: str | None = None
    by: Literal["source", "user"] = "source"


Likeness = Literal["gtin", "mpn", "code", "name"]


class Duplicate(Struct, frozen=True, kw_only=True):
    """Two products of a catalogue that may be one. `reason` says what they share."""

    id: str
    name: str | None = None
    other_id: str
    other_name: str | None = None
    reason: Likeness


class Removed(Struct, frozen=True, kw_only=True):
    """How many sources of products, and how many published prices, were deleted."""

    sources: int = 0
    prices: int = 0


class PriceRow(Struct, frozen=True, kw_only=True, gc=False):
    """One published price. Money is a decimal string, and `date` is YYYY-MM-DD."""

    source: str
    product: str
    variety: str | None = None
    category: str | None = None
    market: str | None = None
    region: str | None = None
    date: str | None = None
    price: str | None = None
    low: str | None = None
    high: str | None = None
    unit: str | None = None
    currency: str | None = None
    where: str | None = None
    origin: str | None = None


class Failure(Struct, frozen=True, kw_only=True):
    """An input that could not be read: `error` is for people, `code` for programs.

    `status` is the HTTP status, where a server answered with an error.
    """

    source: str
    error: str
    code: str
    status: int | None = None


class Query(Struct, frozen=True):
    """A product to find. `columns` holds its row of a list, under the list's own headings."""

    producer: str
    product: str
    site: str | None = None
    columns: dict[str, str] = {}

    @property
    def name(self) -> str:
        """How messages refer to this product."""
        return f"{self.producer} {self.product}".strip()


class Candidate(Struct, frozen=True, kw_only=True):
    """A page that was considered, with each part of its score and what became of it."""

    url: str
    borda: int
    spec: int
    uri: int
    title: int
    content: int
    total: int
    verdict: str


class Found(Product, frozen=True, kw_only=True):
    """The product that was asked for. `matched` is its name in the page's own words.

    It is `doubtful` if the page has no specifications, or may not be the product's own.
    """

    query: Query
    matched: str
    doubtful: bool = False
    candidates: tuple[Candidate, ...] = ()


class Missing(Failure, frozen=True, kw_only=True):
    """A product that was not found. `nearest` holds the site's names most like it."""

    query: Query
    nearest: tuple[str, ...] = ()
    candidates: tuple[Candidate, ...] = ()


class Cell(Struct, frozen=True, kw_only=True):
    """What one product says of one attribute, in the row's unit, and the `specs` that say it.

    `parsed` is null for plain text, and where the product states several different values.
    """

    text: str
    parsed: Parsed | None = None
    specs: tuple[Spec, ...] = ()


class Row(Struct, frozen=True, kw_only=True):
    """One attribute across the products. A cell is null where its product does not state it."""

    attribute: str
    label: str
    section: str
    unit: str | None
    agreement: Literal["same", "differs", "partial"]
    cells: tuple[Cell | None, ...]


class Comparison(Struct, frozen=True, kw_only=True):
    """Products side by side. `titles` and each row's cells follow the order of `products`."""

    titles: tuple[str, ...]
    products: tuple[Product, ...]
    rows: tuple[Row, ...]
    failures: tuple[Failure, ...] = ()


class AnswerRow(PriceRow, frozen=True, kw_only=True, gc=False):
    """A published price behind an answer, or a catalogue's product with the `specs` asked about."""

    id: str | None = None
    specs: tuple[Spec, ...] = ()


QuestionKind = Literal[
    "lookup", "extreme", "comparison", "average", "median", "spread", "count", "trend"
]


class Understood(Struct, frozen=True, kw_only=True):
    """How a question was read. `corrected` maps typed words to those taken for them."""

    language: Literal["en", "zh"]
    kind: QuestionKind | None = None
    products: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    corrected: dict[str, str] = {}
    ignored: tuple[str, ...] = ()


class Answer(Struct, frozen=True, kw_only=True):
    """A sentence and the rows behind it. If not `answered`, `text` says why.

    A `value` that is a price is in `currency` per `unit`; any other is in `unit`.
    """

    question: str
    answered: bool
    text: str
    value: float | None = None
    unit: str | None = None
    currency: str | None = None
    direction: Literal["up", "down", "same"] | None = None
    rows: tuple[AnswerRow, ...] = ()
    understood: Understood
    nearest: tuple[str, ...] = ()


#: What a filled cell holds.
CellValue = bool | int | float | str


class Evidence(Struct, frozen=True, kw_only=True):
    """Where a cell's value stands, in the document's own words. `key` is null in running text."""

    key: str | None
    value: str
    condition: str | None = None
    source: str
    where: str | None = None
    confidence: float


class Alternative(Struct, frozen=True):
    """A value that a cell could hold, and where it stands."""

    value: CellValue
    evidence: Evidence


class Filled(Struct, frozen=True, kw_only=True):
    """One row of a user's sheet: under each heading its value, or null.

    `evidence` has the cells that specsift filled, and `doubtful` the values that it left out, as
    unsure or as another source's. `error` and `code` say why a row gave nothing.
    """

    row: int
    source: str | None = None
    model: str | None = None
    values: dict[str, CellValue | None]
    evidence: dict[str, Evidence] = {}
    doubtful: dict[str, tuple[Alternative, ...]] = {}
    error: str | None = None
    code: str | None = None


def wrapper_rule(number: int) -> str:
    """The `rule` of a pair that a catalogue's wrapper has added to a sheet."""
    return f"wrapper {number}"
