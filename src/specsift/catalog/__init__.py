"""The catalogue: one SQLite file of products, their sources and their history."""

from specsift.catalog.catalog import Catalog
from specsift.catalog.entries import Observation
from specsift.catalog.file import CatalogError
from specsift.catalog.query import Selection

__all__ = ["Catalog", "CatalogError", "Observation", "Selection"]
