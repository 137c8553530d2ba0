import re

from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.document import Page
from specsift.document.snapshot import Highlight, PageSnapshot


def marked(html, where, *pairs):
    spots = [Highlight(key, "open", f"/html/body/{where}", key, value) for key, value in pairs]
    copy = PageSnapshot(Page(html, "page"), spots).html()
    return re.findall(r'<mark data-pair="([^"]*)" class="open (\w+)">([^<]*)', copy)


def test_lines_of_one_paragraph_are_marked_apart():
    html = "<p>Width: 5 cm<br>Height :\n <b>5</b> cm</p>"
    assert marked(html, "p[1]", ("Height", "5 cm"), ("Width", "5 cm")) == [
        ("Width", "key", "Width"),
        ("Width", "value", "5 cm"),
        ("Height", "key", "Height"),
        ("Height", "value", "5"),
        ("Height", "value", "cm"),
    ]


def test_a_tick_is_shown_as_its_word():
    html = '<dl><dt>Timer</dt><dd><img alt="yes" src="tick.png"></dd></dl>'
    assert marked(html, "dl[1]/dd[1]", ("Timer", "yes"))[1] == ("Timer", "value", "yes")


def test_what_the_page_no_longer_says_is_not_marked():
    html = "<dl><dt>Colour</dt><dd>Grey</dd></dl>"
    for where in "dl[1]/dd[1]", "dl[2]", "dl[", "/*[count(//*)]":
        assert marked(html, where, ("Weight", "2 kg")) == []


tags = "a b div img link math meta noscript script style svg table td template textarea xmp".split()
pieces = st.sampled_from(
    [*(f"<{tag} src=x style=y onload=z colspan='2\"'>" for tag in tags), *(f"</{t}>" for t in tags)]
) | st.sampled_from(["<!--", "-->", "&lt;img src=x&gt;", "A", " b ", '"', "<", "<![CDATA["])


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(pieces, max_size=25))
def test_a_copy_has_only_bare_tags_of_text(parts):
    page = Page("".join(parts), "page")
    copy = PageSnapshot(page, [Highlight("n", "open", "/html/body", "A", "b")]).html()
    bare = r'</?(?:a|b|div|span|table|tbody|tr|td|mark)>|<mark data-pair="n" class="open \w+">'
    assert "<" not in re.sub(bare, "", copy)
