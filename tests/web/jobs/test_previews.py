import pytest

from specsift import FindOptions
from specsift.batch.reading import PartReader
from specsift.batch.session import Session
from specsift.web.advice import in_workbench_terms
from specsift.web.jobs.job import Order
from specsift.web.jobs.previews import encodings_of, is_table, kind_of, preview_of
from specsift.web.services.context import AppContext
from specsift.web.services.job_requests import uploaded

CONTEXT = AppContext(session=Session(), reader=PartReader(), find=FindOptions())
PRICES = "Date,Market,Product,Price\n{},Leeds,Apples,1.20\n{},Leeds,Apples,1.30"


@pytest.mark.parametrize(
    ("table", "kind"),
    [
        ("Maker,Model\nOrla,K1", "list"),
        ("Maker,Model,Shelf,Buyer\nOrla,K1,A4,Ann\nOrla,K2,B1,Bo", "list"),
        ("Hersteller;Modell;Menge;Projekt;Raum\nOrla;K1;4;Umbau;2.14", "list"),
        ("Maker,Model,Weight (kg),Power (W)\nOrla,K1,,", "list"),
        ("Maker,Model,Weight (kg),Power (W)\nOrla,K1,1.4,900", "products"),
        ("Brand,Name,Price\nOrla,K1,20.00", "products"),
        (
            "SKU,Product,Price,Date\n1001,Fan F5,20,2027-01-02\n1002,Fan F6,25,2027-01-03",
            "products",
        ),
        ("Product,Price,Weight,Power,Date\nFan F5,20,2 kg,40 W,2027-01-02", "products"),
        ("Date,Market,Brand,Product,Price,Unit\n2027-01-02,Leeds,Orla,Flour,1.20,kg", "prices"),
        (
            "Date,Brand,Product,Price\n2027-01-02,Orla,Flour,1.2\n2027-01-03,Orla,Flour,1.3",
            "prices",
        ),
        (PRICES.format("2027-01-02", "2027-01-03"), "prices"),
    ],
)
def test_a_table_goes_to_its_reader(table, kind):
    assert kind_of(uploaded("a.csv", table.encode()), CONTEXT) == kind


def test_only_tables_are_asked_about(examples):
    names = "pages/drill.html", "datasheet.pdf", "crawl.warc.gz", "accidents/reports.jsonl"
    for name in (*names, "supplier.csv"):
        assert is_table(uploaded(name, (examples / name).read_bytes())) == (name not in names)


@pytest.mark.parametrize(
    ("days", "choices"),
    [
        (("03/04/2027", "04/04/2027"), {"dmy": "3 April 2027", "mdy": "4 March 2027"}),
        (("03/04/2027", "13/04/2027"), {}),
        (("2027-04-03", "2027-04-04"), {}),
    ],
)
def test_the_order_of_dates_is_asked_only_if_it_is_open(days, choices):
    file = uploaded("a.csv", PRICES.format(*days).encode())
    assert preview_of(file, Order(kind="prices"), CONTEXT).questions.get("dates", {}) == choices


def test_dates_and_decimals_may_both_be_asked():
    file = uploaded("a.csv", b"Date;Market;Product;Price\n03/04/2027;Leeds;Apples;1.250")
    assert kind_of(file, CONTEXT) == "prices"
    questions = preview_of(file, Order(kind="prices"), CONTEXT).questions
    assert (list(questions), questions["decimal"][","]) == (["dates", "decimal"], "1250")


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8", "utf-16"])
def test_encodings_are_offered_only_for_what_is_not_unicode(encoding):
    samples = encodings_of(uploaded("a.csv", "Name,Price\nŁódź,1".encode(encoding)))
    assert ("Łódź,1" in samples.values()) if encoding == "cp1250" else samples == {}


@pytest.mark.parametrize(
    ("message", "told"),
    [
        ("check the name, or give another --site", "check the name, or give another site"),
        ("add --dates dmy or --dates mdy", "choose which among the job's options"),
        ("try --render or --template", "try the server's option --render"),
        ("https://a.example/x--render failed", "https://a.example/x--render failed"),
    ],
)
def test_advice_names_only_what_the_workbench_has(message, told):
    assert in_workbench_terms(message) == told
