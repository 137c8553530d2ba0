"""specsift inside Scrapy: the crawler fetches, and specsift reads each page.

scrapy runspider examples/spider.py -a start=http://127.0.0.1:8001/ -O products.jsonl
"""

from urllib.parse import urlsplit

import scrapy
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor

import specsift


class ProductSpider(scrapy.Spider):
    """Follows the links within one site, and yields a record for each page with specifications."""

    name = "products"
    custom_settings = {"ROBOTSTXT_OBEY": True}  # noqa: RUF012

    def __init__(self, start, **settings):
        super().__init__(**settings)
        self.start_urls = [start]
        self.links = LinkExtractor(allow_domains=[urlsplit(start).netloc])

    def parse(self, response):
        if not isinstance(response, HtmlResponse):
            return
        try:
            product = specsift.extract_one(specsift.Html(response.text, response.url))
        except specsift.InputError as error:
            self.logger.warning("%s", error)
        else:
            if product.specs or product.variants:
                yield specsift.to_dict(product)
        yield from response.follow_all(self.links.extract_links(response))
