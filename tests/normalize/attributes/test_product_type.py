import pytest

from specsift.knowledge.domain import load_domain
from specsift.knowledge.folding import folded_packed
from specsift.knowledge.product_types import product_types
from specsift.knowledge.words import shipped_lists
from specsift.normalize.products import typed
from specsift.records import Product, Spec

PHONE = {"Screen size": "6.1 in", "RAM": "8 GB", "SIM": "Dual", "Rear camera": "50 MP"}
PHONE |= {"Battery capacity": "5000 mAh", "Front camera": "12 MP", "Storage": "128 GB"}


def product(name, breadcrumb=None, language="en", pairs=(), **fields):
    specs = tuple(Spec(key=key, value=value) for key, value in dict(pairs).items())
    given = Product(
        source="page", name=name, category=breadcrumb, language=language, specs=specs, **fields
    )
    return typed(given, load_domain())


@pytest.mark.parametrize(
    ("expected", "given"),
    [
        ("monitor", ["Orla 27 inch monitor with camera"]),
        ("bag", ["Orla camera bag"]),
        ("bag", ["Orla laptop bag", "Computers > Laptops"]),
        ("accessory", ["Case for iPhone 15"]),
        ("accessory", ["iPhone 15 Pro silicone case black"]),
        ("accessory", ["Orla Flex 3", "Phones > Accessories"]),
        ("phone", ["iPhone 15 128 GB 6.1 inch display"]),
        ("phone", ["Orla X2", None, "en", PHONE]),
        ("phone", ["Orla X2", "Phones > Orla"]),
        ("laptop", ["Orla Notebook 15.6 display", "Computers & Monitors"]),
        ("lens", ["Orla 50", "Cameras > Camera lenses"]),
        ("washing_machine", ["Orla washing machine", "Sale"]),
        ("pressure_washer", ["Orla K4 pressure washer"]),
        ("kettle", ["Orla K2", "Kettles & Toasters > Kettles"]),
        ("toaster", ["Orla T2 Toaster", "Kettles & Toasters"]),
        ("speaker", ["Orla M5 studio monitors", "Audio > Monitors"]),
        ("book", ["A short history of the phone", "Books > Technology > Phones"]),
        ("book", ["Digital Cameras", None, "en", {"Author": "A. Lee", "Pages": "312"}]),
        ("pump", ["Orla T5 Schmutzwasserpumpe", None, "de"]),
        ("clothing", ["Orla Hose", None, "de"]),
        ("accessory", ["Housse ordinateur portable", None, "fr"]),
        ("accessory", ["澜栎 透明手机壳", None, "zh"]),
        ("phone", ["澜栎 Z8 5G手机", "电脑办公", "zh"]),
        (None, ["Orla kettle polish", "Kitchen > Cleaning"]),
        (None, ["Orla K2", "Kettles & Toasters"]),
        (None, ["Orla OK-17"]),
    ],
)
def test_the_type_is_judged_from_name_breadcrumb_and_attributes(expected, given):
    assert product(*given).product_type == expected


def test_a_given_type_stays_and_decides_what_keys_mean():
    found = product("Orla monitor", pairs={"Capacity": "9 kg"}, product_type="washing_machine")
    assert (found.product_type, found.specs[0].attribute) == ("washing_machine", "washing_capacity")


def test_each_noun_names_one_type_of_a_known_category():
    domain = load_domain()
    types = product_types(domain)
    for category, lists in shipped_lists("types").items():
        assert category in domain.categories
        for name in lists:
            assert {types.by_noun[folded_packed(noun)] for noun in types.nouns(name)} == {name}
