"""Try the bounds of docs/reference/limits.md, at and just beyond each, with memory and time capped.

Each trial is a process of its own. Its time and memory include making the input. The exit status
is 1 if some input at a bound is refused, or one beyond it does not give what the page says.
"""

import argparse
import gzip
import io
import json
import os
import resource
import signal
import sys
import tempfile
import threading
import urllib.error
import urllib.request
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import specsift
from specsift import Failure, InputError, Product, Spec, UsageError
from specsift.normalize.values import parse_value
from specsift.readers.templates import parse_template

MB = 2**20
MEMORY_CAP, CPU_CAP, CLOCK_CAP = 4096 * MB, 120, 900
PAGE = Path(__file__).resolve().parents[1] / "examples/site/cd18/specs.html"
ROWS = "<tr><td>Weight<td>2 kg<tr><td>Power<td>9 W<tr><td>Width<td>3 cm<tr><td>Height<td>4 cm"
SHEET = f"<h1>Saw</h1><h2>Specifications</h2><table>{ROWS}</table>"


class Bound(NamedTuple):
    """`attempt` takes a size. It raises or returns False for what is refused or cut."""

    name: str
    size: int
    beyond: str
    attempt: Callable[[int], object]
    step: int = 1


def drained(records: Iterable[object]) -> object:
    """The last record. Raises the first failure."""
    record = None
    for record in records:
        if isinstance(record, Failure):
            raise InputError(record.source, record.code, record.error.partition(": ")[2])
    return record


def read(content: str | bytes, name: str = "a.html", **options):
    content = content.encode() if isinstance(content, str) else content
    return drained(specsift.extract(saved(content, name), workers=1, **options))


def saved(content: str | bytes, name: str) -> str:
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def zipped(content: bytes, name: str = "a.html", levels: int = 1) -> bytes:
    for _ in range(levels):
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, content)
        content, name = packed.getvalue(), "a.zip"
    return content


def pdf(pages: list[list[str]]) -> bytes:
    """A PDF with each page's texts set far apart, a hundred to a line."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")
    for number, texts in enumerate(pages):
        shown = "".join(
            f"BT/F 4 Tf {10 + n // 100 * 250} {10 + n % 100 * 20} Td({text})Tj ET\n"
            for n, text in enumerate(texts)
        )
        page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 14000 2100]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<<{page}/Contents {5 + 2 * number} 0 R>>")
        objects.append(f"<</Length {len(shown)}>>stream\n{shown}endstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def workbook(last_row: int = 1, last_column: int = 1, padding: int = 0, texts: int = 0) -> bytes:
    from xlsxwriter import Workbook

    with Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "Power"])
        sheet.write_row(1, 0, ["Saw", "9 W"])
        sheet.write(0, last_column, "Weight")
        sheet.write(last_row, 0, "S 2")
        book.add_worksheet().write_column(0, 0, ["x" * 32_767] * texts)
    with (
        zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as package,
        package.open("xl/padding.xml", "w") as part,
    ):
        part.writelines([b" " * MB] * padding)
    return content.getvalue()


def warc(header_bytes: int = 0, body: bytes = SHEET.encode()) -> bytes:
    response = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + body
    fields = "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://shop.example/\r\n"
    header = f"{fields}Content-Length: {len(response)}\r\nX: ".ljust(header_bytes - 4, "x")
    return f"{header}\r\n\r\n".encode() + response + b"\r\n\r\n"


def archive_bomb(megabytes: int) -> object:
    member = gzip.compress(warc(body=b" " * MB)) * megabytes
    return read(zipped(member, "a.warc.gz"), "a.zip")


def held_zip(megabytes: int) -> object:
    with zipfile.ZipFile("inner.zip", "w") as inner:
        inner.writestr("a.html", SHEET)
        with inner.open("a.jpg", "w") as picture:
            picture.writelines([bytes(MB)] * megabytes)
    with zipfile.ZipFile("a.zip", "w") as outer:
        outer.write("inner.zip")
    return drained(specsift.extract("a.zip", workers=1))


def with_pack(name: str, text: str, record: dict | None = None) -> object:
    saved("format = 1\nname = mine\nversion = 1\n", "pack/pack.txt")
    saved(text, f"pack/{name}")
    return read(json.dumps(record or {"name": "Saw"}), "a.jsonl", domain="pack")


def ranking_of(size: int) -> object:
    specsift.learn_rules(products(2, description="it has 65 Nm"), "learnt")
    ranking = Path("learnt/ranking.json")
    ranking.write_bytes(ranking.read_bytes().ljust(size))
    return read(SHEET, domain="learnt")


def catalogue() -> str:
    read(SHEET, db="a.db")
    return "a.db"


def filtered(where: str) -> object:
    return list(specsift.export(db=catalogue(), where=where))


def joined(times: int) -> object:
    """Sort twenty words joined with themselves so many times."""
    words = " ".join(f'"{n}"' for n in range(20))
    tables = " ".join(f"VALUES ?v{n} {{ {words} }}" for n in range(times))
    return specsift.sparql(f"SELECT * {{ {tables} }} ORDER BY ?v0", db=catalogue())


def asked_over(rows: int) -> bool:
    days = (date(2026, 12, 31) - timedelta(n // 1000) for n in range(rows))
    lines = (f"{day},Market {n % 1000},tomato,2.50,kg\n" for n, day in enumerate(days))
    prices = saved("date,market,product,price,unit\n" + "".join(lines), "a.csv")
    drained(specsift.prices(prices, db="a.db"))
    return specsift.ask("average tomato price in 2026", db="a.db", today="2027-01-04").answered


def products(count: int, **fields) -> list[Product]:
    specs = (Spec(key="torque", value="65 Nm"),)
    return [Product(**{"source": f"{n}", "specs": specs, **fields}) for n in range(count)]


def wrapper_of(size: int) -> object:
    text = '{"specsift_wrapper": 1, "blocks": [{"row": "//tr"}]}'
    return specsift.load_wrapper(saved(text.ljust(size), "w.json"))


def conllu(words: int) -> str:
    return "".join(f"{n + 1}\tw\tw\tNOUN\t_\t_\t{n}\tdep\t_\t_\n" for n in range(words))


def fetched(reply: Callable[[str], tuple[int, dict[str, str], str]]) -> object:
    """Read the page /0 of a server on loopback, which answers each path with `reply`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            status, headers, body = reply(self.path[1:])
            self.send_response(status)
            for header in {"Content-Type": "text/html", **headers}.items():
                self.send_header(*header)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    fetch = specsift.FetchOptions(delay=0, cache=False)
    return specsift.extract_one(f"http://127.0.0.1:{server.server_port}/0", fetch=fetch)


def redirected(times: int) -> object:
    return fetched(
        lambda path: (
            (302, {"Location": f"/{int(path) + 1}"}, "")
            if path.isdecimal() and int(path) < times
            else (200, {}, SHEET)
        )
    )


def answered(body: str = SHEET, robots: str = "", **headers: str) -> object:
    return fetched(lambda path: (200, headers, body) if path == "0" else (200, {}, robots))


def robots_ignored(size: int) -> bool:
    rule = "\nDisallow: /0\n"
    with suppress(InputError):
        return not answered(robots="User-agent: *\n#".ljust(size - len(rule)) + rule)
    return True


def served(path: str, body: bytes | None = None) -> object:
    with specsift.serve(catalogue(), options=specsift.ServeOptions(port=0)) as server:
        try:
            return urllib.request.urlopen(server.url + path, body).read()
        except urllib.error.HTTPError as error:
            raise UsageError(f"HTTP {error.code}") from None
        except urllib.error.URLError:  # the server does not wait for the rest of a refused upload
            raise UsageError("HTTP 413, or the connection closed") from None


def table(rows: int) -> str:
    return "name,power\n" + "".join(f"S{n},9 W\n" for n in range(rows))


UNCLOSED = "<p>" + "".join(f"<b id={n}>" for n in range(16))
REPORT = "今日大白菜价格为每公斤1.50元，上涨。" * 10
LARGE, DEEP, CUT = "too_large", "too_deep", "cut"
BOUNDS = [
    Bound("page bytes", 32 * MB, LARGE, lambda n: read(SHEET.ljust(n))),
    Bound(
        "page bytes, gzipped",
        32 * MB,
        LARGE,
        lambda n: read(gzip.compress(SHEET.ljust(n).encode())),
    ),
    Bound("page tags", 999_990, LARGE, lambda n: read("<p>" * n), 20),
    Bound(
        "page elements, reopened",
        58_000,
        LARGE,
        lambda n: read(UNCLOSED + "<p>x     " * n),
        900_000,
    ),
    Bound("page depth", 499, DEEP, lambda n: read("<div>" * n + "x"), 2),
    Bound("page phrases", 499_990, LARGE, lambda n: read("<p>Power: 9 W" * (n // 3)), 20),
    Bound(
        "value length",
        3000,
        CUT,
        lambda n: len(read(SHEET.replace("9 W", " ".join(["quick"] * (n // 5)))).specs) == 4,
        5,
    ),
    Bound("measure length", 160, CUT, lambda n: bool(parse_value("2".ljust(n - 2) + "kg"))),
    Bound("PDF pages", 300, LARGE, lambda n: read(pdf([["Weight: 2 kg"]] * n), "a.pdf")),
    Bound(
        "PDF characters",
        980_000,
        LARGE,
        lambda n: read(pdf([["drill bit " * 10] * 100] * (n // 10_000)), "a.pdf"),
        30_000,
    ),
    Bound(
        "PDF words on a page",
        20_000,
        LARGE,
        lambda n: read(pdf([["a bit " * 5] * (n // 10)]), "a.pdf"),
        10,
    ),
    Bound("PDF texts on a page", 5000, LARGE, lambda n: read(pdf([["2 kg"] * n]), "a.pdf")),
    Bound("title rows", 19, "no_products", lambda n: read("list,2027\n" * n + table(1), "a.csv")),
    Bound("CSV cell", 131_072, "corrupt", lambda n: read(table(1) + "S," + "x" * n, "a.csv")),
    Bound("CSV line", 16 * MB, LARGE, lambda n: read(table(1) + "S 2,9 W".ljust(n, ","), "a.csv")),
    Bound("JSON line", 16 * MB - 1, LARGE, lambda n: read('{"name": "Saw"}'.ljust(n), "a.jsonl")),
    Bound(
        "scattered rows",
        1_000_000,
        LARGE,
        lambda n: read(
            "name,key,value\n" + "".join(f"S{i % 9973},Power,9 W\n" for i in range(n)), "a.csv"
        ),
    ),
    Bound("workbook megabytes", 511, LARGE, lambda n: read(workbook(padding=n), "a.xlsx")),
    Bound(
        "sheet cells", 20_000_000, LARGE, lambda n: read(workbook(n // 100 - 1, 99), "a.xlsx"), 100
    ),
    Bound("sheet text", 16_380, LARGE, lambda n: read(workbook(texts=n), "a.xlsx"), 10),
    Bound("archive levels", 3, DEEP, lambda n: read(zipped(SHEET.encode(), levels=n), "a.zip")),
    Bound("archive megabytes", 500, LARGE, archive_bomb, 100),
    Bound("ZIP held in memory", 511, LARGE, held_zip),
    Bound("WARC header", 2**18, "corrupt", lambda n: read(warc(n), "a.warc")),
    Bound("response bytes", 32 * MB, LARGE, lambda n: answered(SHEET.ljust(n))),
    Bound("response header", 2**16 - 10, "connection_failed", lambda n: answered(X="x" * n), 20),
    Bound("redirects", 10, "too_many_redirects", redirected),
    Bound("robots.txt bytes", 500 * 2**10, CUT, robots_ignored, 20),
    Bound(
        "template characters",
        100_000,
        "characters",
        lambda n: parse_template("SELECT=(a), AS=(product.title)".ljust(n), "t"),
    ),
    Bound(
        "template levels",
        50,
        "levels",
        lambda n: parse_template(
            "SELECT=(a)[" * (n - 1) + "SELECT=(a), AS=(product.title)" + "]" * (n - 1), "t"
        ),
    ),
    Bound("wrapper bytes", MB, "1 MB", wrapper_of),
    Bound(
        "wrapper examples",
        100,
        "examples",
        lambda n: specsift.learn_wrapper(products(n, source=str(PAGE))),
    ),
    Bound(
        "pack file bytes",
        2_000_000,
        "bytes",
        lambda n: with_pack(
            "classes.txt", "".join(f"tool: w{i:07} x{i:08}\n" for i in range(n // 25)).ljust(n)
        ),
    ),
    Bound("ranking bytes", 100_000_000, "bytes", ranking_of),
    Bound(
        "pattern depth",
        40,
        "nests",
        lambda n: with_pack("rules.txt", f"[a]\nmatch: A:a {'(' * (n - 1)}b{')' * (n - 1)}"),
    ),
    Bound(
        "pattern parts",
        1995,
        "too large",
        lambda n: with_pack("rules.txt", f"[a]\nmatch: A:a {'_ ' * n}"),
        10,
    ),
    Bound(
        "text for rules",
        200_000,
        LARGE,
        lambda n: read(
            json.dumps({"description": "".join(f"It weighs {i} kg. " for i in range(n))[:n]}),
            "a.jsonl",
            domain="prose-en",
        ),
    ),
    Bound(
        "CoNLL-U words",
        1000,
        "1000 words",
        lambda n: read(conllu(n), "a.conllu", domain="prose-en"),
    ),
    Bound(
        "example tokens",
        500_000,
        "tokens",
        lambda n: specsift.learn_rules(
            [
                *products(n // 100 - 2, description="it has a motor " * 25),
                *products(2, description="it has 65 Nm " * 25),
            ],
            "learnt",
        ),
        100,
    ),
    Bound(
        "report characters",
        200_000,
        LARGE,
        lambda n: drained(specsift.prices(saved(f"<p>{REPORT}" * (n // len(REPORT)), "a.html"))),
        200,
    ),
    Bound("filter characters", 4000, "characters", lambda n: filtered("weight < 3 kg".ljust(n))),
    Bound(
        "filter comparisons",
        100,
        "comparisons",
        lambda n: filtered(" or ".join(["weight < 3 kg"] * n)),
    ),
    Bound("filter levels", 12, "nested", lambda n: filtered("(" * n + "weight < 3 kg" + ")" * n)),
    Bound("compared products", 1000, "to compare", lambda n: specsift.compare(products(n))),
    Bound(
        "question characters",
        500,
        "characters",
        lambda n: specsift.ask(("lightest saw " * n)[:n], db=catalogue()),
    ),
    Bound("prices of an answer", 200_000, CUT, asked_over),
    Bound(
        "SPARQL characters",
        200_000,
        "characters",
        lambda n: specsift.sparql("ASK {}".ljust(n), db=catalogue()),
    ),
    Bound("SPARQL memory or results", 4, LARGE, joined, 4),
    Bound("API records", 10_000, "HTTP 413", lambda n: served("/api/extract", table(n).encode())),
    Bound(
        "API upload", 64 * MB, "HTTP 413", lambda n: served("/api/extract", SHEET.ljust(n).encode())
    ),
    Bound("API page", 500, "HTTP 400", lambda n: served(f"/api/products?limit={n}")),
    Bound("search characters", 500, "HTTP 400", lambda n: served(f"/api/products?text={'a' * n}")),
]


def outcome(bound: Bound, size: int) -> str:
    try:
        return CUT if bound.attempt(size) is False else "read"
    except InputError as error:
        return f"{error.code}: {error.cause}"
    except UsageError as error:
        return f"refused: {error}"
    except Exception as error:
        return f"CRASHED: {error!r}"


def trial(bound: Bound, size: int) -> tuple[str, str]:
    """What came of one size, and what it cost."""
    reading, writing = os.pipe()
    with tempfile.TemporaryDirectory() as scratch:
        if not (child := os.fork()):
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP, CPU_CAP))
            signal.alarm(CLOCK_CAP)
            os.chdir(scratch)
            os.environ["XDG_CACHE_HOME"] = scratch
            os.write(writing, outcome(bound, size)[:200].encode())
            os._exit(0)
        os.close(writing)
        _, _, usage = os.wait4(child, 0)
    with open(reading) as pipe:
        cost = f"{usage.ru_utime + usage.ru_stime:5.1f} s {usage.ru_maxrss >> 10:5} MB"
        return pipe.read() or "KILLED", cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the bounds with one of these in their name")
    words, wrong = parser.parse_args().words or [""], 0
    for bound in BOUNDS:
        if any(word in bound.name for word in words):
            for size, expected in (bound.size, "read"), (bound.size + bound.step, bound.beyond):
                found, cost = trial(bound, size)
                is_right = found == "read" if expected == "read" else expected in found
                wrong += not is_right
                mark = "ok   " if is_right else "WRONG"
                print(f"{mark} {bound.name:24} {size:12,} {cost}  {found:.110}", flush=True)
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
