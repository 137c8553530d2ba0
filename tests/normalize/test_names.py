import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.normalize.names import Fit, ModelName
from specsift.normalize.terms import fold_name, spelt, terms_of

seeded = settings(derandomize=True, max_examples=150, database=None, deadline=None)

SAME = [
    ("redmi 14c", "Redmi 14-C"),
    ("Note 12 Pro+", "Note 12 Pro Plus"),
    ("Home Pod", "HomePod - Technical Specifications"),
    ("Orla K100", "K100"),
    ("K100", "Orla® K100™"),
    ("K100", "ORLA-K100"),
    ("ＫＸ－２０", "KX-20"),
    ("KM-20", "КМ-20"),
    ("Éclair 2", "ECLAIR 2"),
    ("K100", "K100 kettle"),
    ("K100", "K100型电热水壶"),
    ("K100", "电热水壶K100"),
    ("K100", "K100 Brushless Combi Drill 18 V"),
    ("K100", "K100 18V"),
    ("K100", "K100-Wasserkocher"),
    ("K100", "Specifications for K100"),
    ("K100", "K100 and K100 Max"),
    ("K100 Max", "K100 and K100 Max"),
    ("T20", "T10/T20"),
    ("SP-400", "SP-250/400/750"),
    ("186FA", "186F/FA"),
    ("HD7461/20", "HD7461/20 Coffee maker"),
    ("RX450", "RX450 mini excavator"),
    ("K100 kettle", "K100"),
    ("Aurora 500", "500 | Aurora"),
    ("P-38 belt drive", "The P-38 with belt drive"),
    ("WX-767B 喷雾器", "WX-767B"),
    ("1.081-400.0", "10814000"),
    ("V 1,5", "V1.5"),
    ("Sport 3x10", "Sport 3×10"),
    ("4006381333931", "04006381333931"),
    ("36000291452", "036000291452"),
    ("AB-120", "AB - 120 Mixer"),
    ("AB-120", "AB-120 Case Packer"),
    ("AB-120", "AB-120 pH meter"),
    ("AB-120", "AB-120-Air Compressor"),
    ("AB-120", "Máquina para helados modelo AB-120"),
    ("A1", "A1 Power Station"),
    ("G5", "G5 IP67 Rugged Tablet"),
    ("G5", "G5 40GB/s Network Bridge"),
    ("Model 300", "Orla 300 Analyzer"),
    ("K100 18V", "K100 Drill 18 V"),
    ("cordless drill K100", "K100"),
    ("Aurora kettle", "Aurora"),
    ("K100 Mk2", "K100 Mark II"),
    ("K100 II", "K100MKII"),
]
DIFFERENT = [
    ("X100", "X100S"),
    ("X100S", "X100"),
    ("X100", "X1000"),
    ("X100", "AX100"),
    ("X100", "X100-2"),
    ("X100", "X100 II"),
    ("X100", "X100 Mk2"),
    ("X100", "X100 V"),
    ("X100", "X100+"),
    ("X100", "X100 (Pro)"),
    ("X100", "X100 (2nd generation)"),
    ("X100", "X100 Anniversary Edition"),
    ("X100", "X100 青春版"),
    ("X100", "X100 Leather Case"),
    ("X100", "Charger for X100"),
    ("Note 12", "Note 12 Pro"),
    ("Note 12", "Note 12 5G"),
    ("Note 12", "Note 12 5G smartphone"),
    ("Note 12 Pro", "Note 12"),
    ("Note 12 Pro", "Note 12 Pro+"),
    ("Orla 14", "Orla Note 14"),
    ("Poco X5", "Redmi X5"),
    ("Poco F", "Poco camera, f/2.2"),
    ("VF", "NP-VF"),
    ("NP-VF", "NP-EVF"),
    ("V15", "V1.5"),
    ("HD7461/20", "HD7461/21"),
    ("NI-K2", "NI-K2/8P"),
    ("P-38 carbon", "P-38"),
    ("P-38 tandem", "P-38"),
    ("HomePod", "HomePod mini"),
    ("HomePod mini", "HomePod"),
    ("Air 12", "Air, 12 colours"),
    ("K100", "K100 kettle Mk2"),
    ("K100", "K100 (Mk 2)"),
    ("K100", "K100 V2 Filling Machine"),
    ("K100", "K100 2.0 Brushless Drill"),
    ("K100", "K100 Rev B"),
    ("K100 Mk2", "K100 Mark III"),
    ("K100 Mark II", "K100"),
    ("K100", "G5 generator with K100 engine"),
    ("Aurora kettle", "Aurora toaster"),
    ("Aurora kettle", "Night Aurora Effects"),
    ("Orla Pro", "Watch 16 Pro"),
]


@pytest.mark.parametrize(("typed", "text"), SAME)
def test_spellings_of_one_model(typed, text):
    assert ModelName(typed, "Orla").fit(text) >= Fit.DESCRIBED


@pytest.mark.parametrize(("typed", "text"), DIFFERENT)
def test_other_models(typed, text):
    assert ModelName(typed, "Orla").fit(text) <= Fit.OTHER


def test_the_bare_name_outranks_a_described_one():
    name = ModelName("P-38", "Orla")
    assert name.fit("Orla P-38") > name.fit("Orla P-38 with belt drive")


def test_a_word_that_always_follows_the_name_is_part_of_it():
    name, title = ModelName("Watch 5"), "Watch 5 Ranger"
    assert name.is_always_extended(title, fold_name("Watch 5 Ranger. " * 3))
    assert not name.is_always_extended(title, fold_name("Watch 5 Ranger. The Watch 5 is. " * 3))


def test_a_word_that_the_page_also_uses_by_itself_is_a_kind_of_product():
    text = "T5 Theodolite. " * 3 + "All theodolites. Our lightest theodolite."
    assert not ModelName("T5").is_always_extended("T5 Theodolite", fold_name(text))


def test_a_name_of_mere_words_may_be_extended_before_a_description():
    title = "Aurora Ranger folding chair"
    assert ModelName("Aurora").is_always_extended(title, fold_name(title * 3))


def test_a_word_typed_after_a_series_and_code_must_be_on_the_page():
    name = ModelName("Aurora KX200 Marine")
    assert name.is_borne_out("kx200formarineuse") and not name.is_borne_out("aurorakx200")


def test_nearest_names_come_best_first_and_once():
    names = ["Toaster", "K200 Pro", "K-100", "K100", "K110S"]
    assert ModelName("K110").nearest(names, 2) == ["K110S", "K-100"]


codes = st.tuples(st.text("BDKRWXZ", min_size=1, max_size=3), st.integers(10, 9999).map(str))


@seeded
@given(codes, st.sampled_from(["", " ", "-", "_"]), st.sampled_from([str.lower, str.upper]))
def test_case_and_separators_never_matter(code, separator, case):
    assert ModelName(case(separator.join(code))).fit("-".join(code)) == Fit.EXACT


@seeded
@given(codes, st.sampled_from(["S", "0", "-2", " Pro", "+", " XL", "-B"]))
def test_a_suffix_always_matters(code, suffix):
    plain = "".join(code)
    assert ModelName(plain).fit(plain + suffix) <= Fit.OTHER
    assert ModelName(plain + suffix).fit(plain) <= Fit.OTHER


texts = st.text(max_size=30) | st.text("aB1 -+/.,(版é", max_size=12)


@seeded
@given(texts, texts)
def test_any_text_is_its_own_name_and_upsets_nothing(typed, text):
    name = ModelName(typed)
    assert fold_name(typed) == spelt(terms_of(typed))
    assert name.fit(typed) == (Fit.EXACT if name.folded else Fit.NONE)
    assert name.fit(text) in Fit
    assert 0 <= name.likeness(text) <= 1
