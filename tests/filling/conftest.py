import pytest

import specsift


def table(pairs):
    return "<table>" + "".join(f"<tr><td>{k}</td><td>{v}</td></tr>" for k, v in pairs) + "</table>"


@pytest.fixture
def page(tmp_path):
    """Saves a product's page with some pairs and further markup, and gives its path."""

    def save(name, pairs, more="", language="en"):
        path = tmp_path / f"{name.replace(' ', '-')}.html"
        body = f"<h1>{name}</h1><h2>Specifications</h2>{table(pairs.items())}{more}"
        path.write_text(f"<html lang={language}><meta charset=utf-8><title>{name}</title>{body}")
        return path

    return save


@pytest.fixture
def kettle(page):
    pairs = {"Power": "900 W", "Capacity": "1.7 l", "Colour": "Matt black", "Weight": "1.4 kg"}
    return page("Orla K2 Kettle", pairs | {"Timer": "No"})


@pytest.fixture
def filled(tmp_path):
    """Fills a sheet of CSV text, and gives its records."""

    def fill(text, *sources, **options):
        (tmp_path / "sheet.csv").write_text(text)
        return list(specsift.fill(tmp_path / "sheet.csv", sources, **options))

    return fill
