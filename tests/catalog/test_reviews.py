from pathlib import Path

import pytest

import specsift
from specsift.catalog import Catalog


@pytest.fixture
def db(tmp_path):
    return tmp_path / "shop.db"


@pytest.fixture
def read(db, product_html):
    """Reads the kettle's page from a site, with some words replaced."""

    def read(site="a", **changes):
        html = product_html("Orla K100").replace("</h1>", "</h1><p>EAN: 4006381333931</p>")
        for old, new in changes.items():
            html = html.replace(old, new)
        (record,) = specsift.extract(specsift.Html(html, f"https://{site}.example/k"), db=db)
        return record

    return read


@pytest.fixture
def decide(db):
    def decide(action, key, *words, source="p1"):
        with Catalog(db, "write") as catalog:
            (pair,) = [p for p in catalog.reviews.of(source).pairs if p.read.key == key]
            getattr(catalog.reviews, action)(source, pair.id, *words)

    return decide


def sheet(db):
    (product,) = specsift.export(db=db)
    return {spec.key: spec.value for spec in product.specs}


def states(db):
    with Catalog(db) as catalog:
        return {pair.read.key: pair.state for pair in catalog.reviews.of("p1").pairs}


def test_verdicts_outlive_a_new_reading_and_every_command_respects_them(db, read, decide):
    read()
    decide("correct", "Weight", "Weight", "3,1 lb")
    decide("delete", "Colour")
    decide("confirm", "Power")
    before = list(specsift.changes(db=db))
    again = {spec.key: spec for spec in read().specs}
    assert (again["Weight"].origin, again["Weight"].parsed) == (
        "user",
        specsift.Quantity(3.1, "lb"),
    )
    assert again["Power"].confidence == 1 and "Colour" not in again
    assert list(specsift.changes(db=db)) == before
    assert sheet(db)["Weight"] == "3,1 lb"
    assert [p.id for p in specsift.export(db=db, where="weight = 3.1 lb and not colour")] == ["p1"]
    assert specsift.compare(["p1"], db=db, columns="weight").rows[0].cells[0].text == "3.1 lb"
    assert (
        "3,1 lb"
        in specsift.ask("What is the weight of the Orla K100?", db=db).rows[0].specs[0].value
    )


def test_a_correction_lapses_with_its_value_and_a_deleted_key_stays_out(db, read, decide):
    read()
    decide("correct", "Power", "Power", "950 W")
    decide("delete", "Colour")
    read(**{"900 W": "1200 W", "Grey": "Red"})
    assert sheet(db)["Power"] == "1200 W" and "Colour" not in sheet(db)
    assert "lapsed" in states(db).values()
    read()
    assert sheet(db)["Power"] == "950 W"


def test_undoing_restores_the_sheet(db, read, decide):
    read()
    (before,) = specsift.export(db=db)
    for action in ("delete",), ("confirm",), ("correct", "Volume", "2 l"):
        decide(action[0], "Capacity", *action[1:])
        assert states(db)["Capacity"] != "open"
        decide("undo", "Capacity")
        assert list(specsift.export(db=db)) == [before]


def test_a_correction_outranks_other_sources(db, read, decide):
    read(), read("b", **{"1.4 kg": "14 kg"})
    decide("correct", "Weight", "Weight", "1.5 kg", source="p2")
    (product,) = specsift.export(db=db)
    assert [spec.value for spec in product.specs if spec.key == "Weight"] == ["1.5 kg"]
    assert product.disagreements == ()


def test_a_models_pair_is_corrected_for_that_model_alone(db):
    page = Path(__file__).parents[2] / "examples/pages/pumps.html"
    (before,) = specsift.extract(page, db=db)
    with Catalog(db, "write") as catalog:
        pair = next(pair for pair in catalog.reviews.of("p1").pairs if pair.variant)
        catalog.reviews.correct("p1", pair.id, pair.spec.key, "7 W")
    (after,) = specsift.extract(page, db=db)
    assert after.variants[0].specs[0].value == "7 W"
    assert after.variants[1:] == before.variants[1:]


def test_mistakes_change_nothing(db, read, decide):
    read()
    with pytest.raises(specsift.UsageError, match="needs a key and a value"):
        decide("correct", "Power", "Power", " ")
    with Catalog(db, "write") as catalog, pytest.raises(specsift.UsageError, match="no longer"):
        catalog.reviews.delete("p1", "absent")
    assert set(states(db).values()) == {"open"}
