import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

import specsift
from specsift import Quantity
from specsift.knowledge.units import shipped_units
from specsift.publish.feeds.akeneo_attributes import families
from specsift.readers.feeds.packed import texts_in, unpacked


def stated(owner):
    return {spec.key: spec.value for spec in owner.specs}


SHOPIFY = """\
Handle,Title,Body (HTML),Vendor,Option1 Name,Option1 Value,Variant SKU,Variant Grams,\
Variant Inventory Qty,Variant Inventory Policy,Variant Price,Variant Barcode,Image Src,SEO Title,\
Power (product.metafields.custom.power)
kettle,Orla Kettle,<p>Boils</p>,Orla,Size,1 l,K-1,900,4,deny,39.00,'036000291452,a.jpg,Buy,2 kW
kettle,,,,,2 l,K-2,1200,0,deny,49.00,,,,
kettle,,,,,,,,,,,,https://o.example/b.jpg,,
jug,Ash Jug,,Ash,Title,Default Title,J-1,0,-2,continue,12.500,,,,
kettle,,,,,3 l,K-3,1500,0,deny,59.00,,,,
"""


def test_shopify_rows_are_variants_and_pictures_are_passed_over(read):
    kettle, jug = read(SHOPIFY)
    assert (kettle.name, kettle.brand, kettle.description) == ("Orla Kettle", "Orla", "Boils")
    assert (kettle.price, kettle.availability, stated(kettle)) == (
        None,
        "InStock",
        {"Power": "2 kW"},
    )
    assert [(v.name, v.sku, v.gtin, v.price, v.availability) for v in kettle.variants] == [
        ("1 l", "K-1", "036000291452", "39.00", "InStock"),
        ("2 l", "K-2", None, "49.00", "OutOfStock"),
        ("3 l", "K-3", None, "59.00", "OutOfStock"),
    ]
    assert stated(kettle.variants[1]) == {"Size": "2 l", "Weight (g)": "1200", "Stock": "0"}
    assert kettle.variants[1].specs[1].parsed == Quantity(1200, "g")
    assert (jug.variants, float(jug.price), jug.backorder) == ((), 12.5, True)
    assert stated(jug) == {"Stock": "-2"}


def test_shopify_headings_of_today(read):
    (shirt,) = read(
        "Title,URL handle,SKU,Variant Barcodes,Option1 name,Option1 value,Price,Inventory tracker,"
        "Inventory quantity\nShirt,shirt,S-1,ean:4006381333931; upc:036000291452,Size,S,9,,0\n"
        ",shirt,S-2,,,M,9,shopify,0\n"
    )
    assert shirt.price == "9"
    assert [(v.gtin, v.availability) for v in shirt.variants] == [
        ("4006381333931", None),
        (None, "OutOfStock"),
    ]


WOO_ROWS = """\
7,variable,JUG,Ash Jug,,,,,Capacity,"1\\,5 l, 2 l",Brand,Ash
8,"simple, virtual",CARD,Salt &amp; pepper,,8,10,,,,,
9,grouped,SET,Set,,,,,,,,
10,variation,JUG-1,Ash Jug - small,2001-01-31,15,20,id:7,Capacity,"1\\,5 l",,
11,variation,JUG-2,Ash Jug - large,2999-01-31,25,30,JUG,Capacity,2 l,,
"""


@pytest.mark.parametrize(
    "headings",
    [
        "ID,Type,SKU,Name,Date sale price ends,Sale price,Regular price,Parent,"
        "Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)",
        "ID,Tipo,SKU,Nombre,Día en que termina el precio rebajado,Precio rebajado,Precio normal,"
        "Superior,Nombre del atributo 1,Valor(es) del atributo 1,"
        "Nombre del atributo 2,Valor(es) del atributo 2",
    ],
)
def test_woocommerce_variations_find_their_parent_and_sales_end(read, headings):
    jug, card = read(f"{headings}\n{WOO_ROWS}")
    assert (card.name, card.price, stated(card)) == ("Salt & pepper", "8", {"Regular price": "10"})
    assert (jug.brand, stated(jug)) == ("Ash", {"Brand": "Ash"})
    small, large = jug.variants
    assert (small.price, stated(small)) == ("20", {"Capacity": "1,5 l", "Sale price": "15"})
    assert (small.specs[0].parsed, large.price) == (Quantity(1.5, "l"), "25")


def test_variations_without_their_parent_stay_together(read):
    (jug,) = read(
        "Type,SKU,Name,Regular price,Parent\nvariation,A,Jug S,1,7\nvariation,B,Jug L,2,7\n"
    )
    assert (jug.name, [variant.sku for variant in jug.variants]) == ("Jug", ["A", "B"])


def test_magento_children_store_views_and_packed_attributes(read):
    (tee,) = read(
        "sku,store_view_code,attribute_set_code,product_type,name,price,special_price,"
        "additional_attributes,qty,is_in_stock,configurable_variations\n"
        'T-S,,Top,simple,Tee-S,20.000000,18,"size=S,has_options=0,care=Wash, dry|Iron",5,1,\n'
        "T-S,fr,Top,simple,Maillot,,,,,,\n"
        'T,,Top,configurable,Tee,,,manufacturer=Orla,0,1,"sku=T-S,size=S|sku=T-M,size=M"\n'
    )
    assert (tee.name, tee.sku, tee.brand) == ("Tee", "T", "Orla")
    small, medium = tee.variants
    assert (small.name, small.price, small.availability) == ("Tee-S", "18", "InStock")
    assert stated(small).items() >= {"size": "S", "care": "Wash, dry, Iron", "Stock": "5"}.items()
    assert (medium.name, medium.sku, stated(medium)) == ("M", "T-M", {"size": "M"})


def test_magento_1_lists_children_in_rows_of_their_own(read):
    (tee,) = read(
        "sku,_attribute_set,_type,name,price,_super_products_sku\n"
        "A,Top,simple,Tee S,5,\nB,Top,simple,Tee M,6,\nT,Top,configurable,Tee,5,A\n,,,,,B\n"
    )
    assert [variant.sku for variant in tee.variants] == ["A", "B"]


def test_prestashop_products_and_combinations(read):
    (screen,) = read(
        "Product ID;Active (0/1);Name *;Price tax excluded;Reference #;Width;Unit price;"
        "Feature(Name:Value:Position)\n1;1;Screen;99.5;S-1;0;2;Ratio:16:9:2,Depth:1,5 cm:1:1\n"
    )
    assert (screen.name, screen.sku, screen.price) == ("Screen", "S-1", "99.50")
    assert stated(screen) == {"Unit price": "2", "Ratio": "16:9", "Depth": "1,5 cm"}
    (tee,) = read(
        "Product ID*;Attribute (Name:Type:Position)*;Value (Value:Position)*;Reference\n"
        "4;Size:select:0, Color:color:1;S:0, Red:1;A\n4;Size:select:0, Color:color:1;M:0, Red:1;B\n"
    )
    assert [(v.name, v.sku) for v in tee.variants] == [("S / Red", "A"), ("M / Red", "B")]


def test_akeneo_locales_currencies_units_and_models(read):
    tee, mug = read(
        "sku;family;enabled;parent;name-de_DE;name-en_US;price-EUR;weight;weight-unit;PACK-groups\n"
        "A;tees;1;tee;Hemd S;Tee S;10;0.2000;KILOGRAM;x\nB;tees;1;tee;Hemd M;Tee M;11;250;GRAM;\n"
        "C;mugs;1;;Becher;;4;;;\n"
    )
    assert (tee.name, mug.name, mug.price, mug.currency) == ("Tee", "Becher", "4", "EUR")
    assert [v.specs[0].parsed for v in tee.variants] == [Quantity(0.2, "kg"), Quantity(250, "g")]


def test_every_akeneo_unit_that_is_written_is_read(read):
    codes = {unit: code for family in families().values() for unit, code in family.codes.items()}
    rows = "".join(f"P{n};f;1;2;{code}\n" for n, code in enumerate(codes.values()))
    found = read(f"sku;family;enabled;amount;amount-unit\n{rows}")
    units = [shipped_units().symbol(each.specs[0].value.removeprefix("2 ")) for each in found]
    assert [*map(codes.get, units)] == [*codes.values()]


def test_a_google_table(read):
    (screen,) = read(
        "id\ttitle\tlink\tprice\tsale_price\tavailability\tproduct_detail\tcustom_label_0\n"
        "S1\tScreen\thttps://o.example\t40.00 EUR\t32.00 EUR\tbackorder\t"
        'Panel:Ratio:"16:9",:Tilt:5°\tx\n',
        "feed.txt",
    )
    assert (screen.price, screen.currency, screen.backorder) == ("32.00", "EUR", True)
    assert stated(screen) == {"Ratio": "16:9", "Tilt": "5°", "Regular price": "40.00 EUR"}


def test_a_distributors_export(read):
    (part,) = read(
        "DK Part #,Mfr Part #,Mfr,Description,Stock,Price,Vgs (Max),Grade\n"
        '"Q1TR-ND,Q1CT-ND",Q1,Orla,MOSFET N-CH,"19,168",4.4176,20V,-\n'
    )
    fields = part.sku, part.mpn, part.brand, part.name, part.price, part.availability
    assert fields == ("Q1TR-ND", "Q1", "Orla", "MOSFET N-CH", "4.4176", "InStock")
    assert stated(part) == {"Vgs (Max)": "20V", "Stock": "19,168"}


def test_a_bad_row_fails_alone(read):
    kettle, jug, failure = read(SHOPIFY + "x" + ",x" * 20)
    assert (len(kettle.variants), jug.sku, failure.code) == (3, "J-1", "bad_row")


def test_variants_are_compared_and_filled(read, tmp_path):
    read(SHOPIFY)
    assert len(specsift.compare(["export.csv"]).titles) == 4
    (tmp_path / "sheet.csv").write_text("SKU,Weight (kg),Power (W)\nK-2,,\n")
    (row,) = specsift.fill("sheet.csv", ["export.csv"])
    assert row.values == {"SKU": "K-2", "Weight (kg)": 1.2, "Power (W)": 2000}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text('ab1 :,="|;'), st.sampled_from(["key=value", "key:value:_", "group:key:value"]))
def test_any_packed_cell_gives_only_whole_pairs(cell, form):
    assert all(key and value for _, key, value in unpacked(cell, form))
    assert all(texts_in(cell))


def test_an_export_saved_as_a_workbook(tmp_path):
    with Workbook(path := tmp_path / "export.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Handle", "Description", "Variant SKU", "Barcode", "Variant Price"])
        sheet.write_row(1, 0, [7, 8, 1, 4006381333931, 1.125])
        sheet.write_row(2, 0, [7, None, 2, 36000291452, 2.5])
    written = json.loads(specsift.to_json(specsift.extract_one(path)))
    assert [(v["sku"], v["gtin"], v["price"]) for v in written["variants"]] == [
        ("1", "4006381333931", "1.125"),
        ("2", "036000291452", "2.50"),
    ]


def test_a_handle_in_another_case_and_a_remark(read):
    kettle, _ = read(SHOPIFY.replace("kettle,,,,,2 l", "Kettle ,,,,,2 l") + "Checked by Ann\n")
    assert len(kettle.variants) == 3
