"""Which sources make one product, and what it then says."""

import itertools

import pytest

from specsift import UsageError
from specsift.records import Found, Query

EAN, OTHER_EAN, UPC = "4006381333931", "4006381333948", "036000291452"


def named(name, **fields):
    return {"name": name, **fields}


def groups(catalog):
    return [sorted(source.id for source in p.sources) for p in catalog.products()]


SAME = [
    (
        named("Orla E27F 69 cm (600583)", mpn="600583"),
        named("E27F-BK 68,6 cm 600583", mpn="600583"),
    ),
    (named("Orla E27F 69 cm", mpn="E27F"), named("Orla E27F 68.6 cm", mpn="E27F")),
    (named("Kettle", mpn="OK-1700"), named("Czajnik", mpn="OK-1700", brand="Orla Home Appliances")),
    (named("Kettle", mpn="OK-1700"), named("Czajnik Orla", mpn="OK-1700", brand=None)),
    (named("Orla jug", mpn="OK-1700", brand=None), named("Orla pot", mpn="OK-1700", brand=None)),
    (named("Kettle", mpn="OK-1700"), named("Czajnik", sku="OK-1700")),
    (named("Kettle", mpn="OK-1700"), named("Kettle, Black Edition", mpn="OK-1700")),
    (named("K100-BK 69 cm", mpn="600583"), named("K100 jug 68.6 cm", mpn="600583")),
    (named("Kettle black", mpn="OK-17"), named("Kocher schwarz 1,7 l", mpn="OK-17")),
    (named("Kettle", gtin=UPC), named("Wasserkocher", gtin=f"00{UPC}", brand=None)),
    (named("Kettle", gtin=UPC), named("Bouilloire", gtin=UPC.lstrip("0"))),
    (named("Kettle", mpn="OK-1700"), named("Czajnik", mpn="ok1700", brand="ORLA GmbH")),
    (named("Kettle", mpn="OK-1700"), named("Orla OK1700 cordless jug")),
    (named("Orla K100"), named("K-100 kettle")),
    (named("Orla K100 Kettle"), named("Wasserkocher K100", language="de")),
    (named("Orla KX-200"), named("Orla KX200 cordless kettle, 1.7 l")),
    (named("Orla K100", gtin=EAN), named("Orla K100 Kettle", brand=None)),
]
DIFFERENT = [
    (named("Orla Yara perfume 100 ml"), named("Orla Yara Moi perfume 100 ml")),
    (named("Kettle", mpn="OK-1700"), named("Kettle", mpn="OK-1700", brand="Orlando")),
    (named("Kettle", mpn="OK-1700"), named("Brio kettle", mpn="OK-1700", brand=None)),
    (named("Kettle", mpn="17001"), named("Lamp", sku="17001")),
    (named("Orla K100", mpn="K100"), named("Case for Orla K100", mpn="K100")),
    (named("Orla K100 2 l", mpn="K100"), named("Orla K100 1.7 l", mpn="K100")),
    (named("Orla 3-Piece Pan Set"), named("Orla 3-Piece Steel Pan Set")),
    (named("Orla K100"), named("Orla K100 kettle in pink")),
    (named("Orla K100"), named("Orla K100S")),
    (named("Orla K100"), named("Orla K100 Pro")),
    (named("Orla K100"), named("Orla K1000")),
    (named("Orla K100 Mark II"), named("Orla K100 Mark III")),
    (named("Orla K100"), named("Orla K100 II")),
    (named("Orla K100 red"), named("Orla K100 blue")),
    (named("Orla K100 64GB"), named("Orla K100 128GB")),
    (named("Orla K100 4GB"), named("Orla K100 64GB")),
    (named("Orla K100 1.5 l"), named("Orla K100 15 l")),
    (named("Orla K100"), named("Lid for Orla K100")),
    (named("Orla K100 kettle"), named("Orla K100 filter")),
    (named("Orla K100"), named("Orla K100 with toaster")),
    (named("Orla K100"), named("Orla K100 refurbished")),
    (named("Orla K100", price="90"), named("Orla K100 lid", price="9")),
    (named("Orla K100"), named("Brio K100", brand="Brio")),
    (named("Orla K100", gtin=EAN), named("Orla K100", gtin=OTHER_EAN)),
    (named("Orla K100", mpn="K100-1"), named("Orla K100", mpn="K100-2")),
    (named("Orla K100", mpn="K100"), named("Orla K100 Pro", mpn="K100")),
    (named("Orla K100 red", mpn="K100"), named("Orla K100 blue", mpn="K100")),
    (named("Orla K100 64GB", mpn="K100"), named("Orla K100 128GB", mpn="K100")),
    (named("Orla travel mug"), named("Orla travel mug")),
    (named("Cable K100", brand="Generic"), named("Cable K100", brand="Generic")),
    (named("Kettle", mpn="N/A"), named("Lamp", mpn="N/A")),
    (named("Kettle", mpn="0000"), named("Lamp", mpn="0000")),
    (named("Kettle", gtin="1234567890128"), named("Lamp", gtin="1234567890128")),
    (named("Kettle", gtin="2000000000015"), named("Lamp", gtin="2000000000015")),
    (named("Kettle", gtin=EAN), named("Socks", gtin=EAN, brand="Brio")),
]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("pair", SAME + DIFFERENT, ids=lambda pair: str(pair))
def test_two_shops(put, pair, step):
    one, other = pair[::step]
    assert (put("a.example/1", **one) == put("b.example/1", **other)) == (pair in SAME)


def test_a_number_that_a_shop_gives_to_everything_chains_nothing(catalog, put):
    for n, name in enumerate(["Kettle", "Lamp", "Drill"]):
        put(f"a.example/{n}", name, gtin=EAN, mpn="OR-2020", sku="1")
    put("b.example/1", "Toaster", gtin=EAN)
    assert groups(catalog) == [["p1"], ["p2"], ["p3"], ["p4"]]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_a_plain_name_never_bridges_two_gtins(catalog, put, order):
    for n in order:
        put(f"s{n}.example/k", gtin=[EAN, OTHER_EAN, None][n])
    assert catalog.product(EAN).id != catalog.product(OTHER_EAN).id


def test_a_shop_with_two_pages_does_not_keep_the_other_shops_apart(catalog, put):
    for page in "a.example/1", "a.example/2", "b.example/1", "c.example/1":
        put(page, f"Kettle {page[-1] == '2'}", mpn="OK-1700")
    assert groups(catalog) == [["p1"], ["p2"], ["p3", "p4"]]


def test_likely_duplicates_are_listed_until_they_are_settled(catalog, put, run, db):
    put("a.example/1", "Orla E274F 27 in 1920x1080 VA", gtin=EAN, mpn="OK-1700")
    put("b.example/1", "Orla E274F LED 69 cm 4000:1 250cd")
    put("c.example/1", "Monitor", gtin=OTHER_EAN, mpn="OK-1700#ABB")
    put("d.example/1", "Orla E275F 27 in 1920x1080 VA")
    put("a.example/2", "Orla travel mug"), put("b.example/2", "Travel mug")
    listed = [(pair.id, pair.other_id, pair.reason) for pair in catalog.duplicates()]
    assert listed == [("p1", "p3", "mpn"), ("p1", "p2", "code"), ("p5", "p6", "name")]
    catalog.join(["p1", "p2"])
    told = run("duplicates", "--dismiss", "p1", "p3", "--db", db, "--format", "csv").stdout
    assert told.splitlines()[1:] == ["p5,Orla travel mug,p6,Travel mug,name"]


def test_a_source_that_proves_different_leaves(catalog, put):
    put("a.example/k", gtin=EAN)
    put("b.example/k")
    assert groups(catalog) == [["p1", "p2"]]
    assert put("b.example/k", gtin=OTHER_EAN) == "p2"


def test_a_third_source_links_two_and_both_ids_hold(catalog, put):
    assert put("a.example/k", "Kettle", gtin=EAN) != put("b.example/k", "Jug", mpn="OK-1700")
    put("c.example/k", "Kettle", gtin=EAN, mpn="OK-1700")
    assert catalog.product("p2") == catalog.product("p1") == next(catalog.products())


@pytest.mark.parametrize(
    ("maker", "fields"),
    [
        ("www.orla.co.uk/k", {}),
        ("orla.example/k", {"brand": None}),
        ("group.example/k", {"kind": Found, "query": Query("Orla", "K100"), "matched": "K100"}),
    ],
)
def test_the_maker_comes_first_and_disagreements_show(catalog, put, maker, fields):
    sheet = {"Gewicht": "1,6 kg", "Leistung": "0,9 kW", "Farbe": "Grau", "Höhe": "20 cm"}
    put("orla-outlet.example/k", specs=sheet, language="de")
    put(maker, "K100", {"Weight": "1.4 kg", "Power": "900 W", "Colour": "Grey"}, **fields)
    (product,) = catalog.products()
    taken = [(spec.value, spec.source_id) for spec in product.specs]
    assert taken == [("1.4 kg", "p2"), ("900 W", "p2"), ("Grey", "p2"), ("20 cm", "p1")]
    assert [source.is_maker for source in product.sources] == [True, False]
    (dispute,) = product.disagreements
    assert (dispute.attribute, [s.value for s in dispute.specs]) == ("weight", ["1.4 kg", "1,6 kg"])
    assert "1,6 kg (orla-outlet.example)" in product.notes[0]


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("1 kg", "2.2 lb", True),
        ("1 kg", "1000 g", True),
        ("1 kg", "3 lb", False),
        ("10 x 20 x 30 cm", "300 x 100 x 200 mm", True),
        ("Steel", "stainless steel", True),
        ("Steel", "Plastic", False),
        ("Yes", "No", False),
        ("IP54", "IP65", False),
        ("A+", "A++", False),
        ("Waterproof", "Not waterproof", False),
    ],
)
def test_values_are_compared_as_typed(catalog, put, one, other, agree):
    put("a.example/k", specs={"Trait": one})
    put("b.example/k", specs={"Trait": other})
    assert (not catalog.product("p1").disagreements) == agree


def test_each_seller_keeps_its_offer_and_the_cheapest_in_stock_leads(catalog, put):
    offers = [("40", "EUR", "InStock"), ("30", "EUR", "OutOfStock"), ("35", "EUR", None)]
    offers.append(("20", "GBP", "InStock"))
    for n, (price, currency, stock) in enumerate(offers):
        put(f"s{n}.example/k", price=price, currency=currency, availability=stock)
    (product,) = catalog.products()
    assert [(s.price, s.currency, s.availability) for s in product.sources] == offers
    assert (product.price, product.currency) == ("35", "EUR")


def test_a_join_outlives_new_readings(catalog, put):
    put("a.example/k", "Kettle", gtin=EAN)
    put("b.example/k", "Jug", gtin=OTHER_EAN)
    assert catalog.join(["p2", "Kettle"], force=True).id == "p1"
    assert put("b.example/k", "Jug, new", gtin=OTHER_EAN, mpn="J-100") == "p1"
    assert put("c.example/k", "Jug", gtin=OTHER_EAN) == "p1"
    assert groups(catalog) == [["p1", "p2", "p3"]]


def test_a_parting_outlives_new_readings_and_new_sources(catalog, put):
    for shop in "abc":
        put(f"{shop}.example/k", gtin=EAN)
    assert [product.id for product in catalog.part(["p2"])] == ["p2", "p1"]
    for shop in "abcd":
        put(f"{shop}.example/k", "Orla K100 Kettle, new", gtin=EAN)
    assert catalog.product("p2").id != catalog.product("p1").id == catalog.product("p3").id
    catalog.join(["p1", "p2"])
    assert put("b.example/k", gtin=EAN) == "p1"


def test_a_forgotten_id_is_never_used_again(catalog, put):
    put("a.example/k"), put("b.example/k"), catalog.part(["p2"])
    assert [product.id for product in catalog.forget(["p2"])] == ["p2"]
    assert [change.id for change in catalog.changes()] == ["p1"]
    assert put("c.example/lamp", "Lamp") == "p3"


@pytest.mark.parametrize(
    ("correct", "message"),
    [
        (lambda c: c.join(["p1"]), "two products"),
        (lambda c: c.join(["p1", "p9"]), "no product 'p9'"),
        (lambda c: c.part(["p1"]), "no other source"),
        (lambda c: c.part(["p1", "p2"]), "of one product"),
        (lambda c: c.part(["kettle"]), "no source 'kettle'"),
        (lambda c: c.forget(["p1", "p9"]), "no product 'p9'"),
    ],
)
def test_a_wrong_correction_changes_nothing(catalog, put, correct, message):
    put("a.example/k"), put("a.example/lamp", "Lamp")
    with pytest.raises(UsageError, match=message):
        correct(catalog)
    assert groups(catalog) == [["p1"], ["p2"]]
