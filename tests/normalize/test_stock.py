import random
from pathlib import Path

import pytest

from specsift.knowledge.words import shipped_words
from specsift.normalize.stock import (
    BACKORDER,
    IN_STOCK,
    OUT_OF_STOCK,
    PREORDER,
    UNKNOWN,
    parse_stock,
    parse_stock_cell,
)

WORDS = shipped_words()

STATES = {
    "[in]": IN_STOCK,
    "[out]": OUT_OF_STOCK,
    "[preorder]": PREORDER,
    "[backorder]": BACKORDER,
    "[unknown]": UNKNOWN,
}


def notices():
    state = None
    for line in Path(__file__).with_name("stock_notices.txt").read_text("utf-8").splitlines()[1:]:
        if line in STATES:
            state = STATES[line]
        else:
            yield from ((text, state) for text in line.split(" | "))


@pytest.mark.parametrize(("text", "state"), list(notices()))
def test_a_notice(text, state):
    assert parse_stock(text, words=WORDS) == state


@pytest.mark.parametrize(
    ("state", "cells"),
    [
        (IN_STOCK, ["12", "> 10", "10+", "5 pcs", "yes", "Available", "lieferbar", "in_stock"]),
        (IN_STOCK, ["https://schema.org/InStock", "InStock", "Lieferbar in 2-3 Tagen"]),
        (OUT_OF_STOCK, ["0", "0 Stück", "-3", "no", "Not available", "Unavailable", "нет"]),
        (OUT_OF_STOCK, ["out_of_stock", "https://schema.org/SoldOut", "nicht lagernd"]),
        (BACKORDER, ["backorder", "onbackorder", "https://schema.org/BackOrder"]),
        (UNKNOWN, ["soon", "Walnut", "ask us"]),
    ],
)
def test_a_cell(state, cells):
    assert {cell: parse_stock_cell(cell, WORDS) for cell in cells} == dict.fromkeys(cells, state)


def test_in_every_language_each_phrase_can_be_negated_or_counted():
    assert set(WORDS.table("labels", "keys")) <= set(WORDS.table("stock", "in_stock"))
    for language, phrases in WORDS.table("stock", "in_stock").items():
        negation = WORDS.table("stock", "negation")[language][0]
        for phrase in phrases:
            assert (
                parse_stock(phrase, words=WORDS)
                == parse_stock(f"{phrase}: 10", words=WORDS)
                == IN_STOCK
            ), phrase
            for text in f"{negation} {phrase}", f"0 {phrase}", f"{phrase}: 0":
                assert parse_stock(text, words=WORDS) == OUT_OF_STOCK, text


def test_any_mix_of_words_gives_a_state_whatever_its_case():
    chance = random.Random(1)
    words = [word for text, _ in notices() for word in text.split() if word.isascii()]
    for _ in range(1000):
        text = " ".join(chance.choices([*words, "|", "(", "?", "0"], k=chance.randint(0, 8)))
        assert parse_stock(text.lower(), words=WORDS) == parse_stock(text.upper(), words=WORDS), (
            text
        )
        assert parse_stock_cell(text, WORDS) in STATES.values()
