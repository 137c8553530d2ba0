"""The same sheet reads alike in every markup."""

import pytest

KETTLE = [("Capacity", "1.5 l"), ("Power", "2200 W"), ("Colour", "Slate"), ("Cord length", "75 cm")]
# Swahili, which the pool of known keys lacks.
UNKNOWN = [("Ujazo", "1.5 l"), ("Nguvu", "2200 W"), ("Rangi", "Kijivu"), ("Urefu wa waya", "75 cm")]

MARKUPS = {
    "table": ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    "row headers": ("<table>{}</table>", "<tr><th>{}:</th><td>{}</td></tr>"),
    "colon column": ("<table>{}</table>", "<tr><td>{}</td><td>:</td><td>{}</td></tr>"),
    "nested table": (
        "<table><tr><td><img src=a.jpg></td><td><table>{}</table></td></tr></table>",
        "<tr><td>{}</td><td>{}</td></tr>",
    ),
    "unclosed tags": ("<table>{}</table>", "<tr><td><b>{}<td>{}"),
    "dl": ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "list of spans": ("<ul>{}</ul>", "<li><span class=a>{}</span><span class=b>{}</span></li>"),
    "bold in list": ("<ul>{}</ul>", "<li><b>{}</b>: {}</li>"),
    "div rows": ("<div>{}</div>", "<div><div>{}</div><div>{}</div></div>"),
    "flat grid": ("<div>{}</div>", "<div class=k>{}</div><div class=v>{}</div>"),
    "span grid": ("<div>{}</div>", "<span class=k>{}</span><span class=v>{}</span>"),
    "headings": ("<div>{}</div>", "<h4>{}</h4><p>{}</p>"),
    "br run": ("<p>{}</p>", "{}: {}<br>"),
    "bold br run": ("<p>{}</p>", "<strong>{}:</strong> {}<br>"),
    "bullets": ("<div>{}</div>", "<p>• {}: {}</p>"),
    "dashes": ("<ul>{}</ul>", "<li>{} - {}</li>"),
    "equals signs": ("<ul>{}</ul>", "<li>{} = {}</li>"),
    "dotted leaders": ("<ul>{}</ul>", "<li>{} ........ {}</li>"),
    "wide colons": ("<ul>{}</ul>", "<li>{}\uff1a{}</li>"),
    "one line": ("<p>{}</p>", "{}: {} | "),
    "preformatted": ("<pre>{}</pre>", "{}: {}\n"),
    "hidden tab": ('<div hidden style="display:none"><dl>{}</dl></div>', "<dt>{}</dt><dd>{}</dd>"),
    "drawer": ('<div role="dialog"><dl>{}</dl></div>', "<dt>{}</dt><dd>{}</dd>"),
}


def written(markup, sheet):
    outer, row = MARKUPS[markup]
    return outer.format("".join(row.format(*pair) for pair in sheet))


@pytest.mark.parametrize("markup", MARKUPS)
def test_a_sheet_reads_in_any_markup(pairs, markup):
    assert pairs(written(markup, KETTLE)) == KETTLE


@pytest.mark.parametrize("markup", ["table", "dl", "div rows", "br run", "bold in list"])
def test_a_block_without_a_known_key_reads(pairs, markup):
    assert pairs(written(markup, UNKNOWN)) == UNKNOWN


def test_four_columns_hold_two_pairs_a_row(pairs):
    row = "<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>"
    rows = row.format(*KETTLE[0], *KETTLE[1]) + row.format(*KETTLE[2], *KETTLE[3])
    assert pairs(f"<table>{rows}</table>") == KETTLE


def test_keys_above_their_values(pairs):
    keys, values = zip(*KETTLE, strict=True)
    rows = f"<tr><th>{'<th>'.join(keys)}<tr><td>{'<td>'.join(values)}"
    assert pairs(f"<table>{rows}</table>") == KETTLE


def test_a_column_of_keys_beside_a_column_of_values(pairs):
    keys, values = zip(*KETTLE, strict=True)
    columns = f"<ul><li>{'<li>'.join(keys)}</ul><ul><li>{'<li>'.join(values)}</ul>"
    assert pairs(f"<div>{columns}</div>") == KETTLE


def test_a_unit_column_joins_the_value(pairs):
    table = """<table><tr><th>Parameter<th>Unit<th>Value
    <tr><td>Capacity<td>l<td>1.5<tr><td>Power<td>W<td>2200<tr><td>Colour<td>-<td>Slate</table>"""
    assert pairs(table) == [("Capacity", "1.5 l"), ("Power", "2200 W"), ("Colour", "Slate")]


def test_a_column_of_test_methods_stays_out(pairs):
    table = """<table><tr><th>Property<th>Test method<th>Value
    <tr><td>Density<td>ISO 1183<td>1.2 g/cm3<tr><td>Hardness<td>ISO 868<td>70 Shore A</table>"""
    assert pairs(table) == [("Density", "1.2 g/cm3"), ("Hardness", "70 Shore A")]


@pytest.mark.parametrize(
    "markup",
    [
        "<ul><li>Steel body</li><li>Quiet boil</li><li>Wide lid</li><li>Two filters</li></ul>",
        "<dl><dt>Shipping</dt><dd>£4.95</dd><dt>Returns</dt><dd>30 days</dd></dl>",
        "<h3>Is it loud?</h3><p>No, it hums.</p><h3>Can I descale it?</h3><p>Yes, monthly.</p>",
        "<table><tr><td>5 stars<td>71%<tr><td>4 stars<td>20%<tr><td>3 stars<td>9%</table>",
        "<h2>Downloads</h2><ul><li><a href=m.pdf>Manual</a> <span>PDF, 1.2 MB</span>"
        "<li><a href=c.pdf>Safety notes</a> <span>PDF, 90 kB</span></ul>",
        "",
    ],
)
def test_other_blocks_give_nothing(pairs, markup):
    assert pairs(markup) == []


@pytest.mark.parametrize("across", [2, 3])
def test_several_pairs_a_row_are_no_table_of_models(pairs, across):
    keys = "Model Ujazo Nguvu Weight Urefu Upana Height Kina Kasi Voltage Joto Muda".split()
    sheet = [(key, f"{n + 2}0 mm") for n, key in enumerate(keys) if n % 3 < across]
    cells = ["<td>{}<td>{}".format(*pair) for pair in sheet]
    rows = ("<tr>" + "".join(cells[n : n + across]) for n in range(0, len(cells), across))
    assert pairs(f"<table>{''.join(rows)}</table>") == sheet
