"""The catalogue: one SQLite file of products, their sources and their history."""

from specsift.catalog.catalog import Catalog
from specsift.catalog.file import CatalogError
from specsift.catalog.query import Selection
from specsift.catalog.source_rows import Observation

__all__ = ["Catalog", "CatalogError", "Observation", "Selection"]
