import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.document.sentences import Sentence
from specsift.errors import FormatError
from specsift.knowledge.packfile import Entry
from specsift.knowledge.patterns import Mark
from specsift.knowledge.rules import RuleSet, read_rules, rules_of
from specsift.knowledge.units import shipped_units
from specsift.readers.prose import Rulebook

UNITS = shipped_units()


def rulebook(pattern, **classes):
    entry = Entry("rules.txt", 1, "test", "match", pattern)
    named = {name: Mark(f"@{name}") for name in classes}
    rules = tuple(rules_of([entry], named, UNITS.dimensions()))
    return Rulebook(RuleSet(rules, {}), UNITS, classes)


def matches(book, text):
    return list(book.matches(book.marks(Sentence(text))))


@pytest.mark.parametrize(
    ("pattern", "text", "values"),
    [
        ("weighs just? v:<mass>", "It WEIGHS just 1.2kg, or weighs 3 lbs.", ["1.2kg", "3 lbs"]),
        ("v:<mass>", "10-20 kg or 1 1/2 lb, not X1 kg or 5 m", ["10-20 kg", "1 1/2 lb"]),
        ("v:<length>", "2 in 1, 5 in the box, 3 in wide, 15.6-inch", ["3 in", "15.6-inch"]),
        ("v:<temperature>", "down to -20 °C", ["-20 °C"]),
        ("v:<mass>", "重量为1.2公斤左右", ["1.2公斤"]),
        ("v:<dimensions>", '48"W x 18"D, 5x8 cm, 2 x 146GB', ['48"W x 18"', "5x8 cm"]),
        ("v:<number> hurt", "twenty-one hurt and 3 hurt", ["twenty-one", "3"]),
        ("v:<code>", "HP 458420-B21 in 2 days", ["458420-B21"]),
        (r"v:/G\d/", "G5 G55 G6", ["G5", "G6"]),
        ("by v:[shape=Xx]+", "made by Orla Works in 1990", ["Orla Works"]),
        ("^ v:_", "one two", ["one"]),
        ("v:_ $", "one two", ["two"]),
        ("from ... v:<number>", "from about 3 to 4", ["3"]),
        ("v:<number> .. injured", "two died and three were injured", ["three"]),
        ("~max v:<mass> !more", "max 1 kg, 2 kg more, 3 kg", ["3 kg"]),
        ("v:(a{2,3})", "a b a a a a", ["a a a"]),
        ('v=yes:("wi-fi" | wifi)', "WiFi and Wi-Fi", ["yes", "yes"]),
        ("v:tan", "it isn't an issue", []),
        ("v:[lemma=be]", "be", []),
    ],
)
def test_token_patterns(pattern, text, values):
    assert [v for match in matches(rulebook(pattern), text) for v in match.values("v")] == values


def test_lists_are_paired_with_the_callers_classes():
    price = 'price:<number> 元 "/" 公斤'
    pattern = f"product:@food (、 product:@food)* 价格? 分别为 {price} (、 {price})*"
    book = rulebook(pattern, food=["猪肉", "白条鸡", "鸡"])
    [match] = matches(book, "今日，猪肉、白条鸡价格分别为17.15元／公斤、18元/公斤。")
    assert match.values("product") == ["猪肉", "白条鸡"]
    assert match.values("price") == ["17.15", "18"]


def test_a_caller_may_mark_spans_itself():
    book, sentence = rulebook("at place:@market", market=[]), Sentence("Sold at Fish Quay today")
    marks = book.marks(sentence)
    marks.add("@market", [sentence.covering(8, 17)])
    assert [match.values("place") for match in book.matches(marks)] == [["Fish Quay"]]


def test_what_a_rule_looked_ahead_at_is_forgotten_when_spans_are_added():
    book, sentence = rulebook("v:at !@market", market=[]), Sentence("Sold at Fish Quay today")
    marks = book.marks(sentence)
    assert list(book.matches(marks))
    marks.add("@market", [sentence.covering(8, 17)])
    assert not list(book.matches(marks))


def test_ambiguous_repetition_ends():
    assert matches(rulebook("v:((a | a a | a?)*)* b"), "b " + "a " * 60)[0].start == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("match: v:a", "line 1: this rule has no name"),
        ("[r]\nmatch: weighs <mass>", "line 2: this rule fills no slot"),
        ("[r]\nmatch: v:<mas>", "did you mean 'mass'"),
        ("[r]\nmatch: v:@nothing", "is no word class"),
        ("[r]\nmatch: v:(a", "is not closed"),
        ("[r]\nmatch: v:a)", "closes nothing"),
        ("[r]\nmatch: v:/(/", "is no regular expression"),
        ("[r]\nmatch: v:[lema=a]", "did you mean 'lemma'"),
        ("[r]\nmatch: v:a{3,1}", "allows no count"),
        ("[r]\nmatch: v:" + "(" * 99, "nests more than"),
        ("[r]\nmatch: v:a\nprecision: 90%", "line 3: '90%' is no precision"),
        ("[r]\nmatch: v:a\nin: title", "is no place"),
        ("[r]\nin: name", "has no pattern"),
        ("[patterns]\na: x x\n" + "a: @a @a\n" * 30, "is too large"),
    ],
)
def test_mistakes_name_their_line(tmp_path, text, message):
    (tmp_path / "rules.txt").write_text(text)
    with pytest.raises(FormatError, match=message):
        read_rules([str(tmp_path)], UNITS.dimensions())


PIECES = 'a b v: w=x: ( ) | ? * + {2} _ ... .. ! ~ ^ $ <mass> /a*/ [shape=x] -> <-obj " @ <'.split()


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8), st.text("ab 1kg,", max_size=20))
def test_any_pattern_is_refused_or_fills_slots_from_the_text(pieces, text):
    with contextlib.suppress(FormatError):
        for match in matches(rulebook(" ".join(["v:", *pieces])), text):
            assert all(value in text for value in match.values("v"))
