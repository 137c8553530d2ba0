"""A small shop on loopback, whose stock a test may change."""

from urllib.parse import parse_qs, urlsplit

import pytest

import specsift

TREES = "Ash Elm Oak Fir Yew Box Bay Fig Lime Pine Teak Plum".split()
PER_PAGE = 4


class Shop:
    """`/lamps` lists `prices` four a page. `extra` is on every page, and `suffix` on every link."""

    def __init__(self, site, count=10):
        self.site, self.url = site, f"{site.url}/lamps"
        self.prices, self.powers, self.extra, self.suffix = {}, {}, "", ""
        site.script("/lamps?", self._list)
        for number in range(count):
            self.stock(TREES[number] if number < len(TREES) else f"N{number}", 20 + number)

    @property
    def names(self):
        return [f"{name} Lamp" for name in self.prices]

    @property
    def products_seen(self):
        return [path.partition("?")[0] for path in self.site.paths if path.startswith("/p/")]

    def stock(self, name, price):
        self.prices[name], self.powers[name] = price, price + 20
        self.site.routes[f"/p/{name}?"] = [lambda handler: handler.reply(200, self.detail(name))]

    def page(self, title, body):
        head = f"<!doctype html><html lang=en><meta charset=utf-8><title>{title}</title>"
        return f"{head}<body><main><h1>{title}</h1>{body}</main>{self.extra}"

    def detail(self, name):
        """The page has no price: only the listing does."""
        pairs = {"Power": f"{self.powers[name]} W", "Voltage": "230 V", "Colour": "Grey"}
        pairs |= {"Weight": "1.4 kg", "Height": "40 cm", "Material": f"{name} wood"}
        rows = "".join(f"<tr><td>{key}</td><td>{value}</td></tr>" for key, value in pairs.items())
        return self.page(f"{name} Lamp", f"<h2>Specifications</h2><table>{rows}</table>")

    def tiles(self, names):
        return "<ul>{}</ul>".format(
            "".join(
                f'<li class="tile"><a href="/p/{name}{self.suffix}"><img src="/i/{name}.jpg">'
                f"<h3>{name} Lamp</h3></a><b>£{self.prices[name]}.00</b></li>"
                for name in names
            )
        )

    def listing(self, page):
        shown = list(self.prices)[PER_PAGE * (page - 1) : PER_PAGE * page]
        onward = f'<a rel="next" href="/lamps?page={page + 1}">Next</a>'
        return self.page("Lamps", self.tiles(shown) + onward * (PER_PAGE * page < len(self.prices)))

    def _list(self, handler):
        page = parse_qs(urlsplit(handler.path).query).get("page", ["1"])[0]
        handler.reply(200, self.listing(int(page)))


@pytest.fixture
def shop(site):
    return Shop(site)


@pytest.fixture
def crawl(quick):
    """All records of a crawl that does not pause."""
    return lambda *url, **options: list(specsift.crawl(*url, fetch=quick(), **options))


@pytest.fixture
def names(crawl):
    """The name of each product of a crawl, and the code of each failure."""
    return lambda *url, **options: [
        getattr(record, "code", None) or record.name for record in crawl(*url, **options)
    ]
