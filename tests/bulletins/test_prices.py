import gzip
import sqlite3
from contextlib import closing
from datetime import date

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift.errors import UsageError
from specsift.records import Failure, PriceRow

HEAD = "product,market,date,price\n"


def read(content, name="prices.csv", **options):
    return list(specsift.prices(specsift.Html(content.encode(), source=name), **options))


def brief(records, *fields):
    return [
        tuple(getattr(record, field) for field in fields or ("product", "price"))
        for record in records
        if isinstance(record, PriceRow)
    ]


def table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def stored(db):
    with closing(sqlite3.connect(db)) as connection:
        return sorted(price for (price,) in connection.execute("SELECT price FROM prices"))


def test_a_file_without_headings_is_known_by_its_contents():
    (row, _) = read(
        "香菜,2.80,2014/1/1,汾阳市晋阳批发市场,山西\n大葱,3,2014/1/2,汾阳市晋阳批发市场,山西\n",
        unit="元/公斤",
    )
    assert row == PriceRow(
        source="prices.csv",
        product="香菜",
        market="汾阳市晋阳批发市场",
        region="山西",
        date="2014-01-01",
        price="2.80",
        unit="公斤",
        currency="CNY",
        where="B1",
    )


def test_options_fill_in_only_what_no_column_says():
    options = {"market": "Pune", "date": "2027-01-31", "currency": "INR", "unit": "kg"}
    rows = read("item,market,rate\nOnion,Agra,20\nOkra,,35\n", **options)
    assert brief(rows, "market", "date", "currency", "unit") == [
        ("Agra", "2027-01-31", "INR", "kg"),
        ("Pune", "2027-01-31", "INR", "kg"),
    ]


def test_a_file_of_one_product_needs_its_name():
    text = "date,price\n2027-01-02,5.5\n"
    assert "--product" in read(text)[0].error
    assert brief(read(text, product="Leek")) == [("Leek", "5.50")]


def test_unreadable_rows_are_named_and_the_rest_is_read():
    rows = "Leek,A,2027-01-02,ask\nKale,A,2027-01-02,2\n,A,2027-01-02,3\nOkra,A,soon,4\n"
    records = read(f"{HEAD}{rows}Pea,A,2027-01-02,1,200\nYam,A,2027-01-02,6\n")
    assert brief(records) == [("Kale", "2"), ("Yam", "6")]
    assert [r.error.partition(";")[0] for r in records if isinstance(r, Failure)] == [
        "prices.csv#row=2: 'ask' is no price",
        "prices.csv#row=4: it names no product",
        "prices.csv#row=5: 'soon' is no date",
        "prices.csv#row=6: it has more cells than the table has columns",
    ]


def test_rows_without_a_price_are_counted_and_are_no_failure():
    text = f"{HEAD}Leek,A,2027-01-02,2\nKale,A,2027-01-02,-\nOkra,A,2027-01-02,0\n"
    run = specsift.prices(specsift.Html(text.encode(), source="a.csv"))
    assert brief(run) == [("Leek", "2")]
    assert (run.failures, run.notes) == (0, ["a.csv: 2 rows have no price, the first at row=3"])


def test_rows_before_a_broken_one_are_kept():
    records = read(f'{HEAD}Leek,A,2027-01-02,2\n"Kale,A,2027-01-02,3\nOkra,A')
    assert brief(records) == [("Leek", "2")]
    assert records[-1].code == "corrupt"


def test_a_date_far_down_settles_the_order():
    rows = read(HEAD + "Leek,A,01/02/2027,2\n" * 500 + "Leek,A,01/13/2027,3\n")
    assert (rows[0].date, rows[-1].date) == ("2027-01-02", "2027-01-13")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("year,month,day,product,price\n2027,1,5,Leek,2\n", ("Leek", "2027-01-05", "2")),
        ("month,year,product,price\nMarch,2027,Leek,2\n", ("Leek", "2027-03-01", "2")),
        ("date,product,price\n46392,Leek,2\n", ("Leek", "2027-01-05", "2")),
        ("Produkt;Datum;Preis\nLauch;05.01.2027;1.250,5\n", ("Lauch", "2027-01-05", "1250.50")),
        ("product,2026,2027\nLeek,2,3\n", ("Leek", "2026-01-01", "2")),
        ("2027年1月5日菜价\n品名 价格\n白菜 1.2\n萝卜 0.8\n", ("白菜", "2027-01-05", "1.20")),
    ],
)
def test_forms_of_files(text, expected):
    assert brief(read(text), "product", "date", "price")[0] == expected


def test_a_workbook_with_merged_cells_and_a_sheet_for_each_market(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Compiled weekly")
        sheet = book.add_worksheet("Pune Market")
        sheet.merge_range("A1:A2", "Commodity")
        sheet.merge_range("B1:C1", "Price (₹/kg)")
        sheet.merge_range("D1:D2", "Date")
        sheet.write_row("B2", ["Min", "Max"])
        sheet.write_row("A3", ["Saffron", 1.125, 2.375])
        sheet.write("D3", date(2027, 1, 5), book.add_format({"num_format": "dd/mm/yyyy"}))
    rows = specsift.prices(tmp_path / "a.xlsx")
    assert brief(rows, "market", "date", "low", "high", "currency", "where") == [
        ("Pune Market", "2027-01-05", "1.125", "2.375", "INR", "'Pune Market'!B3")
    ]


def test_a_folder_gives_its_pages_and_tables_and_one_bad_file_ends_nothing(tmp_path):
    (tmp_path / "a.html").write_text(table("Product|Price", "Leek|2"))
    (tmp_path / "b.csv").write_text("")
    (tmp_path / "c.csv.gz").write_bytes(gzip.compress(b"product,price\nKale,3\n"))
    records = list(specsift.prices(tmp_path))
    assert brief(records) == [("Leek", "2"), ("Kale", "3")]
    assert records[1].code == "empty"


def test_loading_again_adds_nothing_and_a_correction_replaces(tmp_path):
    db, file = tmp_path / "a.db", tmp_path / "a.csv"
    news = []
    for price in "2", "2", "2.5":
        file.write_text(f"{HEAD}Leek,A,2027-01-02,{price}\nKale,A,2027-01-02,3\n")
        list(run := specsift.prices(file, db=db))
        news.append(run.new)
    assert news == [2, 0, 1]
    assert stored(db) == ["2.50", "3"]


def test_a_run_that_is_left_keeps_what_it_gave(tmp_path):
    source = specsift.Html(table("Product|Price", "Leek|2"))
    with closing(specsift.prices([source, source], db=tmp_path / "a.db")) as run:
        next(run)
    assert stored(tmp_path / "a.db") == ["2"]


UNKNOWN = table("Zorb|Hilltop|4", "Quux|Hilltop|5.5", "Blee|Dale|7")


def test_the_dictionaries_grow_from_the_catalogue(tmp_path):
    db = tmp_path / "a.db"
    assert read(UNKNOWN, "a.html", db=db)[0].code == "no_prices"
    read("product,market,price\nZorb,Hilltop,1\nQuux,Dale,2\n", db=db)
    assert brief(read(UNKNOWN, "a.html", db=db), "product", "market")[2] == ("Blee", "Dale")


def test_a_pack_adds_to_the_dictionaries(tmp_path):
    (tmp_path / "pack.txt").write_text("format = 1\nname = oddities\n")
    (tmp_path / "commodities.txt").write_text("[fruit]\nzorb: quux\n")
    assert len(brief(read(UNKNOWN, "a.html", domain=tmp_path))) == 3


def test_a_sites_key_paths_read_a_page_that_alone_would_not_be(tmp_path):
    def page(host, *rows):
        html = specsift.Html(table(*rows), f"https://{host}/today")
        return brief(specsift.prices(html, db=tmp_path / "a.db"), "product", "low", "high")

    page("a.example", "Leek|2|3", "Kale|3|4", "Okra|5|7")
    assert page("b.example", "Zorb|8|9") == []
    assert page("a.example", "Zorb|8|9") == [("Zorb", "8", "9")]


def test_follow_reads_next_and_sibling_pages_once_and_no_others(site, other_site, quick):
    def bulletin(path, product, *links):
        return site.page(path, "Prices", table("Product|Price", f"{product}|2"), links)

    links = [("/about", "About us"), (other_site.url + "/jg/t3.htm", "Prices")]
    start = bulletin("/jg/t1.htm", "Leek", ("t2.htm", "2 May"), ("/more?p=2", "Next page"), *links)
    bulletin("/jg/t2.htm", "Kale", ("t1.htm", "1 May"), ("help.htm", "Help"))
    bulletin("/more?p=2", "Okra")
    site.page("/jg/help.htm", "Help", links=[("/jg/faq.htm", "Questions")])
    records = list(specsift.prices(start, follow=True, fetch=quick()))
    assert [record.product for record in records] == ["Leek", "Okra", "Kale"]
    assert (len(site.pages_seen), other_site.seen) == (4, [])


def test_follow_starts_from_an_index_and_stops_at_its_limit(site, quick):
    links = [(f"/news/{day}.html", f"{day} May prices") for day in range(1, 6)]
    for path, _ in links:
        site.page(path, "Prices", table("Product|Price", "Leek|2"))
    run = specsift.prices(
        site.page("/", "Home", links=links), follow=True, max_pages=3, fetch=quick()
    )
    assert len(brief(run)) == 2
    assert "--max-pages" in run.notes[0]


def test_follow_reports_a_start_that_leads_nowhere(site, quick):
    starts = [site.page("/", "Home"), site.url + "/gone"]
    codes = [record.code for record in specsift.prices(starts, follow=True, fetch=quick())]
    assert codes == ["no_prices", "http_error"]


@pytest.mark.parametrize(
    "options", [{"date": "01/02/2027"}, {"dates": "ydm"}, {"max_pages": 0}, {"domain": "absent"}]
)
def test_wrong_options_are_refused_at_once(options):
    with pytest.raises(UsageError):
        specsift.prices("a.csv", **options)


CELLS = st.sampled_from(
    "|-|0|1|2|3|2027|1.250|2-3|9-1|+4%|₹5/kg|01/02|13/01/2027|3月|Leek|品名|price|min|max|date|unit|"
    "market|北京|total|kg|Date: 5 Mar|元/斤|a:|(|#x|²|一".split("|")
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.lists(CELLS, min_size=1, max_size=5), max_size=6),
    st.sampled_from(
        [
            ("", ",", "\n"),
            ("<table>", "<td>", "<tr><td>"),
            ("<p>", " ", "<br>"),
            ("<ul>", "<i></i><b>", "<li><b>"),
        ]
    ),
)
def test_no_jumble_of_cells_is_an_internal_error(rows, markup):
    opening, between, before = markup
    text = opening + "".join(before + between.join(row) for row in rows)
    for record in read(text, "a.html" if opening else "a.csv"):
        if isinstance(record, Failure):
            assert record.code != "internal_error", record.error
        else:
            assert record.product and (record.price or record.low or record.high)


def test_a_pack_size_with_its_unit_is_what_the_price_is_for(tmp_path):
    path = tmp_path / "packs.csv"
    path.write_text("Date,Market,Commodity,Pack size,Price\n2027-01-04,Leeds,Onion,20 kg,10.00\n")
    assert [(row.unit, row.variety) for row in specsift.prices(path)] == [("20 kg", None)]
