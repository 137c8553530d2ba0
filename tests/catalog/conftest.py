import pytest

from specsift.catalog import Catalog
from specsift.catalog.writer import CatalogWriter
from specsift.knowledge.domain import load_domain
from specsift.normalize.products import typed
from specsift.records import Product, Spec


@pytest.fixture
def db(tmp_path):
    return tmp_path / "shop.db"


@pytest.fixture
def catalog(db):
    with Catalog(db, "create") as catalog:
        yield catalog


@pytest.fixture
def record():
    """Makes a typed record. A source such as `shop.example/k100` is a URL."""

    def record(source, name="Orla K100 Kettle", specs=None, kind=Product, **fields):
        url = None if "." not in source.partition("/")[0] or "#" in source else f"https://{source}"
        specs = {"Weight": "1.4 kg", "Power": "900 W"} if specs is None else specs
        pairs = tuple(Spec(key=key, value=value) for key, value in specs.items())
        fields = {"url": url, "brand": "Orla", "language": "en"} | fields
        return typed(kind(source=url or source, name=name, specs=pairs, **fields), load_domain())

    return record


@pytest.fixture
def put(catalog, record):
    """Stores a record in a run of its own, and gives its product's id."""
    return lambda *args, **fields: CatalogWriter(catalog).store([record(*args, **fields)])[0].id
