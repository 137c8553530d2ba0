"""How a page presents itself and its product: address, language, picture, text, category."""

from urllib.parse import urljoin, urlsplit

from specsift.document import Element, Page, text_of
from specsift.knowledge.folding import packed
from specsift.readers.markup import Markup
from specsift.readers.offer.headline import SAME_NAME, likeness

_TRAILS = ":is(ol, ul, nav, div)[class*=readcrumb]"
# With more links than this, the element is a page section that merely has a trail in it.
_MAX_STEPS = 10
# A last step that shares this much with the product's name is the product, not its category.
_OWN_STEP = 0.8
# The product's picture comes before those of other products, which may be thousands.
_MAX_PICTURES = 60
# The product's description comes before other products', and is longer than its own heading.
_MAX_DESCRIPTIONS, _MIN_DESCRIPTION = 4, 40


def read_url(page: Page, markup: Markup) -> str | None:
    """The address that the page was fetched from, or else the one that it gives as its own."""
    if page.url:
        return page.url
    link = page.select_one("link[rel=canonical][href]")
    stated = (link.attr("href") if link else None, markup.meta.get("og:url"))
    addresses = (_absolute(address, None) for address in stated if address)
    return next((address for address in addresses if host_of(address)), None)


def read_locale(page: Page, markup: Markup) -> str:
    """The page's declared language tag, such as `de-at`, or ""."""
    root = page.select_one("html")
    declared = root and (root.attr("lang") or root.attr("xml:lang"))
    tag = declared or markup.meta.get("content-language") or markup.meta.get("og:locale") or ""
    tag = tag.strip().lower().replace("_", "-")
    language = tag.partition("-")[0]
    return tag if len(language) in (2, 3) and language.isalpha() else ""


def host_of(url: str | None) -> str:
    """An address's host name, or "" if it has none or is malformed."""
    try:
        return urlsplit(url or "").hostname or ""
    except ValueError:
        return ""


def read_image(page: Page, declared: str | None, name: str | None, url: str | None) -> str | None:
    """The picture that markup names, or else the first whose alternative text is the product."""
    address = declared or (_named_picture(page, name) if name else None)
    return _absolute(address, url) if address else None


def read_description(page: Page, declared: str | None) -> str | None:
    """The description that markup gives, or else the first paragraphs that are named as one."""
    if declared:
        return declared
    for element in page.select("[id*=escription], [class*=escription]")[:_MAX_DESCRIPTIONS]:
        if not element.select_one("h1, table, dl, form"):
            text = text_of(element).replace("\n", " ")
            if len(text) >= _MIN_DESCRIPTION:
                return text
    return None


def read_trail(page: Page, markup: Markup) -> list[str]:
    """The steps of the breadcrumb trail, outermost first."""
    steps = markup.trail()
    if not steps and (trail := page.select_one(_TRAILS)):
        links = trail.select("a")
        steps = [" ".join(link.text.split()) for link in links] if len(links) <= _MAX_STEPS else []
    return [step for step in steps if step]


def read_category(page: Page, markup: Markup, name: str | None, url: str | None) -> str | None:
    """The breadcrumb trail between the home page and the product, joined by " > "."""
    steps = read_trail(page, markup)
    site = packed(host_of(url) + markup.meta.get("og:site_name", ""))
    if steps and (
        steps[0] in page.words.phrases("pages", "titles", "home") or packed(steps[0]) in site
    ):
        del steps[0]
    if steps and name and 2 * len(steps[-1]) > len(name) and likeness(steps[-1], name) >= _OWN_STEP:
        steps.pop()
    return " > ".join(steps) or None


def _named_picture(page: Page, name: str) -> str | None:
    opening = name[: len(name) // 2].lower()
    for picture in page.select("img[alt]")[:_MAX_PICTURES]:
        alt = picture.attr("alt") or ""
        if (
            opening in alt.lower()
            and likeness(alt, name) > SAME_NAME
            and (found := _source(picture))
        ):
            return found
    return None


def _source(picture: Element) -> str | None:
    sources = (picture.attr(name) for name in ("data-src", "src"))
    return next((s for s in sources if s and not s.lstrip().startswith("data:")), None)


def _absolute(address: str, base: str | None) -> str:
    address = address.strip()
    if address.startswith(("https://", "http://")):
        return address
    try:
        return urljoin(base or ("https:" if address.startswith("//") else ""), address)
    except ValueError:
        return address
