"""Tables of several models, and tables that only look like them."""

import pytest


def models(sheet):
    return {v.name: [(spec.key, spec.value) for spec in v.specs] for v in sheet.variants}


TARNS = {
    "Tarn 1": [("Capacity", "1 l"), ("Weight", "700 g"), ("Power", "2200 W")],
    "Tarn 2": [("Capacity", "1.5 l"), ("Weight", "940 g"), ("Power", "2200 W")],
}


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><td><th>Tarn 1<th>Tarn 2<tr><td>Capacity<td>1 l<td>1.5 l"
        "<tr><td>Weight<td>700 g<td>940 g<tr><td>Power<td colspan=2>2200 W</table>",
        "<table><tr><td colspan=3>Technical data<tr><td>Model<td>Tarn 1<td>Tarn 2"
        "<tr><td>Capacity<td>1 l<td>1.5 l<tr><td>Weight<td>700 g<td>940 g"
        "<tr><td>Power<td>2200 W<td>2200 W</table>",
        "<table><tr><th>Model<th>Capacity<th>Weight<th>Power"
        "<tr><td>Tarn 1<td>1 l<td>700 g<td rowspan=2>2200 W"
        "<tr><td>Tarn 2<td>1.5 l<td>940 g</table>",
        "<div><div><p>Model<p>Tarn 1<p>Tarn 2</div><div><p>Capacity<p>1 l<p>1.5 l</div>"
        "<div><p>Weight<p>700 g<p>940 g</div><div><p>Power<p>2200 W<p>2200 W</div></div>",
        "<table><tr><td>Model<td>Unit<td>Tarn 1<td>Tarn 2<tr><td>Capacity<td>l<td>1<td>1.5"
        "<tr><td>Weight<td>g<td>700<td>940<tr><td>Power<td>W<td colspan=2>2200</table>",
    ],
)
def test_several_models_give_variants_and_no_specs(sheet, markup):
    found = sheet(markup)
    assert models(found) == TARNS
    assert found.specs == ()


def test_an_empty_cell_shifts_nothing(sheet):
    found = sheet(
        "<table><tr><th><th>Solo<th>Duo<tr><th>Timer<td><td>60 min"
        "<tr><th>Height<td>19 cm<td>24 cm</table>"
    )
    assert models(found) == {
        "Solo": [("Height", "19 cm")],
        "Duo": [("Timer", "60 min"), ("Height", "24 cm")],
    }


def test_shared_specs_stay_beside_the_variants(sheet):
    found = sheet(
        "<dl><dt>Material<dd>Steel<dt>Voltage<dd>230 V<dt>Colour<dd>Slate</dl>"
        "<table><tr><th>Model<th>T1<th>T2<tr><th>Capacity<td>1 l<td>2 l"
        "<tr><th>Height<td>19 cm<td>24 cm</table>"
    )
    assert [spec.key for spec in found.specs] == ["Material", "Voltage", "Colour"]
    assert list(models(found)) == ["T1", "T2"]


ROWS = "<tr><th>Capacity<td>1.5 l<td>1.7 l<td>1 l<tr><th>Weight<td>940 g<td>1 kg<td>800 g</table>"


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><td><th>Tarn 2<th><a href=/b>Brisa 9</a><th><a href=/k>Koto Go</a>" + ROWS,
        "<h2>Compare with similar items</h2><table><tr><td><th>Tarn 2<th>Brisa 9<th>Koto Go" + ROWS,
        "<table><tr><td><th>S<th>M<th>L<tr><th>Length<td>66<td>69<td>72"
        "<tr><th>Width<td>48<td>51<td>54</table>",
        "<table><tr><th>Size<th>Chest<th>Waist<th>Hips<tr><td>38<td>88<td>72<td>96"
        "<tr><td>40<td>92<td>76<td>100</table>",
    ],
)
def test_other_products_and_size_charts_give_nothing(sheet, markup):
    found = sheet(markup)
    assert (found.specs, found.variants) == ((), ())


def test_a_compact_table_is_no_comparison(sheet):
    table = "<table class=table-compact><tr><td><th>Solo<th>Duo<th>Trio" + ROWS
    assert list(models(sheet(table))) == ["Solo", "Duo", "Trio"]


def test_a_comparison_in_cards_gives_nothing(pairs):
    card = "<div><h3>{}</h3><dl><dt>Capacity<dd>{} l<dt>Power<dd>{} W<dt>Colour<dd>{}</dl></div>"
    cards = card.format("Brisa 9", 1.7, 3000, "Red") + card.format("Koto Go", 0.8, 900, "White")
    assert pairs(f'<div class="product-comparison">{cards}</div>') == []


@pytest.mark.parametrize(
    ("heads", "names"),
    [
        ("Lite<th>Max", ["Lite", "Max"]),
        ("Standard<th>Pro", ["Standard", "Pro"]),
        ("Min<th>Max", []),
    ],
)
def test_bounds_are_no_models_but_a_model_may_be_called_max(sheet, heads, names):
    rows = "<tr><th>Voltage<td>12 V<td>24 V<tr><th>Current<td>1 A<td>3 A"
    assert list(models(sheet(f"<table><tr><th><th>{heads}{rows}</table>"))) == names


def test_model_codes_tell_the_layout_where_no_key_is_known(sheet):
    across = "<tr><td>Aina<td>KP-10<td>KP-20<tr><td>Nguvu<td>1 kW<td>2 kW<tr><td>Uzito<td>5<td>8"
    down = "<tr><td>Aina<td>Nguvu<td>Uzito<tr><td>KP-10<td>1 kW<td>5<tr><td>KP-20<td>2 kW<td>8"
    for rows in (across, down):
        assert models(sheet(f"<table>{rows}</table>")) == {
            "KP-10": [("Nguvu", "1 kW"), ("Uzito", "5")],
            "KP-20": [("Nguvu", "2 kW"), ("Uzito", "8")],
        }


def test_titles_in_two_rows_are_joined(sheet):
    found = sheet(
        "<table><tr><th rowspan=2>Model<th colspan=2>Power<th rowspan=2>Weight<tr><th>kW<th>hp"
        "<tr><td>M1<td>0.75<td>1<td>9 kg<tr><td>M2<td>1.5<td>2<td>14 kg</table>"
    )
    assert models(found)["M2"] == [("Power kW", "1.5"), ("Power hp", "2"), ("Weight", "14 kg")]


def test_a_matrix_of_figures_gives_no_pairs(sheet):
    rows = "".join(f"<tr><td>{n}0 bar<td>{n}.1<td>{n}.4<td>{n}.9" for n in range(1, 6))
    found = sheet(f"<table><tr><td>Pressure<td>8 bar<td>10 bar<td>12 bar{rows}</table>")
    assert (found.specs, found.variants) == ((), ())
