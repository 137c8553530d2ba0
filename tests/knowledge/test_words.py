import pickle
from pathlib import Path

import pytest

import specsift
from specsift import Html
from specsift.errors import FormatError, UsageError
from specsift.knowledge.domain import load_domain
from specsift.knowledge.folding import fold_key, fold_keys
from specsift.knowledge.languages import starred_synonyms
from specsift.knowledge.words import shipped_lists, shipped_words
from specsift.normalize.dates import printed_date
from specsift.normalize.products import typed
from specsift.normalize.quotes import convert_price
from specsift.records import Boolean, Product, Spec

EXAMPLE = Path(__file__).parents[2] / "examples" / "domain"
WORDS = shipped_words()


def test_each_kind_of_label_has_its_own_list():
    assert fold_key("Weight (kg):") in WORDS.known_keys
    assert fold_key("You save:") in WORDS.non_spec_labels
    assert fold_key("Technical Data") in WORDS.spec_headings
    assert fold_key("Customer Reviews") in WORDS.non_spec_headings


def test_languages_do_not_contradict_each_other():
    assert not WORDS.known_keys & WORDS.non_spec_labels
    assert not WORDS.spec_headings & WORDS.non_spec_headings


@pytest.mark.parametrize("section", shipped_lists("labels"))
def test_shipped_labels_are_folded_and_listed_once(section):
    labels = [label for listed in WORDS.table("labels", section).values() for label in listed]
    assert labels == [fold_key(label) for label in labels]
    assert len(set(labels)) == len(labels)


def test_a_starred_synonym_is_a_known_key_and_is_not_listed_again():
    synonyms = starred_synonyms()
    assert fold_keys(synonyms) == [fold_key(synonym) for synonym in synonyms]
    others = set().union(*WORDS.table("labels", "keys").values())
    assert others.isdisjoint(fold_keys(synonyms))


def test_the_terms_of_a_pack_are_known_keys():
    keys = {"öffnungsverhältnis", "resolving power"}
    assert keys <= load_domain([str(EXAMPLE)]).words.known_keys
    assert keys.isdisjoint(WORDS.known_keys)


def test_a_synonym_does_not_make_a_specification_of_a_price(pack):
    words = load_domain([pack({"languages/de.txt": "[attributes]\nprice: Preis"})]).words
    assert "preis" not in words.known_keys


def test_a_pack_adds_to_a_list_in_any_case(pack):
    domain = load_domain([pack({"words/values.txt": "[Answers]\nYes: Jes | certe"})])
    product = Product(source="shop", specs=(Spec(key="Bluetooth", value="jes"),))
    assert typed(product, domain).specs[0].parsed == Boolean(True)
    assert typed(product, load_domain()).specs[0].parsed is None
    assert domain.words.terms("values", "answers", "yes") > WORDS.terms("values", "answers", "yes")


def test_a_pack_adds_labels_months_and_units_of_its_own(pack):
    files = {
        "words/labels.txt": "[non_spec_labels]\neo: Prezo:",
        "words/dates.txt": "[months]\n5: Mayu",
        "words/markets.txt": "[units]\nstone: 6.35 kg | stone\nstone: stones",
    }
    words = load_domain([pack(files)]).words
    assert "prezo" in words.non_spec_labels
    assert printed_date("3 Mayu 2026", words=words).month == 5
    assert convert_price(12.7, "stones", "kg", words) == 2


def test_a_bar_within_an_item_has_a_backslash(pack):
    words = load_domain([pack({"words/listings.txt": "[pager]\nback: \\|« | ⇤"})]).words
    assert words.table("listings", "pager")["back"][-2:] == ("|«", "⇤")


def test_a_changed_word_file_is_read_again(pack):
    for word in "jes", "certe":
        words = load_domain([pack({"words/values.txt": f"[answers]\nyes: {word}"})]).words
        assert words.table("values", "answers")["yes"][-1] == word


def test_words_reach_a_worker_process_as_the_same_lists(pack):
    words = load_domain([pack({"words/values.txt": "[answers]\nyes: jes"})]).words
    assert pickle.loads(pickle.dumps(words)) is words
    assert pickle.loads(pickle.dumps(WORDS)) is WORDS


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("values", "# Answers\nyes: jes", "has no section"),
        ("values", "[answer]\nyes: jes", "did you mean 'answers'"),
        ("values", "[around]\nqualifer: circa", "did you mean 'qualifier'"),
        ("values", "[answers]\nyes: jes, certe", "separate phrases with |"),
        ("values", "[answers]\nyes:", "lists nothing"),
        ("values", "[scales]\nthousand: mil", "write a number"),
        ("stock", "[in_stock]\nesperanto: havebla", "a language's code"),
        ("stock", "[in_stock]\neo: !", "no letter or digit"),
        ("axes", "[axes]\nletters: w h d", "w=width h=height"),
        ("dates", "[days]\nweekdays: lundo", "in a fixed order"),
        ("markets", "[units]\nstone: stones", "begins with its size"),
    ],
)
def test_a_mistake_names_its_file_and_line(pack, file, text, cause):
    folder = pack({f"words/{file}.txt": text})
    with pytest.raises(FormatError) as caught:
        load_domain([folder])
    assert str(caught.value).startswith(f"{Path(folder, 'words', f'{file}.txt')}, line 2: ")
    assert cause in str(caught.value)


def test_a_word_file_of_an_unknown_name_is_refused(pack):
    with pytest.raises(UsageError, match=r"value\.txt: would not be read; .*values\.txt"):
        load_domain([pack({"words/value.txt": "[answers]\nyes: jes"})])


def test_a_table_may_be_headed_with_a_packs_own_terms(pack):
    folder = pack({"attributes.txt": "[Optics]\nfocal_ratio: Focal ratio\ngoto: GoTo | boolean"})
    table = Html(b"Focal ratio,GoTo\nf/5,yes\n", source="scopes.csv")
    assert next(specsift.extract(table)).code == "no_products"
    product = specsift.extract_one(table, domain=folder)
    assert [spec.attribute for spec in product.specs] == ["focal_ratio", "goto"]


def test_a_packs_words_reach_the_readers_of_pages_in_any_process(pack, tmp_path):
    folder = pack({"words/stock.txt": "[out_of_stock]\neo: elĉerpita"})
    page = "<meta charset=utf-8><h1>Orla K2</h1><p class=price>24,50 €</p><p>Elĉerpita</p>"
    assert specsift.extract_one(Html(page, source="k2")).availability is None
    for workers in 1, 2:
        pages = [Html(page, source=f"k{n}") for n in range(40)]
        products = specsift.extract(pages, domain=folder, workers=workers)
        assert {product.availability for product in products} == {"OutOfStock"}
