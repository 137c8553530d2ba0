"""What a crawl makes of each page: the products that it gives, and the pages to fetch next."""

from specsift.navigate.crawling.errands import Errand, Find, Pages, Role, Visit, pages_of
from specsift.navigate.crawling.scout import Scout
from specsift.navigate.crawling.templated import TemplateScout

__all__ = ["Errand", "Find", "Pages", "Role", "Scout", "TemplateScout", "Visit", "pages_of"]
