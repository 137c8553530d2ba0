import runpy
from pathlib import Path

import pytest

from specsift.knowledge.currencies import TABLE, currencies_of, customary_mark, local_currency
from specsift.knowledge.words import shipped_words
from specsift.normalize import find_money

WORDS = shipped_words()


def test_the_table_is_what_its_generator_writes():
    pytest.importorskip("babel")
    generator = runpy.run_path(str(Path(__file__).parents[2] / "training" / "currencies.py"))
    assert Path(TABLE).read_text("utf-8") == generator["table"]()


@pytest.mark.parametrize(
    ("language", "mark"),
    [("de", ","), ("de-CH", "."), ("es_MX", "."), ("lt", ","), ("zh-Hant-TW", "."), ("", None)],
)
def test_knows_a_languages_decimal_mark(language, mark):
    assert customary_mark(language) == mark


@pytest.mark.parametrize(
    ("sign", "host", "language", "code"),
    [
        ("$", "shop.com.jm", "en", "JMD"),
        ("$", "shop.tv", "en", "USD"),
        ("$", "shop.com", "es", None),
        ("kr", "shop.com", "nb", "NOK"),
        ("dinars", "shop.tn", "fr", "TND"),
    ],
)
def test_settles_a_shared_sign(sign, host, language, code):
    assert local_currency(currencies_of(sign, words=WORDS), host, language, WORDS) == code


@pytest.mark.parametrize(
    "text", ["AMD 5600", "12 AWG", "25 KGS", "TOP 10", "5 pounds", "R 32", "10 KM", "3块", "1080p"]
)
def test_units_and_names_are_no_money(text):
    assert list(find_money(text, words=WORDS)) == []
