import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.knowledge.domain import load_domain
from specsift.normalize.attributes import Key, attribute_of, attributes_of

DOMAIN = load_domain()


def cases(table):
    """Each `attribute: key | key` line as pairs."""
    lines = (line.strip().partition(": ") for line in table.strip().splitlines())
    return [(key, name) for name, _, keys in lines for key in keys.split(" | ")]


@pytest.mark.parametrize(
    ("key", "attribute"),
    cases("""
    weight: Item Weight | WEIGHT: | itemWeight | item_weight | Weight (kg) | Weight, lbs
    weight: Weight in grams | Weight kg | Approx. total weight | Weight [kg/lbs] | Ｗｅｉｇｈｔ
    weight: Weight-Kg
    width: Width/cm | Width-mm
    weight: Wieght | Weight (incl. battery and card) | Weights | Gewicht (kg)
    dimensions: Dimensions (W x H x D) | Dimensions LxWxH | Product dimension, mm | Maße (BxHxT)
    package_dimensions: Carton (width x height) | Package length x width x height
    package_weight: Package weight | Weight of the packaging | Weight (package) | Carton weight
    package_width: Breite der Verpackung | Verpackungsbreite in mm | packagingwidth
    max_seat_height: Seat height (max.) | Maximum seat height | max. Sitzhöhe
    min_height: Height (min) | Height, min. | Min. height
    charging_time: Charging time (min) | Charging time in hours | Time of charging
    hdmi_ports: # of HDMI ports | HDMI ports qty | No. of HDMI
    cpu_cores: Number of CPU cores | Processor core count
    screen_resolution: Display resolution | Resolution of the LCD | Screen resoluton
    wifi: Wi-Fi | Built-in WiFi | Wi-Fi support
    sku: Item # | Item No. | Orla.com SKU
    weight: Peso | 重量 | Вес, кг | Poids de l'article | Hmotnost | Waga produktu | 本体重量
    package_width: Ширина упаковки | Largeur de l'emballage | 包装宽度 | Szerokość opakowania
    mpn: Orla part number | Mfr. Part #
    """),
)
def test_a_key_in_any_spelling(key, attribute):
    assert attribute_of(key, DOMAIN) == attribute


@pytest.mark.parametrize(
    ("key", "name"),
    cases("""
    door_width: Door width | Width of door (mm) | doorWidth | DOOR WIDTH INCHES | Doorwidth
    max_door_width: Maximum door width | Door width, max.
    spout_count: Number of spouts | Spout count | Qty of spouts
    antidrip_valve: Anti-drip valve | Antidrip valves | anti drip valve
    battery_width: Battery width | Akkubreite | Ширина аккумулятора | 电池宽度 | Width (battery)
    power_reserve: Power reserve | Power Reserve (hours)
    drill_bit: Drill bit
    carpet: Carpet
    motor_part_number: Motor part number
    гибкий_шкворень: Гибкий шкворень | ГИБКИЙ ШКВОРЕНЬ:
    unnamed: ??? | ()
    """),
)
def test_a_key_outside_the_terminology_gets_a_name_of_its_own(key, name):
    assert name not in DOMAIN.attributes
    assert attribute_of(key, DOMAIN) == name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Weight", "Weight (stand)"),
        ("Weight", "Weight capacity"),
        ("Height", "Eight"),
        ("Color", "Number of colors"),
        ("Power consumption", "Power consumption (standby)"),
        ("Contrast ratio", "Contrast ratio (dynamic)"),
        ("Operating temperature", "Non-operating temperature"),
        ("Item number", "Number of items"),
        ("Width", "Width A"),
        ("Size", "Die size"),
        ("Brand", "For brand"),
        ("Input voltage", "Output voltage"),
    ],
)
def test_different_things_stay_apart(one, other):
    assert attribute_of(one, DOMAIN) != attribute_of(other, DOMAIN)


@pytest.mark.parametrize(
    ("group", "key", "attribute"),
    [
        ("Display", "Size", "screen_size"),
        ("Display", "Type", "screen_type"),
        ("Display", "Weight", "weight"),
        ("Battery", "Capacity", "battery_capacity"),
        ("Packaging", "Item weight", "package_weight"),
        ("Remote control", "Weight", "remote_control_weight"),
        ("Size and weight", "Weight", "weight"),
        ("Dimensions", "Height", "height"),
        ("General", "Type", "product_type"),
        ("Battery", "Battery life", "battery_life"),
    ],
)
def test_a_section_completes_a_key(group, key, attribute):
    assert attribute_of(key, DOMAIN, group=group) == attribute


@pytest.mark.parametrize(
    ("key", "dimension", "category", "attribute"),
    [
        ("Capacity", "charge", None, "battery_capacity"),
        ("Capacity", "volume", None, "capacity"),
        ("Capacity", "mass", None, "max_load"),
        ("Capacity", "mass", "washer", "washing_capacity"),
        ("Size", "dimensions", "monitor", "dimensions"),
        ("Size", "length", "monitor", "screen_size"),
        ("Size", None, "shoes", "shoe_size"),
        ("Resolution", "pixels", "camera", "megapixels"),
        ("Resolution", "dimensions", "camera", "image_resolution"),
        ("Length", "time", None, "duration"),
        ("Height", "voltage", None, "height_as_voltage"),
    ],
)
def test_the_value_and_category_settle_a_vague_key(key, dimension, category, attribute):
    assert attribute_of(key, DOMAIN, dimension=dimension, category=category) == attribute


@pytest.mark.parametrize(
    ("keys", "attributes"),
    [
        (["Net weight"], ["weight"]),
        (["Net weight", "Weight"], ["net_weight", "weight"]),
        (["Weight (kg)", "Weight (lb)"], ["weight", "weight"]),
        (["Weight (steel)", "Weight (oak)"], ["weight", "weight_oak"]),
        (["Weight (oak)", "Weight"], ["weight_oak", "weight"]),
    ],
)
def test_keys_of_one_product_are_told_apart(keys, attributes):
    assert attributes_of([Key(key) for key in keys], DOMAIN) == attributes


@pytest.mark.parametrize("language", ["de", "de_AT", "DE-de", "en", "fr", "xx", "", None])
def test_a_wrong_language_does_no_harm(language):
    keys = [Key("Farbe"), Key("Breite"), Key("Verpackungshöhe"), Key("Bluetooth")]
    expected = ["color", "width", "package_height", "bluetooth"]
    assert attributes_of(keys, DOMAIN, language) == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(), st.none() | st.text(max_size=20), st.sampled_from(sorted(DOMAIN.languages)))
def test_any_key_gets_a_name(key, group, language):
    name = attribute_of(key, DOMAIN, group=group, language=language)
    assert name.split() == [name]


@pytest.mark.parametrize("piece", ["(", "a x ", "typetype", "type ", "重量", "Ab"])
def test_a_huge_key_is_quick(piece):
    attribute_of("Qwzx", DOMAIN)
    start = time.process_time()
    assert len(attribute_of(piece * 200_000, DOMAIN, group=piece * 200_000)) < 200
    assert time.process_time() - start < 1
