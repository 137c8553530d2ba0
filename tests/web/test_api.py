import jsonschema
import pytest
from rdflib import Graph
from rdflib.plugins.stores.sparqlstore import SPARQLStore

import specsift
from specsift.publish.formats import FORMATS, TABLES

NAMES = "SELECT ?name { ?p a gr:Individual ; gr:name ?name }"


def check(client, path, method, response):
    """The response's JSON, once it is seen to be what the OpenAPI document promises."""
    document = client.get("/openapi.json").json()
    told = document["paths"][path][method]["responses"]["200" if response.is_success else "4XX"]
    schema = told["content"]["application/json"]["schema"]
    jsonschema.validate(response.json(), schema | {"components": document["components"]})
    return response.json()


def test_extract_gives_the_librarys_records_and_stores_nothing(client, examples, db):
    page = examples / "pages/kaffeemuehle.html"
    expected = [specsift.to_dict(specsift.extract_one(page)) | {"source": "upload:page"}]
    response = client.post("/api/extract", json={"html": page.read_text("utf-8")})
    assert check(client, "/api/extract", "post", response) == expected
    assert client.post("/api/extract", content=page.read_bytes()).json() == expected
    assert list(specsift.export(db=db)) == []


def test_extract_takes_files_and_stores_on_request(client, examples, site):
    for name, count in ("datasheet.pdf", 1), ("supplier.csv", 3):
        content = (examples / name).read_bytes()
        records = client.post(f"/api/extract?name={name}&store=true", content=content).json()
        assert [record["id"][0] for record in records] == ["p"] * count
    assert client.get("/api/products/p2").json()["sources"][0]["site"] == "upload:supplier.csv"
    asked = {"url": site.product("/k", "Orla Kettle"), "store": True}
    assert client.post("/api/extract", json=asked).json()[0]["id"] == "p5"
    assert "900 W</mark>" in client.get("/check/p5/copy").text


def test_extract_heeds_the_declared_charset(client, product_html):
    content = product_html("Чайник").encode("koi8-r")
    headers = {"Content-Type": "text/html; charset=koi8-r"}
    assert (
        client.post("/api/extract", content=content, headers=headers).json()[0]["name"] == "Чайник"
    )


@pytest.mark.parametrize(
    "body", [b"", b"{", b"{}", b"[]", b'{"path": "a"}', b'{"url": 1}', b"\xff"]
)
def test_a_wrong_body_is_explained(client, body):
    response = client.post(
        "/api/extract", content=body, headers={"Content-Type": "application/json"}
    )
    assert response.status_code == 400
    assert check(client, "/api/extract", "post", response)["code"] == "bad_request"


def test_find_gives_a_product_or_why_not(client, site):
    site.page("/", "Orla", links=[("/k200", "Orla K200")])
    site.product("/k200", "Orla K200")
    for model, field, value in ("K200", "id", "p1"), ("K300", "code", "model_not_found"):
        asked = {"producer": "Orla", "product": model, "site": site.url, "store": True}
        assert (
            check(client, "/api/find", "post", client.post("/api/find", json=asked))[field] == value
        )


def test_products_are_filtered_and_paged(stocked, client):
    ids, before = [], ""
    while before is not None:
        response = client.get("/api/products", params={"limit": 3, "before": before})
        page = check(client, "/api/products", "get", response)
        ids, before = ids + [product["id"] for product in page["products"]], page["next"]
    assert ids == "p7 p6 p5 p4-3 p4-2 p4-1 p3 p2 p1".split()
    light = client.get("/api/products", params={"where": "weight < 1 kg", "brand": "kelmar"})
    assert light.json()["products"] == [client.get("/api/products/Kelmar AS 12").json()]
    for path, status in ("?where=weight>", 400), ("?limit=0", 400), ("/p99", 404), ("/a/b", 404):
        response = client.get(f"/api/products{path}")
        assert (response.status_code, set(response.json())) == (status, {"error", "code"})


def test_ask_answers_as_the_library_does(stocked, client):
    question = "What is the weight of the Torvane CD18?"
    answer = check(client, "/api/ask", "get", client.get("/api/ask", params={"q": question}))
    assert (answer["value"], answer["text"]) == (1.6, specsift.ask(question, db=stocked).text)
    assert client.get("/api/ask?q=").status_code == 400


def test_a_standard_client_can_query_in_each_way(stocked, client):
    for method, form in ("GET", "xml"), ("POST", "json"), ("POST_FORM", "xml"):
        store = SPARQLStore(f"{client.server.url}/sparql", method=method, returnFormat=form)
        assert "Lampe de bureau Ondelle Arc" in {str(row.name) for row in store.query(NAMES)}


def test_the_endpoint_heeds_accept(stocked, client):
    def get(query, accept):
        return client.get("/sparql", params={"query": query}, headers={"Accept": accept})

    assert get("ASK {}", "*/*").json()["boolean"] is True
    assert get(NAMES, "application/json;q=0.5, text/csv").text.startswith("name\r\n")
    assert len(Graph().parse(data=get("CONSTRUCT WHERE { ?p gr:name ?n }", "*/*").text)) >= 7
    assert get(NAMES, "image/png").status_code == 406


def test_the_endpoint_only_reads(stocked, client, site):
    update = "DELETE WHERE { ?s ?p ?o }"
    responses = [
        client.post("/sparql", data={"update": update}),
        client.post("/sparql", data={"query": update}),
        client.post(
            "/sparql", content=update, headers={"Content-Type": "application/sparql-update"}
        ),
        client.get("/sparql", params={"query": f"ASK {{ SERVICE <{site.url}> {{ ?s ?p ?o }} }}"}),
        client.get("/sparql"),
    ]
    assert [response.status_code for response in responses] == [400, 400, 415, 400, 400]
    assert site.seen == []


def test_every_format_downloads(stocked, client):
    offered = client.get("/browse").text
    for form in FORMATS:
        response = client.get("/download", params={"format": form, "q": "kelmar"})
        assert response.is_success and response.content and f'value="{form}"' in offered, form
    for form in TABLES:
        assert client.get(f"/compare/download?id=p1&id=p5&format={form}").is_success, form
    assert {client.get(f"{p}/download?format=x").status_code for p in ("", "/compare")} == {400}


def test_a_page_beyond_the_limits_is_refused_and_the_next_is_read(client, product_html):
    unclosed = "<p>" + "".join(f"<b id={n}>" for n in range(16)) + "<p>x" * 99_000
    assert "look for tags left unclosed" in client.post("/api/extract", content=unclosed).text
    assert client.post("/api/extract", content=product_html()).json()[0]["name"] == "Orla Kettle"
