"""Which page, and which part of it, is the model's."""

import pytest

from specsift import Missing


def table(*rows):
    return (
        f"<table>{''.join('<tr><td>' + '</td><td>'.join(r) + '</td></tr>' for r in rows)}</table>"
    )


def values(record):
    return {spec.key: spec.value for spec in record.specs}


MODELS = [
    ("Model", "SP-250", "SP-400", "SP-400S"),
    ("Power", "250 W", "400 W", "410 W"),
    ("Weight", "4 kg", "5 kg", "6 kg"),
    ("Voltage", "110 V", "230 V", "400 V"),
]
UNKNOWN_KEYS = [MODELS[0], *((f"Zq{'abc'[n]}", *row[1:]) for n, row in enumerate(MODELS[1:]))]


@pytest.fixture
def home(site):
    """Links every page served so far from the home page, under a text that says nothing."""
    return lambda: site.page("/", "Orla", links=[(path, "More") for path in list(site.routes)])


def test_siblings_are_told_apart_and_an_absent_one_lists_them(site, home, find):
    names = ["Note 12 Pro", "Note 12S", "Note 12", "Note 12 Pro+", "Case for Note 13"]
    pages = {name: site.product(f"/p/{n}", name) for n, name in enumerate(names)}
    home()
    for name in names[:4]:
        assert find(name.lower()).source == pages[name]
    assert isinstance(find("Note 13"), Missing)
    absent = find("Note 12T")
    assert absent.code == "model_not_found" and "Note 12S" in absent.nearest
    assert "nearest: Note 12, " in absent.error


def test_the_model_may_stand_only_in_the_table(site, home, find):
    site.product("/a", "Kettle", model="WK-168A")
    page = site.product("/b", "Kettle", model="WK-168")
    home()
    assert find("wk168").source == page


def test_a_part_that_the_product_contains_is_not_the_product(site, home, find):
    rows = ("Model", "G5"), ("Engine model", "E170F"), ("Power", "3 kW"), ("Weight", "40 kg")
    site.page("/a", "Generator", table(*rows))
    home()
    assert isinstance(find("E170F"), Missing)


@pytest.mark.parametrize("typed", ["OK-17-B", "036000291452", "36000291452"])
def test_a_part_number_or_gtin_serves_as_the_name(site, home, find, typed):
    data = '{"@type":"Product","name":"Kettle","mpn":"OK-17-B","gtin12":"036000291452"}'
    site.product("/a", "Toaster")
    page = site.product("/b", "Kettle", head=f'<script type="application/ld+json">{data}</script>')
    home()
    assert find(typed).source == page


@pytest.mark.parametrize("rows", [MODELS, UNKNOWN_KEYS])
@pytest.mark.parametrize("turned", [False, True])
def test_one_column_or_row_of_several_is_the_answer(site, home, find, rows, turned):
    site.page("/pumps", "Garden pumps", table(*(zip(*rows, strict=True) if turned else rows)))
    home()
    record = find("sp 400")
    assert (record.name, record.variants) == ("SP-400", ())
    assert values(record) == {row[0]: row[2] for row in rows[1:]}
    assert isinstance(find("SP-40"), Missing)


def test_a_column_gets_what_the_page_says_of_all_models(site, home, find):
    shared = table(("Material", "Steel"), ("Colour", "Green"), ("Cable length", "10 m"))
    site.page("/pumps", "SP series", f"<h2>Specifications</h2>{shared}<br>{table(*MODELS)}")
    home()
    assert values(find("SP-250")).items() >= {("Power", "250 W"), ("Material", "Steel")}


def test_a_column_on_another_models_page_gets_none_of_its_values(site, home, find):
    own = table(("Material", "Steel"), ("Colour", "Green"), ("Cable length", "10 m"))
    site.page("/sp-250", "SP-250", f"<h2>Specifications</h2>{own}<br>{table(*MODELS)}")
    home()
    assert values(find("SP-400")) == {"Power": "400 W", "Weight": "5 kg", "Voltage": "230 V"}


@pytest.mark.parametrize("heading", ["Kettles", "K100, K200 and K300"])
def test_a_section_of_a_page_with_several_products(site, home, find, heading):
    def section(n):
        rows = (
            ("Power", f"{n} W"),
            ("Weight", f"{n} g"),
            ("Height", f"{n} mm"),
            ("Width", f"{n} mm"),
        )
        return f"<h2>K{n}</h2>{table(*rows)}"

    site.page("/kettles", heading, "".join(map(section, (100, 200, 300))))
    home()
    assert set(values(find("K200")).values()) == {"200 W", "200 g", "200 mm"}


def test_a_title_copied_from_a_sibling_does_not_outvote_the_heading(site, home, find, product_html):
    site.add("/a", product_html("K200").replace("<title>K200", "<title>K100"))
    home()
    assert isinstance(find("K100"), Missing)


def test_the_products_own_page_beats_a_review_and_news_is_no_answer(site, find):
    links = [("/reviews/k100", "K100"), ("/news/k300", "K300"), ("/kettles", "Kettles")]
    site.page("/", "Orla", links=links)
    site.product("/reviews/k100", "K100")
    site.page("/news/k300", "K300", "<p>It will come next year.</p>")
    site.page("/kettles", "Kettles", links=[(page := site.product("/p/1", "K100"), "See it")])
    assert find("K100").source == page
    assert isinstance(find("K300"), Missing)


def test_a_sheet_that_two_models_share_says_so(site, home, find):
    site.product("/a", "K100 and K100 Max")
    site.product("/b", "K200")
    home()
    assert "several models" in find("K100").notes[0]
    assert find("K200").notes == ()


@pytest.mark.parametrize(
    ("path", "heading", "sentence", "is_found"),
    [
        ("/q11f-ball-valve", "Ball valve", "It closes a pipe with a quarter turn", True),
        ("/a", "Ball valve", "The Q11F ball valve closes a pipe with a quarter turn", True),
        ("/a", "Ball valve", "The Q11F-16 ball valve closes a pipe with a quarter turn", False),
        ("/a", "Pump set", "It comes with a Q11F ball valve that closes the pipe", False),
        ("/q11f", "Z15W gate valve", "The Q11F is its smaller brother, for thin pipes", False),
    ],
)
def test_a_model_that_only_the_address_or_the_description_names(
    site, home, find, path, heading, sentence, is_found
):
    sheet = table(("Material", "Brass"), ("Weight", "1 kg"), ("Length", "90 mm"))
    site.page(path, heading, f"<p>{sentence}, and it needs no maintenance.</p>{sheet}")
    home()
    notes = getattr(find("Q11F"), "notes", ())
    assert any("check that it is yours" in note for note in notes) == is_found


def test_a_name_that_is_only_styled_as_a_heading(site, home, find):
    sheet = table(("Material", "Brass"), ("Weight", "1 kg"), ("Engine", "E170F"))
    page = site.page("/a", "Products", f"<div>WK-168</div>{sheet}")
    home()
    assert find("WK168").source == page
    assert isinstance(find("E170F"), Missing)


def test_a_word_after_the_code_must_be_on_the_page(site, home, find):
    page = site.product("/a", "NET660")
    home()
    assert find("NET660 grey").source == page
    assert isinstance(find("NET660 Marine"), Missing)


@pytest.mark.parametrize(
    "body",
    [
        '<div><a href="/b"><img src="b.png"></a><p>WK-168</p></div>{sheet}',
        '{sheet}<h3>Related</h3><div><a href="/b">Kettle</a><p>Model: WK-168</p></div>',
        "{sheet}<div>Goes well with</div><div>WK-168</div>",
    ],
)
def test_the_caption_of_another_product_is_not_the_pages_name(site, home, find, body):
    sheet = table(("Material", "Brass"), ("Weight", "1 kg"), ("Length", "90 mm"))
    site.page("/a", "Aurora teapot", body.format(sheet=sheet))
    home()
    assert isinstance(find("WK168"), Missing)


def test_a_word_after_another_models_code_is_no_sign_of_this_one(site, home, find):
    site.product("/a", "NET660", links=[("/b", "NET770 Marine")])
    home()
    assert isinstance(find("NET660 Marine"), Missing)


def test_a_typed_description_may_stand_in_the_text_but_not_only_in_the_menu(site, home, find):
    sheet = table(("Material", "Steel"), ("Weight", "1 kg"), ("Length", "90 mm"))
    body = f"<p>Our lightest survey receiver.</p>{sheet}"
    page = site.page("/a", "T5", body, links=[("/b", "Marine receivers")])
    home()
    assert find("T5 survey receiver").source == page
    assert isinstance(find("T5 marine receiver"), Missing)


def test_a_logo_is_no_heading(site, home, find):
    sheet = table(("Material", "Steel"), ("Weight", "1 kg"), ("Length", "90 mm"))
    site.add("/a", f'<h1><a href="/"><img alt="K100 maker"></a></h1><h2>Teapot</h2>{sheet}')
    home()
    assert isinstance(find("K100"), Missing)


def test_an_accessory_in_a_table_gets_none_of_the_products_values(site, home, find):
    sheet = table(("Material", "Steel"), ("Weight", "1 kg"), ("Length", "90 mm"))
    extras = table(("Model", "Description"), ("KX-200", "Cable"), ("KX-300", "Bag"))
    site.page("/a", "Aurora", f"{sheet}<h3>Accessories</h3>{extras}")
    home()
    assert values(find("KX-200")) == {"Description": "Cable"}


def test_a_model_in_another_products_tile_is_not_the_pages(site, home, find):
    tile = '<div class="card"><a href="/other/{0}/"><img src="/{0}.jpg"></a><p>Model: {0}</p></div>'
    sheet = table(("Power", "900 W"), ("Weight", "4 kg"), ("Voltage", "230 V"))
    tiles = tile.format("HB-700") + tile.format("TR-22")
    site.add("/mixers/stand", f"<h1>Stand mixer</h1>{sheet}<div>{tiles}</div>".encode())
    home()
    assert isinstance(find("HB-700"), Missing)


def test_a_part_with_its_own_model_number_is_no_variant(site, find, home):
    robot = table(("Model", "B105"), ("Power", "55 W"), ("Weight", "4 kg"), ("Height", "97 mm"))
    base = table(("Model", "CDZ21"), ("Input", "230 V"), ("Output", "19 V"), ("Width", "130 mm"))
    site.page("/r10", "Orla R10", f"<h2>Specifications</h2>{robot}<h2>Charging base</h2>{base}")
    home()
    found = find("R10")
    assert (values(found)["Weight"], found.variants) == ("4 kg", ())
