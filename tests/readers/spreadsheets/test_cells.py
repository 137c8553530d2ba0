import pytest

import specsift
from specsift.records import Quantity


def test_fields_are_known_in_many_languages(read):
    (drill,) = read(
        "Артикул;Désignation;Hersteller;EAN;Preis netto (€);库存;"
        "Kategoria;Bild-URL;Descripción;Link\n"
        "007;D18;Orla;4006381333931;1.299,5;3;Drills;d.jpg;<p>Light</p><p>Strong</p>;https://o.example\n"
    )
    assert drill == specsift.Product(
        source="list.csv#row=2",
        sku="007",
        name="D18",
        brand="Orla",
        gtin="4006381333931",
        price="1299.50",
        currency="EUR",
        availability="InStock",
        category="Drills",
        product_type="drill",
        image="d.jpg",
        description="Light\nStrong",
        url="https://o.example",
    )


def test_what_does_not_fit_a_field_stays_a_spec(read):
    (drill,) = read("Model,Name,Price,EAN,Colour\nD18,Drill,on request,4.00638E+12,n/a\n")
    assert (drill.name, drill.price, drill.gtin) == ("Drill", None, None)
    assert [spec.key for spec in drill.specs] == ["Model", "Price", "EAN"]
    assert "rounded" in drill.notes[0] and "no single amount" in drill.notes[1]


@pytest.mark.parametrize(
    ("cell", "state"),
    [("not in stock", "OutOfStock"), ("auf Lager", "InStock"), ("0", "OutOfStock"), ("soon", None)],
)
def test_availability(read, cell, state):
    assert read(f"Name,Stock\nD18,{cell}\n")[0].availability == state


@pytest.mark.parametrize(
    ("rows", "kilograms"),
    [
        ("A;1,400 kg;\nB;2,5 kg;", 1.4),
        ("A;1,400 kg;\nB;2.5 kg;", 1400),
        ("A;1.400 kg;\nB;2 kg;0,5 m", 1400),
        ("A;1.400 kg;0,5 m\nB;2.5 kg;0,7 m", 1.4),
    ],
)
def test_the_column_or_else_the_file_settles_a_number(read, rows, kilograms):
    first, _ = read(f"Name;Weight;Length\n{rows}")
    weight = first.specs[0]
    assert (weight.value, weight.parsed) == (rows[2:10], Quantity(kilograms, "kg"))
    assert read(specsift.to_json(first), "again.jsonl") == [first]


@pytest.mark.parametrize("cell", ["39,90 €", "EUR 39.9", "３９．９０", "3.99E+01", "39.90\0"])
def test_prices_as_they_are_typed(read, cell):
    assert read(f"Name;Price\nD18;{cell}\n")[0].price == "39.90"


def test_a_style_is_an_identifier_only_if_it_looks_like_one(read):
    coded, rustic = read("Name,Style\nBench,A-1042\nTable,Rustic\n")
    assert (coded.sku, rustic.sku, rustic.specs[0].value) == ("A-1042", None, "Rustic")


def test_a_price_that_nothing_settles_is_left_out_with_a_note(read):
    (unsure,) = read("Name;Price\nA;1.299\n")
    sure, _ = read("Name;Price\nA;1.299\nB;0.35\n")
    assert (unsure.price, len(unsure.notes), sure.price, sure.notes) == (None, 1, "1.299", ())


@pytest.mark.parametrize(
    ("cell", "number"),
    [("1.25E+00", 1.25), ("1,234E+00", 1.234), ("2.200E+03", 2200), ("5E-03", 0.005)],
)
def test_scientific_notation_is_a_number(read, cell, number):
    (saw,) = read(f"Name;Weight (kg)\nSaw;{cell}\n")
    assert (saw.specs[0].value, saw.specs[0].parsed) == (cell, Quantity(number, "kg"))
