"""How often `find` gives the right page on saved makers' sites, and after how many requests."""

import argparse
import json
import mimetypes
import re
import threading
import time
import zipfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import specsift
from specsift.document import Page
from specsift.sources.sites.links import links_of
from specsift.sources.sites.urls import page_key


class Trial(NamedTuple):
    site: str
    right: bool
    wrong_page: bool
    requests: int | None  # None for a model that the site lacks
    breadth_first: int | None
    seconds: float


class SavedSite(ThreadingHTTPServer):
    """An archive on loopback. Its links to its own host are turned to the copy."""

    def __init__(self, archive: Path) -> None:
        super().__init__(("127.0.0.1", 0), Answer)
        self.url, self.asked = f"http://127.0.0.1:{self.server_port}/", 0
        with zipfile.ZipFile(archive) as packed:
            origin = urlsplit(json.loads(packed.read("site.json"))["base_url"])
            host = re.escape(origin.netloc.removeprefix("www.")).encode()
            own = re.compile(rb"(https?:)?//(www\.)?" + host + rb"(?![\w.-])/?")
            self.root = origin.path
            self.files = {n: own.sub(self.url.encode(), packed.read(n)) for n in packed.namelist()}

    def file_of(self, url: str) -> str | None:
        path = unquote(urlsplit(url).path).removeprefix(self.root).strip("/")
        for ending in "", "/index.html", "/index.htm", ".html":
            if (name := (path + ending).lstrip("/")) in self.files:
                return name
        return None


class Answer(BaseHTTPRequestHandler):
    server: SavedSite

    def do_GET(self) -> None:
        self.server.asked += 1
        name, path = self.server.file_of(self.path), urlsplit(self.path).path
        if name is None:
            self.send_error(404)
            return
        lacks_slash = Path(name).stem == "index" and not path.endswith(("/", ".html", ".htm"))
        self.send_response(301 if lacks_slash else 200)
        if lacks_slash:
            self.send_header("Location", f"{path}/")
        self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "text/html")
        self.end_headers()
        self.wfile.write(self.server.files[name])

    def log_message(self, *_: object) -> None:
        """Requests are counted, not logged."""


@contextmanager
def served(archive: Path) -> Iterator[SavedSite]:
    with SavedSite(archive) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield site
        site.shutdown()


def breadth_first_order(site: SavedSite) -> dict[str, int]:
    """After how many requests a breadth-first walk from the home page reaches each file."""
    queue, known, order, requests = deque([site.url]), {page_key(site.url)}, {}, 0
    while queue:
        requests += 1
        if name := site.file_of(queue.popleft()):
            order.setdefault(name, requests)
            for link in links_of(Page(site.files[name], name, site.url + name)):
                is_own = link.url.startswith(site.url) and not link.language
                if is_own and page_key(link.url) not in known:
                    known.add(page_key(link.url))
                    queue.append(link.url)
    return order


def trials(folder: Path) -> Iterator[Trial]:
    queries = list(map(json.loads, (folder / "queries.jsonl").read_text("utf-8").splitlines()))
    fetch = specsift.FetchOptions(delay=0, cache=False)
    for name in sorted({query["site"] for query in queries}):
        with served(folder / f"{name}.zip") as site:
            order = breadth_first_order(site)
            for query in (query for query in queries if query["site"] == name):
                site.asked, start, answers = 0, time.perf_counter(), query["answers"]
                record = specsift.find(query["producer"], query["product"], site.url, fetch=fetch)
                found = isinstance(record, specsift.Found)
                right = site.file_of(record.source) in answers if found else not answers
                yield Trial(
                    site=name,
                    right=right,
                    wrong_page=found and not right,
                    requests=site.asked if answers else None,
                    breadth_first=min((order[a] for a in answers if a in order), default=None),
                    seconds=time.perf_counter() - start,
                )


def row(label: str, results: list[Trial]) -> str:
    cells = [
        label,
        str(len(results)),
        f"{mean(trial.right for trial in results):.3f}",
        f"{mean(trial.wrong_page for trial in results):.3f}",
        f"{median(trial.requests for trial in results if trial.requests):g}",
        f"{median(trial.breadth_first for trial in results if trial.breadth_first):g}",
        f"{median(trial.seconds for trial in results):.2f}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", type=Path, help="a folder with queries.jsonl and a ZIP a site")
    results = list(trials(parser.parse_args().sites))
    print("| site | queries | accuracy | wrong page | requests | breadth-first | seconds |")
    print("| --- " * 7 + "|")
    for name in dict.fromkeys(trial.site for trial in results):
        print(row(name, [trial for trial in results if trial.site == name]))
    print(row("all", results))


if __name__ == "__main__":
    main()
