import pytest

from specsift.knowledge.words import shipped_words
from specsift.readers.screening import may_be_product

WORDS = shipped_words()

MENU = "<html><nav><a href=/>Home</a><a href=/products>Products</a><a href=/d>Design</a></nav>"
RUSSIAN = "<ul><li>Цвет: серый</li><li>Материал: сталь</li><li>Страна: Китай</li></ul>"


@pytest.mark.parametrize(
    "body",
    [
        '<script type="application/ld+json">{"@type": "Product", "name": "K"}</script>',
        '<div itemscope itemtype="https://schema.org/Product">K</div>',
        '<meta property="og:type" content="product">',
        '<script>state = {"specifications":[{"name": "Farbe"}]}</script>',
        "<h1>K</h1><button>\n  Add to Cart\n</button>",
        "<p>Colour: grey<br>Material: steel<br>Country of origin: Italy</p>",
        "<div>H&ouml;he</div><div>x</div><div>Gr&#246;&szlig;e</div><div>L&auml;nge</div>",
        "<li>颜色：灰</li><li>材质：钢</li><li>重量：轻</li>",
        "<p>Reach 300 mm</p><p>Lift 12 kg</p><p>Draw 900 W</p>",
        "<TABLE>" + "<TR><TD>Uzito</TD>\n<TD align=left><FONT size=2>mzito</FONT></TD></TR>" * 3,
        "<dl>" + "<dt>Rangi</dt><dd>kijivu</dd>" * 3,
        RUSSIAN,
    ],
)
def test_any_one_kind_of_sign_is_enough(body):
    assert may_be_product((MENU + body).encode(), words=WORDS)


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<h1>Our story</h1><p>We began in 1987, in a shed, with two products and a van.</p>",
        '<script type="application/ld+json">{"@type": "NewsArticle"}</script>',
        "<table><tr>" + "".join(f"<td>{day}</td>" for day in range(1, 31)),
        "<table><tr>" + "<td><a href=/x>A link</a></td>" * 9,
    ],
)
def test_other_pages_are_held_back(body):
    assert not may_be_product((MENU + body).encode(), words=WORDS)


def test_other_encodings_are_read_as_declared_and_let_through_if_not():
    story = "<p>Наша история</p>"
    assert may_be_product(RUSSIAN.encode("cp1251"), "windows-1251", words=WORDS)
    assert not may_be_product(story.encode("cp1251"), "windows-1251", words=WORDS)
    assert not may_be_product(f"<meta charset=koi8-r>{story}".encode("koi8-r"), words=WORDS)
    assert may_be_product(story.encode("cp1251"), words=WORDS)
    assert may_be_product(story.encode("cp1251"), "no-such-charset", words=WORDS)
    assert may_be_product(story.encode("utf-16"), words=WORDS)
