from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.knowledge.folding import folded_words
from specsift.knowledge.words import packed, words_of


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(codec="ascii")) | st.text("aZ9 "))
def test_ascii_text_has_the_words_that_it_has_beside_other_letters(text):
    assert [*words_of(text), "ж"] == words_of(f"{text} ж")
    assert f"{packed(text)}ж" == packed(f"{text} ж")
    assert [*folded_words(text), "ж"] == folded_words(f"{text} ж")
