import pytest

from specsift import InputError
from specsift.document import Page, text_of

RUSSIAN = "Электрический чайник из нержавеющей стали, мощность две тысячи ватт"
CHINESE = "电热水壶采用不锈钢材质，额定功率两千瓦，产品重量一点四千克"
JAPANESE = "電気ケトルの消費電力と本体の重さ"
GERMAN = "Maße und Füllmenge für 39 €"


@pytest.mark.parametrize(
    ("text", "encoding", "meta", "charset"),
    [
        (GERMAN, "utf-8", None, None),
        (GERMAN, "utf-8-sig", "windows-1251", None),
        (GERMAN, "utf-16", None, None),
        (GERMAN, "utf-16", "utf-8", "iso-8859-1"),
        (GERMAN, "cp1252", "iso-8859-1", None),
        (GERMAN, "cp1252", "windows-1252", "no-such-charset"),
        ("Steel body", "utf-16-le", None, "utf-16le"),
        (RUSSIAN, "cp1251", None, None),
        (RUSSIAN, "koi8-r", "windows-1251", "koi8-r"),
        (RUSSIAN, "utf-8", "windows-1251", None),
        (RUSSIAN, "utf-8", None, "iso-8859-1"),
        (CHINESE, "gbk", "gb2312", None),
        (CHINESE, "gbk", None, None),
        (JAPANESE, "shift_jis", "shift_jis", None),
        (JAPANESE, "iso-2022-jp", "iso-2022-jp", None),
        (JAPANESE, "iso-2022-jp", None, "iso-2022-jp"),
    ],
)
def test_text_survives_its_encoding(text, encoding, meta, charset):
    declaration = f'<meta charset="{meta}">' if meta else ""
    page = Page(f"{declaration}<p>{text}</p>".encode(encoding), "page", charset=charset)
    assert text_of(page.select_one("p")) == text


def test_one_bad_byte_costs_one_character():
    page = Page('<meta charset="utf-8"><p>Maße '.encode() + b"\xff</p>", "page")
    assert text_of(page.select_one("p")) == "Maße \ufffd"


def test_broken_markup_reads_as_in_a_browser():
    page = Page("<table><tr><td>Power<td><b>900 W<tr><td>Colour</i><td>Grey", "page")
    assert [text_of(cell) for cell in page.select("td")] == ["Power", "900 W", "Colour", "Grey"]


def test_three_hundred_levels_read():
    assert Page("<div>" * 300 + "deep", "page").outline.texts == ["deep"]


@pytest.mark.parametrize("opening", ["<div>", "<b>", "<table><tr><td>", "<ul><li>"])
def test_nesting_that_the_parser_would_flatten_is_refused(opening):
    with pytest.raises(InputError, match=r"^page: its elements nest more than") as caught:
        _ = Page(opening * 600 + "deep", "page").outline
    assert caught.value.code == "too_deep"
