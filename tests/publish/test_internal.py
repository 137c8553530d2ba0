import json

import pytest

import specsift
from specsift import Product, Spec, Variant

PUBLISHED = "merchant-tsv merchant-xml akeneo jsonld microdata rdfa turtle rdfxml".split()
COSTS = """EK | EK netto | Preis (EK) | Einkaufspreis | Nettoeinkaufspreis | Cost per item
unitCost | Cost (EUR) | Price (purchase) | Price (cost) | Wholesale price | Buy price
Marge | Margin % | Gross profit | Markup
Prix d'achat HT | Precio de coste | Preço de custo | Inkoopprijs
Cena zakupu | Nákupní cena | Alış fiyatı | Закупочная цена | 进价 | 仕入価格 | 원가 | Giá vốn | ต้นทุน
Qty on hand | QtyOnHand | Variant Inventory Qty | Quantity | Stock Berlin | Mindestbestand
Stan magazynowy | Остаток на складе | 库存数量 | 在庫数 | Stock (kg) | Supplier price"""
SUPPLIERS = "Supplier | Lieferant | Hauptlieferant | Fournisseur | Vendor name | Поставщик | 供应商"
SPECIFICATIONS = {
    "Supply voltage": "12 V",
    "Phase margin": "60",
    "Margin": "5 mm",
    "Cost per page": "0.02",
    "Annual energy cost": "$31",
    "Stock material": "Walnut",
    "Paper stock": "300 gsm",
    "Quantity per pack": "12",
    "Supplier Device Package": "TO-220",
    "GPU vendor": "Orla",
    "Lager": "Kugellager",
    "Skład": "100% len",
    "Ek Özellikler": "Kapak",
    "Trade name": "Orlaflex",
}


def headings(text):
    return text.replace("\n", " | ").split(" | ")


@pytest.fixture
def rows(tmp_path):
    def read(columns, **options):
        columns = {"SKU": "K1", "Name": "Kettle K1", **columns}
        lines = [";".join(columns), ";".join(columns.values())]
        (path := tmp_path / "list.csv").write_text("\n".join(lines), "utf-8")
        return list(specsift.extract(path, **options))

    return read


@pytest.mark.parametrize(
    ("heading", "value"),
    [*((h, "1725") for h in headings(COSTS)), *((h, "Acme 1725") for h in headings(SUPPLIERS))],
)
def test_a_heading_reaches_no_feed_and_no_price_until_it_is_named(rows, saved, heading, value):
    records = rows({"Availability": "in stock", heading: value})
    assert records[0].price is None
    assert "1725" not in saved(records, "merchant-xml") + saved(records, "jsonld")
    assert "1725" in saved(records, "merchant-xml", columns=[heading])


@pytest.mark.parametrize("form", PUBLISHED)
def test_every_published_format_withholds_them_and_keeps_specifications(rows, tmp_path, form):
    secrets = {"EK": "1725", "Vendor": "Acme", "Marge": "43 %"}
    rows({"Price": "30 EUR", **secrets, **SPECIFICATIONS}, db=tmp_path / "c.db")
    records = specsift.export(db=tmp_path / "c.db")
    remarks = specsift.save(records, tmp_path / "out", format=form)
    text = (tmp_path / "out").read_text("utf-8")
    assert "Walnut" in text and "1725" not in text and "Acme" not in text
    assert any(": EK, Vendor, Marge; to publish" in line for line in remarks)


def test_variants_are_covered_and_tables_keep_everything(saved):
    variant = Variant(name="Red", sku="R", specs=(Spec(key="Cost", value="17.25"),))
    records = [Product(source="a", name="Kettle", variants=(variant,))]
    assert not any("17.25" in saved(records, form) for form in PUBLISHED)
    assert "17.25" in saved(records, "jsonl")


def test_a_group_of_columns_for_purchasing_gives_no_price(tmp_path, saved):
    text = ",,Purchase,,Sales,\nSKU,Name,Price,Discount,Price,Colour\nK1,Kettle K1,17.25,5,30,red\n"
    (path := tmp_path / "list.csv").write_text(text)
    (record,) = specsift.extract(path)
    assert record.price == "30" and "17.25" not in saved([record], "jsonld")


def test_a_shop_systems_vendor_is_the_brand(rows):
    assert rows({"Handle": "k", "Vendor": "Orla", "Cost per item": "9"})[0].brand == "Orla"


def test_a_written_mapping_names_nothing_until_it_is_edited(rows, saved, tmp_path):
    records = rows({"Brand": "Orla", "Maker": "Orla Ltd", "Vendor": "Acme", "Cost": "17.25"})
    (mapping := tmp_path / "mapping.txt").write_text(saved(records, "mapping"), "utf-8")
    text = saved(records, "jsonld", mapping=mapping)
    assert "Acme" not in text and "17.25" not in text
    mapping.write_text(mapping.read_text("utf-8").replace("vendor: leave out", "vendor: vendor"))
    stated = json.loads(saved(records, "jsonld", mapping=mapping))["additionalProperty"]
    assert [entry["value"] for entry in stated] == ["Orla Ltd", "Acme"]
