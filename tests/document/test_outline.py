import pytest
import turbohtml

from specsift.document import Page, grid_of


def text(html):
    outline = Page(html, "page").outline
    return outline.text(0, len(outline.texts))


def links(count, inner="Item"):
    return "".join(f'<li><a href="/{n}">{inner}</a></li>' for n in range(count))


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<p>Steel</p><p>Glass</p>", "Steel\nGlass"),
        ("Steel<br>Glass", "Steel\nGlass"),
        ("<b>St</b>eel <i>and</i> <i>glass</i>", "Steel and glass"),
        ("Steel \n\t\xa0 body", "Steel body"),
        ("Ge\xadwicht\u200e", "Gewicht"),
        ("<div>Size: 4\nMass: 9</div>", "Size: 4\nMass: 9"),
        ("Steel<script>x()</script><style>p{}</style><select><option>S</select>", "Steel"),
        ("10<sup>6</sup> cycles, 2 cm<sup>3</sup>", "10⁶ cycles, 2 cm³"),
        ("20 hours<sup>4</sup>, waterproof<sup>[1]</sup>", "20 hours, waterproof"),
        ("$19<sup>99</sup>", "$19⁹⁹"),
    ],
)
def test_text_is_as_a_reader_sees_it(html, shown):
    assert text(html) == shown


@pytest.mark.parametrize(
    "noise",
    [
        "<nav>Shop</nav>",
        "<footer>Imprint</footer>",
        '<div role="navigation">Shop</div>',
        f"<ul>{links(15)}</ul>",
        f"<ul>{links(5, '<img src=a.jpg>Other kettle')}</ul>",
        '<div class="tooltip">This explains at some length what steel is.</div>',
    ],
)
def test_what_is_no_content_is_left_out(noise):
    assert text(f"<p>Steel</p>{noise}") == "Steel"


@pytest.mark.parametrize(
    "html",
    [
        "<nav>Shop<h1>Kettle</h1><p>Steel</p>",
        f"<table><tr><td>Fits<td><ul>{links(15, 'Steel')}</ul></table>",
        '<div><span>Body</span><span class="has-tooltip">Steel</span></div>',
        '<p class="multiple">Body: <span class="multiple">Steel, brushed and then lacquered twice',
        f"<ul><li><ul>{links(5, '<img src=a.jpg>')}</ul><li>Body: Steel</ul>",
    ],
)
def test_content_that_resembles_noise_stays(html):
    assert "Steel" in text(html)


def test_each_xpath_leads_back_to_its_element():
    html = "<div><nav></nav><p>a<p>b<o:p>c</o:p><o:p>d</o:p></div><div><x-y>e</x-y><p>f</div>"
    outline, document = Page(html, "page").outline, turbohtml.parse(html)
    for order in (1, -1):
        for owner in outline.owners[::order]:
            assert document.xpath_one(outline.xpath(owner)).html == outline.elements[owner].html


def test_a_grid_repeats_spanning_cells_and_pads_short_rows():
    html = "<table><caption>t</caption><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<tr><td>d</table>"
    outline = Page(html, "page").outline
    grid = grid_of(outline, outline.tags.index("table"))
    cells = [[outline.elements[e].text if e >= 0 else None for e in row] for row in grid]
    assert cells == [["a", "b", "b"], ["a", "c", None], ["d", None, None]]
