import pytest
from hypothesis import given
from hypothesis import strategies as st

from specsift import FormatError
from specsift.document import Page
from specsift.knowledge.words import shipped_words
from specsift.readers.templates import (
    Template,
    TemplateNode,
    next_page_of,
    parse_template,
    product_of,
    read_linked,
    read_records,
    template_text,
)

TEMPLATE = """select=(li), Attr=(ID), VALUE= (hit_)
[
SELECT=(b), ATTR=(class), VALUE=(big name), GETMETHOD=(asText), AS=(product.title);
SELECT=(img), ATTR=(src), GETMETHOD=(Src), AS=(product.imglink);
SELECT=(i), ORDER=(1), AS=(product.brand);  # the first is a badge
SELECT=(u), AS=(product.features);
SELECT=(p), AS=(product.price);
SELECT=(a), ATTR=(href), GETMETHOD=(href)
[
SELECT=(div), ATTR=(id), VALUE=(facts)
[
SELECT=(*), ATTR=(class), VALUE=(k), GETMETHOD=(asText), AS=(product.propertyName);
SELECT=(*), ATTR=(class), VALUE=(v), GETMETHOD=(asText), AS=(product.propertyValue)
]
]
]
NEXT_PAGE:{SELECT=(a) , ATTR=(id) , VALUE=(on), GETMETHOD=(href)}
PAGE_RANGE:{2-3}
BASE_URI:{http://shop.example}
PAGE_URI:{/s?q=a,b(c)&page=2}
CLASS:{Kettle}"""
LISTING = """<ul>
<li id=hit_0><b class="big name">Ash</b><i>New</i><i>Orla</i><a href=/p/ash>see</a>
  <p><del>£30.00</del> £24.90</p><u>Quiet</u><u>Light</u></li>
<li id=hit_1><span><b class="big names">Elm</b></span><img src=elm.jpg><a href="#">see</a></li>
<li id=miss_hit_2><b class="big name">Oak</b></li><li id=hit_3></li>
</ul><a id=onward href="?page=3">Next</a>"""


def page(html, url="http://shop.example/s"):
    return Page(html, url, url)


def parsed(text=TEMPLATE):
    return parse_template(text, "t.txt")


def pairs(html):
    (link,) = read_records(parsed(), page(LISTING))[0].links
    found = read_linked(link, page(f"<div id=facts>{html}</div><p class=k>Out<p class=v>side"))
    return [(spec.key, spec.value) for spec in found.specs]


def test_settings():
    template = parsed()
    assert (template.first_page, template.last_page, template.product_class) == (2, 3, "Kettle")
    assert template.page_uri == "http://shop.example/s?q=a,b(c)&page=2"
    assert template.number_of(template.page_uri) == 2 and template.number_of("/s?page=20") == 1


def test_a_record_that_lacks_a_field_never_takes_its_neighbours():
    ash, elm = (
        product_of(parsed(), [found], shipped_words())
        for found in read_records(parsed(), page(LISTING))
    )
    assert (ash.name, ash.brand, ash.image, ash.category) == ("Ash", "Orla", None, "Kettle")
    assert (ash.url, ash.price, ash.currency) == ("http://shop.example/p/ash", "24.90", "GBP")
    assert [(spec.key, spec.value) for spec in ash.specs] == [("Features", "Quiet\nLight")]
    assert (elm.name, elm.brand, elm.url, elm.price) == ("Elm", None, None, None)
    assert elm.image == "http://shop.example/elm.jpg"


@pytest.mark.parametrize(
    "html",
    [
        "<p><b class=k>A:</b><i class=v>1</i><p><b class=k>B</b><i class=v>2</i>",
        "<dl><dt class=k>A<dd class=v>1<dt class=k>Empty<dt class=k>B<dd class=v>2</dl>",
        "<p><i class=v>1</i><b class=k>A</b><p><i class=v>2</i><b class=k>B</b>",
        "<p><b class=k>A</b><b class=k>B</b><p><i class=v>1</i><i class=v>2</i>",
        "<p><b class=k>A</b><i class=v>1</i><p><b class=k>Lone</b><p><i class=v>stray</i>"
        "<p><b class=k>B</b><i class=v>2</i><p><i class=v>stray</i>",
        "<p><b class=k>Blank</b><i class=v> </i><p><b class=k>A</b><i class=v>1</i>"
        "<p><b class=k>B</b><i class=v>2</i>",
    ],
)
def test_names_meet_their_own_values(html):
    assert pairs(html) == [("A", "1"), ("B", "2")]


def test_several_values_of_one_name_are_one():
    assert pairs("<dl><dt class=k>A<dd class=v>1<dd class=v>2</dl>") == [("A", "1\n2")]


def test_nested_matches_give_each_product_once():
    template = parsed("SELECT=(div), ATTR=(id), VALUE=(r) [SELECT=(b), AS=(product.title)]")
    tiles = "".join(f"<div id=r{n}><div id=r{n}_name><b>{n}</b></div></div>" for n in "ab")
    found = read_records(template, page(f"<div id=results>{tiles}</div>"))
    assert [findings.fields["title"] for findings in found] == ["a", "b"]


def test_an_inner_node_may_be_the_record():
    template = parsed(
        "SELECT=(main) [SELECT=(a), AS=(product.record) "
        "[SELECT=(self), AS=(product.title); SELECT=(self), GETMETHOD=(href), AS=(product.page)]]"
    )
    (found,) = read_records(template, page("<a href=/x>Menu</a><main><a href=/p>Ash</a></main>"))
    assert (found.fields["title"], found.links[0].url) == ("Ash", "http://shop.example/p")


@pytest.mark.parametrize(
    ("setting", "url", "onward"),
    [
        ("SELECT=(a), ATTR=(id), VALUE=(on)", "/s", "/s?page=3"),
        ("SELECT=(a), ATTR=(id), VALUE=(absent)", "/s", None),
        ("", "/s", None),
        ("COUNTER=(p=1)", "/s?up=4&p=9&x=1", "/s?up=4&p=10&x=1"),
        ("COUNTER=(p=1)", "/s", "/s?p=2"),
    ],
)
def test_the_next_page(setting, url, onward):
    template = parsed(f"SELECT=(li), AS=(product.title) NEXT_PAGE:{{{setting}}}")
    found = next_page_of(template, page(LISTING, f"http://shop.example{url}"))
    assert found == (onward and f"http://shop.example{onward}")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "Attr=(ID)",
            "Atr=(ID)",
            "line 1, column 14: expected ATTR, VALUE, ORDER, GETMETHOD or AS",
        ),
        ("(hit_)", "(hit_", "line 1, column 37: expected ), but found the end of the line"),
        ("product.title);", "product.title)", "line 4, column 1: expected a comma, ;, [ or ]"),
        ("product.title", "product.titel", "line 3, column 69: expected product.title, "),
        ("ORDER=(1)", "ORDER=(one)", "line 5, column 20: expected a number from 0"),
        ("]\nNEXT", "NEXT", "line 16, column 1: expected SELECT"),
        ("{2-3}", "{3-2}", "line 18, column 13: expected pages counted from 1"),
        ("(u), AS=(product.features)", "(u)", "line 6, column 11: expected AS="),
    ],
)
def test_a_mistake_has_line_column_and_expectation(old, new, message):
    with pytest.raises(FormatError) as caught:
        parsed(TEMPLATE.replace(old, new, 1))
    assert str(caught.value).startswith(f"t.txt, {message}")


def test_windows_text_and_deep_nesting():
    assert parsed("\ufeff" + TEMPLATE.replace("\n", "\r\n")) == parsed()
    with pytest.raises(FormatError, match="50 levels"):
        parsed("SELECT=(a)[" * 5000)


@given(st.integers(0, len(TEMPLATE)), st.integers(0, 9), st.text("()[]{};,=:# \nA1", max_size=3))
def test_a_damaged_template_is_refused_or_runs(start, length, inserted):
    try:
        template = parsed(TEMPLATE[:start] + inserted + TEMPLATE[start + length :])
    except FormatError as error:
        assert error.line >= 1 and error.column >= 1
    else:
        assert len(read_records(template, page(LISTING))) <= 4
        assert parsed(template_text(template)).root == template.root


@given(
    st.text(st.characters(exclude_characters=")\r\n"), min_size=1), st.none() | st.integers(0, 9)
)
def test_any_value_is_written_and_read_back(value, order):
    root = TemplateNode(tag="p", attribute="class", value=value, order=order, target="title")
    template = Template(root=root, counter="page", last_page=4)
    assert parsed(template_text(template)) == template
