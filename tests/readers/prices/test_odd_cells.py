import specsift
from specsift import Html


def test_an_endless_number_is_no_unit():
    content = f"product,price,unit\nLeek,4.20,kg\nOnion,1.50,5.{'0' * 100_000}\n"
    leek, *_ = specsift.prices(Html(content.encode(), source="a.csv"))
    assert (leek.product, leek.unit) == ("Leek", "kg")
