import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift import Product, Spec
from specsift.document import Page
from specsift.learning.wrappers.fields import FieldExample, learn_fields
from specsift.readers.wrappers import read_wrapped, wrapper_from_text, wrapper_to_text


def example(html, parts=None, **specs):
    wanted = tuple(Spec(key=key, value=value) for key, value in specs.items())
    return FieldExample(Page(html, "example.html"), Product(source="", specs=wanted, **parts or {}))


def read(html, *examples):
    wrapper, missed = learn_fields(examples)
    assert missed == []
    return read_wrapped(Page(html, "new.html"), wrapper_from_text(wrapper_to_text(wrapper), "w"))


def values(html, *examples):
    return {spec.key: spec.value for spec in read(html, *examples).sheet.specs}


def table(**rows):
    cells = (f"<tr><td>{key}</td><td>{value}</td></tr>" for key, value in rows.items())
    return f"<table>{''.join(cells)}</table>"


def test_a_label_is_followed_when_rows_shift(any_markup):
    learnt = example(any_markup([("Power", "900 W"), ("Lid", "Glass")]), watts="900 W", lid="Glass")
    page = any_markup([("Base", "Cork"), ("Lid", "Steel"), ("Cord", "1 m"), ("Power", "700 W")])
    assert values(page, learnt) == {"watts": "700 W", "lid": "Steel"}


def test_a_label_outlasts_a_change_of_tags():
    learnt = example(table(Power="900 W", Colour="Grey"), Power="900 W", Colour="Grey")
    page = "<dl><dt>Power</dt><dd>700 W</dd><dt>Colour</dt><dd>Red</dd></dl>"
    assert values(page, learnt) == {"Power": "700 W", "Colour": "Red"}


@pytest.mark.parametrize("lid", [{}, {"Lid": ""}], ids=["no row", "empty cell"])
def test_a_missing_value_is_reported_and_not_taken_from_the_next_row(lid):
    learnt = example(table(Cord="1 m", Lid="Glass", Base="Cork"), cord="1 m", lid="Glass")
    wrapped = read(table(Cord="2 m", **lid, Base="Wood"), learnt)
    assert [spec.value for spec in wrapped.sheet.specs] == ["2 m"]
    assert wrapped.fit == "partial" and "'lid'" in wrapped.notes[0]


def test_a_field_that_an_example_lacks_is_optional():
    with_lid = example(table(Cord="1 m", Lid="Glass"), cord="1 m", lid="Glass")
    assert read(table(Cord="3 m"), with_lid, example(table(Cord="2 m"), cord="2 m")).fit == "fits"


def test_of_equal_values_the_one_under_the_fields_name_is_meant():
    learnt = example(table(Timer="Yes", Filter="Yes", Light="Yes"), filter="Yes")
    assert values(table(Timer="Yes", Filter="No", Light="Yes"), learnt) == {"filter": "No"}


def test_a_value_may_be_part_of_a_text():
    page = "<p class=by>Made by {} in {}.</p>".format
    learnt = [
        example(page("Orla", "2019"), maker="Orla", year="2019"),
        example(page("Van Dael", "2021"), maker="Van Dael", year="2021"),
    ]
    assert values(page("Ash & Elm", "1998"), *learnt) == {"maker": "Ash & Elm", "year": "1998"}


def test_a_value_may_span_elements_and_be_padded():
    learnt = example(
        table(Area="12 <b>m</b>2", Speed="\n\n   1400\n  "), area="12 m2", speed="1400"
    )
    assert values(table(Speed="900", Area="7 <b>ha</b>"), learnt) == {
        "area": "7 ha",
        "speed": "900",
    }


def test_ticks_are_values_and_tooltips_are_not():
    tip, icon = "<span role=tooltip>Measured at the wall.</span>", " <i class=icon-{}></i> ".format
    page = table(Power="900 W", Timer=icon("check"), Light="✓").replace("Power", f"Power{tip}")
    learnt = example(page, power="900 W", timer="yes", light="yes")
    found = values(table(Light="✗", Timer=icon("cross"), Power="7 W"), learnt)
    assert found == {"power": "7 W", "timer": "no", "light": "no"}


def test_a_menu_that_has_the_examples_brand_does_not_win():
    page = "<ul id=menu><li><a>Orla</a><li><a>Ash</a></ul><h1>{}</h1><i class=maker>{}</i>".format
    learnt = [example(page(name, "Orla"), maker="Orla") for name in ("Kettle", "Toaster", "Iron")]
    assert values(page("Fan", "Elm"), *learnt) == {"maker": "Elm"}


def test_a_text_that_changes_before_the_value_is_not_taken_for_its_label():
    page = "<h1>{} <i>[{}]</i></h1><p><a class=by>{}</a> (Author)</p><p>Read on</p>".format
    books = ("Dusk", "Hardcover", "A. Elm"), ("Dawn", "Paperback", "B. Ash")
    learnt = [example(page(*book), author=book[2]) for book in books]
    assert values(page("Noon", "Audio CD", "C. Yew"), *learnt) == {"author": "C. Yew"}


def test_parts_of_the_record_are_learnt_in_its_own_form():
    page = "<h1>Shop</h1><b class=t>{}</b><s>9,99 €</s><i class=now>{} €</i>".format
    learnt = example(page("Kettle", "1.039,90"), {"name": "Kettle", "price": "1039.90"})
    assert read(page("Iron", "24,50"), learnt).parts == {"name": "Iron", "price": "24.50"}


def test_an_absent_example_is_named_and_the_rest_is_learnt():
    page = "<h1>Orla Kettle</h1><p>Power: 900 W</p>"
    wrapper, [missed] = learn_fields([example(page, {"name": "Orla Kettle"}, power="950 W")])
    assert "power: '950 W' is not on this page" in str(missed)
    assert [field.name for field in wrapper.fields] == ["name"]


def test_part_of_a_number_is_not_on_the_page():
    assert learn_fields([example("<p>Power: 1900 W</p>", power="900 W")])[1]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("ab'\"[]()|/ \\,$", max_size=12))
def test_any_label_or_id_stays_text(text):
    quoted = text.replace('"', "&quot;")
    page = f'<p>Intro</p><p id="{quoted}"><b class="{quoted}">Lid {text}</b><i>@</i></p>'
    assert values(page.replace("@", "Steel"), example(page.replace("@", "Glass"), x="Glass")) == {
        "x": "Steel"
    }
