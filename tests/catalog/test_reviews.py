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
        decide("restore", "Capacity")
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


@pytest.fixture
def undo(db):
    def undo():
        with Catalog(db, "write") as catalog:
            return catalog.reviews.undo("p1").kind

    return undo


def known(db):
    with Catalog(db) as catalog:
        return catalog.keys.trusted(2)


def test_undo_takes_back_each_action_in_turn(db, read, decide, undo):
    read()
    steps = [
        ("confirm", "Power"),
        ("correct", "Weight", "Weight", "2 kg"),
        ("delete", "Colour"),
        ("correct", "Weight", "Mass", "3 kg"),
        ("delete", "Weight"),
        ("restore", "Colour"),
        ("delete", "Power"),
    ]
    seen = []
    for step in steps:
        seen.append((list(specsift.export(db=db)), states(db), known(db)))
        decide(*step)
    assert known(db) == set() and seen[1][2] == {"power"}
    for step, before in zip(steps[::-1], seen[::-1], strict=True):
        assert undo() == step[0]
        assert (list(specsift.export(db=db)), states(db), known(db)) == before
    with pytest.raises(specsift.UsageError, match="nothing to undo"):
        undo()


@pytest.mark.parametrize("action", [("delete",), ("confirm",), ("correct", "Colour", "Silver")])
@pytest.mark.parametrize("now", ["Red", None])
def test_undo_revives_no_value_that_the_page_has_lost(db, read, decide, undo, action, now):
    read()
    decide(action[0], "Colour", *action[1:])
    row = "<tr><td>Colour</td><td>Grey</td></tr>"
    read(**{row: row.replace("Grey", now) if now else ""})
    undo()
    assert sheet(db).get("Colour") == now
    assert set(states(db).values()) == {"open"}


def test_a_restored_pair_has_the_pages_present_value_and_can_be_deleted_again(
    db, read, decide, undo
):
    read()
    decide("delete", "Colour")
    read(Grey="Red")
    decide("restore", "Colour")
    assert sheet(db)["Colour"] == "Red"
    undo()
    assert "Colour" not in sheet(db)


@pytest.mark.parametrize(
    "twins",
    [
        [{"key": "Rahmenbreite (Seite)"}, {"key": "Rahmenbreite (oben)"}],
        [{"key": "Width", "group": "Front"}, {"key": "Width", "group": "Rear"}],
        [{"key": "Width", "condition": "open"}, {"key": "Width", "condition": "shut"}],
    ],
)
def test_pairs_that_differ_in_brackets_group_or_condition_are_two(db, twins):
    def read(twins):
        specs = tuple(specsift.Spec(value="2 mm", **twin) for twin in twins)
        record = specsift.Product(source="https://a.example/m", name="Orla M1", specs=specs)
        list(
            specsift.extract(
                specsift.Html(specsift.to_json(record).encode(), None, "a.jsonl"), db=db
            )
        )
        return [spec.value for product in specsift.export(db=db) for spec in product.specs]

    read(twins)
    with Catalog(db, "write") as catalog:
        _, second = catalog.reviews.of("p1").pairs
        catalog.reviews.correct("p1", second.id, second.spec.key, "3 mm")
    assert read(twins) == ["2 mm", "3 mm"]
    assert read(twins[::-1]) == ["3 mm", "2 mm"]


def test_a_verdict_follows_its_pair_under_another_heading(db, read, decide):
    read()
    decide("correct", "Weight", "Weight", "2 kg")
    again = read(**{"<tr><td>Colour": "<tr><th colspan=2>Body</th></tr><tr><td>Colour"})
    assert [(s.group, s.value) for s in again.specs if s.key == "Colour"] == [("Body", "Grey")]
    assert (sheet(db)["Weight"], states(db)["Weight"]) == ("2 kg", "corrected")
