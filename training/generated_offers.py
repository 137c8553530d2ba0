"""Small shop pages with known answers, for the cases of which real pages have too few.

Their labels and class names are drawn from the word lists, so they come in many languages.
"""

import json
import random
from decimal import Decimal

from specsift.knowledge.words import shipped_words

_THINGS = "Kettle", "Desk Lamp", "Rucksack", "Drill", "Chair", "Blender", "Pump", "Headphones"
_SYLLABLES = "ar", "vo", "len", "ti", "mor", "ka", "dun", "el", "sa", "bri", "no", "wes"
_FILLERS = "Write a review", "Share", "Colour", "Quantity", "Compare", "Made to last for years."
_NOTICES = {
    None: [""],
    "in": ["In stock", "Auf Lager", "En stock"],
    "out": ["Sold out", "Out of stock", "Ausverkauft"],
    "ahead": ["Pre-order"],
    "back": ["On backorder"],
}
_DECLARED = {"in": "InStock", "out": "OutOfStock", "ahead": "PreOrder", "back": "BackOrder"}
_BUTTONS = {
    None: "",
    "live": "<button>Add to cart</button>",
    "control": '<input type="submit" value="Add to cart">',
    "hidden": "<div hidden><button>Add to cart</button></div>",
    "disabled": "<button disabled>Add to cart</button>",
}


def generate(count, seed=7):
    """So many `(html, answers)`, where the answers list each field's right values."""
    draw = random.Random(seed)
    return [_page(draw) if number % 10 else _makers_page(draw) for number in range(count)]


def _makers_page(draw):
    """A page without an offer, on a site whose name is the brand."""
    maker = _word(draw) + draw.choice(["", "", " Technology", " Electric Co., Ltd.", " Pumps"])
    code = f"{draw.choice(['AR', 'XK', 'TWM'])}-{draw.randrange(10, 900)}"
    name = draw.choice(
        [code, f"{code} {draw.choice(_THINGS)}", f"Industrial {draw.choice(_THINGS)}"]
    )
    title = draw.choice([" - ", " | "]).join([name, *draw.choice([[], [], ["Products"]]), maker])
    site = draw.choice(["", f'<meta property="og:site_name" content="{maker}">'])
    host = draw.choice(["", f'<link rel="canonical" href="https://{maker.split()[0]}.example/p">'])
    html = f"<title>{title}</title>{site}{host}<body><h1>{name}</h1><p>{_FILLERS[-1]}</p>"
    return html.encode(), {"name": [name], "brand": [maker, maker.split()[0]]}


def _page(draw):
    maker = _word(draw)
    name = f"{_word(draw)} {draw.choice(_THINGS)}{draw.choice(['', '', ' K2', ' XR-400'])}"
    item, offer = {}, {}
    prices, price = _prices(draw, offer)
    numbers, sku = _numbers(draw, item)
    stock_lines, stock = _stock(draw, offer)
    brand_line, brand = "", None
    if (way := draw.random()) < 0.15:
        brand_line, brand = f"<p>{_listed(draw, 'labels', 'brand')}: {maker}</p>", maker
    elif way < 0.3:
        item["brand"] = brand = maker
    elif way > 0.8:  # Nothing but its place says that a first word is a brand.
        name, brand = draw.choice([name, f"{_word(draw)} {name}"]), ""
    elif way > 0.65:
        brand = draw.choice(draw.choice([*shipped_words().table("brands", "known").values()]))
        name = (
            draw.choice(["", "", "2021 ", "Men's ", f"{draw.choice(_THINGS)} "]) + f"{brand} {name}"
        )
    elif way < 0.34:  # An accessory is not of the brand that it fits.
        fitted = draw.choice(shipped_words().table("brands", "known")["electronics"])
        name, brand = f"Cover {draw.choice(['for', 'für', 'pour'])} {fitted} {_word(draw)}", ""
    fillers = "".join(f"<p>{text}</p>" for text in draw.sample(_FILLERS, draw.randrange(4)))
    title = draw.choice([name, f"{name} | {_word(draw)} Shop"])
    heading = draw.choice(["h1"] * 8 + ["h2", "div"])
    banner = draw.choice(["", "", "", "<h1>Free returns all month</h1>", "<p>Welcome</p>"])
    head = f"<title>{title}</title>" if heading != "h1" or "h1" in banner or way < 0.85 else ""
    if item or offer:
        item |= {"@type": "Product", "name": name, "offers": offer}
        head += f'<script type="application/ld+json">{json.dumps(item)}</script>'
    body = (
        f"{banner}<{heading}>{name}</{heading}>{brand_line}{fillers}{prices}{stock_lines}{numbers}"
    )
    answers = {
        "name": [name],
        "price": [price],
        "sku": [sku],
        "stock": stock,
    }
    if brand is not None:
        answers["brand"] = [brand or None]
    return f'<html lang="en"><meta charset="utf-8">{head}<body>{body}'.encode(), answers


def _word(draw):
    return "".join(draw.sample(_SYLLABLES, draw.choice([2, 3]))).capitalize()


def _listed(draw, section, name):
    return draw.choice(shipped_words().table("offer", section)[name])


def _prices(draw, offer):
    """A box of prices, and the one that anybody pays now for the product."""
    price = Decimal(draw.randrange(500, 90000)) / 100
    form = draw.choice(["${:.2f}", "€{:.2f}", "{:.2f} €", "£{:.2f}"])
    named = draw.choice(["price", "price", ""])

    def line(factor, before="", after="", style="", tag="p"):
        amount = form.format(price * Decimal(factor))
        if draw.random() < 0.4 and tag == "p":
            amount = f"<span>{amount}</span>"
        return f'<{tag} class="{named} {style}">{before} {amount} {after}</{tag}>'

    def word(name):
        return _listed(draw, "price", name)

    def style(name):
        return f"price-{_listed(draw, 'styles', name)}"

    higher, lower = draw.uniform(1.1, 1.8), draw.uniform(0.6, 0.95)
    formers = [
        line(higher, tag=draw.choice(["s", "del"])),
        line(higher, word("former")),
        line(higher, style=style("former")),
        line(higher, word("regular")),
    ]
    fees = [
        line(draw.uniform(0.05, 1.5), word("other")),
        line(draw.uniform(0.05, 3), after=f"/{word('rates')}"),
        line(0.11, "10x"),
        line(draw.uniform(0.05, 0.4), style=style("other")),
        f"<div hidden>{line(higher)}</div>",
        f'<div class="{_listed(draw, "styles", "elsewhere")}"><p>Strap</p>{line(lower)}</div>',
    ]
    conditional = [
        line(lower, word("restricted")),
        line(lower, style=style("restricted")),
        line(2.7, "3 for"),
        line(1 / 1.2, after=word("untaxed")),
        line(1 / draw.choice([4, 6, 12]), after=f"/ {word('each')}"),
    ]
    own = draw.choice([line(1)] * 4 + [line(1, word("current")), line(1, after=word("taxed"))])
    lines, way = [own], draw.random()
    if way < 0.1:
        lines = [draw.choice(fees[:3] + formers[:1])]
        if way < 0.07:
            return lines[0], None
        offer["price"] = f"{price:.2f}"
    elif way < 0.14:
        lines, offer["price"] = [], f"{price:.2f}"
    elif way < 0.22:
        alone = [line(1, word("regular")), line(1, word("restricted")), line(1, after=word("each"))]
        lines = [draw.choice([*alone, line(1, after=word("untaxed"))])]
    elif way < 0.27:
        bare = draw.choice([f"{price:.2f}", f"{price:.2f}", f"{(price := price // 1)}"])
        return f'<p class="price">{bare}</p>', Decimal(bare)
    elif way < 0.35:
        reduced = [line(1, "Now"), line(1, style="price sale")]
        lines = [line(higher), draw.choice(reduced)]
        if way < 0.3:
            lines = [line(higher, after=f"{word('reduced')} {form.format(price)}")]
    elif way < 0.4:  # Markup that is stale, or has the former price.
        lines = [f'<p class="price">{form.format(price)}</p>', *formers[: draw.randrange(2)]]
        offer["price"] = f"{price * Decimal(higher):.2f}"
    elif way < 0.43:  # Where nothing tells two amounts apart, the first is the price.
        lines = [line(1, after=form.format(price * Decimal(draw.choice([lower, lower, higher]))))]
    elif way < 0.9:
        lines += draw.sample(formers + fees + 2 * conditional, draw.choice([1, 1, 2]))
        draw.shuffle(lines)
    if way > 0.4 and draw.random() < 0.25:
        offer["price"] = f"{price:.2f}"
    return "".join(lines), price


def _numbers(draw, item):
    """Lines with a product's numbers, and its SKU."""

    def code():
        return draw.choice(["", "", "AB-", "K"]) + str(draw.randrange(10, 10 ** draw.randint(3, 8)))

    sku, way = f"{code()}00", draw.random()
    others = [f"{_listed(draw, 'labels', kind)}: {code()}X1" for kind in ("mpn", "model")]
    others = draw.sample([*others, "EAN: 4006381333931"], draw.choice([0, 0, 1]))
    lines = "".join(f"<p>{line}</p>" for line in others)
    if way < 0.4:
        if way < 0.1:
            item["sku"] = f"{draw.getrandbits(24):x}"
        kind = "sku" if way < 0.3 else "reference"
        return f"<p>{_listed(draw, 'labels', kind)}: {sku}</p>{lines}", sku
    if way < 0.55:
        item["sku"] = sku = draw.choice([sku, "K2-1L", "A1"])
        return lines, sku
    if way < 0.62:
        return f'{lines}<input type="hidden" name="sku" value="{sku}">', sku
    return lines, None


def _stock(draw, offer):
    """A notice and a button, and the states that they may mean together with markup."""
    declared = draw.choice([None, None, None, None, "in", "out", "out", "ahead", "back"])
    notice = draw.choice([None, *_NOTICES, "out"])
    button = draw.choice([None, "live", *_BUTTONS])
    if declared:
        offer["availability"] = _DECLARED[declared]
    is_live = button in ("live", "control")
    if notice == "back" and (declared != "out" or is_live):
        states = ["back"]
    elif declared in ("in", "ahead"):
        states = ["out" if notice == "out" and not is_live else declared]
    elif declared:
        states = ["in" if declared == "out" and notice == "in" and is_live else declared]
    elif is_live:
        states = {"ahead": ["ahead"], "out": ["in", "out"]}.get(notice, ["in"])
    else:
        states = [notice]
    return f"<p>{draw.choice(_NOTICES[notice])}</p>{_BUTTONS[button]}", states
