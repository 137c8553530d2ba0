"""The example pages give what they show, and nothing from their menus, reviews or footers."""

from pathlib import Path

import pytest

import specsift

PAGES = Path(__file__).parent.parent / "examples/pages"

OFFERS = {
    "drill": ("Torvane CD18 Brushless Combi Drill 18 V", "HT-40218", "129.00", "GBP", "InStock"),
    "kaffeemuehle": ("Brennwald Mokka 40 Kaffeemühle", "007315", "89.90", "EUR", "InStock"),
    "lampe": ("Lampe de bureau Ondelle Arc", "MV-2291", "74.50", "EUR", "OutOfStock"),
    "pumps": ("Quellmar SP Series Submersible Pumps", None, None, None, None),
}
SPECS = {
    "drill": {
        "Max. torque": "65 Nm",
        "No-load speed": "0–500 rpm\n0–1,900 rpm",
        "Chuck capacity": "1.5–13 mm",
        "Hammer action": "yes",
        "Voltage": "18 V",
        "Battery capacity": "4.0 Ah",
        "Charging time": "55 min",
        "Length": "172 mm",
        "Weight": "1.6 kg",
    },
    "kaffeemuehle": {
        "Mahlwerk": "Kegelmahlwerk aus Edelstahl",
        "Mahlgrade": "40",
        "Bohnenbehälter": "250 g",
        "Leistung": "160 W",
        "Timer": "Ja",
        "Abmessungen (B × H × T)": "12 × 31 × 18 cm",
        "Gewicht (kg)": "2,1",
        "Kabellänge": "0,9 m",
    },
    "lampe": {
        "Marque": "Ondelle",
        "Matière": "aluminium brossé",
        "Couleur": "vert sauge",
        "Puissance": "9 W",
        "Flux lumineux": "720 lm",
        "Température de couleur": "2 700 K",
        "Hauteur": "48 cm",
        "Poids": "1,3 kg",
    },
    "pumps": {
        "Supply voltage": "230 V, 50 Hz",
        "Protection class": "IP68",
        "Housing material": "Stainless steel",
        "Max. liquid temperature": "35 °C",
        "Cable length": "10 m",
    },
}
# Article numbers beside the price may fairly be read as specifications too.
OPTIONAL = {"Product code", "Art.-Nr.", "Référence"}


def read(name):
    return specsift.extract_one(PAGES / f"{name}.html")


def pairs(item):
    return {spec.key: spec.value for spec in item.specs if spec.key not in OPTIONAL}


@pytest.mark.parametrize("name", OFFERS)
def test_offer(name):
    found = read(name)
    assert (found.name, found.sku, found.price, found.currency, found.availability) == OFFERS[name]


@pytest.mark.parametrize("name", SPECS)
def test_specifications(name):
    assert pairs(read(name)) == SPECS[name]


def test_each_model_is_a_variant():
    found = {variant.name: pairs(variant) for variant in read("pumps").variants}
    assert {name: (own["Rated power"], own["Outlet diameter"]) for name, own in found.items()} == {
        "SP 250": ("250 W", "32 mm"),
        "SP 400": ("400 W", "32 mm"),
        "SP 750": ("750 W", "40 mm"),
    }
