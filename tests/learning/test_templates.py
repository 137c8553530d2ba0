import pytest

import specsift
from specsift.document import Page
from specsift.knowledge.words import shipped_words
from specsift.readers.templates import (
    next_page_of,
    parse_template,
    product_of,
    read_linked,
    read_records,
)

NAMES = "Ash", "Elm", "Oak", "Yew"


def listing(names):
    tiles = "".join(
        f'<li class="tile t{n}"><a href="/p/{name}"><img src="/i/{name}.jpg" alt="">'
        f'<span class="name">{name} Kettle</span></a><b class="price">£{20 + n}.50</b></li>'
        for n, name in enumerate(names)
    )
    pager = '<a rel="next" href="/kettles?page=2">Next</a>'
    return f"<!doctype html><h1>Kettles</h1><ul>{tiles}</ul>{pager}"


@pytest.fixture
def shop(site, product_html):
    site.add("/kettles", listing(NAMES).encode())
    for name in NAMES:
        site.add(f"/p/{name}", product_html(f"{name} Kettle").encode())
    return f"{site.url}/kettles"


def test_a_learnt_template_reads_other_pages_of_the_shop(shop, site, quick, product_html):
    template = parse_template(specsift.learn_template(shop, fetch=quick()), "learnt")
    other = Page(listing(["Fir", "Box"]), shop, shop)
    _, found = read_records(template, other)
    detail = read_linked(found.links[0], Page(product_html().replace("900", "750"), "p"))
    box = product_of(template, [found, detail], shipped_words())
    assert (box.name, box.price, box.url) == ("Box Kettle", "21.50", f"{site.url}/p/Box")
    assert (box.image, box.specs[0].value, len(box.specs)) == (f"{site.url}/i/Box.jpg", "750 W", 4)
    assert (template.page_uri, next_page_of(template, other)) == (shop, f"{shop}?page=2")


def test_without_detail_pages_they_are_left_to_the_automatic_reader(site, quick):
    site.add("/kettles", listing(NAMES).encode())
    assert "AS=(product.page)" in specsift.learn_template(f"{site.url}/kettles", fetch=quick())


def test_the_command_writes_a_new_file_only_for_a_listing(run, shop, site, tmp_path):
    line = "learn", "template", "--delay", 0, "-o", "shop.txt"
    assert run(*line, f"{site.url}/p/Ash").returncode == 1 and not (tmp_path / "shop.txt").exists()
    assert run(*line, shop).returncode == 0
    assert "product.propertyName" in (tmp_path / "shop.txt").read_text()
    assert "exists already" in run(*line, shop).stderr
