"""Small sites of many builds. On each the model is reached, and its absent sibling is not."""

import pytest

from specsift import Missing
from specsift import find as find_on

ROWS = "".join(
    f"<tr><td>{key}</td><td>{value}</td></tr>"
    for key, value in [("Power", "900 W"), ("Weight", "4 kg"), ("Voltage", "230 V")]
)
SHEET = f"<table>{ROWS}</table>"


def html(body, title="Orla"):
    return f"<!doctype html><html><meta charset=utf-8><title>{title}</title><body>{body}</body>"


@pytest.mark.parametrize(
    "body",
    [
        f"<h1>Orla</h1><h2>KX-200</h2>{SHEET}",
        f"<h1>Orla Machinery Co., Ltd.</h1><div class=title>KX-200 Mixer</div>{SHEET}",
        f"<div class=title>Automatic twin shaft concrete mixer with hopper KX-200</div>{SHEET}",
        f"<table><tr><td><b>KX-200</b></td></tr><tr><td>{SHEET}</td></tr></table>",
        f"<h1>Mixer</h1><table><tr><td>Model</td><td>KX-200</td></tr>{ROWS}</table>",
        f"<h1>Mixer</h1><table><tr><th>Item</th><th>KX-200</th></tr>{ROWS}</table>",
        f"<h1>Mixer</h1><table><tr><th></th><th>KX-200</th></tr>{ROWS}</table>",
        f"<h1>Mixer</h1><table><tr><th colspan=2>KX-200</th></tr>{ROWS}</table>",
        f"<h1>Mixer</h1><table><tr><th colspan=2>KX-200 specifications</th></tr>{ROWS}</table>",
        f"<h1>Mixer</h1><table><tr><td>Model</td><td>KX-100/KX-200</td></tr>{ROWS}</table>",
        f"<h1>Mixer</h1><table><tr><td>Name</td><td>KX-200 mixer</td></tr>{ROWS}</table>",
        f"<h1>Mixer</h1><table><tr><td>Typ</td><td>KX-200</td></tr>{ROWS}</table>",
        f"<h1>Mixer</h1><table><tr><td>Mixer model</td><td>KX-200</td></tr>{ROWS}</table>",
        "<h1>Mixer</h1><table><tr><td>Model</td><td>Power</td><td>Weight</td><td>Voltage</td></tr>"
        "<tr><td>KX-200</td><td>900 W</td><td>4 kg</td><td>230 V</td></tr></table>",
        "<h1>搅拌机</h1><p>型号：KX-200<br>功率：900W<br>重量：4kg<br>电压：230V</p>",
        f"<h1>Mixer</h1><p>Model KX-200</p>{SHEET}",
        f"<h1>CO2 mixer</h1><p><b>KX-200</b> <span>mixer</span></p>{SHEET}",
        f"<h1>Mixer</h1><p>KX-200 technical parameters:</p>{SHEET}",
        f'<h1>Mixer</h1><div><p>KX-200</p><a href="/contact.asp">Contact</a></div>{SHEET}',
        f"<h1>Mixer</h1><table><tr><td>Specifications</td><td>KX-200</td></tr>{ROWS}</table>",
        "<h1>Mixer</h1><table><tr><td>Model</td><td>Unit</td><td>KX-200</td></tr>"
        "<tr><td>Power</td><td>W</td><td>900</td></tr><tr><td>Weight</td><td>kg</td><td>4</td></tr>"
        "<tr><td>Voltage</td><td>V</td><td>230</td></tr></table>",
        f"<h1>Mixer</h1><ul><li>Model No. KX-200</li><li>Made of steel</li></ul>{SHEET}",
        f"<h1>Смеситель КХ-200</h1>{SHEET}",
        f'<h1><img src="n.png" alt="KX-200"></h1>{SHEET}',
        f"<h1>KX-200<small>Mixes further</small></h1>{SHEET}",
        f"<h1><span>KX-200</span><span>Mixer</span></h1>{SHEET}",
        f"<h1>KX-200Mixer</h1>{SHEET}",
        f"<h1>KX series</h1><h2>KX-200</h2>{SHEET}",
        f"<h1>500L mixer</h1><table><tr><td>Model</td><td>KX-200</td></tr>{ROWS}</table>",
        f"<h1>Orla</h1><h2>KX-200</h2><p>A mixer.</p><h2>Specifications</h2>{SHEET}",
    ],
)
def test_places_where_a_page_names_its_model(site, find, body):
    site.add("/", html('<a href="/show.asp?id=7"><img src="7.jpg"></a>'))
    page = site.add("/show.asp?id=7", html(body))
    assert find("KX200").source == page
    assert isinstance(find("KX-20"), Missing)


def test_frames_with_the_sheet_in_one_of_its_own(site, find):
    site.add("/", '<html><frameset><frame src="menu.htm"><frame src="main.htm"></frameset></html>')
    site.add("/menu.htm", html('<a href="p7.htm" target="main">KX-200</a>'))
    site.add("/p7.htm", html('<h1>KX-200</h1><iframe src="t7.htm"></iframe>'))
    sheet = site.add("/t7.htm", html(SHEET))
    assert find("KX-200").source == sheet


def test_the_last_page_of_a_category_comes_before_other_products(site, find):
    site.page("/", "Orla", links=[("/list.php?c=1", "Produkty"), ("/o-nas", "O nas")])
    for n in range(1, 7):
        items = [(f"/item.php?id={n}{m}", f"Mieszarka KX-{n}{m}0") for m in range(10)]
        for path, name in items:
            site.product(path, name)
        more = [(f"/list.php?c=1&p={n + 1}", "»")] * (n < 6)
        site.page("/list.php?c=1" + f"&p={n}" * (n > 1), "Produkty", links=items + more)
    assert find("KX-650").source.endswith("id=65")
    assert len(site.seen) <= 15


def test_numbered_categories_come_before_other_products(site, find):
    menu = [(f"/{n}.html", kind) for n, kind in enumerate(["泵", "阀门", "电机", "风机", "搅拌机"])]
    site.page("/", "Orla", links=menu)
    for n, (path, kind) in enumerate(menu):
        items = [(f"/{n + 1}{m}.html", f"KX-{n + 1}{m}0{kind}") for m in range(10)]
        for item, name in items:
            site.product(item, name, links=menu)
        site.page(path, kind, links=menu + items)
    assert find("KX-550").source.endswith("/55.html")
    assert len(site.seen) <= 12


@pytest.mark.parametrize("start", ["/orla/", "/orla", "/orla/index.html"])
def test_a_site_under_a_path_has_its_sitemap_there(site, quick, start):
    for path in ("/orla/", "/orla", "/orla/index.html"):
        site.page(path, "Orla")
    page = site.product("/orla/p/17.html", "KX-200")
    site.add("/orla/sitemap.xml", f"<urlset><url><loc>{page}</loc></url></urlset>")
    assert find_on("Orla", "KX-200", site.url + start, fetch=quick()).source == page


def test_a_model_in_the_sitemap_of_a_site_whose_robots_txt_names_a_dead_one(site, find):
    site.page("/", "Orla")
    site.add("/robots.txt", f"Sitemap: {site.url}/gone.xml")
    page = site.product("/17", "KX-200")
    site.add("/sitemap.xml", f"<urlset><url><loc>{page}</loc></url></urlset>")
    assert find("KX-200").source == page


def test_a_title_that_is_the_same_on_every_page_names_no_product(site, find):
    title = "KX-200, KX-300 mixers - Orla"
    site.add("/", html('<a href="/1">More</a>', title + " home"))
    site.add("/1", html(f"<h1>Gate valve</h1>{SHEET}", f"Gate valve - {title}"))
    assert isinstance(find("KX-200"), Missing)


def test_a_category_or_tag_that_bears_the_name_leads_on_to_the_product(site, find):
    site.page("/", "Orla", links=[("/tag/kx-200", "KX-200")])
    site.page("/tag/kx-200", "KX-200", links=[("/p/1", "Read more")])
    page = site.product("/p/1", "Mixer", model="KX-200")
    assert find("KX-200").source == page


def test_the_link_that_names_the_model_vouches_for_a_page_that_names_none(site, find):
    site.page("/", "Orla", links=[("/1", "KX-200"), ("/2", "KX-300"), ("/3", "KX-400")])
    page = site.product("/1", "Mixer")
    site.product("/2", "Mixer", model="KX-350")
    site.page("/3", "Contact us")
    assert find("KX-200").source == page
    assert isinstance(find("KX-300"), Missing) and isinstance(find("KX-400"), Missing)


def test_a_page_that_links_give_to_several_models_is_none_of_theirs(site, find):
    site.page("/", "Orla", links=[("/1", "KX-200"), ("/1", "KX-300")])
    site.product("/1", "Mixer")
    assert isinstance(find("KX-200"), Missing)


def test_a_link_and_a_caption_name_a_page_whose_sheet_is_a_picture(site, find):
    site.page("/", "Orla", links=[("/1", "KX-200")])
    page = site.page("/1", "Orla", "<h2>KX-200</h2><img src=sheet.png>")
    assert find("KX-200").source == page


def test_a_link_of_mere_words_does_not_rename_a_page_that_has_its_own_name(site, find):
    links = [("/1", "Aurora"), ("/2", "Borea"), ("/2", "Stylus")]
    site.page("/", "Orla", links=links)
    page = site.page("/1", "Orla", f"<div>Aurora</div>{SHEET}")
    site.page("/2", "Borea", f"<div>Stylus</div>{SHEET}")
    assert find("Aurora").source == page
    assert isinstance(find("Stylus"), Missing)
