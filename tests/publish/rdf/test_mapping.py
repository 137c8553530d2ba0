import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rdflib import RDF, Graph, Namespace

import specsift
from specsift import FormatError, Product, Spec

GR = Namespace("http://purl.org/goodrelations/v1#")
OWN = Namespace("https://example.org/catalog/")


@pytest.fixture
def mapping(tmp_path):
    def write(lines, head="format: 1\n[attributes]\n"):
        (tmp_path / "map.txt").write_text(head + lines, "utf-8")
        return tmp_path / "map.txt"

    return write


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(word=st.text(min_size=1) | st.sampled_from(["datatype", "leave out", "format", "9" * 99]))
def test_an_unedited_mapping_changes_nothing(saved, mapping, kettle, word):
    records = [kettle, Product(source="a", category=word, specs=(Spec(key=word, value=word),))]
    written = saved(records, "mapping")
    unedited = mapping(written, head="")
    assert saved(records, "turtle", mapping=unedited) == saved(records, "turtle")
    assert saved(records, "mapping", mapping=unedited) == written


def test_kind_unit_name_and_class_can_be_changed_and_attributes_left_out(saved, mapping, kettle):
    edited = mapping(
        "Weight: netMass | quantitative | g\nmaterial: | Datatype\ncups: Leave out\n"
        "date: gr:condition\nprice: leave out\n[classes]\nElectricKettles: Kettle"
    )
    g = Graph().parse(data=saved([kettle], "turtle", mapping=edited))
    (it,) = g.subjects(RDF.type, OWN.Kettle)
    mass = g.value(it, OWN.netMass)
    assert g.value(mass, GR.hasValueFloat).toPython() == 1400
    assert str(g.value(mass, GR.hasUnitOfMeasurement)) == "GRM"
    assert set(map(str, g.objects(it, OWN.material))) == {"Steel", "Glass"}
    assert str(g.value(it, GR.condition)) == "unknown"
    assert set(g.predicates()).isdisjoint({OWN.cups, GR.weight, GR.hasCurrencyValue})


def test_markup_follows_the_mapping(saved, mapping, kettle):
    edited = mapping("weight: gr:weight | | g\ncups: leave out\ndate: launch")
    data = json.loads(saved([kettle], "jsonld", mapping=edited))
    assert (data["weight"]["value"], data["weight"]["unitCode"]) == (1400, "GRM")
    names = {pair["name"] for pair in data["additionalProperty"]}
    assert names & {"Cups", "Date", "launch"} == {"launch"}


def test_writing_it_again_keeps_the_edits(saved, mapping, kettle):
    again = saved([kettle], "mapping", mapping=mapping("cups: leave out\nold: older | datatype"))
    assert {"cups: leave out", "old: older | datatype", "power: power | quantitative"} < set(
        again.splitlines()
    )


def test_a_misspelt_attribute_is_reported(mapping, kettle, tmp_path):
    edited = mapping("cups: leave out\nwieght: leave out\nvoltage: volts")
    (remark,) = specsift.save([kettle], tmp_path / "a.ttl", mapping=edited)
    assert remark.endswith(": wieght")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("weight: w | quantative", "did you mean 'quantitative'"),
        ("weight: w | quantitative | mm", "no unit of weight"),
        ("cups: c | quantitative | mugs", "no unit"),
        ("color: gr:colour", "did you mean 'gr:color'"),
        ("color: gr:color | qualitative", "gr:color is datatype"),
        ("weight: w, quantitative, kg", "expected a property"),
        ("weight: qualitative", "expected a property"),
        ("a: x | datatype\nb: x | qualitative", "an earlier line"),
        ("a: x\na: y", "twice"),
        ("[other]\na: b", "neither"),
    ],
)
def test_a_mistake_is_told_with_its_line(saved, mapping, lines, cause):
    with pytest.raises(FormatError, match=cause) as raised:
        saved([], "turtle", mapping=mapping(lines))
    assert raised.value.line == 3 + lines.count("\n")


@pytest.mark.parametrize(("head", "cause"), [("", "no mapping"), ("format: 2", "only format 1")])
def test_the_format_must_be_stated(saved, mapping, head, cause):
    with pytest.raises(FormatError, match=cause):
        saved([], "turtle", mapping=mapping("", head))
