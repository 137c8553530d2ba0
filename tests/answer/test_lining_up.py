import specsift
from specsift import Product, Spec


def compared(*sheets):
    products = [
        Product(
            source=str(n), name=str(n), specs=tuple(Spec(key=k, value=v) for k, v in own.items())
        )
        for n, own in enumerate(sheets)
    ]
    return specsift.compare(products).rows


def test_keys_that_mean_the_same_share_a_row():
    (row,) = compared(
        {"Voc": "38 V"}, {"Open-circuit voltage": "41 V"}, {"Open circuit (Voc)": "37 V"}
    )
    assert [cell.text for cell in row.cells] == ["38 V", "41 V", "37 V"]


def test_a_minimum_and_a_maximum_do_not():
    assert len(compared({"Min. string voltage": "80 V"}, {"Max. string voltage": "600 V"})) == 2


def test_what_most_products_state_comes_first():
    rows = compared({"Weight": "2 kg", "Ripple": "3 mV"}, {"Ripple": "4 mV"}, {"Ripple": "5 mV"})
    assert [row.label for row in rows] == ["Ripple", "Weight"]


def test_no_value_stands_under_another_unit():
    (row,) = compared({"Power tolerance": "3 %"}, {"Power tolerance": "0~+5 (W)"})
    assert row.unit is None
