import pytest

from specsift.document import Page
from specsift.readers.specs import read_sheet

SHOP = """<!doctype html><title>Tarn 2 Kettle</title>
<header><a href="/">Brightmoor</a>
<nav><a href="/k">Kitchen</a><a href="/g">Garden</a></nav></header>
<main><h1>Tarn 2 Kettle</h1>
<div class="buy"><p>Price: £39.90</p><p>Delivery: 2-3 working days</p>
<button>Add to basket</button></div>
<p>A <b>quiet</b> kettle with a <b>steel</b> body, for small kitchens and late nights.</p>
<section>{}</section>
<section class="reviews"><h2>Customer reviews</h2>
<div class="review"><b>Ines</b><p>Boils fast and pours well. I would buy it again!</p></div>
<div class="review"><b>Piotr</b><p>The lid is a little stiff, but it looks lovely.</p></div>
</section></main>
<footer><p>Phone: 01632 960 001</p><p>Opening hours: 9 to 5</p></footer>"""


@pytest.fixture(params=["bare", "in a shop"])
def page(request):
    """Makes a page of some markup, which stands alone or among the usual parts of a shop."""
    return lambda markup: Page(markup if request.param == "bare" else SHOP.format(markup), "page")


@pytest.fixture
def sheet(page):
    return lambda markup: read_sheet(page(markup))


@pytest.fixture
def pairs(sheet):
    return lambda markup: [(spec.key, spec.value) for spec in sheet(markup).specs]
