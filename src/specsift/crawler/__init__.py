"""What a crawl makes of each page: the products that it gives, and the pages to fetch next."""

from specsift.crawler.page_handler import Scout
from specsift.crawler.requests import Errand, Find, Pages, Role, Visit, pages_of
from specsift.crawler.template_handler import TemplateScout

__all__ = ["Errand", "Find", "Pages", "Role", "Scout", "TemplateScout", "Visit", "pages_of"]
