import pytest

from specsift import InputError
from specsift.readers.wrappers import induction, read_wrapped, wrapper_from_text, wrapper_to_text

KETTLE = [("Power", "900 W"), ("Colour", "Grey"), ("Weight", "1.4 kg"), ("Capacity", "1.7 l")]
TOASTER = [
    ("Weight", "2 kg"),
    ("Slots", "4"),
    ("Power", "700 W"),
    ("Colour", "Red"),
    ("Crumb tray", "Steel"),
    ("Width", "30 cm"),
]
STRANGE = [("Zorb", "alpha"), ("Quill", "beta"), ("Nerp", "gamma"), ("Flim", "delta")]

WAYS = {
    "key": lambda page, _: induction.learn_by_keys(page, ["colour"], selective=True),
    "knowledge": lambda page, _: induction.learn_by_knowledge(page, selective=True),
    "second page": lambda page, other: induction.learn_by_second_page(page, other, selective=True),
}


def pairs(page, wrapper):
    wrapped = read_wrapped(page, wrapper_from_text(wrapper_to_text(wrapper), "w.json"))
    assert wrapped.fit == "fits"
    return [(spec.key, spec.value) for spec in wrapped.sheet.specs]


@pytest.mark.parametrize("way", WAYS)
def test_a_wrapper_reads_another_product(way, any_markup, shop_page):
    kettle, toaster = shop_page(any_markup(KETTLE)), shop_page(any_markup(TOASTER), "Toaster")
    assert pairs(toaster, WAYS[way](kettle, toaster)) == TOASTER


def test_automatic_extraction_is_generalised(markup, shop_page):
    wrapper = induction.learn_automatically(shop_page(markup["dl"](KETTLE)))
    assert pairs(shop_page(markup["dl"](TOASTER)), wrapper) == TOASTER


def test_a_page_without_a_sheet_teaches_nothing(shop_page):
    page = shop_page("<p>Sold out.</p>")
    assert induction.learn_automatically(page) is induction.learn_by_knowledge(page) is None


def test_a_pool_makes_strange_keys_known(markup, shop_page):
    page = shop_page(markup["divs"](STRANGE))
    assert induction.learn_by_knowledge(page, selective=True) is None
    wrapper = induction.learn_by_knowledge(page, {"zorb", "nerp", "flim"}, selective=True)
    assert pairs(page, wrapper) == STRANGE


def test_a_second_page_needs_no_known_key(markup, shop_page):
    changed = [(key, value.upper()) for key, value in STRANGE]
    one, other = (shop_page(markup["divs"](rows)) for rows in (STRANGE, changed))
    assert pairs(other, induction.learn_by_second_page(one, other, selective=True)) == changed


def test_a_key_picks_its_block_or_adds_it_to_the_sheet(markup, shop_page):
    page, hours = shop_page(markup["table"](KETTLE)), [("Monday", "9 to 5"), ("Friday", "9 to 1")]
    assert pairs(page, induction.learn_by_keys(page, ["Monday"], selective=True)) == hours
    assert pairs(page, induction.learn_by_keys(page, ["Monday"])) == KETTLE + hours


def test_an_absent_key_is_named_with_the_nearest(markup, shop_page):
    with pytest.raises(InputError, match=r"'Capacty' is not on this page.*'Capacity'"):
        induction.learn_by_keys(shop_page(markup["table"](KETTLE)), ["Capacty"])


def test_sections_keep_their_headings_and_values_their_place(markup, shop_page):
    def page(*sections):
        parts = (f"<section><h3>{h}</h3>{markup['table'](rows)}</section>" for h, rows in sections)
        return shop_page("".join(parts))

    wrapper = induction.learn_by_keys(page(("Basics", KETTLE[:2]), ("Size", KETTLE[2:])), ["Power"])
    other = page(("One", TOASTER[:2]), ("Two", TOASTER[2:4]), ("Three", TOASTER[4:]))
    specs = read_wrapped(other, wrapper).sheet.specs
    assert [spec.group for spec in specs] == ["One", "One", "Two", "Two", "Three", "Three"]
    assert [other.root.xpath_one(spec.where).text for spec in specs] == [v for _, v in TOASTER]


def test_quotes_in_a_class_stay_text(markup, shop_page):
    def page(rows):
        return shop_page(markup["table"](rows).replace("specs", '"a\')]|//*[(&quot;b"'))

    assert pairs(page(TOASTER), induction.learn_by_keys(page(KETTLE), ["Power"])) == TOASTER
