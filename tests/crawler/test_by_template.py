"""Crawling as a template says."""

import pytest

import specsift

# In the manner of IRIS's own: loose spacing, mixed case, and a link followed from a nested node.
IRIS = """SELECT=(div), ATTR=(id), VALUE= (hit_)
[
SELECT=(span), ATTR=(class), VALUE=(big bold), GETMETHOD=(asText), AS=(product.title);
SELECT=(img), ATTR=(src), GETMETHOD=(Src), AS=(product.imgLink);
SELECT=(h3), ATTR=(class),  VALUE= (head)
[

SELECT=(a), ATTR=(href),  GETMETHOD=(href)
[
SELECT=(div), ATTR=(id),  VALUE=(facts)
[
SELECT=(td), ATTR=(class), VALUE=(label), GETMETHOD=(asText),  AS=(product.propertyName);
SELECT=(td), ATTR=(class), VALUE=(value), GETMETHOD=(asText),  AS=(product.propertyValue)
]
]
]
]
NEXT_PAGE:{SELECT=(a) , ATTR=(id) , VALUE=(onward), GETMETHOD=(href)}
PAGE_RANGE:{1-3}
BASE_URI:{SHOP}
PAGE_URI:{SHOP/s/ref=nr_1?rh=n%3A565%2Ck%3Alaptop&ie=UTF8&qid=1374}
CLASS:{Laptop}"""


@pytest.fixture
def template(site, tmp_path):
    """For a shop of four pages with two laptops each. The second laptop has no picture."""
    for page in range(4):
        hits = "".join(
            f'<div id="hit_{n}">{f"<img src=/i/{n}.jpg>" * (n != 1)}<h3 class="head wide">'
            f'<a href="/Laptop-{n}/dp/B{n}/ref=sr_1_{n}?qid=1374"><span class="big bold">'
            f"Laptop {n}</span></a></h3></div>"
            for n in (2 * page, 2 * page + 1)
        )
        onward = f'<a id="onward" href="/s/ref=pg_{page + 1}?page={page + 2}">More</a>'
        site.add(f"/s/ref=pg_{page}?" if page else "/s/ref=nr_1?", hits + onward)
    for n in range(8):
        row = f'<tr><td class="label">Weight</td><td class="value">{n + 1} kg</td></tr>'
        other = '<table><tr><td class="label">Rank</td><td class="value">1</td></tr></table>'
        site.add(
            f"/Laptop-{n}/dp/B{n}/ref=sr_1_{n}?",
            f'<div id="facts"><table>{row}</table></div>{other}',
        )
    path = tmp_path / "laptops.txt"
    path.write_text(IRIS.replace("SHOP", site.url))
    return path


@pytest.fixture
def learnt(shop, tmp_path, quick):
    path = tmp_path / "lamps.txt"
    path.write_text(specsift.learn_template(shop.url, fetch=quick()))
    return path


def test_an_iris_template(template, site, crawl):
    records = crawl(template=template)
    assert [record.name for record in records] == [f"Laptop {n}" for n in range(6)]
    assert [record.image for record in records[1:3]] == [None, f"{site.url}/i/2.jpg"]
    (weight,) = records[5].specs
    assert (weight.attribute, weight.parsed.value, records[5].category) == ("weight", 6, "Laptop")


def test_the_caller_replaces_its_address_and_range(template, site, names):
    assert names(f"{site.url}/s/ref=pg_2?x", template=template, pages=2) == ["Laptop 6", "Laptop 7"]


def test_it_goes_on_where_it_stopped(template, tmp_path, quick, names):
    with specsift.crawl(template=template, db=tmp_path / "db", fetch=quick()) as run:
        next(run)
    assert names(template=template, db=tmp_path / "db") == [f"Laptop {n}" for n in range(1, 6)]


def test_a_template_that_matches_nothing(template, shop, names):
    assert names(shop.url, template=template) == ["no_listing"]


def test_a_mistake_is_placed(template, run):
    template.write_text(IRIS.replace("GETMETHOD=(Src)", "GET=(Src)"))
    done = run("crawl", "--template", template)
    assert done.returncode == 2
    assert "line 4, column 27: expected VALUE, ORDER, GETMETHOD or AS" in done.stderr


def test_a_learnt_template_gives_what_the_automatic_way_does(shop, learnt, crawl):
    def facts(records):
        return [(r.name, r.price, r.url, [(s.key, s.value) for s in r.specs]) for r in records]

    assert facts(crawl(template=learnt)) == facts(crawl(shop.url))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [("/lamps", '"tile"', '"x9f"'), ("/lamps", "h3", "h4"), ("/p/Elm", "td", "span")],
)
def test_a_learnt_template_outlives_a_redesign(shop, learnt, crawl, path, old, new):
    page = shop.listing(1).replace('rel="next"', "") if path == "/lamps" else shop.detail("Elm")
    shop.site.add(path, page.replace(old, new).replace("table>", "div>").replace("tr>", "p>"))
    records = crawl(template=learnt)
    assert [(r.name, len(r.specs)) for r in records] == [(name, 6) for name in shop.names]
    assert records[1].price == "21.00" and "no longer fits" in records[1].notes[0]
    assert not records[-1].notes
