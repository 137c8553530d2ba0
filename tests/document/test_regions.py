from specsift.document import Page
from specsift.document.excerpt import Excerpt
from specsift.document.regions import LinkTree

TILE = '<li><a href="/{0}"><img></a><b>{0}</b></li>'


def regions(html, is_open=lambda element: True):
    found = LinkTree(Page(html, "page.html")).regions(is_open)
    return [(r.path, "".join(m.text for m in r.members)) for r in found if len(r.members) > 1]


def tiles(names):
    return "".join(map(TILE.format, names))


def test_like_cousins_are_one_region_and_the_shallowest_comes_first():
    html = f'<ul class="row-1">{tiles("ab")}</ul><ul class="row-2">{tiles("c")}</ul>'
    assert regions(html)[:2] == [("ul", "abc"), ("ul/li", "abc")]


def test_cousins_under_unlike_boxes_stay_apart():
    html = f'<ul class="grid">{tiles("ab")}</ul><ul class="offers">{tiles("cd")}</ul>'
    assert [text for path, text in regions(html) if path == "ul/li"] == ["ab", "cd"]


def test_an_unlike_sibling_is_no_member():
    odd = '<li><form><p><i></i><u></u><s></s><a href="/x">x</a></p></form></li>'
    assert regions(f"<ul>{tiles('ab')}{odd}{tiles('c')}</ul>")[0] == ("ul/li", "abc")


def test_only_links_that_lead_somewhere_count():
    links = '<p><a href="#">a</a><a href="javascript:go()">b</a><a href="mailto:x@y">c</a></p>'
    assert regions(links) == []


def test_nothing_is_sought_inside_what_is_closed():
    assert regions(f"<ul>{tiles('ab')}</ul>", lambda element: element.tag != "ul") == []


def test_an_excerpt_keeps_what_an_outline_drops_as_furniture():
    page = Page("<p>Ash</p><footer>€5<script>x</script></footer><p>Elm</p>", "page.html")
    assert Excerpt(page.select("body > *")[:2]).content(0) == "Ash\n€5"
