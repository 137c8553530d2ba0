import pytest

from specsift.document import Page
from specsift.readers.listings import read_listing

NAMES = ["Ash Lamp", "Elm Lamp", "Oak Lamp", "Fir Lamp", "Yew Lamp", "Box Lamp", "Bay Lamp"]
TILE = (
    '<li class="card"><a href="/p/{slug}"><img src="/i/{slug}.jpg" alt=""></a>'
    '<h3><a href="/p/{slug}">{name}</a></h3><span class="price">€{price}</span></li>'
)


@pytest.fixture
def tiles():
    """Fills a template once for each of some products, which cost 20, 21, 22 and so on."""

    def fill(template=TILE, count=4, first=0):
        names = NAMES + [f"Lamp {n}" for n in range(len(NAMES), first + count)]
        return "".join(
            template.format(name=names[n], slug=names[n].lower().replace(" ", "-"), price=20 + n)
            for n in range(first, first + count)
        )

    return fill


@pytest.fixture
def read():
    return lambda html, url=None, after=None: read_listing(Page(html, "page.html", url), after)


@pytest.fixture
def found(read):
    """The name, link and price of each record of a page."""
    return lambda html: [(record.name, record.url, record.price) for record in read(html).records]


@pytest.fixture
def lamps():
    """What `found` gives for so many tiles."""
    return lambda count=4, priced=True: [
        (name, "/p/" + name.lower().replace(" ", "-"), str(20 + n) if priced else None)
        for n, name in enumerate(NAMES[:count])
    ]
