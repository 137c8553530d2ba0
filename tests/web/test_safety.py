import json
import re
import signal
import subprocess
import time

import httpx2
import pytest

import specsift
from specsift.web.options import ServeOptions

TOKEN = "correct-horse-battery"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"host": "0.0.0.0"}, "SPECSIFT_TOKEN"),
        ({"host": ""}, "SPECSIFT_TOKEN"),
        ({"names": ["specs.example"]}, "SPECSIFT_TOKEN"),
        ({"token": "short"}, "too weak"),
        ({"port": 70000}, "port"),
        ({"max_upload": 0}, "1 MB"),
        ({"query_timeout": float("nan")}, "timeout"),
    ],
)
def test_unsafe_settings_are_refused(options, cause):
    with pytest.raises(specsift.UsageError, match=cause):
        ServeOptions(**options)


def test_the_command_listens_on_loopback_and_makes_its_catalogue(command, tmp_path):
    line = [*command, "serve", "--port", "0"]
    with subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            assert httpx2.get(f"{url}/api/products").json() == {"products": [], "next": None}
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait(30)) == ("", 130)
    assert [path.name for path in tmp_path.iterdir()] == ["specsift.db"]


def test_a_port_in_use_and_a_foreign_file_are_one_line_each(run, site, tmp_path):
    done = run("serve", "--port", site.server_port)
    assert done.returncode == 2 and "give another --port" in done.stderr
    (tmp_path / "notes.db").write_text("mine")
    done = run("serve", "--port", 0, "--db", "notes.db")
    assert done.returncode == 2 and "not a specsift catalogue" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["notes.db"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_other_sites_may_only_link(client, headers, status):
    response = client.get("/browse", headers=headers)
    assert response.status_code == status
    assert ("shop.db" in response.text) == (status == 200)
    assert "default-src 'none'" in response.headers["content-security-policy"]


def test_a_link_starts_no_work(client):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert {client.get(p, headers=link).status_code for p in ("/sparql", "/download")} == {403}


def test_a_token_guards_everything_but_signing_in(stocked, start):
    client = start(token=TOKEN, names=["specs.example"])
    for path in "/", "/api/products", "/sparql", "/check/p1/copy", "/openapi.json", "/download":
        assert client.get(path).status_code == 401
        assert client.get(path, headers={"Authorization": f"Bearer {TOKEN}x"}).status_code == 401
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    for host, status in ("specs.example", 200), ("other.example", 403):
        assert client.get("/api/products", headers=bearer | {"Host": host}).status_code == status
    form = {"token": TOKEN, "next": "//other.example"}
    response = client.post("/login", data=form, follow_redirects=False)
    assert response.headers["location"] == "/"
    assert "HttpOnly" in response.headers["set-cookie"]
    assert TOKEN not in response.headers["set-cookie"]
    assert client.get("/api/products").status_code == 200


def test_no_local_path_is_read(client, add, db, tmp_path, monkeypatch, product_html):
    monkeypatch.chdir(tmp_path)
    (mine := tmp_path / "mine.html").write_text(product_html("Private Kettle"))
    for text in str(mine), mine.as_uri(), "mine.html", "./mine.html", "-", str(tmp_path):
        responses = [
            client.post("/api/extract", json={"url": text}),
            client.post("/api/find", json={"producer": "A", "product": "B", "site": text}),
            client.get("/compare", params={"id": text}),
            client.get("/download", params={"id": text}),
            add(client, text, "crawl"),
            add(client, text, "prices"),
            add(client, text),
        ]
        assert [response.status_code for response in responses] == [400] * 7, text
    assert client.post("/api/extract", json={"html": str(mine)}).json()[0]["code"] == "not_html"
    assert list(specsift.export(db=db)) == []


@pytest.mark.parametrize("is_fetched", [False, True])
def test_a_record_cannot_claim_a_local_page(client, add, site, tmp_path, product_html, is_fetched):
    (mine := tmp_path / "mine.html").write_text(product_html("Private Kettle"))
    line = json.dumps({"source": str(mine), "name": "K1", "specs": [{"key": "A", "value": "b"}]})
    if is_fetched:
        add(client, site.add("/records.jsonl", line))
    else:
        add(client, file=("records.jsonl", line))
    assert client.get("/check/p1").status_code == 200
    assert client.get("/check/p1/copy").status_code == 404


def test_a_private_address_is_fetched_only_with_leave(start, add, site, quick):
    url, client = site.product("/kettle", "Orla Kettle"), start()
    assert client.post("/api/extract", json={"url": url}).json()[0]["code"] == "address_refused"
    asked = {"producer": "Orla", "product": "K1", "site": site.url}
    assert client.post("/api/find", json=asked).json()["code"] == "address_refused"
    for kind in "auto", "crawl", "prices":
        assert "private address" in add(client, url, kind).text.partition("</article>")[0]
    assert site.seen == []
    for client in start(allow_private=True), start(quick(allow_hosts=[site.host])):
        assert client.post("/api/extract", json={"url": url}).json()[0]["name"] == "Orla Kettle"


def test_uploads_have_a_limit_whether_or_not_their_length_is_told(start):
    client, part = start(max_upload=1), b"<p>" + b"a" * 2**19
    html = {"Content-Type": "text/html"}
    assert client.post("/api/extract", content=part, headers=html).status_code == 200
    for content in part * 3, iter([part] * 3):
        response = client.post("/api/extract", content=content, headers=html)
        assert (response.status_code, response.json()["code"]) == (413, "too_large")
    assert client.post("/add", files={"files": ("a.html", part * 3)}).status_code == 413


def test_a_runaway_query_is_stopped(stocked, start):
    client, began = start(query_timeout=1), time.monotonic()
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
    response = client.get("/sparql", params={"query": endless})
    assert (response.status_code, response.json()["code"]) == (422, "timeout")
    assert time.monotonic() - began < 30


def test_markup_in_a_record_stays_text(client, add):
    text = '"><i id=injected>'
    specs = [{"key": text, "value": text, "group": text, "where": text}]
    fields = dict.fromkeys(("brand", "sku", "language", "currency", "url"), text)
    records = [fields | {"name": f"{text}{n}", "sku": f"{n}", "specs": specs} for n in (1, 2)]
    pages = [add(client, file=("<i id=injected>.jsonl", "\n".join(map(json.dumps, records))))]
    paths = "/add", "/check", "/check/p1", "/browse", "/compare", "/ask", "/publish"
    pages += [client.get(path) for path in paths]
    pages += [client.get("/compare?id=p1&id=p2")]
    pages += [client.get(path, params={"q": text, "teach": text, "where": text}) for path in paths]
    assert "injected" in pages[3].text
    assert [page.url for page in pages if "<i id" in page.text or page.status_code >= 500] == []
