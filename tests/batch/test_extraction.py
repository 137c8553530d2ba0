import asyncio
import gzip
import itertools
import threading

import pytest

import specsift
from specsift import Failure, FetchOptions, Html, InputError, UsageError

NO_PAUSE = FetchOptions(delay=0)


def power(product):
    return {spec.key: spec.value for spec in product.specs}["Power"]


@pytest.mark.parametrize("workers", [1, 2])
def test_every_kind_of_source_in_input_order(tmp_path, site, product_html, workers):
    page = product_html()
    plain, packed = tmp_path / "a.html", tmp_path / "b.html"
    plain.write_text(page)
    packed.write_bytes(gzip.compress(page.encode()))
    url, gone = site.add("/p", page), f"{site.url}/gone"
    sources = [url, "missing.html", tmp_path, gone, Html(page, "https://shop.example/k"), plain]
    records = list(specsift.extract(sources, workers=workers, fetch=NO_PAUSE))
    assert [(r.source, r.code if isinstance(r, Failure) else power(r)) for r in records] == [
        (url, "900 W"),
        ("missing.html", "not_found"),
        (str(plain), "900 W"),
        (str(packed), "900 W"),
        (gone, "http_error"),
        ("https://shop.example/k", "900 W"),
        (str(plain), "900 W"),
    ]


def test_a_fetched_record_has_its_final_address_and_time(site, product_html):
    body = product_html().replace("900 W", "900 Вт").encode("koi8-r")
    end = site.add("/new", body, headers={"Content-Type": "text/html; charset=koi8-r"})
    start = site.redirect("/old", end)
    product = specsift.extract_one(f"http://ann:pw@{site.host}/old", fetch=NO_PAUSE)
    assert (product.source, product.url, power(product)) == (start, end, "900 Вт")
    assert product.fetched_at.tzinfo is not None


def test_urls_are_fetched_at_once_and_given_in_order(site, product_html):
    second_asked = threading.Event()

    def first(handler):
        handler.reply(200 if second_asked.wait(10) else 404, product_html())

    def second(handler):
        handler.reply(200, product_html())
        second_asked.set()

    urls = [site.script("/1", first), site.script("/2", second)]
    assert [product.url for product in specsift.extract(urls, fetch=NO_PAUSE)] == urls


@pytest.mark.parametrize(("workers", "most"), [(1, 3), (2, 20)])
def test_an_endless_input_is_read_only_as_far_as_needed(product_html, workers, most):
    numbers = itertools.count()
    pages = (Html(product_html(), source=str(n)) for n in numbers)
    records = specsift.extract(pages, workers=workers)
    assert [next(records).source for _ in range(3)] == ["0", "1", "2"]
    records.close()
    assert next(numbers) <= most


def test_inside_a_running_event_loop(site, product_html):
    async def notebook_cell():
        return specsift.extract_one(site.add("/p", product_html()))

    assert power(asyncio.run(notebook_cell())) == "900 W"
    assert "fetcher" not in [thread.name for thread in threading.enumerate()]


def test_a_readers_own_fault_costs_one_page(monkeypatch, product_html):
    def faulty(page):
        return specsift.Product(source=str(1 // int(page.source)))

    monkeypatch.setattr("specsift.batch.reading.read_product", faulty)
    failure, product = specsift.extract(Html(product_html(), source=n) for n in "01")
    assert (failure.source, failure.code, product.source) == ("0", "internal_error", "1")
    assert "ZeroDivisionError" in failure.error


def test_deep_pages_read_or_are_refused(product_html):
    def nested(levels):
        return Html(product_html().replace("<body>", "<body>" + "<div>" * levels))

    deep, *hostile = specsift.extract(map(nested, [300, 600, 100_000]))
    assert power(deep) == "900 W"
    assert [failure.code for failure in hostile] == ["too_deep", "too_deep"]


def test_extract_one_raises_what_a_batch_records():
    (failure,) = specsift.extract("missing.html")
    with pytest.raises(InputError) as caught:
        specsift.extract_one("missing.html")
    assert (str(caught.value), caught.value.code) == (failure.error, failure.code)


def test_wrong_usage(tmp_path, product_html):
    for name in "a.html", "b.html":
        (tmp_path / name).write_text(product_html())
    with pytest.raises(UsageError, match="several pages"):
        specsift.extract_one(tmp_path)
    with pytest.raises(UsageError, match="workers"):
        specsift.extract(tmp_path, workers=0)
