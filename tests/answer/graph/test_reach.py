"""A query that is answered without the facts' nodes has the same answer with them."""

import pyoxigraph as ox
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from specsift.answer.graph.reach import may_read_facts

PREFIXES = {"": "https://a.example/", "sift": "urn:specsift:"}
LEAN = ':p :name "a" ; :size .5 ; :weight :w . :w sift:amount 1 .'
FACTS = ':f sift:about :p ; sift:text "a" ; sift:value :w, .5 .'


def answer(triples, query):
    store = ox.Store()
    head = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
    store.load(head + triples, ox.RdfFormat.TURTLE)
    return sorted(str(list(row)) for row in store.query(query, prefixes=PREFIXES))


subjects = st.sampled_from(["?s", "$s", "[]", ":f", "<https://a.example/f>", "?o"])
verbs = st.sampled_from(
    "?p $p :name :weight/sift:amount sift:about ^sift:value <urn:specsift:text> !:name"
    " :weight* :weight? :weight+ (:name|:size) (:name)* a".split()
)
objects = st.sampled_from(["?o", "?v", '"a"', ".5", "[]", ":p", "<https://a.example/p>", "[?q ?r]"])
gaps = st.sampled_from([" ", "", "\n", " # so.\n"])
ends = st.sampled_from([".", ". FILTER(?o != 2)", " FILTER(?o < 2)", "; ?x ?y.", ", ?z .", ""])
patterns = st.tuples(subjects, gaps, verbs, gaps, objects, gaps, ends).map("".join)


@settings(derandomize=True, deadline=None, database=None, max_examples=600)
@given(st.lists(patterns, min_size=1, max_size=2).map(" ".join))
@example("?s ?p .5")
@example("?s ?p<https://a.example/p>")
def test_facts_are_left_out_only_where_they_change_nothing(pattern):
    query = f"SELECT * {{ {pattern} }}"
    if not may_read_facts(query):
        try:
            lean = answer(LEAN, query)
        except SyntaxError:
            return
        assert lean == answer(LEAN + FACTS, query)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?name ?kg { ?p gr:name ?name ; gr:weight/sift:amount ?kg FILTER(?kg < 2) }",
        "SELECT (COUNT(*) AS ?n) { ?p a gr:Individual . OPTIONAL { ?p gr:color ?c } } ORDER BY ?n",
        "SELECT * { ?o gr:hasPriceSpecification [ sift:amount ?price ; gr:hasCurrency ?c ] }",
    ],
)
def test_usual_queries_need_no_facts(query):
    assert not may_read_facts(query)
