import math

import pytest

from specsift.scoring.choice import Candidate, Choice, Chooser, band, if_likely

JUDGE = Chooser({"good": math.log(2), "bad": -math.log(2), "certain": 2000})


def test_the_chances_leave_room_for_none():
    candidates = [Candidate("a", ["good"]), Candidate("b", ["never seen"])]
    assert JUDGE.chances(candidates) == pytest.approx([0.5, 0.25])


def test_equal_values_pool_their_chances():
    candidates = [Candidate("a", ["good"]), *[Candidate("b", [])] * 3]
    assert JUDGE.choose(candidates) == Choice("b", 0.5)


def test_a_value_that_agrees_adds_to_the_confidence():
    candidates = [Candidate("Orla", ["good"]), Candidate("Orla Lamps", [])]
    assert JUDGE.choose(candidates, lambda a, b: a in b) == Choice("Orla", 0.75)


def test_a_doubtful_choice_and_no_candidates_give_none():
    assert if_likely(JUDGE.choose([Candidate("a", ["bad"])]), 0.5) is None
    assert JUDGE.choose([]) is None


def test_a_huge_score_does_not_overflow():
    assert JUDGE.choose([Candidate("a", ["certain"])]) == Choice("a", 1.0)


def test_a_number_has_a_sign_for_each_border_that_it_reaches():
    assert band("gap", 8, (3, 8, 20)) == ["gap>=3", "gap>=8"]
