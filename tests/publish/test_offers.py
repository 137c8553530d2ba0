import json
import re

import pytest
from msgspec.structs import replace

from specsift import Product, Variant

SHIRT = Product(
    source="a",
    name="Shirt",
    price="20",
    currency="EUR",
    availability="InStock",
    variants=(
        Variant(name="S", sku="S", price="20", availability="InStock"),
        Variant(name="M", sku="M", price="21", availability="OutOfStock"),
        Variant(name="L", sku="L", price="22", availability="PreOrder", backorder=True),
    ),
)


def test_each_variant_has_its_own_stock_in_feeds(saved):
    stated = re.findall("<g:availability>(.*?)<", saved([SHIRT], "merchant-xml"))
    assert stated == ["in_stock", "out_of_stock", "backorder"]
    stated = re.findall(r"InStock|OutOfStock|\w+Order", saved([SHIRT], "akeneo"))
    assert stated == ["InStock", "OutOfStock", "BackOrder"]


def test_a_groups_stock_holds_only_if_no_variant_has_its_own(saved):
    small, medium = Variant(name="S", sku="S", price="20"), SHIRT.variants[1]
    for variants, expected in ((small,), ["in_stock"]), ((small, medium), ["out_of_stock"]):
        feed = saved([replace(SHIRT, variants=variants)], "merchant-xml")
        assert re.findall("<g:availability>(.*?)<", feed) == expected


def test_a_group_has_no_offer_and_its_variants_have(saved):
    group = json.loads(saved([SHIRT], "jsonld"))
    offers = [variant["offers"] for variant in group["hasVariant"]]
    assert "offers" not in group
    assert [(o["price"], o["priceCurrency"], o["availability"]) for o in offers] == [
        ("20", "EUR", "https://schema.org/InStock"),
        ("21", "EUR", "https://schema.org/OutOfStock"),
        ("22", "EUR", "https://schema.org/BackOrder"),
    ]


def test_a_price_that_no_variant_has_stays_with_the_pages_product(saved):
    group = json.loads(saved([replace(SHIRT, variants=(Variant(name="S"),))], "jsonld"))
    prices = [(v["name"], v.get("offers", {}).get("price")) for v in group["hasVariant"]]
    assert "offers" not in group and prices == [("Shirt", "20"), ("S", None)]


@pytest.mark.parametrize(
    ("stem", "is_written"),
    [
        *((stem, True) for stem in ("400638133393", "03600029145", "978020137962", "9638507")),
        *((stem, True) for stem in ("2400638133393", "0400638133393", "4012345", "98123456789")),
        *((stem, False) for stem in ("201234567890", "021234567890", "41234567890", "2012345")),
        *((stem, False) for stem in ("51234567890", "981234567890", "991234567890")),
        *((stem, False) for stem in ("21234567890", "1201234567890")),
    ],
)
def test_google_gets_no_in_store_or_coupon_gtin(saved, stem, is_written):
    check = -(3 * sum(map(int, stem[::-2])) + sum(map(int, stem[-2::-2]))) % 10
    product = Product(source="a", sku="K1", gtin=f"{stem}{check}")
    assert ("<g:gtin>" in saved([product], "merchant-xml")) == is_written
