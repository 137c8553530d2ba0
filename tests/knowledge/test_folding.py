import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.knowledge.folding import fold_key, folded_words, packed, words_of


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("  Net\xa0 Weight (kg) :\n", "net weight"),
        ("Width [mm]", "width"),
        ("Colour(s)", "colour"),
        ("Max. (peak) power", "max. (peak) power"),
        ("• Model No.:", "model no"),
        ("Brand \u200f : \u200e", "brand"),
        ("Größe", "grösse"),
        ("AĞIRLIK", "ağirlik"),
        ("Ağ\u0131rl\u0131k", "ağirlik"),
        ("İşlemci", "işlemci"),
        ("Объём", "объем"),
        ("Pays d\u2019origine", "pays d'origine"),
        ("重量\uff08約\uff09\uff1a", "重量"),
        ("【素材】", "素材"),
        ("[Size]", "size"),
        ("a)", "a)"),
        ("()", ""),
        ("", ""),
    ],
)
def test_fold_key(text: str, folded: str) -> None:
    assert fold_key(text) == folded


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.characters(codec="ascii")) | st.text("aZ9 "))
def test_ascii_text_has_the_words_that_it_has_beside_other_letters(text):
    assert [*words_of(text), "ж"] == words_of(f"{text} ж")
    assert f"{packed(text)}ж" == packed(f"{text} ж")
    assert [*folded_words(text), "ж"] == folded_words(f"{text} ж")
