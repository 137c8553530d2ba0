"""A small shop whose sheet can be set in many kinds of markup."""

import pytest

from specsift.document import Page


def _each(pattern, around="{}"):
    return lambda pairs: around.format("".join(pattern.format(*pair) for pair in pairs))


def _two_a_row(pairs):
    cells = [f"<td>{key}</td><td>{value}</td>" for key, value in pairs]
    rows = ("".join(cells[n : n + 2]) for n in range(0, len(cells), 2))
    return "<table class=specs>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


MARKUP = {
    "table": _each("<tr><th>{}</th><td>{}</td></tr>", "<table class=specs>{}</table>"),
    "bare table": _each("<tr><td>{}</td><td>{}</td></tr>", "<table>{}</table>"),
    "two pairs a row": _two_a_row,
    "dl": _each("<dt>{}</dt><dd>{}</dd>", "<dl class=specs>{}</dl>"),
    "divs": _each(
        "<div class=row><div class=k>{}</div><div class=v>{}</div></div>", "<div>{}</div>"
    ),
    "flat divs": _each("<div>{}</div><div>{}</div>", "<div class=grid>{}</div>"),
    "list": _each("<li>{}: {}</li>", "<ul class=specs>{}</ul>"),
    "bold lines": _each("<b>{}:</b> {}<br>", "<p class=specs>{}</p>"),
    "lines": _each("{}: {}<br>", "<p class=specs>{}</p>"),
}


@pytest.fixture(params=MARKUP)
def any_markup(request):
    return MARKUP[request.param]


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def shop_page():
    def make(body, name="Orla Kettle"):
        return Page(
            f"<title>{name}</title><div class=top><a href=/>Home</a><a href=/c>Cart</a></div>"
            f"<main><h1>{name}</h1><p>A quiet machine for the kitchen.</p><h2>Specifications</h2>"
            f"{body}</main><div class=hours><h3>Opening hours</h3><table class=days>"
            "<tr><td>Monday</td><td>9 to 5</td></tr><tr><td>Friday</td><td>9 to 1</td></tr>"
            "</table></div>",
            "page.html",
        )

    return make
