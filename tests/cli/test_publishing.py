import json

import pytest

import specsift


@pytest.fixture
def page(tmp_path, product_html):
    (tmp_path / "a.html").write_text(product_html())
    list(specsift.extract(tmp_path / "a.html", db=tmp_path / "a.db"))
    return "a.html"


def test_extract_and_export_publish(run, page, tmp_path):
    assert json.loads(run("extract", page, "--format", "jsonld").stdout)["@type"] == "Product"
    done = run("export", "--db", "a.db", "-o", "a.owl", "--base", "urn:shop:", "--models")
    assert done.returncode == 0
    assert 'rdf:about="urn:shop:product/p1"' in (tmp_path / "a.owl").read_text()


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("compare a.html -o a.ttl", "only products"),
        ("changes --db a.db -o a.ttl", "only products"),
        ("extract a.html -o a.ttl --columns weight", "no use for --columns"),
        ("extract a.html -o a.csv --base urn:a:", "no use for --base"),
        ("extract a.html -o a.ttl --vocabulary schema", "goodrelations or plain"),
        ("extract a.html -o a.ttl --mapping a.ttl", "also an input"),
        ("extract missing.html -o a.ttl", "no such file"),
        ("sparql ASK{} --db a.db -o a.ttl", "gives rows"),
    ],
)
def test_a_refused_or_failed_run_leaves_the_file_whole(run, page, tmp_path, args, cause):
    (tmp_path / "a.ttl").write_text("old")
    done = run(*args.split())
    assert done.returncode and cause in done.stderr
    assert [path.read_text() for path in tmp_path.glob("*a.ttl*")] == ["old"]


def test_a_page_without_a_product_is_explained(run, tmp_path):
    (tmp_path / "a.html").write_text("<title>404 Not Found</title><h1>Page not found</h1>")
    done = run("extract", "a.html", "--format", "jsonld")
    assert (done.stdout, "error page" in done.stderr) == ("[]\n", True)


def test_a_query_comes_as_an_argument_a_file_or_standard_input(run, page, tmp_path):
    query = "SELECT ?colour { ?product gr:color ?colour }"
    (tmp_path / "a.rq").write_text(query, "utf-8-sig")
    for argument in query, "a.rq", "-":
        done = run("sparql", argument, "--db", "a.db", stdin=query.encode())
        assert done.stdout == '{"colour":"Grey"}\n'
    assert run("sparql", "DESCRIBE <product/p1>", "--db", "a.db").stdout.startswith("@prefix")
    assert run("sparql", query, "--db", "a.db", "--timeout", "0.001").returncode == 1


@pytest.mark.parametrize("form", ["merchant-tsv", "shopify", "woocommerce", "jsonld"])
def test_a_suppliers_password_in_a_link_is_not_published(run, tmp_path, form):
    link = "https://dealer:SECRET@media.example/k2@2x.jpg"
    (tmp_path / "list.csv").write_text(f"SKU,Name,Price,Image,URL\nK2,Kettle,9 EUR,{link},{link}\n")
    run("extract", "list.csv", "--format", form, "-o", "out.txt")
    written = (tmp_path / "out.txt").read_text()
    assert "SECRET" not in written and "https://media.example/k2@2x.jpg" in written
