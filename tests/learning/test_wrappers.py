import json

import pytest

import specsift
from specsift import Html, Product, Spec


def page(name, power, price="39.90"):
    data = {"@type": "Product", "name": name, "additionalProperty": {"name": "Lid", "value": "Tin"}}
    return (
        f'<script type="application/ld+json">{json.dumps(data)}</script><h1>{name}</h1>'
        f"<p>Members pay <b class=club>{price} €</b></p><h2>Specifications</h2><table class=specs>"
        f"<tr><td>Power</td><td>{power}</td></tr><tr><td>Colour</td><td>Grey</td></tr>"
        "<tr><td>Weight</td><td>1.4 kg</td></tr></table>"
    )


def values(product):
    return {spec.key: spec.value for spec in product.specs}


@pytest.fixture
def pages(tmp_path):
    (folder := tmp_path / "shop").mkdir()
    (folder / "kettle.html").write_text(page("Orla Kettle", "900 W"), "utf-8")
    (folder / "iron.html").write_text(page("Orla Iron", "2 kW", "24,50"), "utf-8")
    return folder


@pytest.fixture
def examples(pages):
    def write(*records):
        (pages / "examples.jsonl").write_text("\n".join(map(json.dumps, records)))
        return pages / "examples.jsonl"

    return write


def test_examples_give_just_their_fields_typed(pages):
    wanted = Product(
        source=str(pages / "kettle.html"), price="39.90", specs=(Spec(key="watts", value="900 W"),)
    )
    iron = specsift.extract_one(pages / "iron.html", wrapper=specsift.learn_wrapper([wanted]))
    assert (iron.name, iron.price, iron.currency) == ("Orla Iron", "24.50", "EUR")
    assert (values(iron), iron.specs[0].parsed.unit, iron.notes) == ({"watts": "2 kW"}, "kW", ())


def test_a_wrapper_that_fits_gives_the_automatic_record(pages):
    wrapper, iron = specsift.learn_wrapper(pages / "kettle.html"), pages / "iron.html"
    assert values(specsift.extract_one(iron, wrapper=wrapper)) == values(specsift.extract_one(iron))


def test_a_redesign_is_reported_in_the_notes(pages):
    wrapper = specsift.learn_wrapper(pages / "kettle.html", pages / "iron.html")
    fan = specsift.extract_one(Html(page("Fan", "40 W").replace("=specs", "=x9")), wrapper=wrapper)
    assert values(fan)["Power"] == "40 W" and "does not fit" in fan.notes[0]


def test_an_error_page_gives_no_product(pages):
    specs = (Spec(key="title", value="Orla Kettle"), Spec(key="watts", value="900 W"))
    wrapper = specsift.learn_wrapper([Product(source=str(pages / "kettle.html"), specs=specs)])
    gone = specsift.extract_one(Html("<h1>404 Page not found</h1>"), wrapper=wrapper)
    assert gone.specs == () and "error page" in gone.notes[0]


def test_the_related_page_is_fetched(site, quick):
    site.product("/p/k2", "Orla K2", power="700 W")
    url = site.product("/p/k1", "Orla K1", links=[("/p/k2", "K2")])
    wrapper = specsift.learn_wrapper(url, related=True, selective=True, fetch=quick())
    assert wrapper.blocks[0].keys == ("power", "capacity", "colour", "weight")
    assert [seen.path for seen in site.pages_seen] == ["/p/k1", "/p/k2"]


def test_a_site_of_one_page_has_no_related_page(site, quick):
    with pytest.raises(specsift.InputError, match="no other product's page"):
        specsift.learn_wrapper(site.product("/k1", "Orla K1"), related=True, fetch=quick())


def test_the_command_learns_and_workers_read(pages, run):
    learnt = run("learn", "wrapper", "shop/kettle.html", "--key", "Power", "-o", "w.json")
    assert (learnt.returncode, learnt.stderr) == (
        0,
        "specsift: w.json reads power, colour, weight\n",
    )
    done = run("extract", "shop", "--wrapper", "w.json", "--workers", 2)
    records = map(json.loads, done.stdout.splitlines())
    assert [record["specs"][0]["value"] for record in records] == ["2 kW", "900 W"]


@pytest.mark.parametrize("source", ["kettle.html", "shop/kettle.html"])
def test_a_source_is_beside_the_examples_or_in_the_working_folder(source, examples, run):
    done = run("learn", "wrapper", examples({"source": source, "specs": {"watts": "900 W"}}))
    assert json.loads(done.stdout)["fields"][0]["key"] == "watts"


def test_missed_examples_fail_the_command_but_keep_the_rest(examples, run, tmp_path):
    file = examples(
        {"source": "kettle.html", "name": "Orla Kettle", "specs": {"power": "950 W"}},
        {"source": "absent.html", "name": "Orla Fan"},
    )
    done = run("learn", "wrapper", file, "-o", "w.json")
    assert done.returncode == 1 and "power: '950 W'" in done.stderr and "absent.html" in done.stderr
    assert [field.name for field in specsift.load_wrapper(tmp_path / "w.json").fields] == ["name"]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("learn wrapper shop/kettle.html --key Volume", 1, "'Volume' is not on this page"),
        ("learn wrapper shop/kettle.html shop/iron.html --key Power", 2, "give one"),
        ("learn wrapper shop/kettle.html --related", 2, "no address"),
        ("learn wrapper shop", 2, "neither one page nor"),
        ("learn wrapper shop/kettle.html -o shop/kettle.html", 2, "also an input"),
        ("extract shop --wrapper absent.json", 2, "absent.json cannot be read"),
        ("extract shop --wrapper shop/iron.html", 2, "iron.html, line 1"),
    ],
)
def test_mistakes_are_explained(line, status, message, pages, run):
    done = run(*line.split())
    assert (done.returncode, done.stdout) == (status, "") and message in done.stderr


def test_an_example_from_a_listing_is_sent_to_templates(tmp_path):
    tiles = (f'<li><a href="/p/{name}">{name}</a><b>$5</b></li>' for name in ("Ash", "Elm", "Oak"))
    (page := tmp_path / "trees.html").write_text(f"<ul>{''.join(tiles)}</ul>")
    with pytest.raises(specsift.InputError, match="learn template"):
        specsift.learn_wrapper([specsift.Product(source=str(page), name="Ash")])
