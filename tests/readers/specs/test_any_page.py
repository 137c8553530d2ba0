"""Whatever the markup, reading ends, and gives only the page's own words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.document import Page
from specsift.errors import InputError
from specsift.knowledge.words import shipped_words
from specsift.readers.specs import phrases, read_sheet

TAGS = "table tr td th dl dt dd ul li p div span b a sup h1 h3 pre nav svg button".split()
PIECES = [
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag}>" for tag in TAGS),
    *"<br>|<hr>|<td colspan=99999>|<td rowspan=0>|<th rowspan=3>|<i class=check></i>".split("|"),
    *"<span class=tooltip>|<tr><td>Weight<td>2 kg<td>3 kg|<tr><td><th>A1<th>A2".split("|"),
    *["Weight", "Colour", "Model", "2 kg", "red", ":", ": ", " - ", " | ", "....", "\n", " "],
    *["\u200e", "\xa0", "重量\uff1a", "İ", "²", "\x01", "Size: 4\nPower: 9 W", "(", ")", "*"],
]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_tag_soup_gives_only_words_of_the_page(html):
    page = Page(html, "soup")
    sheet = read_sheet(page)
    words = "".join(page.outline.plain.split())
    for spec in sheet.specs + tuple(spec for model in sheet.variants for spec in model.specs):
        assert spec.key and "".join(spec.key.split()) in words
        assert spec.value.strip() == spec.value != ""
        assert spec.where.startswith("/html/body")


def test_a_long_sheet_is_read_whole():
    rows = "".join(f"<tr><th>Width of part {n}<td>{n} mm" for n in range(3000))
    assert len(read_sheet(Page(f"<table>{rows}</table>", "long")).specs) == 3000


def test_a_page_of_endless_labels_is_refused():
    with pytest.raises(InputError, match="over 500,000 texts") as refusal:
        read_sheet(Page("<p>" + "a:" * 600_000, "labels"))
    assert refusal.value.code == "too_large"


def test_a_long_text_is_counted_alike_in_parts(monkeypatch):
    outline = Page("<p>Weight: 2 kg, or $3<p><a><img>重量</a> 5 kg<input>" * 9, "long").outline
    whole = phrases.PagePhrases(outline, shipped_words()).totals
    monkeypatch.setattr(phrases, "_CHARACTERS_AT_ONCE", 7)
    assert phrases.PagePhrases(outline, shipped_words()).totals.tolist() == whole.tolist()
