import pickle
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.errors import FormatError, UsageError
from specsift.knowledge.domain import load_domain
from specsift.knowledge.folding import fold, folded_words
from specsift.knowledge.languages import check_language
from specsift.knowledge.packfile import MAX_BYTES, read_entries
from specsift.normalize.attributes import attribute_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "domain"


@pytest.mark.parametrize("code", sorted(load_domain().languages))
def test_a_shipped_language_has_no_mistake(code):
    domain = load_domain()
    entries = [entry for path in domain.languages[code] for entry in read_entries(path)]
    assert check_language(code, entries, domain.attributes, domain.categories) is None


def test_every_shipped_attribute_is_found_by_its_name_and_label():
    domain = load_domain()
    listed = domain.vocabulary("en").attributes
    for name, attribute in domain.attributes.items():
        assert {listed["".join(folded_words(text))] for text in (name, attribute.label)} == {name}


def test_a_pack_adds_attributes_units_and_categories():
    domain = load_domain([str(EXAMPLE)])
    power = domain.attributes["resolving_power"]
    assert (power.section, power.dimension, power.unit) == ("Optics", "angle", "arcsec")
    assert domain.units.convert(7200, "arcsec", "deg") == 2
    assert attribute_of("Öffnungsverhältnis", domain) == "focal_ratio"
    meant = attribute_of("Aperture", domain, dimension="length", category="telescope")
    assert meant == "objective_diameter"
    assert "resolving_power" not in load_domain().attributes


def test_a_pack_overrides_the_shipped_one(pack):
    files = {
        "attributes.txt": "[General]\nweight: Mass | mass | Gramm\nvariety: Variety",
        "languages/en.txt": "[attributes]\nvariety: kind",
    }
    domain = load_domain([pack(files)])
    assert (domain.attributes["weight"].label, domain.attributes["weight"].unit) == ("Mass", "g")
    assert attribute_of("Kind", domain) == "variety"
    assert attribute_of("Item weight", domain) == "weight"
    names = list(domain.attributes)
    assert names.index("variety") < names.index("dimensions")


def test_a_pack_may_bring_a_new_language(pack):
    text = "[attributes]\nwidth: larĝo\n[words]\npackage: pakaĵo\n[grammar]\njoining: de | la"
    domain = load_domain([pack({"languages/eo.txt": text})])
    assert attribute_of("Larĝo de la pakaĵo", domain) == "package_width"


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \t\n\n  "),
        lambda text: text.replace(": ", "\xa0:\t").replace(" | ", "|"),
        lambda text: text.replace(": ", " = ").replace("_", " ").title(),
    ],
)
def test_the_way_a_pack_is_typed_does_not_matter(tmp_path, retype):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    for path in tmp_path.rglob("*.txt"):
        if path.name != "units.txt":
            path.write_bytes(retype(path.read_text("utf-8")).encode())
    domain, clean = load_domain([str(tmp_path)]), load_domain([str(EXAMPLE)])
    assert domain.categories == clean.categories
    assert domain.attributes["resolving_power"].unit == "arcsec"
    assert domain.vocabulary("de").attributes == clean.vocabulary("de").attributes


@pytest.mark.parametrize(
    ("file", "text", "line", "cause"),
    [
        ("pack.txt", "name = a\nformat = 2", 2, "newer than this specsift"),
        ("pack.txt", "format = one", 1, "is no format"),
        ("pack.txt", "name = a", 1, "not stated"),
        ("pack.txt", "format = 1\nversoin = 2", 2, "did you mean 'version'"),
        ("attributes.txt", "a: A", 1, "has no section"),
        ("attributes.txt", "[S\na: A", 1, "brackets"),
        ("attributes.txt", "[S]\n\njust words", 3, "a colon"),
        ("attributes.txt", "[S]\na: A | lenght", 2, "did you mean 'length'"),
        ("attributes.txt", "[S]\na: A | length | kg", 2, "no unit of length"),
        ("attributes.txt", "[S]\na: A | count | kg", 2, "has no unit"),
        ("attributes.txt", "[S]\na: A, length, mm", 2, "not with commas"),
        ("attributes.txt", "[S]\na: A\nA: B", 3, "defined twice"),
        ("attributes.txt", "[S]\na/b: A", 2, "is no name"),
        ("attributes.txt", "[S]\na:", 2, "expected a label"),
        ("attributes.txt", "[S]\na: Größe".encode("cp1252"), 2, "save the file as UTF-8"),
        ("categories.txt", "[tent]\nattributes: color | wieght", 2, "did you mean 'weight'"),
        ("categories.txt", "[tent]\nsize if aera: area", 2, "did you mean 'area'"),
        ("categories.txt", "size: area", 1, "has no category"),
        ("units.txt", "[length]\nhand = four in", 2, "no number"),
        ("languages/de.txt", "weight: Masse", 1, "has no section"),
        ("languages/de.txt", "[atributes]\nweight: Masse", 2, "did you mean 'attributes'"),
        ("languages/de.txt", "[attributes]\nwieght: Masse", 2, "did you mean 'weight'"),
        ("languages/de.txt", "[attributes]\nweight: Masse, Last", 2, "separate phrases with |"),
        ("languages/de.txt", "[attributes]\nweight: Last  # rare", 2, "a line of its own"),
        ("languages/de.txt", "[attributes]\nweight: Masse\nsize: Maße", 3, "weight (line 2)"),
        ("languages/de.txt", "[categories]\nyurt: Jurte", 2, "define it in categories.txt"),
        ("languages/de.txt", "[grammar]\nending: e", 2, "did you mean 'endings'"),
        ("languages/de.txt", "[words]\ntür: door", 2, "no English term"),
    ],
)
def test_a_mistake_is_reported_with_file_and_line(pack, file, text, line, cause):
    folder = pack({file: text})
    with pytest.raises(FormatError) as caught:
        load_domain([folder])
    assert (Path(caught.value.file), caught.value.line) == (Path(folder, file), line)
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("attribute.txt", "call it attributes.txt"),
        ("units.txt.txt", "call it units.txt"),
        ("categories.csv", "call it categories.txt"),
        ("de.txt", "call it languages/de.txt"),
        ("languages/german.txt", "not named for a language"),
        ("languages/de.csv", "not named for a language"),
    ],
)
def test_a_misnamed_file_is_not_passed_over(pack, file, cause):
    with pytest.raises(UsageError, match=cause):
        load_domain([pack({file: ""})])


def test_what_is_no_pack_is_refused(tmp_path, pack):
    with pytest.raises(UsageError, match="cannot be read as a domain pack"):
        load_domain([str(tmp_path / "absent")])
    with pytest.raises(UsageError, match=r"pack\.txt: is missing"):
        load_domain([str(tmp_path)])
    with pytest.raises(UsageError, match="is larger than"):
        load_domain([pack({"attributes.txt": "#" * (MAX_BYTES + 1)})])


def test_a_pack_is_read_again_only_when_it_changes(pack):
    folder = pack({"attributes.txt": "[S]\npitch: Pitch"})
    domain = load_domain([folder])
    assert load_domain([folder + "/"]) is domain
    assert pickle.loads(pickle.dumps(domain)) is domain
    pack({"attributes.txt": "[S]\npitch: Pitch of the roof"})
    assert load_domain([folder]).attributes["pitch"].label == "Pitch of the roof"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(st.characters(exclude_characters="|\uff5c\n")), min_size=1, max_size=4))
def test_a_file_folds_as_its_phrases_do(phrases):
    together = [phrase.split() for phrase in fold("|".join(phrases)).split("|")]
    assert together == [folded_words(phrase) for phrase in phrases]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(["attributes.txt", "categories.txt", "languages/en.txt", "languages/de.txt"]),
    st.sampled_from(["[attributes]", "[words]", "[grammar]", "[any]"]),
    st.sampled_from(["weight", "endings", "owned", "size if mass", "_", "a b"]),
    st.lists(
        st.sampled_from(["|", " ", "weight", "mass", "é", ":", "#", "-", "\n", "\uff5c", "\ufe31"])
    ),
)
def test_any_pack_works_or_is_refused(tmp_path_factory, file, heading, name, pieces):
    folder = tmp_path_factory.mktemp("pack")
    (folder / "languages").mkdir()
    (folder / "pack.txt").write_text("format = 1")
    (folder / file).write_text(f"{heading}\n{name}: {''.join(pieces)}", "utf-8")
    try:
        domain = load_domain([str(folder)])
    except FormatError as error:
        assert error.line >= 2
    else:
        assert attribute_of("Height of the product", domain) == "height"
