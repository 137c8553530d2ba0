"""What someone typed into one box or dropped on it, as job requests. None of it is a local path."""

import re
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from specsift.batch.parts import parts_of
from specsift.batch.session import Session
from specsift.bulletins.run import prices
from specsift.catalog.addresses import UPLOAD
from specsift.errors import UsageError
from specsift.knowledge.words import Words
from specsift.records import Html, PriceRow, Product, Query
from specsift.sources.content import HEAD_BYTES, is_pdf, opens_as_html
from specsift.sources.http.addresses import has_bare_login, shown_address, without_credentials
from specsift.sources.lists import read_queries

Kind = Literal["auto", "products", "crawl", "list", "prices"]

_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_HOST = re.compile(r"(?:[^\W_][\w-]*\.)+[^\W\d_]{2,}(?::\d+)?(?:[/?]\S*)?")
_PATH = re.compile(r"[/\\~]|\.\.?[/\\]|[a-z]:[/\\]|(?:file|[a-z][\w+.-]+(?=://)):", re.IGNORECASE)
_FILE = re.compile(r"[^/]*\.(?:x?html?|pdf|csv|tsv|xlsx?|jsonl?|gz|txt|db)", re.IGNORECASE)
# A word that joins the two halves of one maker's name.
_JOINERS = ("&", "+", "and")
# So many rows show what kind of table a file is.
_ROWS = 20
# A list of things to look up may have a column of remarks. A table of products has more.
_LIST_SPECS = 1
# A longer name is a mistake, and would fill every message.
_NAME_CHARS = 200


class ReadRequest(Struct, frozen=True):
    """Read pages, data sheets or tables of products."""

    title: str
    sources: Sequence[str | Html]


class PricesRequest(Struct, frozen=True):
    """Read price bulletins or price files."""

    title: str
    sources: Sequence[str | Html]


class FindRequest(Struct, frozen=True):
    """Find products by their makers and models."""

    title: str
    queries: Sequence[Query]


class CrawlRequest(Struct, frozen=True):
    """Crawl from an address."""

    title: str
    url: str


JobRequest = ReadRequest | PricesRequest | FindRequest | CrawlRequest


def uploaded(name: str, content: bytes | str, url: str | None = None) -> Html:
    """A file that came with a request."""
    base = re.split(r"[/\\]", name)[-1][-_NAME_CHARS:].encode(errors="replace").decode()
    return Html(content, url, f"{UPLOAD}{base or 'page'}")


def web_address(text: str) -> str:
    """A URL, which may lack its scheme. Raises `UsageError` for anything else."""
    text = text.strip()
    if _URL.fullmatch(text):
        return text
    if _is_address(text):
        return f"https://{text}"
    cause = f"'{shown_address(text):.60}' is no web address, and no local path is read"
    raise UsageError(f"{cause}; give an address that begins with https://, or upload the file")


def job_requests(text: str, files: Sequence[Html], kind: Kind, words: Words) -> list[JobRequest]:
    """What to do. Addresses typed beside a list name its makers' site. Raises `UsageError`."""
    typed = text.split()
    if not typed and not files:
        raise UsageError("there is nothing to add; give an address or a model, or choose files")
    # A path is taken for an address here, so that it is refused as one.
    is_place = (_is_address(w) or _PATH.match(w) or _FILE.fullmatch(w) for w in typed)
    urls = [web_address(word) for word in typed] if all(is_place) else []
    if kind == "crawl":
        if typed and not urls:
            raise UsageError("a crawl starts at an address; give that of a category or a shop")
        crawls = (CrawlRequest(without_credentials(url), url) for url in dict.fromkeys(urls))
        return [*crawls, *(job_requests("", files, "auto", words) if files else ())]
    requests = [_of_file(file, kind, urls[0] if urls else None, words) for file in files]
    if urls and not any(isinstance(request, FindRequest) for request in requests):
        if kind == "list":
            raise UsageError("a list is a CSV file or a workbook; choose one, or drop it here")
        title = without_credentials(urls[0]) if not urls[1:] else f"{len(urls)} addresses"
        requests.append((PricesRequest if kind == "prices" else ReadRequest)(title, urls))
    elif typed and not urls:
        if kind == "prices":
            raise UsageError("prices are read from an address or a file; give one of those")
        query = _query(typed)
        requests.append(FindRequest(query.name, [query]))
    return _together(requests)


def _is_address(word: str) -> bool:
    if has_bare_login(word):
        word = shown_address(word)
    return bool(_URL.fullmatch(word) or (_HOST.fullmatch(word) and not _FILE.fullmatch(word)))


def _query(words: list[str]) -> Query:
    """The maker is the first word, or all before a comma. An address at the end is its site."""
    site = web_address(words.pop()) if _is_address(words[-1]) else None
    maker, *model = re.split(r",(?!\d)|[，、]", " ".join(words), maxsplit=1)
    if any(map(_URL.fullmatch, words)) or _PATH.match(maker):
        raise UsageError(
            "that mixes an address or a path with words; give one, or MAKER MODEL SITE"
        )
    if not model:
        length = 3 if words[3:] and words[1].lower() in _JOINERS else int(bool(words[1:]))
        maker, model = " ".join(words[:length]), words[length:]
    if not any(model) or not (maker or site):
        cause = f"'{' '.join(words):.60}' lacks a maker or a model"
        raise UsageError(f"{cause}; write both, as in Canon EOS 90D")
    return Query(maker.strip(), " ".join(model).strip(), site)


def _of_file(file: Html, kind: Kind, site: str | None, words: Words) -> JobRequest:
    title = file.name.removeprefix(UPLOAD)
    head = file.content[:HEAD_BYTES]
    if kind == "list":
        return _find_request(title, file, site, words)
    if kind != "auto" or isinstance(head, str) or opens_as_html(head) or is_pdf(head):
        return (PricesRequest if kind == "prices" else ReadRequest)(title, [file])
    if _has_prices(file, rows := _first_products(file, words)):
        return PricesRequest(title, [file])
    if all(len(row.specs) <= _LIST_SPECS and not row.price for row in rows):
        with suppress(UsageError):
            return _find_request(title, file, site, words)
    return ReadRequest(title, [file])


def _find_request(title: str, file: Html, site: str | None, words: Words) -> FindRequest:
    rows = read_queries(file, site_is_known=bool(site), words=words)
    return FindRequest(title, [replace(row, site=row.site or site) for row in rows])


def _has_prices(file: Html, products: list[Product]) -> bool:
    """A supplier's list has prices too, but it has brands or numbers, and no days or markets."""
    if any(product.brand or product.gtin or product.mpn for product in products):
        return False
    with closing(prices(Session(), [file])) as records:
        rows = [row for row in islice(records, _ROWS) if isinstance(row, PriceRow)]
    return 2 * sum(bool(row.market or row.region or row.date) for row in rows) > len(rows)


def _first_products(file: Html, words: Words) -> list[Product]:
    with closing(parts_of([file], words=words)) as parts:
        return [part for part in islice(parts, _ROWS) if isinstance(part, Product)]


def _together(requests: list[JobRequest]) -> list[JobRequest]:
    """Many pages that were dropped at once are one thing to watch."""
    reads = [request for request in requests if isinstance(request, ReadRequest)]
    if len(reads) < 2:
        return requests
    sources = [source for read in reads for source in read.sources]
    joined = ReadRequest(f"{reads[0].title} and {len(sources) - 1} more", sources)
    return [joined, *(request for request in requests if not isinstance(request, ReadRequest))]
