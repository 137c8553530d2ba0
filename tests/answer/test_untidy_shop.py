import json
from pathlib import Path

import pytest

import specsift

from .untidy_shop import records

LINES = Path(__file__).with_name("untidy_questions.txt").read_text().splitlines()
NAMES = [record["name"] for record in records()]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("untidy")
    (folder / "shop.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records()))
    list(specsift.extract(folder / "shop.jsonl", db=folder / "shop.db"))
    return folder / "shop.db"


@pytest.mark.parametrize("line", [line for line in LINES if line[0] != "#"])
def test_a_question_gets_its_answer_or_a_refusal(db, line):
    question, expected = line.split(" => ")
    pieces, _, value = expected.partition("= ")
    answer = specsift.ask(question, db=db)
    assert answer.answered == (expected != "refused"), answer.text
    if answer.answered and pieces:
        meant = [piece.strip() for piece in pieces.split(",") if piece != "none"]
        names = {min((name for name in NAMES if piece in name), key=len) for piece in meant}
        assert {row.product for row in answer.rows} == names, answer.text
    if value:
        assert answer.value == pytest.approx(float(value), rel=0.01)


def test_those_that_are_silent_are_neither_with_nor_without_and_are_counted(db):
    for question in "vacuums with a HEPA filter", "vacuums without a HEPA filter":
        answer = specsift.ask(question, db=db)
        assert "Roam 3" not in answer.text and "Not counted: 1 " in answer.text


def test_a_refusal_names_the_word_that_was_not_used(db):
    assert "“spacious”" in specsift.ask("lightest spacious tent", db=db).text


def test_a_question_agrees_with_the_filter(db):
    rows = specsift.ask("scooters under 15 kg", db=db).rows
    selected = specsift.export(db=db, where="kind = scooter and weight < 15 kg")
    assert [row.product for row in rows] == [product.name for product in selected] != []


def test_the_words_of_a_remark_are_listed(db):
    answer = specsift.ask("I hike often, which tent is lightest?", db=db)
    assert answer.understood.ignored == ("hike",) and "small talk: hike" in answer.text


def test_an_unknown_unit_is_refused_with_its_number(db):
    assert "30 cubits" in specsift.ask("tents under 30 cubits", db=db).text


def test_a_rated_and_a_greatest_figure_give_no_single_value(db):
    answer = specsift.ask("BZ9 power", db=db)
    assert "900 W" in answer.text and "1200 W" in answer.text and answer.value is None
