"""The `Client`. Each method imports its feature when called, so that a run loads only that one."""

from __future__ import annotations

import os
import weakref
from typing import TYPE_CHECKING, Any, Literal, Self

from specsift.batch.session import Session
from specsift.bulletins import MAX_PAGES
from specsift.knowledge.domain import Folders, folder_names
from specsift.records import Html
from specsift.sources.http.options import FetchOptions

if TYPE_CHECKING:
    from collections import Counter
    from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
    from datetime import date as Date

    from specsift.batch.records import Path
    from specsift.batch.wrapper_store import SiteWrapper
    from specsift.bulletins.run import Prices
    from specsift.crawler.engine import Crawl
    from specsift.finder.options import FindOptions
    from specsift.learning.rules.run import Lesson
    from specsift.learning.terms import LearntTerms
    from specsift.normalize.dates import Order as DateOrder
    from specsift.publish.layout import Rows, System, Vocabulary
    from specsift.publish.rdf.results import Results
    from specsift.readers.wrappers import Wrapper
    from specsift.records import (
        Answer,
        Change,
        Comparison,
        Duplicate,
        Failure,
        Found,
        Listed,
        Mention,
        Merged,
        Missing,
        Product,
        Query,
        Removed,
    )
    from specsift.sources.inputs import Source


class Client:
    """A catalogue, domain packs and connections that many calls share, from any thread.

    Its calls take turns at each host, and read a site's robots.txt once. Each method is the
    function of the same name, less `db`, `domain` and `fetch`. Close it, or use it in a `with`
    block; results that are still being iterated over keep the connections until they end.
    """

    def __init__(
        self, *, db: Path | None = None, domain: Folders = (), fetch: FetchOptions | None = None
    ) -> None:
        self._session = Session(db=db, packs=folder_names(domain), fetch=fetch or FetchOptions())
        self._session.pool.acquire()
        self._release = weakref.finalize(self, self._session.pool.release)

    def close(self) -> None:
        """Close the connections."""
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def fill(
        self,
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
    ) -> Any:
        """A sheet with its empty cells filled: a `Filling`, or for a frame a frame."""
        from specsift.filling.filling import fill
        from specsift.filling.run import Plan

        given = [sources] if isinstance(sources, str | os.PathLike | Html) else list(sources)
        plan = Plan(
            sources=given,
            find=find,
            options=options,
            state=state,
            restart=restart,
            encoding=encoding,
            read_as=read_as or {},
        )
        return fill(self._session, sheet, plan, pins or {}, tab)

    def extract(
        self,
        sources: Source | Iterable[Source],
        *,
        wrapper: Wrapper | Path | None = None,
        encoding: str | None = None,
        explain: bool = False,
        all_pages: bool = False,
        passed_over: Counter[str] | None = None,
        model: str | Iterable[str] = (),
        supplier: str | None = None,
        partial: bool = False,
        workers: int | None = None,
    ) -> Generator[Product | Failure, None, None]:
        """One record for each product of the sources, lazily and in input order."""
        from specsift.batch.extraction import extract

        return extract(
            self._session,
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
        self, source: Source, *, wrapper: Wrapper | Path | None = None, encoding: str | None = None
    ) -> Product:
        """The one product of a source. Raises `InputError` if it cannot be read."""
        from specsift.batch.extraction import extract_one

        return extract_one(self._session, source, wrapper=wrapper, encoding=encoding)

    def listing(
        self,
        sources: Source | Iterable[Source],
        *,
        base_url: str | None = None,
        template: Path | None = None,
    ) -> Generator[Listed | Failure, None, None]:
        """One record for each product that the pages list, lazily and in order."""
        from specsift.batch.listings import listing

        return listing(self._session, sources, base_url=base_url, template=template)

    def find(
        self,
        producer: str,
        product: str,
        site: str | None = None,
        *,
        options: FindOptions | None = None,
    ) -> Found | Missing:
        """A product from its maker's own specification page, or why that was not found."""
        from specsift.finder.run import find

        return find(self._session, producer, product, site, options=options)

    def find_all(
        self,
        queries: Path | Iterable[Query],
        *,
        state: Path | None = None,
        restart: bool = False,
        encoding: str | None = None,
        options: FindOptions | None = None,
    ) -> Generator[Found | Missing, None, None]:
        """A record for each query, or each row of a CSV file or workbook, in their order."""
        from specsift.finder.run import find_all

        return find_all(
            self._session, queries, state=state, restart=restart, encoding=encoding, options=options
        )

    def crawl(
        self,
        url: str | None = None,
        *,
        template: Path | None = None,
        pages: str | int | None = None,
        limit: int | None = None,
        restart: bool = False,
        replay: bool = False,
    ) -> Crawl:
        """One record for each product of a category, a site or a sitemap, lazily."""
        from specsift.crawler.engine import crawl

        return crawl(
            self._session,
            url,
            template=template,
            pages=pages,
            limit=limit,
            restart=restart,
            replay=replay,
        )

    def compare(
        self,
        sources: Source | Iterable[Source | Product | Failure],
        *,
        columns: str | Iterable[str] | None = None,
        units: System | None = None,
        diff: bool = False,
        model: str | Iterable[str] = (),
        encoding: str | None = None,
    ) -> Comparison:
        """Products side by side, from anything that `extract` reads or from records."""
        from specsift.answer.comparison import compare

        return compare(
            self._session,
            sources,
            columns=columns,
            units=units,
            diff=diff,
            model=model,
            encoding=encoding,
        )

    def prices(
        self,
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
    ) -> Prices:
        """The prices in pages, URLs, reports, CSV files and workbooks, lazily and in order."""
        from specsift.bulletins.run import prices

        return prices(
            self._session,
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

    def ask(self, question: str, *, today: Date | str | None = None) -> Answer:
        """The answer to a question in English or Chinese about a catalogue's prices or products."""
        from specsift.answer.asking import ask

        return ask(self._session, question, today=today)

    def sparql(
        self,
        query: str,
        *,
        timeout: float = 60,
        vocabulary: Literal["goodrelations", "plain"] | None = None,
        base: str | None = None,
        mapping: Path | None = None,
        models: bool = False,
        on_rebuild: Callable[[], object] | None = None,
    ) -> Results:
        """Answer a SPARQL 1.1 query from a catalogue's products and prices as they are now."""
        from specsift.answer.graph.query import sparql

        return sparql(
            self._session,
            query,
            timeout=timeout,
            vocabulary=vocabulary,
            base=base,
            mapping=mapping,
            models=models,
            on_rebuild=on_rebuild,
        )

    def export(
        self,
        *names: str,
        where: str | None = None,
        brand: str | None = None,
        category: str | None = None,
        text: str | None = None,
        since: str | Date | None = None,
    ) -> Generator[Merged, None, None]:
        """A catalogue's products that meet all that is given, one at a time and oldest first."""
        from specsift.api.catalogue import export

        return export(
            self._session,
            *names,
            where=where,
            brand=brand,
            category=category,
            text=text,
            since=since,
        )

    def changes(
        self, product: str | None = None, *, since: str | Date | None = None
    ) -> Generator[Change, None, None]:
        """What is new, has changed or has vanished, oldest first, of one product or of all."""
        from specsift.api.catalogue import changes

        return changes(self._session, product, since=since)

    def join(self, *products: str, force: bool = False) -> Merged:
        """Make products, given by id or name, one for good."""
        from specsift.api.catalogue import join

        return join(self._session, *products, force=force)

    def part(self, *sources: str) -> tuple[Merged, Merged]:
        """Take sources out of their product for good. Gives their new product, and the rest."""
        from specsift.api.catalogue import part

        return part(self._session, *sources)

    def forget(self, *products: str) -> list[Merged]:
        """Delete products, given by id or name, with their history. Gives them as they were."""
        from specsift.api.catalogue import forget

        return forget(self._session, *products)

    def duplicates(self, *, dismiss: Iterable[tuple[str, str]] = ()) -> list[Duplicate]:
        """The pairs of products that may be one, the likeliest first."""
        from specsift.api.catalogue import duplicates

        return duplicates(self._session, dismiss)

    def correct(
        self,
        product: str,
        values: Mapping[str, object] | None = None,
        *,
        undo: str | Iterable[str] = (),
        source: str | None = None,
    ) -> Merged:
        """Set a product's fields or attributes, whatever later readings say."""
        from specsift.api.catalogue import correct

        return correct(self._session, product, values, undo, source)

    def remove(self, *sources: Path) -> Removed:
        """Delete all that was read from sources, given by id, file, URL or seller."""
        from specsift.api.catalogue import remove

        return remove(self._session, *sources)

    def remove_prices(
        self,
        product: str,
        *,
        market: str | None = None,
        date: str | Date | None = None,
        price: str | float | None = None,
    ) -> Removed:
        """Delete for good a product's published prices that fit all that is given."""
        from specsift.api.catalogue import remove_prices

        return remove_prices(self._session, product, market, date, price)

    def mentions(self, text: str) -> list[Mention]:
        """The catalogue's products, brands, markets and commodities that a text names, in order."""
        from specsift.batch.mentions import mentions

        return mentions(self._session, text)

    def wrappers(
        self, *which: str | int, drop: bool = False, add: Wrapper | Path | None = None
    ) -> list[SiteWrapper]:
        """A catalogue's wrappers with these ids or of these sites, or else all."""
        from specsift.batch.wrapper_store import wrappers

        return wrappers(self._session, *which, drop=drop, add=add)

    def learn_wrapper(
        self,
        source: Source | Iterable[Product],
        other: Source | None = None,
        *,
        keys: str | Sequence[str] = (),
        related: bool = False,
        selective: bool = False,
    ) -> Wrapper:
        """A wrapper for a template, from one of its pages or from examples."""
        from specsift.learning.wrappers.run import learn_wrapper

        return learn_wrapper(
            self._session, source, other, keys=keys, related=related, selective=selective
        )

    def learn_template(self, source: Path) -> str:
        """The text of a template that reads a listing, live or saved, as the automatic way does."""
        from specsift.learning.templates import learn_template

        return learn_template(self._session, source)

    def learn_terms(
        self,
        sources: Source | Iterable[Source | Product | Failure],
        folder: Path,
        *,
        category: str | None = None,
        encoding: str | None = None,
    ) -> LearntTerms:
        """Draft a domain pack in `folder`, which must be new or empty, from sources or records."""
        from specsift.learning.terms import learn_terms

        return learn_terms(self._session, sources, folder, category=category, encoding=encoding)

    def learn_rules(
        self,
        examples: Path | Iterable[Product],
        folder: Path,
        *,
        kind: str | None = None,
        parser: str | None = None,
        on_round: Callable[[], None] | None = None,
    ) -> Lesson:
        """Learn to find values in sentences, and write a domain pack to the new `folder`."""
        from specsift.learning.rules.run import learn_rules

        return learn_rules(
            self._session, examples, folder, kind=kind, parser=parser, on_round=on_round
        )

    def save(
        self,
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
    ) -> list[str]:
        """Write a file as the commands do, in `format` or the one that its ending implies."""
        from specsift.api.saving import save

        return save(
            self._session,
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


def client_of(session: Session) -> Client:
    """A client with these settings, whose connections stay open only while a call needs them."""
    client = Client()
    client.close()
    client._session = session
    return client
