import zipfile

import pytest
from msgspec.structs import replace

from specsift.catalog import Selection
from specsift.catalog.writer import CatalogWriter
from specsift.publish.formats import TABLES

GTIN = "4006381333931"


@pytest.mark.parametrize(
    ("key", "values", "taken", "dissent"),
    [
        ("Screen size", ["27 in", "24 in", "24 in"], "24 in", ["27 in"]),
        ("Screen size", ["24 in", "24 in", "23.8 in"], "23.8 in", ["24 in", "24 in"]),
        ("Screen size", ["24 in", "60.5 cm"], "24 in", []),
        ("Weight", ["3 kg", "1 kg", "2.2 lb"], "1 kg", ["3 kg"]),
        ("Weight", ["1 kg", "1 kg", "1.4 kg"], "1 kg", ["1.4 kg"]),
        ("Weight", ["1.4 kg", "1.4 kg", "1385 g"], "1385 g", ["1.4 kg", "1.4 kg"]),
        ("Weight", ["5 kg", "6 kg"], "5 kg", ["6 kg"]),
        ("Weight", ["5 kg (without stand)", "7 kg (with stand)"], None, []),
        ("Energy class", ["E", "Klasse E", "Class E", "E (A to G)"], "E", []),
        ("Energy class", ["F", "E", "Klasse E"], "Klasse E", ["F"]),
        ("Energy class", ["A+", "A++", "Class A++"], "Class A++", ["A+"]),
        ("Panel", ["IPS", "IPS-Panel"], "IPS", []),
        (
            "Material",
            ["steel", "cast steel", "mild steel", "mild steel"],
            "mild steel",
            ["cast steel"],
        ),
    ],
)
def test_sellers_vote(catalog, put, key, values, taken, dissent):
    for number, value in enumerate(values):
        put(f"s{number}.example/m", specs={key: value}, gtin=GTIN)
    product = catalog.product("p1")
    assert [spec.value for spec in product.specs] == ([taken] if taken else values)
    assert [spec.value for d in product.disagreements for spec in d.specs[1:]] == dissent


def test_the_user_beats_the_maker_who_beats_the_majority(catalog, put):
    def weight():
        (spec,) = catalog.product("p1").specs
        assert catalog.count(Selection(where=f"weight = {spec.value}")) == 1
        assert catalog.count(Selection(where=f"weight != {spec.value}")) == 0
        return spec.value

    for site, value, brand in (
        ("a", "9 kg", "Orla Shop"),
        ("b", "2 kg", "Orla"),
        ("c", "2 kg", "ORLA"),
    ):
        put(f"{site}.example/k", specs={"Weight": value}, gtin=GTIN, brand=brand)
    assert (weight(), catalog.product("p1").brand) == ("2 kg", "Orla")
    put("orla.example/k", specs={"Weight": "3 kg"}, gtin=GTIN)
    assert weight() == "3 kg"
    catalog.correct("p1", {"weight": "4 kg"})
    assert weight() == "4 kg"


def test_values_under_different_conditions_both_stand(catalog, record):
    for site, value, when in ("a", "410 W", "STC"), ("b", "310 W", "NMOT"), ("c", "400 W", "stc"):
        read = record(f"{site}.example/k", specs={"Power": value}, gtin=GTIN)
        specs = (replace(read.specs[0], condition=when),)
        CatalogWriter(catalog).store([replace(read, specs=specs)])
    product = catalog.product("p1")
    assert [spec.value for spec in product.specs] == ["410 W", "310 W"]
    assert [[s.value for s in d.specs] for d in product.disagreements] == [["410 W", "400 W"]]


@pytest.mark.parametrize("form", [*TABLES, "merchant-tsv", "jsonld", "turtle"])
@pytest.mark.parametrize("options", [(), ("--columns", "weight")])
def test_every_format_tells_of_a_disagreement(put, run, db, form, options, tmp_path):
    for site, value in ("a", "9.5 kg"), ("b", "2 kg"), ("c", "2 kg"):
        put(f"{site}.example/k", specs={"Weight": value}, gtin=GTIN, price="5", currency="EUR")
    path = tmp_path / "out"
    result = run("export", "--db", db, "--format", form, "-o", path, *options * (form in TABLES))
    if form == "xlsx":
        with zipfile.ZipFile(path) as book:
            assert any(b"9.5 kg" in book.read(name) for name in book.namelist())
    elif form in TABLES:
        assert "9.5" in path.read_text()
    else:
        assert "sources disagree on p1 (weight)" in result.stderr
