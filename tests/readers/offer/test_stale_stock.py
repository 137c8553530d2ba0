import pytest

import specsift

MARKUP = """<script type="application/ld+json">{"@type": "Product", "name": "Tarn Kettle",
"offers": {"price": "39.90", "availability": "https://schema.org/InStock"}}</script>"""


@pytest.mark.parametrize(
    ("shown", "availability"),
    [
        ("<p>Sold out</p>", "OutOfStock"),
        ("<p>Sold out</p><button>Add to cart</button>", "InStock"),
        ("<p hidden>Sold out</p>", "InStock"),
        ("<label>Red: sold out</label>", "InStock"),
    ],
)
def test_only_a_plain_notice_overrules_markup(shown, availability):
    page = specsift.Html(f"{MARKUP}<h1>Tarn Kettle</h1>{shown}")
    assert specsift.extract_one(page).availability == availability
