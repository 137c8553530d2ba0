import pytest

from specsift.catalog import Selection
from specsift.errors import UsageError
from specsift.records import Spec, Variant

GTIN = "4006381333931"


def model(name, weight, power, **fields):
    specs = Spec(key="Weight", value=weight), Spec(key="Power", value=power)
    return Variant(name=name, specs=specs, **fields)


PUMPS = (
    model("P100", "1 kg", "100 W", price="10.00", currency="EUR"),
    model("P500", "5 kg", "500 W", price="50.00", currency="EUR"),
    model("P900", "9 kg", "900 W", price="90.00", currency="EUR", gtin=GTIN),
)


@pytest.fixture
def pumps(put):
    return lambda variants=PUMPS: put(
        "orla.example/pumps", "Orla pumps", {"Voltage": "12 V"}, variants=variants
    )


@pytest.fixture
def listed(catalog):
    def listed(*names, **selecting):
        selection = Selection(names=names, **selecting)
        found = [(p.id, [v.id for v in p.variants]) for p in catalog.products(selection)]
        assert catalog.count(selection) == len(found)
        return found

    return listed


def test_each_model_meets_a_filter_by_itself(catalog, put, pumps, listed):
    assert (pumps(), put("shop.example/k")) == ("p1", "p2")
    whole = ("p1", ["p1-1", "p1-2", "p1-3"])
    assert listed() == listed(since="yesterday") == listed(brand="Orla") == [whole, ("p2", [])]
    assert listed("Orla pumps") == listed(where="voltage = 12 V") == [whole]
    assert listed(where="weight < 1.2 kg and power > 800 W") == []
    assert listed(where="price < 20 EUR and power > 200 W") == []
    assert listed(where="weight > 2 kg") == [("p1", ["p1-2", "p1-3"])]
    assert listed(where="not weight > 1.2 kg") == [("p1-1", [])]
    for name in "P900", "Orla P900", GTIN, "p1-3":
        found = catalog.product(name)
        assert (found.id, found.family, found.name) == ("p1-3", "p1", "Orla pumps - P900")
        assert [spec.value for spec in found.specs] == ["9 kg", "900 W", "12 V"]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("told", [{"name": "Pumpe", "gtin": GTIN}, {"name": "Orla P900 pump"}])
def test_a_shops_page_joins_its_model(catalog, put, pumps, listed, is_first, told):
    steps = [lambda: put("shop.example/9", specs={}, price="80.00", currency="EUR", **told), pumps]
    for step in steps if is_first else reversed(steps):
        step()
    shop, family = ("p1", "p2") if is_first else ("p2", "p1")
    found = catalog.product("P900")
    assert (found.id, found.price, found.specs[0].value) == (shop, "80.00", "9 kg")
    assert sorted(listed()) == sorted([(shop, []), (family, [f"{family}-1", f"{family}-2"])])
    assert [v.price for v in catalog.product(family).variants] == ["10.00", "50.00", "80.00"]
    with pytest.raises(UsageError, match="family cannot be one model"):
        catalog.join([shop, family])


def test_sizes_link_nothing_and_linked_families_share_their_models(catalog, put, listed):
    sizes = tuple(Variant(name=name, sku=f"A{n}") for n, name in enumerate(["S", "M"]))
    put("a.example/j", "Orla J100 Jacket"), put("b.example/j", "Orla J100 Jacket", variants=sizes)
    put("c.example/j", "Orla J100 Jacket", variants=(*sizes[1:], Variant(name="L")))
    assert listed() == [("p1", ["p2-1", "p2-2", "p3-2"])]
    assert catalog.product("J100").id == "p1"


def test_a_models_corrections_outlast_sorting_and_renaming(catalog, pumps, listed):
    pumps()
    catalog.correct("P900", {"Weight": "8 kg", "price": "85"})
    catalog.correct("p1", {"brand": "Vela"})
    pumps((model("P900 II", "9 kg", "950 W", gtin=GTIN), PUMPS[0]))
    big, small = catalog.product("p1").variants
    assert (big.id, big.price, [s.value for s in big.specs]) == ("p1-3", "85", ["8 kg", "950 W"])
    assert small.id == "p1-1" and listed(where="vanished") == [("p1-2", [])]
    assert listed(where="weight = 8 kg", brand="Vela") == [("p1-3", [])]
    assert "P500: Weight" not in [change.key for change in catalog.changes(product="p1-1")]
    assert "Weight" in [change.key for change in catalog.changes(product="p1")]


def test_what_a_family_loses_its_models_lose(catalog, pumps, listed):
    pumps()
    family = catalog.correct("p1", {"Power": None})
    assert [[spec.key for spec in v.specs] for v in family.variants] == [["Weight"]] * 3
    catalog.correct("p1", {}, undo=["power"])
    assert listed(where="power = 900 W") == [("p1-3", [])]


def test_models_go_with_their_family(catalog, pumps, listed):
    pumps()
    catalog.forget(["P500"])
    assert listed() == [("p1", ["p1-1", "p1-3"])]
    catalog.mark_gone(catalog.reviews.of("p1-1").entry.place)
    assert listed(where="vanished") == listed()
    catalog.forget(["p1"])
    assert listed(where="has weight or vanished") == listed() == []


def test_a_familys_code_finds_its_models_unless_it_is_one_of_theirs(put, listed):
    put("orla.example/p", "Orla pumps", variants=PUMPS, sku="PU-1", gtin=GTIN)
    assert listed(where="sku = PU-1") == listed(text="PU-1") == listed()
    assert listed(where=f"gtin = {GTIN}") == listed(GTIN) == [("p1-3", [])]
