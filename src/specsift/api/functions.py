"""The public functions that read, learn and write. Each makes a `Client` for one call."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from specsift.api.client import Client
from specsift.bulletins import MAX_PAGES

if TYPE_CHECKING:
    from collections import Counter
    from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
    from datetime import date as Date

    from specsift.batch.records import Path
    from specsift.bulletins.run import Prices
    from specsift.crawler.engine import Crawl
    from specsift.finder.options import FindOptions
    from specsift.knowledge.domain import Folders
    from specsift.learning.rules.run import Lesson
    from specsift.learning.terms import LearntTerms
    from specsift.normalize.dates import Order as DateOrder
    from specsift.publish.layout import Rows, System, Vocabulary
    from specsift.readers.wrappers import Wrapper
    from specsift.records import (
        Comparison,
        Failure,
        Found,
        Listed,
        Missing,
        Product,
        Query,
    )
    from specsift.sources.http.options import FetchOptions
    from specsift.sources.inputs import Source


def fill(
    sheet: Any,
    sources: Source | Iterable[Source] = (),
    *,
    pins: Mapping[str, str] | None = None,
    read_as: Mapping[str, str] | None = None,
    tab: str | None = None,
    find: bool = False,
    options: FindOptions | None = None,
    state: Path | None = None,
    restart: bool = False,
    encoding: str | None = None,
    domain: Folders = (),
    db: Path | None = None,
    fetch: FetchOptions | None = None,
) -> Any:
    """Fill the empty cells of a sheet, each with one value under its heading or with none.

    `sheet` is a CSV file or workbook, which gives a `Filling`, or a pandas or Polars frame, which
    gives a filled copy. A list of headings, a JSON Schema, a dataclass or a Pydantic model gives a
    `Filling` with a row for each product of the `sources`.

    A row without a source of its own is matched to the products of `sources` and of the catalogue
    `db`. If neither is given, or with `find`, it is sought on its maker's site under `options`.
    `pins` ties headings to keys, `read_as` gives a file's headings other wordings, and `tab` names
    a workbook's sheet. With a `state` file an interrupted run goes on where it stopped, unless
    `restart` is set. Raises `UsageError` for a mistake in the headings, before anything is read.
    """
    with Client(domain=domain, db=db, fetch=fetch) as client:
        return client.fill(
            sheet,
            sources,
            pins=pins,
            read_as=read_as,
            tab=tab,
            find=find,
            options=options,
            state=state,
            restart=restart,
            encoding=encoding,
        )


def extract(
    sources: Source | Iterable[Source],
    *,
    wrapper: Wrapper | Path | None = None,
    encoding: str | None = None,
    domain: Folders = (),
    db: Path | None = None,
    explain: bool = False,
    all_pages: bool = False,
    passed_over: Counter[str] | None = None,
    model: str | Iterable[str] = (),
    supplier: str | None = None,
    partial: bool = False,
    workers: int | None = None,
    fetch: FetchOptions | None = None,
) -> Generator[Product | Failure, None, None]:
    """One record for each product of the sources, lazily and in input order.

    A source is the path of a file or folder, a URL, `"-"` for standard input, or `Html`. It may
    hold a page, a PDF, a spreadsheet or JSON Lines, or be a WARC, ZIP or tar archive. What cannot
    be read gives a `Failure`, and the batch goes on. `wrapper` reads the pages, as far as it fits
    them. `domain` names domain packs. With `db`, each product is stored in that catalogue before
    it is given, and the catalogue's wrappers and keys are used and added to. `explain` notes in
    each page's record which way it was read. `encoding` is that of CSV files, which is otherwise
    detected. Of a source with several models, `model` chooses some, each as its own record.

    In a catalogue, a table replaces its seller's last one. `supplier` names that seller, and
    `partial` says that the table has only some of the rows, so that the others do not vanish.

    An archive's pages that are no product's give no record, unless `all_pages` is set; they are
    counted in `passed_over`, by archive. `workers` is the number of processes. By default a large
    input gets one for each core, but not with `db`, and not if `sources` is an iterator, as that
    would be read ahead.
    """
    with Client(domain=domain, db=db, fetch=fetch) as client:
        return client.extract(
            sources,
            wrapper=wrapper,
            encoding=encoding,
            explain=explain,
            all_pages=all_pages,
            passed_over=passed_over,
            model=model,
            supplier=supplier,
            partial=partial,
            workers=workers,
        )


def extract_one(
    source: Source,
    *,
    wrapper: Wrapper | Path | None = None,
    encoding: str | None = None,
    domain: Folders = (),
    fetch: FetchOptions | None = None,
) -> Product:
    """The one product of a source. Raises `InputError` if it cannot be read."""
    with Client(domain=domain, fetch=fetch) as client:
        return client.extract_one(source, wrapper=wrapper, encoding=encoding)


def listing(
    sources: Source | Iterable[Source],
    *,
    base_url: str | None = None,
    template: Path | None = None,
    domain: Folders = (),
    db: Path | None = None,
    fetch: FetchOptions | None = None,
) -> Generator[Listed | Failure, None, None]:
    """One record for each product that the pages list, lazily and in order.

    Sources are those of `extract`. Links are resolved against a page's own address, or else
    `base_url`; with neither they stay as written. A page that lists nothing gives a `Failure`
    that says why, and the batch goes on. `template` is the path of a template, whose links are not
    followed. With `db`, each record is stored there, and adds to what is known of its product.
    """
    with Client(domain=domain, db=db, fetch=fetch) as client:
        return client.listing(sources, base_url=base_url, template=template)


def find(
    producer: str,
    product: str,
    site: str | None = None,
    *,
    domain: Folders = (),
    db: Path | None = None,
    options: FindOptions | None = None,
    fetch: FetchOptions | None = None,
) -> Found | Missing:
    """A product from its maker's own specification page, or why that was not found.

    `product` is a model's name, a part number or a GTIN. Without `site`, search engines are asked.
    """
    with Client(domain=domain, db=db, fetch=fetch) as client:
        return client.find(producer, product, site, options=options)


def find_all(
    queries: Path | Iterable[Query],
    *,
    state: Path | None = None,
    restart: bool = False,
    encoding: str | None = None,
    domain: Folders = (),
    db: Path | None = None,
    options: FindOptions | None = None,
    fetch: FetchOptions | None = None,
) -> Generator[Found | Missing, None, None]:
    """A record for each query, or each row of a CSV file or workbook, in their order.

    The searches run concurrently and share their pages. Each product found is kept in the file
    `state`, if given, and a later call takes it from there unless `restart` is set. With `db`, it
    is also stored in that catalogue, whose wrappers and known keys help to read the pages.
    `encoding` is that of a CSV file, which is otherwise detected.
    """
    with Client(domain=domain, db=db, fetch=fetch) as client:
        return client.find_all(
            queries, state=state, restart=restart, encoding=encoding, options=options
        )


def crawl(
    url: str | None = None,
    *,
    template: Path | None = None,
    pages: str | int | None = None,
    limit: int | None = None,
    db: Path | None = None,
    restart: bool = False,
    replay: bool = False,
    domain: Folders = (),
    fetch: FetchOptions | None = None,
) -> Crawl:
    """One record for each product of a category, a site or a sitemap, lazily.

    `template` is the path of a template, whose address and range `url` and `pages` replace.
    `pages` is a range of the listing such as "1-3", and `limit` a number of products. With `db`,
    a crawl that was stopped goes on, unless told to `restart`; `replay` first gives its earlier
    records again. A page that cannot be read gives a `Failure`, and the crawl goes on.
    """
    with Client(db=db, domain=domain, fetch=fetch) as client:
        return client.crawl(
            url, template=template, pages=pages, limit=limit, restart=restart, replay=replay
        )


def compare(
    sources: Source | Iterable[Source | Product | Failure],
    *,
    columns: str | Iterable[str] | None = None,
    units: System | None = None,
    diff: bool = False,
    db: Path | None = None,
    model: str | Iterable[str] = (),
    encoding: str | None = None,
    domain: Folders = (),
    fetch: FetchOptions | None = None,
) -> Comparison:
    """Products side by side, from anything that `extract` reads or from records.

    `columns` chooses attributes and units, as in "weight:kg,color". `diff` leaves out the rows on
    which all agree. Sources that cannot be read are listed in `failures`. With `db`, a source may
    be the name or id of a product in that catalogue. `encoding` and `model` are as for `extract`.
    """
    with Client(db=db, domain=domain, fetch=fetch) as client:
        return client.compare(
            sources, columns=columns, units=units, diff=diff, model=model, encoding=encoding
        )


def prices(
    sources: Source | Iterable[Source],
    *,
    market: str | None = None,
    unit: str | None = None,
    currency: str | None = None,
    product: str | None = None,
    date: str | Date | None = None,
    dates: DateOrder | None = None,
    decimal: Literal[".", ","] | None = None,
    replace: bool = False,
    follow: bool = False,
    max_pages: int = MAX_PAGES,
    wrapper: Path | Wrapper | None = None,
    encoding: str | None = None,
    domain: Folders = (),
    db: Path | None = None,
    fetch: FetchOptions | None = None,
) -> Prices:
    """The prices in pages, URLs, reports, CSV files and workbooks, lazily and in order.

    `market`, `unit`, `currency`, `product` and `date` hold where no column says otherwise.
    `dates` ("dmy", "mdy" or "ymd") and `decimal` settle 01/02/27 and 1.250. `replace` drops all
    that `db` has from these sources. `follow` also reads a URL's next and sibling pages. A row or
    a source that cannot be read gives a `Failure`, and the rest go on. Rows are stored in `db` as
    they are iterated over. `encoding` is that of CSV and text files, which is otherwise detected.
    """
    with Client(domain=domain, db=db, fetch=fetch) as client:
        return client.prices(
            sources,
            market=market,
            unit=unit,
            currency=currency,
            product=product,
            date=date,
            dates=dates,
            decimal=decimal,
            replace=replace,
            follow=follow,
            max_pages=max_pages,
            wrapper=wrapper,
            encoding=encoding,
        )


def learn_wrapper(
    source: Source | Iterable[Product],
    other: Source | None = None,
    *,
    keys: str | Sequence[str] = (),
    related: bool = False,
    selective: bool = False,
    db: Path | None = None,
    fetch: FetchOptions | None = None,
) -> Wrapper:
    """A wrapper for a template, from one of its pages or from examples.

    Examples are product records, or a JSON Lines file of them, each with a `source` page and the
    values wanted from it. For a page, the blocks are those with one of `keys`, or those whose keys
    `other` has too, or else those with known keys. `related` seeks `other` on the page's site.
    Unless `selective`, the rest of the page's sheet is taken as well. With `db`, that catalogue's
    keys count as known, and it keeps the wrapper as one taught for the pages' site.

    Raises `InputError` if a page cannot be read or teaches nothing, and its subclass
    `ExamplesMissed` if an example is not on its page.
    """
    with Client(db=db, fetch=fetch) as client:
        return client.learn_wrapper(source, other, keys=keys, related=related, selective=selective)


def learn_template(source: Path, *, fetch: FetchOptions | None = None) -> str:
    """The text of a template that reads a listing, live or saved, as the automatic way does.

    Raises `InputError` if the page cannot be had, lists nothing, or fits no template.
    """
    with Client(fetch=fetch) as client:
        return client.learn_template(source)


def learn_terms(
    sources: Source | Iterable[Source | Product | Failure],
    folder: Path,
    *,
    category: str | None = None,
    encoding: str | None = None,
    domain: Folders = (),
    fetch: FetchOptions | None = None,
) -> LearntTerms:
    """Draft a domain pack in `folder`, which must be new or empty, from sources or records.

    `category` names the kind of all the products; else each one's own is used. The draft adds to
    the packs in `domain`. `encoding` is as for `extract`.
    """
    with Client(domain=domain, fetch=fetch) as client:
        return client.learn_terms(sources, folder, category=category, encoding=encoding)


def learn_rules(
    examples: Path | Iterable[Product],
    folder: Path,
    *,
    kind: str | None = None,
    parser: str | None = None,
    fetch: FetchOptions | None = None,
    on_round: Callable[[], None] | None = None,
) -> Lesson:
    """Learn to find values in sentences, and write a domain pack to the new `folder`.

    An example is a record with the `specs` wanted, and a `name` and `description`, or else a
    `source` page or CoNLL-U file. `kind` names the class of what is described, if that is no
    product. With a spaCy pipeline as `parser`, rules may ask about dependency trees. `on_round` is
    called after each of six rounds of work. Raises `UsageError` if nothing can be learnt.
    """
    with Client(fetch=fetch) as client:
        return client.learn_rules(examples, folder, kind=kind, parser=parser, on_round=on_round)


def save(
    result: Comparison | Product | Iterable[Product | Failure],
    path: Path,
    *,
    format: str | None = None,
    rows: Rows | None = None,
    columns: str | Iterable[str] | None = None,
    units: System | None = None,
    vocabulary: Vocabulary | None = None,
    base: str | None = None,
    mapping: Path | None = None,
    models: bool = False,
    trace: bool = False,
    domain: Folders = (),
) -> list[str]:
    """Write a file as the commands do, in `format` or the one that its ending implies.

    Returns what the command would say, such as each of `columns` that some product lacks. An
    existing file is replaced only by a whole result: not if nothing was read, nor by a crawl that
    was cut short. The lines, or a note on the exception, then say where a partial result is.
    """
    with Client(domain=domain) as client:
        return client.save(
            result,
            path,
            format=format,
            rows=rows,
            columns=columns,
            units=units,
            vocabulary=vocabulary,
            base=base,
            mapping=mapping,
            models=models,
            trace=trace,
        )
