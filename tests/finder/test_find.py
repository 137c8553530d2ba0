import asyncio
import threading
from collections import Counter

import pytest

import specsift
from specsift import Found, Query, UsageError


@pytest.fixture
def seek(site, quick):
    def seek(*products, **options):
        queries = [
            Query("Orla", name, site.url, {"row": str(n)}) for n, name in enumerate(products)
        ]
        return list(specsift.find_all(queries, fetch=quick(cache=False), **options))

    return seek


def test_fifty_products_of_one_maker_fetch_no_page_twice(site, seek):
    names = [f"K{n}" for n in range(100, 150)]
    pages = [site.product(f"/p/{n}", "Kettle", model=name) for n, name in enumerate(names)]
    site.page("/", "Orla", links=[(page, "More") for page in (*pages, "/gone", "/index.html")])
    records = seek(*names, "K999")
    assert [record.source for record in records] == [*pages, "Orla K999"]
    assert set(Counter(site.paths).values()) == {1}


def test_makers_are_searched_at_once_and_rows_keep_their_order(
    site, other_site, quick, product_html
):
    both_asked = threading.Barrier(2, timeout=10)
    for server in site, other_site:
        server.script(
            "/", lambda handler: (both_asked.wait(), handler.reply(200, product_html("K1")))
        )
    queries = [Query("Orla", "K1", server.url) for server in (site, other_site, site)]
    records = specsift.find_all(queries, fetch=quick())
    assert [record.source for record in records] == [f"{query.site}/" for query in queries]


def test_a_rerun_retries_only_what_failed(site, seek, tmp_path):
    site.page("/", "Orla", links=[(site.product("/k100", "K100"), "K100"), ("/k200", "K200")])
    site.add("/k200", status=503)
    site.product("/k200", "K200")
    state = tmp_path / "state"
    first, failed = seek("K100", "K200", state=state)
    assert failed.code == "http_error"
    with state.open("ab") as stream:
        stream.write(b'{"key": "cut short by a ki')
    retried, kept = seek("K200", "K100", state=state)
    assert (kept.specs, kept.query.columns) == (first.specs, {"row": "1"})
    assert isinstance(retried, Found) and site.paths.count("/k100") == 1
    site.seen.clear()
    assert len(seek("K100", "K200", state=state)) == 2 and site.seen == []
    seek("K100", state=state, restart=True)
    assert "/k100" in site.paths


@pytest.mark.parametrize(
    "content", ["my notes\n", '{"format":"specsift find state","version":9}\n']
)
def test_a_file_that_is_no_state_of_this_version_is_left_alone(seek, tmp_path, content):
    (state := tmp_path / "state").write_text(content)
    with pytest.raises(UsageError):
        seek("K100", state=state)
    assert state.read_text() == content


def test_a_bad_row_fails_alone(site, quick):
    site.product("/", "K100")
    rows = [("Orla", "", site.url), ("Orla", "K100", "http://["), ("Orla", "K100", site.url)]
    records = specsift.find_all([Query(*row) for row in rows], fetch=quick())
    assert [getattr(record, "code", None) for record in records] == ["bad_row", "bad_url", None]


def test_a_password_in_the_site_is_used_and_never_kept(site, quick, tmp_path):
    site.page("/", "Orla", links=[(site.product("/k100", "K100"), "K100")])
    address, state = f"http://ann:hunter2@{site.host}/", tmp_path / "state"
    queries = [Query("Orla", name, address, {"site": address}) for name in ("K100", "K200")]
    records = list(specsift.find_all(queries, state=state, fetch=quick()))
    assert all(seen.headers["Authorization"] for seen in site.seen)
    assert "hunter2" not in "".join(map(specsift.to_json, records)) + state.read_text()


def test_inside_a_running_event_loop(site, find):
    async def notebook_cell():
        return find("K100")

    page = site.product("/", "K100")
    assert asyncio.run(notebook_cell()).source == page
