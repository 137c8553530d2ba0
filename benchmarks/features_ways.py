"""Each feature through the library and the web, on the current folder's input.

Each function gives its number of results. What they import counts towards their peak memory.
"""

import csv
import json
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import specsift

DB = "shop.db"
TODAY = "2027-01-04"
QUESTION = "How much dearer is tomato in Shanghai than in Beijing?"
QUERY = "SELECT ?product ?kg { ?product gr:weight/gr:hasValueFloat ?kg } ORDER BY ?kg"
#: Turtle has this once for each product.
EXPORTED = 'gr:hasStockKeepingUnit "'
FETCH = {"delay": 0}
# The workbench's own pages ask about as often how a job is doing.
POLL_SECONDS = 0.5

Request = Callable[..., str]


def page_files() -> list[Path]:
    return sorted(Path("pages").iterdir())


def wanted() -> list[dict[str, str]]:
    with open("wanted.csv", newline="") as stream:
        return list(csv.DictReader(stream))


def products(records: Iterable[object]) -> int:
    return sum(isinstance(record, specsift.Product) for record in records)


def extract() -> int:
    return products(specsift.extract("pages", workers=1))


def find() -> int:
    return products(specsift.find_all("wanted.csv", fetch=specsift.FetchOptions(**FETCH)))


def compare() -> int:
    specsift.save(comparison := specsift.compare("pages"), "comparison.csv")
    return len(comparison.products)


def wrapped() -> int:
    return products(specsift.extract("pages", wrapper="wrapper.json", workers=1))


def crawl() -> int:
    return products(specsift.crawl(Path("url").read_text(), fetch=specsift.FetchOptions(**FETCH)))


def prices() -> int:
    return sum(isinstance(row, specsift.PriceRow) for row in specsift.prices("prices.csv", db=DB))


def ask() -> int:
    return specsift.ask(QUESTION, db=DB, today=TODAY).answered


def export() -> int:
    specsift.save(specsift.export(db=DB), path := Path("shop.ttl"))
    with path.open(encoding="utf-8") as lines:
        return sum(EXPORTED in line for line in lines)


def sparql() -> int:
    return len(list(specsift.sparql(QUERY, db=DB)))


def rules() -> int:
    return products(specsift.extract("titles.jsonl", domain="pack"))


@contextmanager
def workbench() -> Iterator[Request]:
    """A server in this process, so that the time has its work and the client's."""
    import web

    options, fetch = (
        specsift.ServeOptions(port=0, allow_private=True),
        specsift.FetchOptions(**FETCH),
    )
    with (
        specsift.serve(DB, options=options, fetch=fetch, domain=[*Path().glob("pack")]) as server,
        closing(HTTPConnection(server.url.removeprefix("http://"))) as connection,
    ):
        request = partial(web.ask, connection)
        for path in "/api/products", "/jobs", "/compare":  # a server prepares each at its first use
            request(path)
        yield request


def web_extract(request: Request) -> int:
    answers = (request("/api/extract", page.read_bytes(), "text/html") for page in page_files())
    return sum("specs" in json.loads(answer)[0] for answer in answers)


def web_find(request: Request) -> int:
    answers = (request("/api/find", json.dumps(row), "application/json") for row in wanted())
    return sum("specs" in json.loads(answer) for answer in answers)


def web_compare(request: Request) -> int:
    """The workbench compares only what it has stored."""
    stored = (
        request(f"/api/extract?store=1&name={page.name}", page.read_bytes(), "text/html")
        for page in page_files()
    )
    ids = urlencode([("id", json.loads(answer)[0]["id"]) for answer in stored])
    return request(f"/compare/download?format=csv&{ids}").count(" X")


def web_crawl(request: Request) -> int:
    request("/add", urlencode({"text": Path("url").read_text(), "kind": "crawl"}))
    return _job_count(request)


def web_prices(request: Request) -> int:
    head = b'--part\r\nContent-Disposition: form-data; name="files"; filename="prices.csv"\r\n\r\n'
    body = head + Path("prices.csv").read_bytes() + b"\r\n--part--\r\n"
    request("/add", body, "multipart/form-data; boundary=part")
    draft = re.search(r"/jobs/\d+/order", request("/jobs"))[0]
    request(draft, urlencode({"kind": "prices", "start": "true"}))
    return _job_count(request)


def _job_count(request: Request) -> int:
    while "data-active" in (page := request("/jobs")):
        time.sleep(POLL_SECONDS)
    return int(re.search(r"([\d,]+) (?:product|price)", page)[1].replace(",", ""))


def web_ask(request: Request) -> int:
    return json.loads(request(f"/api/ask?q={QUESTION}&today={TODAY}"))["answered"]


def web_export(request: Request) -> int:
    return request("/download?format=turtle").count(EXPORTED)


def web_sparql(request: Request) -> int:
    answer = request("/sparql", QUERY, "application/sparql-query")
    return len(json.loads(answer)["results"]["bindings"])


def web_rules(request: Request) -> int:
    body = Path("titles.jsonl").read_bytes()
    answer = request("/api/extract?name=titles.jsonl", body, "application/octet-stream")
    return sum("specs" in record for record in json.loads(answer))
