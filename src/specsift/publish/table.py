"""Products as grouped tables for people to read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import BinaryIO, TextIO

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table

from specsift.publish.console import plain, show
from specsift.records import Failure, Found, Linked, Listed, Missing, Product, Spec, Variant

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


# Room for an address beside six numbers and a verdict.
_EXPLANATION_WIDTH = 160
# Descriptions run to pages, and would push the specifications off the screen.
_DESCRIPTION_CHARS = 240

_Section = tuple[str | None, list[tuple[str, str]]]


def write_tables(records: Iterable[Product | Failure], stream: BinaryIO) -> None:
    """Write one table a product, or a listing page. Failures are left for the caller to report."""
    show(_tables(record for record in records if isinstance(record, Product)), stream, gap=b"\n")


def explain(record: Found | Missing, stream: TextIO) -> None:
    """Print the pages that `find` considered, with each part of their scores."""
    title = plain(f"Candidates for {record.query.name}", "bold")
    table = Table(
        title=title,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    table.add_column("Document", overflow="fold")
    for part in "Borda", "Spec.", "URI", "Title", "Cont.", "Sum":
        table.add_column(part, justify="right", no_wrap=True)
    table.add_column("Verdict")
    for page in record.candidates:
        parts = page.borda, page.spec, page.uri, page.title, page.content, page.total
        style = "bold" if page.verdict == "chosen" else ""
        table.add_row(plain(page.url), *map(str, parts), page.verdict, style=style)
    Console(file=stream, width=None if stream.isatty() else _EXPLANATION_WIDTH).print(table)


def _tables(products: Iterable[Product]) -> Iterator[RenderableType]:
    for page, run in groupby(products, _listing_of):
        if page is None:
            yield from map(_table, run)
        else:
            yield listing_table([record for record in run if isinstance(record, Listed)])


def _listing_of(product: Product) -> str | None:
    """The page that lists a product, if a row can show all that is known of it."""
    is_row = isinstance(product, Listed) and not (product.specs or product.notes)
    return product.source if is_row else None


def _table(product: Product) -> Table:
    table = Table(box=box.ROUNDED, show_header=False)
    table.add_column(overflow="fold", max_width=40)
    table.add_column(overflow="fold")
    for heading, rows in _sections(product):
        if heading:
            table.add_row(plain(heading, "bold magenta"))
        for key, value in rows:
            table.add_row(plain(key, "cyan"), plain(value, "bold" if key == "Name" else ""))
        table.add_section()
    return table


def _sections(product: Product) -> Iterator[_Section]:
    description = " ".join((product.description or "").split())
    if len(description) > _DESCRIPTION_CHARS:
        description = f"{description[:_DESCRIPTION_CHARS]}…"
    yield (
        None,
        _known(
            ("Sought", product.query.name if isinstance(product, Found) else None),
            ("Name", product.name),
            ("Brand", product.brand),
            *_offer(product),
            ("Availability", product.availability),
            ("Category", product.category),
            ("Description", description),
            ("Image", product.image),
            ("Source", product.source),
            ("URL", product.url if product.url != product.source else None),
        ),
    )
    yield from _groups(product.specs)
    for variant in product.variants:
        rows = [(_grouped_key(spec), spec.value) for spec in variant.specs]
        yield f"Variant: {variant.name}", _known(*_offer(variant)) + rows
    if isinstance(product, Linked) and product.mentions:
        named = ((m.text, f"{m.kind} {m.name} {m.id or ''}".strip()) for m in product.mentions)
        yield "Mentions", list(dict.fromkeys(named))
    if product.notes:
        yield None, [("Note", note) for note in product.notes]


def _offer(item: Product | Variant) -> list[tuple[str, str | None]]:
    price = item.price and f"{item.price} {item.currency or ''}".strip()
    return [("SKU", item.sku), ("MPN", item.mpn), ("GTIN", item.gtin), ("Price", price)]


def _groups(specs: Iterable[Spec]) -> Iterator[_Section]:
    for group, members in groupby(specs, key=lambda spec: spec.group):
        yield group, [(spec.key, spec.value) for spec in members]


def _grouped_key(spec: Spec) -> str:
    return f"{spec.group} / {spec.key}" if spec.group else spec.key


def _known(*rows: tuple[str, str | None]) -> list[tuple[str, str]]:
    return [(key, value) for key, value in rows if value]
