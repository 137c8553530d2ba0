"""Small inputs that would take gigabytes, through each way in."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import specsift
from specsift import Failure, Html

DATASHEET = Path(__file__).parents[2] / "examples/datasheet.pdf"
UNCLOSED = "<p>" + "".join(f"<b id={n}>" for n in range(16)) + "<p>x" * 99_000


def nested_forms(depth=9):
    """A PDF of 2 kB, in which each form draws the next one ten times."""

    def form(number, content):
        resources = f"/Resources<</XObject<</X {number + 1} 0 R>>>>"
        head = f"<</Subtype/Form/BBox[0 0 99 99]{resources}/Length {len(content)}>>"
        return f"{head}stream\n{content}\nendstream"

    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>",
        *(form(4 + level, "/X Do " * 10) for level in range(depth)),
        form(4 + depth, "0 0 m 9 9 l S"),
    ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()


@pytest.mark.parametrize("workers", [1, 2])
def test_extract_goes_on_after_them(run, tmp_path, product_html, workers):
    (tmp_path / "a.pdf").write_bytes(nested_forms())
    (tmp_path / "b.html").write_text(UNCLOSED)
    (tmp_path / "c.html").write_text(product_html())
    done = run("extract", "a.pdf", "b.html", "c.html", DATASHEET, "--workers", workers)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [record.get("code") for record in records] == ["too_large", "too_large", None, None]
    assert records[2]["name"] == "Orla Kettle" and records[3]["specs"]


def test_a_thread_gets_the_records_that_the_main_thread_gets(product_html):
    sources = [Html(nested_forms()), Html(UNCLOSED), Html(product_html())]

    def read():
        return list(specsift.extract(sources, workers=1))

    with ThreadPoolExecutor(1) as thread:
        records = thread.submit(read).result()
    assert [isinstance(record, Failure) for record in records] == [True, True, False]
    assert records == read()


def test_a_large_page_is_still_read(product_html):
    large = product_html().replace("</body>", "<i></i>" * 20_000)
    assert (
        specsift.extract_one(Html(large)).specs == specsift.extract_one(Html(product_html())).specs
    )


def test_a_large_listing_is_still_read():
    tile = '<li><a href="/p/{0}"><img src="{0}.jpg">Orla Kettle K{0}</a> <b>€2{0}.90</b></li>'
    page = f"<h1>Kettles</h1><ul>{''.join(map(tile.format, range(8)))}</ul>" + "<i></i>" * 20_000
    records = specsift.listing([Html(UNCLOSED), Html(page)])
    assert next(records).code == "too_large"
    assert [record.name for record in records] == [f"Orla Kettle K{n}" for n in range(8)]


def test_prices_in_a_thread_go_on():
    table = "<table><tr><th>Product<th>Price (EUR/kg)<th>Date"
    table += "<tr><td>Carrots<td>1.20<td>2024-05-06<tr><td>Onions<td>0.90<td>2024-05-06</table>"
    with ThreadPoolExecutor(1) as thread:
        read = thread.submit(lambda: list(specsift.prices([Html(UNCLOSED), Html(table)])))
        failure, *rows = read.result()
    assert failure.code == "too_large"
    assert len(rows) == 2 and not any(isinstance(row, Failure) for row in rows)


def test_a_search_goes_on(site, find):
    links = [(site.add("/k100-specs", UNCLOSED), "K100"), (site.product("/k", "K100"), "K100")]
    site.page("/", "Orla", links=links)
    assert find("K100").source == f"{site.url}/k"
    assert "/k100-specs" in site.paths


def test_a_crawl_goes_on(site, quick):
    urls = [site.add("/p/1", UNCLOSED), site.add("/p/2.html", nested_forms())]
    urls.append(site.product("/p/3", "Orla Kettle"))
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    start = site.add("/sitemap.xml", f'<?xml version="1.0"?><urlset>{entries}</urlset>')
    records = list(specsift.crawl(start, fetch=quick()))
    assert [r.name for r in records if not isinstance(r, Failure)] == ["Orla Kettle"]
    assert set(site.paths) >= {"/p/1", "/p/2.html"}
