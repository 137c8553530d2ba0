"""What an uploaded table holds, as it will be read, before anything is stored."""

import codecs
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from datetime import date
from itertools import islice

from msgspec.structs import replace

from specsift.api.client import client_of
from specsift.batch.parts import parts_of
from specsift.errors import InputError, UsageError
from specsift.finder.search import shown
from specsift.records import Failure, Html, PriceRow, Product
from specsift.sources.content import HEAD_BYTES, OFFICE_FILES, is_pdf, opens_as_html
from specsift.sources.encodings import decoded
from specsift.sources.formats import Format, format_of, named_as_workbook
from specsift.sources.streams import open_stream
from specsift.web.jobs.adding import listed
from specsift.web.jobs.job import Kind, Order, Preview
from specsift.web.services.context import AppContext

# So many products and prices show what kind of table a file is. A market lists hundreds a day.
_PRODUCTS, _PRICES = 20, 2000
_SHOWN = 3
# One measure may be a user's own column, such as a shelf's width. Two make a table of products.
_LIST_MEASURES = 1
# In a file of prices at least this share of the rows is of a product that has come before.
_REPEATED = 0.2
_SAMPLE_BYTES, _SAMPLE_CHARS = 2**16, 48
# What spreadsheets write where they do not write UTF-8.
_ENCODINGS = "cp1252 cp1250 cp1251 cp1253 cp1254 gb18030 cp950 cp932 cp949".split()
_ANSWERS = {"dates": ("dmy", "mdy"), "decimal": (".", ",")}
_PRICE_FIELDS = ("product", "variety", "market", "date", "price", "low", "high", "currency", "unit")


def is_table(file: Html) -> bool:
    """Whether a file is a workbook or plain text, which several readers could take."""
    head = file.content[:HEAD_BYTES]
    if isinstance(head, str) or is_pdf(head):
        return False
    if opens_as_html(head):
        return named_as_workbook(file.name)
    with suppress(InputError), open_stream(file) as stream:
        return format_of(stream, downloaded=True) in (Format.TABLES, Format.TEXT)
    return False


def kind_of(file: Html, context: AppContext) -> Kind:
    """Whether a table most likely has prices, products, or names of products to find."""
    order = Order(kind="products")
    products = [row for row in _products(file, order, context) if isinstance(row, Product)]
    measures = max((_measures(context, product) for product in products), default=0)
    is_described = measures > _LIST_MEASURES
    order = _assuming(order, _open_questions(file, order, context))
    prices = _rows(_prices(file, order, context)[0])
    if _are_quotations(prices, products, is_described):
        return "prices"
    if not is_described and not any(product.price for product in products):
        with suppress(UsageError):
            listed(file, order, [], context.domain.words)
            return "list"
    return "products"


def preview_of(file: Html, order: Order, context: AppContext) -> Preview:
    """What an order makes of a table's first rows."""
    try:
        make = {"prices": _of_prices, "list": _of_list}.get(order.kind, _of_products)
        preview = make(file, order, context)
    except UsageError as error:
        preview = Preview(error=str(error))
    return replace(preview, encodings=encodings_of(file))


def encodings_of(file: Html) -> dict[str, str]:
    """For text that is not Unicode, a sample in each encoding that fits. "" is the detected one."""
    with suppress(InputError), open_stream(file) as stream:
        if stream.encoding != "utf-8" or stream.head.startswith(OFFICE_FILES):
            return {}
        lines = stream.body.read(_SAMPLE_BYTES).splitlines()[:_PRICES]
        odd = next((n for n, line in enumerate(lines) if not _fits(line, "utf-8")), None)
        if odd is None:
            return {}
        samples = {"": _detected(file, odd)}
        for name in _ENCODINGS:
            if all(_fits(line, name) for line in lines):
                samples[name] = _sample(lines[odd].decode(name, "replace"))
        first_of = {text: name for name, text in reversed(samples.items())}
        return {name: text for name, text in samples.items() if first_of[text] == name}
    return {}


def _fits(line: bytes, encoding: str) -> bool:
    try:
        codecs.getincrementaldecoder(encoding)().decode(line)  # the last line may be cut short
    except UnicodeError:
        return False
    return True


def _detected(file: Html, line: int) -> str:
    with suppress(InputError, IndexError), open_stream(file) as stream:
        text = next(decoded(stream, None))
        return _sample(text.encode().splitlines()[line].decode())
    return "not readable"


def _sample(line: str) -> str:
    first = next((n for n, letter in enumerate(line) if not letter.isascii()), 0)
    return line[max(first - _SAMPLE_CHARS // 4, 0) :][:_SAMPLE_CHARS]


def _measures(context: AppContext, product: Product) -> float:
    """How many of a row's cells are specifications. One without a unit may be the user's own."""
    known = context.domain.attributes
    typed = context.reader.read(product)
    specs = typed.specs if isinstance(typed, Product) else ()
    return sum(1 if getattr(s.parsed, "unit", None) else (s.attribute in known) / 2 for s in specs)


def _are_quotations(prices: list[PriceRow], products: list[Product], is_described: bool) -> bool:
    """A supplier's sheet has prices too, and may have a date. But it lists each product once."""
    if 2 * sum(bool(row.market or row.region or row.date) for row in prices) <= len(prices):
        return False
    goods = {(row.product, row.variety) for row in prices}
    quoted = {(row.product, row.variety, row.market, row.region, row.date) for row in prices}
    if len(quoted) - len(goods) >= _REPEATED * len(quoted):
        return True
    if is_described or any(product.gtin or product.mpn or product.sku for product in products):
        return False
    is_traded = any(row.market or row.region or row.unit for row in prices)
    return is_traded or not any(product.brand for product in products)


def _products(file: Html, order: Order, context: AppContext) -> list[Product | Failure]:
    with closing(parts_of([file], encoding=order.encoding, words=context.domain.words)) as parts:
        return [part for part in islice(parts, _PRODUCTS) if isinstance(part, Product | Failure)]


def _prices(
    file: Html, order: Order, context: AppContext
) -> tuple[list[PriceRow | Failure], list[str]]:
    with closing(client_of(context.unstored).prices(file, **order.price_options)) as run:
        return list(islice(run, _PRICES)), run.notes


def _open_questions(file: Html, order: Order, context: AppContext) -> tuple[str, ...]:
    """The fewest options of `prices` that must be given for the file to be read."""
    rest = {name: value for name, value in order.stated.items() if name not in _ANSWERS}
    for names in (), ("dates",), ("decimal",):
        records, _ = _prices(file, _assuming(replace(order, stated=rest), names), context)
        if not any(isinstance(r, Failure) and r.code == "ambiguous" for r in records):
            return names
    return tuple(_ANSWERS)


def _assuming(order: Order, questions: Iterable[str]) -> Order:
    """The order with some answer to each question that the user has yet to answer."""
    return replace(order, stated={name: _ANSWERS[name][0] for name in questions} | order.stated)


def _rows(records: Iterable[PriceRow | Failure]) -> list[PriceRow]:
    return [record for record in records if isinstance(record, PriceRow)]


def _of_products(file: Html, order: Order, context: AppContext) -> Preview:
    records = _products(file, order, context)
    products = [record for record in records if isinstance(record, Product)]
    rows = [
        (
            *(p.name, p.brand, p.gtin or p.mpn or p.sku),
            p.price and f"{p.price} {p.currency or ''}",
            "; ".join(f"{spec.key}: {spec.value}" for spec in p.specs[:_SHOWN]),
        )
        for p in products
    ]
    notes = dict.fromkeys(note for product in products for note in product.notes)
    return _table(("name", "brand", "code", "price", "specifications"), rows, notes, records)


def _of_list(file: Html, order: Order, context: AppContext) -> Preview:
    notes: list[str] = []
    queries = listed(file, order, notes, context.domain.words)
    rows = [(query.producer, query.product, shown(query).site) for query in queries[:_SHOWN]]
    return _table(("maker", "model", "site"), rows, notes, ())


def _of_prices(file: Html, order: Order, context: AppContext) -> Preview:
    asked = _open_questions(file, order, context)
    order = _assuming(order, asked)
    records, notes = _prices(file, order, context)
    rows = [tuple(getattr(row, name) for name in _PRICE_FIELDS) for row in _rows(records)[:_SHOWN]]
    questions = {name: _readings(file, order, name, context) for name in asked}
    return replace(_table(_PRICE_FIELDS, rows, notes, records), questions=questions)


def _readings(file: Html, order: Order, option: str, context: AppContext) -> dict[str, str]:
    """What each answer makes of the first date or price on which they differ."""

    def told(answer: str) -> list[str]:
        rows = _rows(
            _prices(file, replace(order, stated=order.stated | {option: answer}), context)[0]
        )
        if option == "dates":
            return [_spelt(row.date) for row in rows if row.date]
        return [price for row in rows if (price := row.price or row.low)]

    pairs = zip(*map(told, _ANSWERS[option]), strict=False)
    differing = next((pair for pair in pairs if len(set(pair)) > 1), ("", ""))
    return dict(zip(_ANSWERS[option], differing, strict=True))


def _spelt(day: str) -> str:
    return date.fromisoformat(day).strftime("%d %B %Y").lstrip("0")


def _table(
    headings: Sequence[str],
    rows: Sequence[tuple[str | None, ...]],
    notes: Iterable[str],
    records: Sequence[object],
) -> Preview:
    """The columns that have something. Without rows, the first failure says why."""
    used = [n for n in range(len(headings)) if any(row[n] for row in rows[:_SHOWN])]
    errors = (record.error for record in records if isinstance(record, Failure))
    return Preview(
        headings=tuple(headings[n] for n in used),
        rows=tuple(tuple(row[n] for n in used) for row in rows[:_SHOWN]),
        notes=tuple(islice(notes, _SHOWN)),
        error=None if rows else next(errors, "the table has no rows; add some under its headings"),
    )
