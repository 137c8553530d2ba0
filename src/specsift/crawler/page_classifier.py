"""Whether a page that a crawl has reached is a product's, or leads to products."""

from collections.abc import Iterable
from urllib.parse import unquote

from specsift.crawler.request import CrawlRequest, PageRole
from specsift.crawler.url_rules import (
    is_beneath,
    is_home,
    is_off_topic,
    names_category,
    names_product,
)
from specsift.knowledge.words import Words
from specsift.normalize.codes import has_code
from specsift.readers.listings import Listing
from specsift.readers.listings.counters import has_counter
from specsift.records import MIN_SHEET_PAIRS, Product
from specsift.sources.sites.link_words import text_topics, url_topics
from specsift.sources.sites.urls import ending_of, segments_of, url_phrases

_NO_PRODUCT = ("listing", "error", "blocked", "scripted")


def has_whole_sheet(product: Product) -> bool:
    """Whether there is no need to look for the specifications on another page."""
    return len(product.specs) >= 2 * MIN_SHEET_PAIRS or any(
        model.specs for model in product.variants
    )


def is_surely_product(url: str, product: Product, request: CrawlRequest, words: Words) -> bool:
    """Whether the page shows a product of its own, whatever else it lists."""
    if request.listed and request.listed.price and request.role is PageRole.LISTED:
        return has_whole_sheet(product) or bool(product.price and (product.specs or product.sku))
    if names_category(url, words) and not (product.price and product.sku):
        return False
    return (
        has_whole_sheet(product)
        and not is_home(url, words)
        and _may_be_product(url, product, request, words)
    )


def is_listing_page(
    url: str, product: Product, listing: Listing, request: CrawlRequest, words: Words
) -> bool:
    """Whether a page is there for the products that it lists, and these are not merely related."""
    links = [record.url for record in listing.records if record.url]
    if not listing.records:
        return False
    if request.role in (PageRole.START, PageRole.NEXT_PAGE) or _most(
        is_beneath(link, url) for link in links
    ):
        return True
    if has_counter(listing.next_page or "", words) or (
        names_category(url, words) and not product.price
    ):
        return True
    prices = {record.price for record in listing.records if record.price}
    if request.listed and request.listed.price:  # a category's tile may say "from 99.00"
        names = {record.name for record in listing.records}
        is_other = request.listed.name not in names and not names_product(url, words)
        return request.listed.price in prices and is_other and not _has_facts(product)
    if prices or names_category(url, words):
        return not _has_facts(product) or product.price in prices
    has_peers = _most(_are_peers(link, url) for link in links)
    return not (_has_facts(product) or has_peers or has_code(product.name or ""))


def is_product(
    url: str, product: Product, request: CrawlRequest, links: Iterable[str], words: Words
) -> bool:
    """Whether a page that is neither surely a product's nor a listing is to give a record."""
    if request.role is PageRole.SPEC_PAGE or (request.listed and request.listed.price):
        return True
    if is_home(url, words) or not _may_be_product(url, product, request, words):
        return False
    if names_category(url, words) and not product.price:
        return False
    if _has_facts(product):
        return True
    # A maker's page with only prose and pictures is told by its place on the site.
    is_placed = names_product(url, words) or request.listed is not None
    is_numbered = has_counter("/".join(segments_of(url)[-2:]), words) and "page" in url.lower()
    below = (is_beneath(link, url) and not url_topics(link, words).specs for link in links)
    return is_placed and not is_numbered and not any(below)


def is_spec_page_of(link: str, url: str, words: Words) -> bool:
    """Whether a link that says "specifications" is to those of the product at `url`."""
    ours, theirs = segments_of(url), segments_of(link)
    if not ours or ours == theirs or len(theirs) > len(ours) + 1:
        return False
    return is_beneath(link, url) or (not names_category(url, words) and ours[-1] in unquote(link))


def _may_be_product(url: str, product: Product, request: CrawlRequest, words: Words) -> bool:
    if not (product.name or request.listed) or product.page_kind in _NO_PRODUCT:
        return False
    if product.page_kind == "article" and not names_product(url, words):
        return False
    if (
        not is_off_topic(url, words)
        or request.role is PageRole.START
        or url_topics(url, words).specs
    ):
        return True
    # "Cases", "video" and "tips" are also things to buy.
    is_offered = product.price and (product.sku or product.availability)
    return bool(is_offered) and not text_topics("".join(url_phrases(url)[-1:]), words).is_off_topic


def _has_facts(product: Product) -> bool:
    return bool(product.price or product.variants or len(product.specs) >= MIN_SHEET_PAIRS)


def _are_peers(link: str, url: str) -> bool:
    """Whether two pages lie alike in one part of the site, as related products do."""
    ours, theirs = segments_of(url), segments_of(link)
    is_as_deep = len(ours) == len(theirs) or bool(ending_of(url))
    is_near = len(ours) > 1 and ours[0] == "".join(theirs[:1])
    return is_near and is_as_deep and ending_of(link) == ending_of(url)


def _most(tests: Iterable[bool]) -> bool:
    results = list(tests)
    return 2 * sum(results) > len(results)
