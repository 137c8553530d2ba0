import specsift

TABLE = """<h1>Tarn kettles</h1><table><tr><th>Model<th>Item no.<th>Capacity<th>Weight<th>Price
<tr><td>Tarn 1<td>004101<td>1 l<td>700 g<td>29,90 €<tr><td>Tarn 2<td>004102<td>2 l<td>940 g<td>-"""


def test_each_model_has_its_own_number_and_price():
    product = specsift.extract_one(specsift.Html(TABLE))
    assert [(v.name, v.sku, v.price, v.currency) for v in product.variants] == [
        ("Tarn 1", "004101", "29.90", "EUR"),
        ("Tarn 2", "004102", None, None),
    ]
    assert [spec.key for spec in product.variants[0].specs] == ["Item no.", "Capacity", "Weight"]


def test_no_model_lends_the_page_its_number():
    assert specsift.extract_one(specsift.Html(TABLE)).sku is None
