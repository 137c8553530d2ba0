"""A model's page that leaves its specifications to a PDF."""

import pytest


@pytest.fixture
def sheet(pdf):
    """Makes a data sheet under a title. Tests tell sheets apart by their `power`."""

    def make(title, power="900 W"):
        rows = [("Power", power), ("Capacity", "1.7 l"), ("Weight", "1.4 kg")]
        return type(pdf)().text(50, 50, title, size=20).rows([50, 200], 100, rows).save()

    return make


def bare_page(site, *links):
    site.page("/", "Orla", links=[("/k100", "K100"), *((f"/p/{n}", "More") for n in range(9))])
    return site.page("/k100", "K100", links=links)


@pytest.mark.parametrize(
    ("path", "text"),
    [("/files/7.pdf", "Datenblatt"), ("/files/K100.pdf", "Download"), ("/get?id=7", "Data sheet")],
)
def test_the_specifications_come_from_the_data_sheet(site, find, sheet, path, text):
    page, url = bare_page(site, (path, text)), site.add(path, sheet("Orla K100"))
    record = find("K100")
    assert (record.source, record.specs[0].value) == (page, "900 W")
    assert record.specs[0].where == f"page 1 of {url}"
    assert record.notes == (f"The specifications are from the data sheet {url}",)
    assert site.paths[-1] == path


def test_a_page_with_specifications_needs_no_data_sheet(site, find):
    site.page("/", "Orla", links=[("/k100", "K100")])
    site.product("/k100", "K100", links=[("/k100.pdf", "Data sheet")])
    assert find("K100").specs
    assert "/k100.pdf" not in site.paths


@pytest.mark.parametrize("path", ["/sheet.pdf", "/k100.pdf"])
@pytest.mark.parametrize("sibling", ["K200", "K100S", "K100 Pro"])
def test_a_siblings_data_sheet_is_not_taken(site, find, sheet, path, sibling):
    bare_page(site, (path, "Data sheet"))
    url = site.add(path, sheet(f"Orla {sibling}"))
    record = find("K100")
    assert not record.specs
    assert record.notes[-1] == f"The data sheet {url} does not seem to be this model's."


def test_manuals_and_siblings_sheets_are_not_fetched(site, find, sheet):
    others = [("/k100-manual.pdf", "K100 manual"), ("/k200.pdf", "K200 data sheet")]
    bare_page(site, *others, ("/k100-sds.pdf", "Safety data sheet"), ("/7.pdf", "Data sheet"))
    site.add("/7.pdf", sheet("K100"))
    assert find("K100").specs
    assert [path for path in site.paths if path.endswith(".pdf")] == ["/7.pdf"]


@pytest.mark.parametrize(("models", "values"), [("K200 K100", ["2 kW", "6 kg"]), ("K200 K300", [])])
def test_of_a_sheet_of_several_models_only_its_own_column(site, find, pdf, models, values):
    rows = [("Model", *models.split()), ("Power", "1 kW", "2 kW"), ("Weight", "5 kg", "6 kg")]
    rows.append(("Width", "20 cm", "30 cm"))
    bare_page(site, ("/series.pdf", "Data sheet"))
    site.add(
        "/series.pdf", pdf.text(50, 50, "Kettles", size=20).rows([50, 200, 300], 99, rows).save()
    )
    record = find("K100")
    assert ([spec.value for spec in record.specs[:2]], record.variants) == (values, ())


def test_a_sheet_that_cannot_be_read_is_noted(site, find):
    page = bare_page(site, ("/k100.pdf", "Data sheet"))
    site.add("/k100.pdf", b"%PDF-1.4")
    record = find("K100")
    assert record.source == page
    assert "damaged" in record.notes[-1]


def test_a_sheet_on_another_site_is_named_and_not_fetched(site, other_site, find, sheet):
    url = other_site.add("/k100.pdf", sheet("K100"))
    bare_page(site, (url, "Data sheet"))
    assert url in find("K100").notes[-1]
    assert not other_site.seen
