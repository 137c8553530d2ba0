"""What the views do with odd input, which needs no browser."""

import re
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import specsift

VIEWS = "/", "/check", "/browse", "/compare", "/ask", "/publish", "/docs"


def test_each_view_of_an_empty_catalogue_leads_on(client):
    for path in VIEWS[1:-1]:
        assert re.search(r'class="empty".*class="button primary"', client.get(path).text, re.S)
    for path in "/check/p1", "/check/zz", "/check/p1/copy", "/nowhere":
        assert client.get(path).status_code == 404


names = "q where id before teach today units format syntax vocabulary base product"
names += " is.:brand is.x is. min.weight max.weight unit.weight min.:price unit.:price min."
odd = st.sampled_from(["p1", "p0", "kg", "degF", "1e999", "9" * 400, "-1", "1,5", "\0", '"', "*"])


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=80,
    suppress_health_check=list(HealthCheck),
)
@given(
    path=st.sampled_from(
        [
            *VIEWS[2:-1],
            "/check",
            "/check/p1",
            "/check/p1/product",
            "/browse/ticked",
            "/download",
            "/api/products",
        ]
    ),
    parameters=st.dictionaries(
        st.sampled_from(names.split()), odd | st.text(max_size=8), max_size=4
    ),
)
def test_no_parameter_breaks_a_view(stocked, client, path, parameters):
    assert client.get(path, params=parameters).status_code in (200, 400)


def test_a_page_that_a_command_fetched_is_read_on_request(client, site, quick, db):
    list(specsift.extract(site.product("/k", "Orla Kettle"), db=db, fetch=quick(cache=False)))
    site.seen.clear()
    assert "No copy of this page is kept" in client.get("/check/p1").text
    assert site.seen == []
    assert "<iframe" in client.post("/check/p1/read").text


def test_a_second_lesson_keeps_the_first(client, add, site, odd_page, db):
    extra = '<p class="x"><b>Lid sort</b> <i>Hinged</i></p></body>'
    url = site.add("/k", odd_page("Orla K1").replace("</body>", extra))
    add(client, url)
    for key in "Shell look", "Lid sort":
        assert "1 sheet changed" in client.post("/check/p1/teach", data={"key": key}).text
    add(client, url)
    (product,) = specsift.export(db=db)
    assert {"Weight", "Shell look", "Lid sort"} <= {spec.key for spec in product.specs}


@pytest.mark.parametrize("is_uploaded", [False, True])
def test_saved_pages_can_be_taught(client, add, odd_page, db, tmp_path, is_uploaded):
    for name in "K1", "K2":
        (path := tmp_path / f"{name}.html").write_text(odd_page(f"Orla {name}"))
        if is_uploaded:
            add(client, file=(path.name, path.read_bytes()))
        else:
            list(specsift.extract(path, db=db))
    changed = "1 sheet changed" if is_uploaded else "2 sheets changed"
    assert changed in client.post("/check/p1/teach", data={"key": "Shell look"}).text
    assert "is not on this page" in client.get("/check/p1?teach=Nothing").text


def test_a_wrong_mapping_is_refused_by_its_attribute_and_a_right_one_lasts(stocked, start):
    form = {"keep": "weight", "term.weight": "gr:wieght", "kind.weight": "quantitative"}
    response = start().post("/publish?id=p1", data=form)
    assert response.status_code == 400 and "weight: " in response.text
    assert 'value="gr:wieght"' in response.text
    start().post("/publish?id=p1", data=form | {"term.weight": "mass", "unit.weight": "g"})
    assert "weight: mass | quantitative | g" in start().get("/download?format=mapping").text


def test_a_cost_is_published_only_once_it_is_ticked(client, db, tmp_path):
    (path := tmp_path / "list.csv").write_text("Name,Price,Cost,Colour\nKettle K1,30,17.25,red\n")
    list(specsift.extract(path, db=db))
    assert 'aria-label="Publish Cost">' in client.get("/publish").text
    form = {"term.cost": "cost", "kind.cost": "quantitative"}
    client.post("/publish", data=form)
    for name in "merchant-tsv", "akeneo", "jsonld", "turtle":
        text = client.get(f"/download?format={name}").text
        assert "Kettle K1" in text and "17.25" not in text
    client.post("/publish", data=form | {"keep": "cost"})
    assert "17.25" in client.get("/download?format=jsonld").text


def test_a_products_price_has_a_chart(client, product_html, db):
    for day, price in (1, "39.90"), (9, "34.90"):
        html = product_html("Orla K100").replace("</h1>", f"</h1><p class=price>€{price}</p>")
        when = datetime(2020, 3, day, 12, tzinfo=UTC)
        list(
            specsift.extract(specsift.Html(html, "https://orla.example/k", fetched_at=when), db=db)
        )
    page = client.get("/ask", params={"q": "What is the price of the Orla K100?"}).text
    assert re.search(r"from 39.9 on 2020-03-0. to 34.9 on 2020-03-", page)
