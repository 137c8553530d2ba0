import pytest

from specsift.readers.wrappers import apply as reading
from specsift.readers.wrappers import fit, induction, read_wrapped
from specsift.readers.wrappers.format import Wrapper, WrapperBlock

BASICS = [("Power", "900 W"), ("Colour", "Grey"), ("Material", "Steel"), ("Capacity", "1.7 l")]
SIZES = [("Width", "22 cm"), ("Height", "25 cm"), ("Weight", "1.4 kg")]


def pairs(wrapped):
    return [(spec.key, spec.value) for spec in wrapped.sheet.specs]


@pytest.fixture
def learn(shop_page):
    return lambda body: induction.learn_by_keys(shop_page(body), ["Power"])


def test_a_page_that_fits_is_not_read_automatically(learn, markup, shop_page, monkeypatch):
    wrapper = learn(markup["table"](BASICS))
    monkeypatch.delattr(reading, "read_sheet")
    wrapped = read_wrapped(shop_page(markup["table"](SIZES)), wrapper)
    assert (wrapped.fit, wrapped.notes, pairs(wrapped)) == ("fits", (), SIZES)


@pytest.mark.parametrize("redesign", ["renamed", "dl", "divs"])
def test_after_a_redesign_the_page_is_read_automatically(redesign, learn, markup, shop_page):
    table = markup["table"](BASICS)
    body = table.replace("specs", "x9f") if redesign == "renamed" else markup[redesign](BASICS)
    wrapped = read_wrapped(shop_page(body), learn(table))
    assert (wrapped.fit, pairs(wrapped)) == ("stale", BASICS)
    assert "does not fit" in wrapped.notes[0]


@pytest.mark.parametrize("added", ["dl", "divs", "list", "bare table"])
@pytest.mark.parametrize("known_before", [False, True], ids=["added", "moved"])
def test_a_block_outside_the_wrapper_is_noticed(added, known_before, learn, markup, shop_page):
    wrapper = learn(markup["table"](BASICS + SIZES * known_before))
    page = shop_page(f"{markup['table'](BASICS)}<h3>Dimensions</h3>{markup[added](SIZES)}")
    wrapped = read_wrapped(page, wrapper)
    assert (wrapped.fit, pairs(wrapped)) == ("partial", BASICS + SIZES)
    assert "'Width'" in wrapped.notes[0]


def test_a_class_that_now_holds_something_else_gives_no_junk(learn, markup, shop_page):
    offers = markup["table"]([(f"<a href=/{n}>Orla Mug {n}</a>", f"${n}.99") for n in (4, 5, 6)])
    body = f"{markup['dl'](BASICS)}<div class=related><h2>Related products</h2>{offers}</div>"
    wrapped = read_wrapped(shop_page(body), learn(markup["table"](BASICS)))
    assert (wrapped.fit, pairs(wrapped)) == ("stale", BASICS)


def test_a_table_of_several_models_is_not_joined_into_values(learn, markup, shop_page):
    rows = [("Model", "K-10</td><td>K-20"), *((k, f"{v}</td><td>1{v}") for k, v in SIZES)]
    wrapped = read_wrapped(shop_page(markup["table"](rows)), learn(markup["table"](BASICS)))
    assert (pairs(wrapped), [v.name for v in wrapped.sheet.variants]) == ([], ["K-10", "K-20"])


def test_a_template_with_models_keeps_them(learn, markup, shop_page):
    rows = [("Model", "K-10</td><td>K-20"), *((k, f"{v}</td><td>1{v}") for k, v in SIZES)]
    body = markup["dl"](BASICS) + markup["table"](rows)
    wrapped = read_wrapped(shop_page(body), learn(body))
    assert (pairs(wrapped), len(wrapped.sheet.variants), wrapped.fit) == (BASICS, 2, "fits")


def test_a_product_may_lack_a_block(learn, markup, shop_page):
    wrapper = learn(markup["table"](BASICS) + markup["dl"](SIZES))
    wrapped = read_wrapped(shop_page(markup["table"](BASICS)), wrapper)
    assert (wrapped.fit, pairs(wrapped)) == ("fits", BASICS)


def test_harmless_labels_raise_doubt_only_once(learn, markup, shop_page, monkeypatch):
    review = "<h2>Customer reviews</h2><div class=review><p>Anna: lovely</p><p>Ben: loud</p></div>"
    page = shop_page(markup["table"](BASICS) + review)
    taught = read_wrapped(page, learn(markup["table"](BASICS))).wrapper
    monkeypatch.delattr(reading, "read_sheet")
    assert pairs(read_wrapped(page, taught)) == BASICS


def test_a_value_that_goes_on_in_the_next_row_is_not_cut(learn, markup, shop_page):
    body = markup["table"](BASICS).replace("900 W", "900 W</td></tr><tr><td>1,200 W at most")
    body = body.replace("<th>Power", "<th rowspan=2>Power")
    wrapped = read_wrapped(shop_page(body), learn(markup["table"](BASICS)))
    assert pairs(wrapped)[0] == ("Power", "900 W\n1,200 W at most")


def test_a_button_that_explains_a_key_is_no_part_of_it(learn, markup, shop_page):
    rows = [(f"<span>{key}</span> <button><b>Info</b></button>", value) for key, value in SIZES]
    assert (
        pairs(read_wrapped(shop_page(markup["divs"](rows)), learn(markup["divs"](BASICS)))) == SIZES
    )


def test_a_block_written_by_hand_gives_just_its_rows(markup, shop_page):
    block = WrapperBlock(row="//dt", key=".", value="following-sibling::dd[1]", skip=("Height",))
    page = shop_page(markup["table"](BASICS) + markup["dl"](SIZES))
    assert pairs(read_wrapped(page, Wrapper(blocks=(block,)))) == SIZES[::2]


def test_an_xpath_that_fails_only_on_a_real_page_is_reported(markup, shop_page):
    wrapper = Wrapper(blocks=(WrapperBlock(row="//tr[nosuch()]"),))
    wrapped = read_wrapped(shop_page(markup["table"](BASICS)), wrapper)
    assert pairs(wrapped) == BASICS and "nosuch" in wrapped.notes[0]


def test_each_template_gets_its_own_wrapper_and_a_new_one_none(learn, markup, shop_page):
    wrappers = [learn(markup[name](BASICS)) for name in ("table", "dl")]
    pages = (shop_page(markup[name](BASICS[:2] + SIZES)) for name in ("table", "dl", "list"))
    assert [(f := fit.best_fit(page, wrappers)) and f.wrapper for page in pages] == [
        *wrappers,
        None,
    ]
