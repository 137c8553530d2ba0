import specsift

TEXT = "A steel kettle that boils a cup in a minute."
BODY = f"<h1>Tarn Kettle</h1><a id=description>Description</a><div class=description>{TEXT}</div>"


def description(html):
    return specsift.extract_one(specsift.Html(html)).description


def test_the_shown_description_serves_where_markup_has_none():
    assert description(BODY) == TEXT


def test_a_declared_description_comes_first():
    assert description(f'<meta name="description" content="Quiet.">{BODY}') == "Quiet."
