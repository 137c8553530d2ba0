"""Data sheets' tables of limits, conditions and models, and sheets that are scans."""

import io

import pytest
from PIL import Image, ImageDraw, ImageFont

import specsift

XS = [50, 200, 300, 400, 500, 600, 700]
PAIRS = [("Power", "900 W"), ("Capacity", "1.7 l"), ("Colour", "Grey"), ("Weight", "1.4 kg")]
MODELS = [
    ("Model", "P-100", "P-200"),
    ("Power", "370 W", "550 W"),
    ("Weight", "7 kg", "9 kg"),
    ("Maximum head", "30 m", "45 m"),
]


def records(pdf, **options):
    content = pdf if isinstance(pdf, bytes) else pdf.save()
    return list(specsift.extract(specsift.Html(content, source="s.pdf"), **options))


def facts(record):
    return [(spec.key, spec.value, spec.condition) for spec in record.specs]


@pytest.mark.parametrize("ruled", [False, True])
def test_a_key_holds_for_the_rows_under_it_and_the_unit_may_change(pdf, ruled):
    rows = [
        ("Parameter", "Symbol", "Conditions", "Typ", "Max", "Unit"),
        ("Reverse current", "IR", "T = 25 °C", "2", "5", "µA"),
        ("", "", "T = 100 °C", "", "1", "mA"),
        ("Forward voltage", "VF", "IF = 1 A", "0.4", "", "V"),
    ]
    (record,) = records(pdf.rows(XS, 100, rows, ruled=ruled))
    assert facts(record) == [
        ("Reverse current", "2 µA", "Typ, T = 25 °C"),
        ("Reverse current", "5 µA", "Max, T = 25 °C"),
        ("Reverse current", "1 mA", "Max, T = 100 °C"),
        ("Forward voltage", "0.4 V", "Typ, IF = 1 A"),
    ]


def test_tables_under_two_conditions_join_by_model(pdf):
    for y, title, power in (100, "Ratings at 50 Hz", "370"), (240, "Ratings at 60 Hz", "440"):
        rows = [MODELS[0], ("Power", f"{power} W", "600 W"), *MODELS[2:]]
        pdf.text(50, y - 20, title, bold=True).rows(XS[:4], y, rows, ruled=True)
    first, _ = records(pdf)[0].variants
    assert [fact for fact in facts(first) if fact[0] == "Power"] == [
        ("Power", "370 W", "50 Hz"),
        ("Power", "440 W", "60 Hz"),
    ]


def test_pins_and_revisions_give_nothing(pdf):
    pins = [("Pin", "Name", "Description"), ("1", "GND", "Ground"), ("2", "IO12", "Serial data")]
    revisions = [("Revision", "Date", "Changes"), ("1.1", "2021-03-04", "Added a drawing")]
    pdf.rows([50, 200], 100, PAIRS).rows(XS[:4], 250, pins, ruled=True)
    (record,) = records(pdf.rows(XS[:4], 400, revisions, ruled=True))
    assert ([(s.key, s.value) for s in record.specs], record.variants) == (PAIRS, ())


def test_a_catalogue_gives_a_record_for_each_page(pdf):
    for n in (1, 2):
        pdf.text(50, 60, f"Orla K{n}00", size=20)
        pdf.rows([50, 200], 100, [(key, f"{n}{value}") for key, value in PAIRS]).page()
    assert [(r.name, r.source, r.specs[0].value) for r in records(pdf)] == [
        ("Orla K100", "s.pdf#page=1", "1900 W"),
        ("Orla K200", "s.pdf#page=2", "2900 W"),
    ]


def test_one_model_can_be_chosen(pdf):
    content = pdf.rows(XS[:4], 100, MODELS, ruled=True).save()
    (record,) = records(content, model="p200")
    assert (record.name, record.specs[0].value, record.variants) == ("P-200", "550 W", ())
    assert records(content, model="P-300")[0].code == "model_not_found"
    assert specsift.compare(specsift.Html(content), model="P-100").titles == ("P-100",)


def test_a_scan_gives_what_its_original_does(pdf):
    picture = Image.new("L", (1500, 600), "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(26)
    for n, row in enumerate(MODELS):
        for at, text in enumerate(row):
            left, top = 100 + 400 * at, 200 + 50 * n
            draw.rectangle((left, top, left + 400, top + 50), outline="black", width=2)
            draw.text((left + 14, top + 10), text, font=font)
    picture.rotate(0.7, fillcolor="white").save(scan := io.BytesIO(), "PDF", resolution=180)
    (record,) = records(scan.getvalue())
    (expected,) = records(pdf.rows(XS[:4], 100, MODELS, ruled=True))
    parsed = [[[s.parsed for s in v.specs] for v in r.variants] for r in (record, expected)]
    assert parsed[0] == parsed[1] != []
    assert "scan" in record.notes[0]
