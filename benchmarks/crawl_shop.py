"""A generated shop on loopback. Run as a script with a number of products, it prints its address.

Its product pages have the mean size of 292 real ones: 500 kB, of which 230 kB are scripts, with
2,300 elements and 370 links.
"""

import json
import random
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PER_PAGE = 24
_WORDS = (
    "quiet light steel compact garden kitchen travel studio classic modern solid bright soft warm "
    "daily outdoor handle cover motor filter frame cable stand case blade lamp kettle drill pump"
).split()
_KEYS = {
    "Weight": "kg",
    "Width": "mm",
    "Height": "mm",
    "Depth": "mm",
    "Power": "W",
    "Voltage": "V",
    "Capacity": "l",
    "Cable length": "m",
    "Noise level": "dB",
    "Speed": "rpm",
    "Torque": "Nm",
    "Battery capacity": "mAh",
    "Charging time": "min",
    "Warranty": "months",
    "Pressure": "bar",
    **dict.fromkeys(("Colour", "Material", "Finish", "Series", "Mounting"), ""),
}
_STYLING = "flex items-center justify-between gap-2 px-4 py-2 text-sm font-medium lg:px-6"
_ICON = f'<svg viewBox="0 0 24 24"><path d="{"M9.29 6.71a1 1 0 0 0 0 1.41L13.17 12z" * 8}"/></svg>'


def _words(seed: object, count: int) -> str:
    return " ".join(random.Random(str(seed)).choices(_WORDS, k=count))


def _menu(name: str, groups: int) -> str:
    entry = '<li class="{0}-item {1}"><a class="{1}" href="/c/{0}-{2}"><span>{3}</span>{4}</a></li>'
    entries = [
        entry.format(name, _STYLING, n, _words((name, n), 2).title(), _ICON)
        for n in range(10 * groups)
    ]
    lists = ("".join(entries[n : n + 10]) for n in range(0, len(entries), 10))
    return "".join(f'<div class="{name}-group"><div><ul>{part}</ul></div></div>' for part in lists)


_STATE = {f"message{n}": {"id": n, "text": _words(n, 9)} for n in range(1200)}
_CODE = "".join(
    f"function f{n}(a,b){{return a.map(c=>c*{n}+b).filter(Boolean)}};" for n in range(1700)
)
_TOP = f'<header><a href="/">Orla</a><nav>{_menu("menu", 29)}</nav></header>'
_BOTTOM = (
    f"<footer>{_menu('footer', 6)}</footer><script>{_CODE}</script>"
    f"<script>window.messages = {json.dumps(_STATE)}</script>"
)


def _page(title: str, main: str, head: str = "") -> str:
    head = f'<head><meta charset="utf-8"><title>{title} | Orla</title>{head}</head>'
    return f'<!doctype html><html lang="en">{head}<body>{_TOP}<main>{main}</main>{_BOTTOM}'


def _name(number: int) -> str:
    return f"Orla {_words(number, 2).title()} X{number}"


def _price(number: int) -> str:
    return f"{20 + number % 900}.90"


def _tile(number: int) -> str:
    return (
        f'<li class="tile"><a href="/p/{number}"><img src="/i/{number}.jpg" alt="">'
        f'<h3>{_name(number)}</h3></a><span class="price">£{_price(number)}</span>'
        f"<button>Add to basket {_ICON}</button></li>"
    )


def listing_page(page: int, total: int) -> str:
    """One page of the only category."""
    tiles = "".join(map(_tile, range((page - 1) * PER_PAGE, min(page * PER_PAGE, total))))
    onward = f'<a rel="next" href="/c/all?page={page + 1}">Next</a>' * (page * PER_PAGE < total)
    return _page("All", f'<h1>All</h1><ul>{tiles}</ul><nav class="pager">{onward}</nav>')


def product_page(number: int, total: int) -> str:
    """An offer in JSON-LD, twenty specifications, reviews and related products."""
    name, dice = _name(number), random.Random(number)
    offer = {"@type": "Offer", "price": _price(number), "priceCurrency": "GBP"}
    data = {"@context": "https://schema.org", "@type": "Product", "name": name, "offers": offer}
    values = {
        key: f"{dice.randrange(10, 9000) / 10} {unit}" if unit else dice.choice(_WORDS).title()
        for key, unit in _KEYS.items()
    }
    rows = "".join(f"<tr><th>{key}</th><td>{value}</td></tr>" for key, value in values.items())
    reviews = "".join(
        f'<article class="review"><div class="stars">{_ICON * 5}</div>'
        f"<h4>{_words((number, n), 3)}</h4><p>{_words((n, number), 60)}.</p></article>"
        for n in range(20)
    )
    related = "".join(_tile((number + n) % total) for n in range(1, 13))
    main = (
        f'<h1>{name}</h1><img src="/i/{number}.jpg" alt="{name}">'
        f'<p class="price">£{_price(number)}</p><button>Add to basket</button>'
        f"<p>{_words(number, 150)}.</p><h2>Specifications</h2><table>{rows}</table>"
        f'<section class="reviews"><h2>Reviews</h2>{reviews}</section>'
        f'<section><h2>Related products</h2><ul class="carousel">{related}</ul></section>'
    )
    script = json.dumps(data | {"sku": f"OR-{number}"})
    return _page(name, main, f'<script type="application/ld+json">{script}</script>')


def serve(total: int) -> None:
    """Serve until the process is ended."""

    class Answer(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            body = b""
            if self.path.startswith("/p/"):
                body = product_page(int(self.path[3:]), total).encode()
            elif self.path.startswith("/c/all"):
                body = listing_page(int(self.path.partition("=")[2] or 1), total).encode()
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            """Nothing is logged."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Answer) as server:
        print(f"http://127.0.0.1:{server.server_port}/c/all", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    serve(int(sys.argv[1]))
