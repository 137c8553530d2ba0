"""`extract` with packs that have rules."""

import importlib.util
import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift.batch.prose import MAX_TEXT
from specsift.document.conllu import ParsedText, parsed_texts
from specsift.errors import InputError, UsageError
from specsift.records import Html, Product, Quantity


def needs(model):
    absent = importlib.util.find_spec(model) is None
    return pytest.mark.skipif(absent, reason=f"run: python -m spacy download {model}")


@pytest.fixture
def read(tmp_path):
    def read(domain="prose-en", **record):
        (path := tmp_path / "in.jsonl").write_text(json.dumps(record))
        [product] = specsift.extract(path, domain=domain)
        return product

    return read


@pytest.fixture
def pack(tmp_path):
    def make(rules, manifest=""):
        (folder := tmp_path / "pack").mkdir()
        (folder / "pack.txt").write_text(f"format = 1\n{manifest}")
        (folder / "rules.txt").write_text(rules, "utf-8")
        return folder

    return make


def facts(product):
    return {spec.key: spec.value for spec in product.specs}


def test_a_fact_has_its_sentence_and_rule(read):
    [spec] = read(description="Meet Orla. The kettle weighs just 1.2 kg.").specs
    assert (spec.origin, spec.attribute, spec.parsed) == ("prose", "weight", Quantity(1.2, "kg"))
    assert (spec.sentence, spec.rule) == ("The kettle weighs just 1.2 kg.", "weight")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It has no Bluetooth.", {}),
        ("It has no Wi-Fi, NFC or Bluetooth, but weighs 300g.", {"Weight": "300g"}),
        ("It doesn’t come with Bluetooth.", {}),
        ("Bluetooth is not supported.", {}),
        ("Bluetooth: No", {}),
        ("The jug is not dishwasher safe.", {}),
        ("Not only has it Bluetooth 5.3, it is light.", {"Bluetooth": "5.3"}),
        ("Unlike the 2 kg X1, it weighs 1.1 kg.", {"Weight": "1.1 kg"}),
        ("Unlike the X1, which weighs 2 kg, the X2 weighs 1 kg.", {"Weight": "1 kg"}),
        ("The X1 weighs 2 kg. The X2 weighs 1 kg.", {"Weight": "1 kg"}),
        ("Others weigh more: one weighs 2 kg, whereas this one weighs 1 kg.", {"Weight": "1 kg"}),
        ("Its predecessor weighed 3 kg and had a 2000 mAh battery.", {}),
        ("It weighs 200 g less than before. The charger weighs 90 g.", {}),
        ("Heel height: 4 cm. The bridge is 17 mm wide. Total depth: 9 cm", {"Depth": "9 cm"}),
        ("The shelf holds up to 120 kg.", {"Maximum load": "120 kg"}),
        (
            "<p>It measures 8 x 3 cm</p><p>Made of oak</p>",
            {"Dimensions": "8 x 3 cm", "Material": "oak"},
        ),
    ],
)
def test_english_sentences(read, text, expected):
    assert facts(read(name="Orla X2", description=text)) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ('Arc 15.6" FHD Laptop, 16GB RAM', {"Screen size": '15.6"', "RAM": "16GB"}),
        ("Black Oak Kettle 1.7L - Matte Red", {"Capacity": "1.7L", "Color": "Matte Red"}),
        ("Sleeve for 15.6 inch Laptop, Pack of 3", {"Package count": "3"}),
    ],
)
def test_english_titles(read, name, expected):
    assert facts(read(name=name)) == expected


def test_a_number_in_words_is_typed(read):
    [spec] = read(description="It has a two-year warranty.").specs
    assert (spec.value, spec.parsed) == ("two-year", Quantity(2, "year"))


def test_a_table_outranks_prose():
    page = Html(
        "<h1>Orla Kettle</h1><p>It weighs about 1 kg and holds 1.7 l.</p><table>"
        "<tr><th>Weight (kg)<td>1.2<tr><th>Power<td>2000 W<tr><th>Colour<td>red</table>"
    )
    [product] = specsift.extract(page, domain="prose-en")
    prose = [(spec.key, spec.where) for spec in product.specs if spec.origin == "prose"]
    assert prose == [("Capacity", "/html/body/p[1]")]
    assert facts(product)["Weight (kg)"] == "1.2"


def test_a_rule_may_read_a_denial(read, pack):
    folder = pack("[absent]\nmatch: no Bluetooth=no:Bluetooth", "extends = prose-en")
    found = read(folder, description="It has no Bluetooth and weighs 2 kg.")
    assert facts(found) == {"Weight": "2 kg", "Bluetooth": "no"}


def test_too_long_a_text_is_refused(read):
    assert read(description="word " * MAX_TEXT).code == "too_large"


def test_a_missing_parser_gives_the_command_that_installs_it(read, pack, monkeypatch):
    folder = pack("[r]\nmatch: v:[pos=NOUN]", "parser = xx_absent_sm")
    with pytest.raises(UsageError, match="python -m spacy download xx_absent_sm"):
        read(folder, name="Kettle")
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(UsageError, match=r"specsift\[nlp\]"):
        read(folder, name="Kettle")


@needs("en_core_web_sm")
def test_english_trees(read):
    text = "The weight of the whole machine, with its two side tables, is 14 kg."
    assert facts(read(description=text)) == {}
    assert facts(read("prose-en-trees", description=text)) == {"Weight": "14 kg"}
    assert facts(read("prose-en-trees", description="The weight is not 14 kg.")) == {}


@needs("zh_core_web_sm")
def test_chinese_trees(read, pack):
    rules = (
        "[重量]\nmatch: 为 ->nsubj 重量 -> 重量:<mass>\n[蓝牙]\nmatch: 支持 ->dobj 连接:[pos=NOUN]"
    )
    folder = pack(rules, "parser = zh_core_web_sm")
    assert facts(read(folder, description="这款水壶的重量为1.2公斤，不支持蓝牙。")) == {
        "重量": "1.2公斤"
    }


CZECH = """# newdoc id = nehoda
# text = Při nehodě zemřeli dva lidé.
1 Při při ADP _ _ 2 case _ _
2 nehodě nehoda NOUN _ _ 3 obl _ _
3 zemřeli zemřít VERB _ Polarity=Pos 0 root _ _
4 dva dva NUM _ _ 5 nummod:gov _ _
5 lidé člověk NOUN _ _ 3 nsubj _ SpaceAfter=No
6 . . PUNCT _ _ 3 punct _ _

# newdoc id = oprava
1 Tři tři NUM _ _ 2 nummod _ _
2 lidé člověk NOUN _ _ 3 nsubj _ _
3 nezemřeli zemřít VERB _ Number=Plur|Polarity=Neg 0 root _ _
4-5 aby _ _ _ _ _ _ _ _
4 aby aby SCONJ _ _ 3 mark _ _
5 by být AUX _ _ 3 aux _ _
"""
CZECH = "\n".join(x if x[:1] == "#" else x.replace(" ", "\t") for x in CZECH.splitlines())
DIED = "[zemřít]\nmatch: [lemma=zemřít] ->nsubj (_ ->nummod killed:<number>)"


@pytest.mark.parametrize("name", ["zprava.conllu", "zprava.txt"])
def test_czech_from_conllu(tmp_path, pack, name):
    (path := tmp_path / name).write_text(CZECH, "utf-8-sig", newline="\r\n")
    first, second = specsift.extract(path, domain=pack(DIED, "kind = TrafficAccident"))
    assert (type(first), first.kind, first.name) == (Product, "TrafficAccident", "nehoda")
    [spec] = first.specs
    assert (spec.parsed, spec.sentence) == (Quantity(2), "Při nehodě zemřeli dva lidé.")
    assert (second.description, second.specs) == ("Tři lidé nezemřeli aby", ())


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("\t2\tcase", "\t1\tcase", "form no tree"),
        ("\tADP", "", "9 columns"),
        ("2\tneh", "7\tneh", "word 2"),
    ],
)
def test_a_faulty_document_fails_alone(tmp_path, right, wrong, cause):
    (path := tmp_path / "a.conllu").write_text(CZECH.replace(right, wrong, 1), "utf-8")
    failure, other = specsift.extract(path)
    assert failure.code == "bad_row" and cause in failure.error
    assert type(other) is Product and "--domain" in other.notes[0]


@settings(derandomize=True, deadline=None)
@given(st.integers(0, len(CZECH)), st.text("0123456789-._\t\n#", max_size=3))
def test_damaged_conllu_gives_trees_or_errors(at, damage):
    for found in parsed_texts((CZECH[:at] + damage + CZECH[at + 1 :]).splitlines(), "a"):
        assert isinstance(found, ParsedText | InputError)
        for tree in getattr(found, "trees", ()):
            assert all(-1 <= word.head < len(tree.words) for word in tree.words)
