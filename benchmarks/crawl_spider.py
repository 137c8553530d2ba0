"""The usual way to crawl: a Scrapy spider with the shop's selectors, extruct and `read_html`.

Run as a script with a category's address, `plain` or `tuned`, and a file, it writes one JSON line
a product. Tuned, extruct skips RDFa, Microformats and Dublin Core, which take most of its time.
"""

import io
import sys
from collections.abc import Iterator

import extruct
import pandas
import scrapy
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response


class Shop(scrapy.Spider):
    name = "shop"

    def parse(self, response: Response) -> Iterator[scrapy.Request]:
        yield from response.follow_all(css="li.tile > a", callback=self.product)
        yield from response.follow_all(css="a[rel=next]")

    def product(self, response: Response) -> dict[str, object]:
        options = {"syntaxes": ["json-ld", "microdata", "opengraph"]} if self.is_tuned else {}
        markup = extruct.extract(response.body, **options)
        tables = pandas.read_html(io.StringIO(response.text), flavor="lxml", displayed_only=False)
        return {
            "url": response.url,
            "markup": markup,
            "tables": [t.values.tolist() for t in tables],
        }


if __name__ == "__main__":
    url, manner, path = sys.argv[1:]
    settings = {"LOG_LEVEL": "ERROR", "ROBOTSTXT_OBEY": True, "TELNETCONSOLE_ENABLED": False}
    process = CrawlerProcess(settings | {"FEEDS": {path: {"format": "jsonlines"}}})
    process.crawl(Shop, start_urls=[url], is_tuned=manner == "tuned")
    process.start()
