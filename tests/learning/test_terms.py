import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift import Product, Spec
from specsift.knowledge.domain import load_domain


def kite(number, *pairs, **fields):
    specs = tuple(Spec(key=key, value=value) for key, value in pairs)
    return Product(source=str(number), category="Sports > Traction kites", specs=specs, **fields)


KITES = [
    kite(1, ("Bridle", "Pulley"), ("Strut girth", "10 cm"), ("Weight", "2 kg"), ("Rare", "x")),
    kite(2, ("Bridle", "Fixed"), ("Strut girth", "12 cm"), ("Weight", "3 kg")),
    kite(3, ("Rigging", "Pulley"), ("Spar gauge", "10 cm")),
    kite(4, ("Rigging", "Fixed"), ("Spar gauge", "12 cm")),
]


def test_a_draft_is_a_pack_that_lines_the_products_up(tmp_path):
    draft = specsift.learn_terms(KITES, pack := tmp_path / "kites")
    assert draft.synonyms == {"bridle": ("Bridle", "Rigging")}
    assert set(draft.attributes) == {"bridle", "strut_girth", "spar_gauge"}
    assert draft.categories["traction_kites"][0] == "bridle"
    assert "weight" in draft.categories["traction_kites"]
    girth = load_domain([str(pack)]).attributes["strut_girth"]
    assert (girth.dimension, girth.unit) == ("length", "cm")
    (row,) = specsift.compare(KITES, columns="bridle", domain=pack).rows
    assert [cell.text for cell in row.cells] == ["Pulley", "Fixed", "Pulley", "Fixed"]


def test_keys_of_one_product_are_never_one(tmp_path):
    both = kite(5, ("Bridle", "Fixed"), ("Rigging", "Fixed"))
    assert specsift.learn_terms([*KITES, both], tmp_path / "kites").synonyms == {}


def test_two_sources_of_the_same_products_teach_a_known_attributes_synonym(tmp_path):
    products = [
        kite(f"{key}{n}", (key, f"{n} kg"), gtin=f"400000000000{n}")
        for key in ("Weight", "Heftiness")
        for n in (1, 2, 3)
    ]
    draft = specsift.learn_terms(products, tmp_path / "kites")
    assert draft.synonyms == {"weight": ("Weight", "Heftiness")} and not draft.attributes


def test_a_folder_with_files_is_left_alone(tmp_path):
    (tmp_path / "attributes.txt").write_text("mine")
    with pytest.raises(specsift.UsageError, match="exists already"):
        specsift.learn_terms(KITES, tmp_path)
    assert (tmp_path / "attributes.txt").read_text() == "mine"


def test_the_command_reports_failures_and_drafts_from_the_rest(run, tmp_path):
    specsift.save(KITES, tmp_path / "kites.jsonl")
    done = run("learn", "terms", "kites.jsonl", "absent", "-o", "pack", "--category", "Foil kite")
    assert done.returncode == 1 and "taken for bridle: Bridle = Rigging" in done.stderr
    assert "[foil_kite]" in (tmp_path / "pack/categories.txt").read_text()


@settings(max_examples=25, deadline=None)
@given(
    st.lists(st.text("ab1é重 |,;:=#[]()\n\u2028", min_size=1, max_size=8), min_size=1, max_size=5)
)
def test_any_keys_give_a_pack_that_loads(tmp_path_factory, keys):
    pack = tmp_path_factory.mktemp("pack")
    products = [kite(n, *((key, "x") for key in keys)) for n in (1, 2)]
    draft = specsift.learn_terms(products, pack, category=keys[0])
    assert set(draft.attributes) <= load_domain([str(pack)]).attributes.keys()
