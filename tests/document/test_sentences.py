import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.document import Page
from specsift.document.body import paragraphs
from specsift.document.sentences import MAX_SENTENCE, Sentence, sentences_in
from specsift.knowledge.words import shipped_words

WORDS = shipped_words()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("weighs 1.2kg.", "weighs 1.2 kg ."),
        ("Option KitPart CPQFull", "Option Kit Part CPQ Full"),
        ("Příliš ČR Škoda", "Příliš ČR Škoda"),
        ("价格为17.15元／公斤", "价 格 为 17.15 元 / 公 斤"),
    ],
)
def test_tokens(text, tokens):
    assert Sentence(text).tokens == tokens.split()


@pytest.mark.parametrize(
    "expected",
    [
        ["It weighs approx. 1.2 kg.", "It runs on 18 V.", "Buy it!"],
        ["Ask J. Smith for part No. 5.", "He knows."],
        ["今天涨了。", "明天呢？"],
    ],
)
def test_sentences(expected):
    assert [sentence.text for sentence in sentences_in(" ".join(expected), words=WORDS)] == expected


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.text(st.sampled_from("aB1., \n猪é\xa0!") | st.characters(), max_size=60), st.integers(1, 40)
)
def test_tokens_hold_all_of_a_text(text, times):
    sentences = sentences_in(text.replace("•", "") * times, words=WORDS)
    written = [s.between(t, t + 1) for s in sentences for t in range(len(s.tokens))]
    assert "".join(written) == "".join(text.replace("•", "").split()) * times
    assert all(0 < len(sentence.text) <= MAX_SENTENCE for sentence in sentences)


def test_body_text_leaves_out_what_is_about_other_things():
    html = """<div class="has-sidebar"><h1>Kettle</h1><p>It is <b>light</b>.<br>It boils.</p>
        <div class="customerReviews"><p>Mine leaks.</p></div><aside>Sale</aside>
        <p><a href="/x">The big kettle</a></p><h2>You may also like</h2><h3>Toaster</h3>
        <p>It toasts.</p><h2>Care</h2><p>Descale it.</p>
        <table><tr><td>Bluetooth<td>No</table></div>"""
    found = [text for text, _ in paragraphs(Page(html, "page").outline, WORDS)]
    assert found == ["It is light.", "It boils.", "Descale it."]
