import pytest

import specsift
from specsift.catalog import Catalog, Selection
from specsift.catalog.facets import Interval, Option
from specsift.knowledge.domain import load_domain
from specsift.web.services.browsing import PAGE, Search, browse

COUNT = 1500


@pytest.fixture(scope="module")
def look(tmp_path_factory):
    """Searches lamps, of which a third are Örla's, and whose weights in grams are their numbers."""
    rows = [
        f"Lamp L{n},{'Kelmar' if n % 3 else 'Örla'},{'Dark Red' if n % 2 else 'Blue'},{n} g"
        for n in range(1, COUNT + 1)
    ]
    table = "\n".join(["name,brand,Colour,Weight", *rows]).encode()
    db = tmp_path_factory.mktemp("lamps") / "lamps.db"
    list(specsift.extract(specsift.Html(table, source="lamps.csv"), db=db))
    with Catalog(db) as catalog:
        yield lambda before=None, **asked: browse(catalog, Search(**asked), load_domain(), before)


def facets(found):
    return {facet.label: facet.span or facet.options for facet in found.counts.facets}


def test_few_matches_are_counted_exactly_in_their_own_words(look):
    found = look(spans={"weight": Interval("kg", high=0.24)})
    assert (found.counts.total, found.counts.is_exact) == (240, True)
    assert facets(found)["Brand"] == (Option("Kelmar", 160), Option("Örla", 80))
    assert set(facets(found)["Color"]) == {Option("Dark Red", 120), Option("Blue", 120)}
    assert facets(found)["Weight"] == Interval("kg", 0.001, 0.24)


def test_many_matches_are_estimated_and_say_so(look):
    counts = look(choices={":brand": ["Kelmar"]}).counts
    assert not counts.is_exact and counts.total == pytest.approx(1000, rel=0.05)
    whole = look()
    assert (whole.counts.total, whole.counts.is_exact) == (COUNT, True)
    assert facets(whole)["Brand"][1].count == pytest.approx(500, rel=0.15)
    assert not whole.counts.facets[0].is_exact


def test_a_chosen_facet_still_offers_its_other_values(look):
    light = Selection(where="weight <= 12 g")
    found = look(selection=light, choices={":brand": ["orla"], "color": ["Blue"]})
    assert [product.name for product in found.products] == ["Lamp L12", "Lamp L6"]
    assert facets(found)["Brand"][:2] == (Option("Kelmar", 4), Option("Örla", 2))


def test_pages_follow_one_another(look):
    spans = {"weight": Interval("g", PAGE + 5, 1)}
    first = look(spans=spans)
    second = look(first.products[-1].id, spans=spans)
    assert (first.has_more, second.has_more) == (True, False)
    assert [product.id for product in second.products] == ["p5", "p4", "p3", "p2", "p1"]
