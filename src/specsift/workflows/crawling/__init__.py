"""A category, a site or a sitemap to its products."""

from specsift.workflows.crawling.crawler import Crawl, crawl

__all__ = ["Crawl", "crawl"]
