"""The product's fields, each from the best witness: the markup, the page, or its address."""

import re
from collections.abc import Iterable
from urllib.parse import urljoin, urlsplit

from specsift.document import Element, text_of
from specsift.knowledge.words import packed, phrases, terms
from specsift.normalize import Money, format_amount
from specsift.normalize.money import local_currency
from specsift.readers.offer.labels import find_labelled
from specsift.readers.offer.prices import find_price
from specsift.readers.offer.scene import Scene
from specsift.readers.offer.stock import find_availability
from specsift.readers.offer.titles import agrees
from specsift.records import Product, Spec

_LANGUAGE = re.compile(r"[a-z]{2,3}(?![a-z])")
# A shop's number for a product, as addresses carry it.
_CODE_IN_ADDRESS = re.compile(r"(?<![A-Z\d])(?:[A-Z]{1,3}\d[A-Z\d]{5,10}|\d{5,13})(?![A-Za-z\d])")
# Shorter texts under a description's name are its heading or tab.
_SHORTEST_DESCRIPTION = 40
_LONGEST_DESCRIPTION = 5000


def read_offer(scene: Scene, specs: Iterable[Spec]) -> Product:
    """The record of the page's main product, without specifications."""
    claim, labelled = scene.claim, find_labelled(scene, specs)
    url, language = _address(scene), _language(scene)
    price = find_price(scene)
    brand = claim.brand or labelled.get("brand") or labelled.get("maker")
    return Product(
        source=scene.page.source,
        url=url,
        language=match[0] if (match := _LANGUAGE.match(language)) else None,
        name=scene.name,
        brand=brand,
        sku=_sku(scene, labelled, url),
        mpn=labelled.get("mpn") or claim.mpn,
        gtin=claim.gtin or labelled.get("gtin"),
        price=format_amount(price.amount) if price else None,
        currency=_currency(scene, price, url, language) if price else None,
        availability=find_availability(scene),
        category=claim.category or _category(scene, brand),
        image=_absolute(scene, url, claim.image or _image(scene)),
        description=claim.description or _description(scene),
    )


def _address(scene: Scene) -> str | None:
    if scene.page.url:
        return scene.page.url
    link = scene.page.select_one('link[rel="canonical"]')
    stated = (link.attr("href") if link else None), scene.markup.meta.get("og:url")
    return next((url.strip() for url in stated if url and _host(url.strip())), None)


def _host(url: str | None) -> str:
    try:
        parts = urlsplit(url or "")
        return (parts.hostname or "") if parts.scheme in ("http", "https") else ""
    except ValueError:
        return ""


def _absolute(scene: Scene, url: str | None, link: str | None) -> str | None:
    """The link made absolute where the page's address is known; only a web address is one."""
    if not link or _host(link):
        return link
    base = scene.page.select_one("base[href]")
    try:
        link = urljoin(urljoin(url or "", (base.attr("href") or "") if base else ""), link)
        return link if urlsplit(link).scheme in ("http", "https", "") else None
    except ValueError:
        return None


def _language(scene: Scene) -> str:
    root, meta = scene.page.select_one("html"), scene.markup.meta
    declared = root and (root.attr("lang") or root.attr("xml:lang"))
    language = declared or meta.get("content-language") or meta.get("og:locale") or ""
    return language.strip().lower().replace("_", "-")


def _currency(scene: Scene, price: Money, url: str | None, language: str) -> str | None:
    claimed = scene.claim.currency
    if claimed and (claimed in price.currencies or not price.currencies):
        return claimed
    return local_currency(price.currencies, _host(url), language)


def _sku(scene: Scene, labelled: dict[str, str], url: str | None) -> str | None:
    """What the page calls the product's number, else what markup or the order form does."""
    claim, plain = scene.claim, scene.outline.plain
    stated = [code for code in (claim.sku, claim.product_id) if code]
    shown = labelled.get("sku") or labelled.get("reference")
    if shown and ("sku" in labelled or not claim.sku or claim.sku not in plain):
        return shown
    return next((code for code in stated if code in plain), None) or next(iter(stated), None) or _ordered(scene, url)


def _ordered(scene: Scene, url: str | None) -> str | None:
    """The number that the order form sends, if its name or the page's address bears it out."""
    in_address = _CODE_IN_ADDRESS.findall(url.partition("?")[0][-300:]) if url else []
    for field in scene.page.select("input[type=hidden][value]"):
        value = (field.attr("value") or "").strip()
        named = packed(field.attr("name") or field.attr("id") or "") in terms("offer", "fields", "sku")
        if value in in_address or (named and 2 < len(value) < 40 and any(map(str.isdigit, value))):
            return value
    return None


def _category(scene: Scene, brand: str | None) -> str | None:
    """The last step of the breadcrumb trail before the product itself."""
    trail = scene.markup.trail()
    if not trail and (holder := scene.page.select_one("[class*=readcrumb], [aria-label*=readcrumb]")):
        trail = [" ".join(link.text.split()) for link in holder.select("a")]
    home = phrases("pages", "titles", "home")
    for number, step in reversed(list(enumerate(trail))):
        is_product = number == len(trail) - 1 and agrees(step, scene.name) and 2 * len(step) > len(scene.name or "")
        if step and not is_product and step not in home and step != brand and number + (len(trail) == 1):
            return step
    return None


def _image(scene: Scene) -> str | None:
    """The first picture that is captioned with the product's name."""
    outline = scene.outline
    for element, tag in enumerate(outline.tags):
        if tag == "img" and abs(outline.starts[element] - scene.anchor) < 40:
            picture: Element = outline.elements[element]
            caption = picture.attr("alt") or ""
            if 2 * len(caption) > len(scene.name or "") and agrees(caption, scene.name):
                links = (picture.attr(name) for name in ("data-src", "src"))
                if link := next((x for x in links if x and not x.startswith("data:")), None):
                    return link
    return None


def _description(scene: Scene) -> str | None:
    for element in scene.page.select("[id*=escription], [class*=escription]")[:5]:
        text = text_of(element)
        if _SHORTEST_DESCRIPTION <= len(text) <= _LONGEST_DESCRIPTION:
            return text.replace("\n", " ")
    return None
