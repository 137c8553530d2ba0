import specsift
from specsift import Html


def test_a_guessed_decimal_mark_is_told_of():
    rows = specsift.prices(Html(b"product;price\nOnion;12.251\nLeek;4.220\n", source="a.csv"))
    assert len(list(rows)) == 2
    assert any("prices such as 12.251 were read as 12.251" in note for note in rows.notes)


def test_an_endless_number_is_no_unit():
    content = f"product,price,unit\nLeek,4.20,kg\nOnion,1.50,5.{'0' * 100_000}\n"
    leek, *_ = specsift.prices(Html(content.encode(), source="a.csv"))
    assert (leek.product, leek.unit) == ("Leek", "kg")
