import json

import pytest

import specsift
from specsift import Html, Linked, UsageError

PRODUCTS = {
    "Orla K100 Cordless Kettle 1.7 L": "Orla",
    "Orla K100 Pro Kettle": "Orla",
    "Orla T20 Toaster": "Orla",
    "Benno T20 Drill": "Benno",
    "Benno S5 Speaker IP67": "Benno",
    "Benno X300S Saw": "Benno",
    "Kettle": "Benno",
    "Sharp Aurora Blender": "Sharp",
    "Redmi Note 12 128GB Blue": "Xiaomi",
    "小米14 智能手机": "小米",
}
KETTLE, PRO, TOASTER, DRILL, *_, BLENDER, REDMI, PHONE = PRODUCTS
PRICES = """product,market,price
白菜,北京新发地批发市场,1
小米,南京众彩农副产品批发市场,6
Onion,Azadpur Mandi,20
Onion,北京大洋路市场,2
Onion,天津大洋路市场,2
"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mentions")
    records = [
        {"source": f"https://shop.example/{n}", "name": name, "brand": brand, "price": "9"}
        | ({"gtin": "4006381333931"} if name == TOASTER else {})
        for n, (name, brand) in enumerate(PRODUCTS.items())
    ]
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    (folder / "a.csv").write_text(PRICES, "utf-8")
    list(specsift.extract(folder / "a.jsonl", db=folder / "a.db"))
    list(specsift.prices(folder / "a.csv", db=folder / "a.db"))
    return folder / "a.db"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("We tried the Orla K100 and the K100 Pro.", [KETTLE, PRO]),
        ("My K-100 boils as fast as an orla k100.", [KETTLE, KETTLE]),
        ("The Sharp Aurora has the number 4006381333931.", [BLENDER, TOASTER]),
        ("The Redmi Note 12 beats the Redmi Note 12 Pro and the Redmi Note 13.", [REDMI]),
        ("Neither the K100 Max, the K100S nor the X300 is sold.", []),
        ("The Orla K200 is new.", ["Orla"]),
        ("The T20 is loud, but not the Benno T20.", [DRILL]),
        ("Acme K100 is a copy, as is the Benno K100.", ["Benno"]),
        ("A sharp knife and a kettle. Kettle sales rose, and IP67 is common.", []),
        ("小米14售价3999元，小米14 Pro更贵。", [PHONE]),
        ("新发地的白菜比小白菜便宜，北京很冷。", ["北京新发地批发市场", "白菜"]),
        (
            "南京眾彩和大洋路都开门，天津大洋路最早。",
            ["南京众彩农副产品批发市场", "天津大洋路市场"],
        ),
        ("Onions are cheap in Azadpur.", ["Onion", "Azadpur Mandi"]),
        ("", []),
    ],
)
def test_names_are_linked_unless_they_are_ambiguous_or_a_siblings(db, text, names):
    assert [mention.name for mention in specsift.mentions(text, db=db)] == names


def test_a_products_id_leads_to_its_record(db):
    product, brand = specsift.mentions("The K100 Pro is here. Benno has none.", db=db)
    assert [record.name for record in specsift.export(product.id, db=db)] == [PRO]
    assert (product.text, product.kind, product.sentence) == (
        "K100 Pro",
        "product",
        "The K100 Pro is here.",
    )
    assert (brand.kind, brand.id) == ("brand", None)


@pytest.mark.parametrize("workers", [1, 2])
def test_extract_links_an_article_only_with_rules_and_a_catalogue(db, workers):
    page = Html("<h1>A week of tea</h1><p>We boiled it all in the Orla K100, day after day.</p>")
    [record] = specsift.extract(page, domain="prose-en", db=db, workers=workers)
    assert {(m.text, m.name) for m in record.mentions} == {("Orla K100", KETTLE)}
    assert specsift.to_dict(record)["mentions"][0]["kind"] == "product"
    plain = [*specsift.extract(page, db=db), *specsift.extract(page, domain="prose-en")]
    assert not any(isinstance(each, Linked) for each in plain)


def test_a_missing_catalogue_and_a_huge_text_are_refused(db, tmp_path):
    with pytest.raises(UsageError, match="there is no catalogue"):
        specsift.mentions("Orla", db=tmp_path / "none.db")
    with pytest.raises(UsageError, match="give it in parts"):
        specsift.mentions("Orla " * 50_000, db=db)
