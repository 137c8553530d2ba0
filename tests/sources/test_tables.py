import csv
import gzip
import io
import tracemalloc
from collections import deque

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift import Html
from specsift.knowledge.words import shipped_words
from specsift.sources.streams import open_stream
from specsift.sources.tables import tables_in


def rows_of(content):
    with open_stream(Html(content, source="list.csv")) as stream:
        (table,) = tables_in(
            stream, lambda cell, _: cell in ("name", "note"), words=shipped_words()
        )
        yield from (row.cells for row in table.rows)


cells = st.text('ab0 ,;|\t"\n\ré表', max_size=8).map("x{}".format)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(cells, cells).map(list), max_size=4),
    st.sampled_from(",;|\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]),
)
def test_every_cell_comes_back_as_written(rows, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["name", "note"], *rows])
    assert list(rows_of(text.getvalue().encode(encoding)))[1:] == rows


def test_the_encoding_is_told_from_the_first_text_that_shows_it():
    text = "name;note\n" + "plain;words\n" * 50_000 + "Дрель ударная;Большая и лёгкая\n"
    (last,) = deque(rows_of(gzip.compress(text.encode("cp1251"))), maxlen=1)
    assert last == ["Дрель ударная", "Большая и лёгкая"]


def test_quotes_within_a_line_and_guards_against_formulas():
    content = b'name,note\n"Big" kettle,15.6" wide\n="007",\'-5 to 40\n'
    assert list(rows_of(content))[1:] == [["Big kettle", '15.6" wide'], ["007", "-5 to 40"]]


def test_memory_does_not_grow_with_the_rows():
    def peak(count):
        content = b"name,note\n" + (b"kettle," + b"x" * 200 + b"\n") * count
        tracemalloc.start()
        try:
            deque(rows_of(content), maxlen=0)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(50_000) < 1.5 * peak(5000)


@pytest.mark.parametrize("path", ["/export?format=csv", "/list.csv"])
def test_a_table_by_url(site, path):
    url = site.add(path, "name,price,description\nK100,9.90,<p>Steel</p>\n")
    kettle = specsift.extract_one(url)
    assert (kettle.source, kettle.description) == (f"{url}#row=2", "Steel")
    assert kettle.fetched_at


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "name,note\nKettle,£296.99\nToaster,£54.00\n"),
        ("cp1252", "name,note\nTablet,10\xa0in\nScreen,27\xa0in\n"),
        ("cp1252", "name;note\nKühlschrank weiß;1,5 m³\nStichsäge;Ø 20 mm, 99 €\n"),
        ("cp1252", "name;note\nPerceuse à percussion;12 €\nCafetière;crème\n"),
        ("cp1250", "name;note\nLodówka biała;99 zł\nStół dębowy;Żarówka\n"),
        ("cp1250", "name;note\nVrtačka;Židle bílá\nŠroubovák;Hřebík, stůl\n"),
        ("gbk", "品名,价格\n大白菜,1.2\n西红柿,3.5\n黄瓜,2.8\n"),
        ("cp950", "品名,價格\n高麗菜,12\n電水壺,350\n"),
        ("cp932", "商品名,価格\n電気ケトル,3980\n冷蔵庫,59800\n"),
        ("utf-8", f"name,note\nKettle,{'boils fast ' * 900}at 100 °C\n"),
    ],
    ids=lambda value: value[:20],
)
def test_short_files_as_excel_saves_them(encoding, text):
    assert list(rows_of(text.encode(encoding))) == list(rows_of(text.encode("utf-8-sig")))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0xA1, 0xD7FF).map(chr), min_size=1, max_size=5).map("".join))
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert list(rows_of(f"name,note\nKettle,{text}\n".encode()))[1] == ["Kettle", text]


def test_a_stated_encoding_yields_to_a_byte_order_mark_and_must_fit():
    def read(content):
        return list(specsift.extract(Html(content, source="list.csv"), encoding="ascii"))

    assert read("name\nKühler K1\n".encode("utf-16"))[0].name == "Kühler K1"
    assert "not all in ascii" in read("name\nKühler K1\n".encode())[0].error


@pytest.mark.parametrize(
    ("later", "name"),
    [
        ("TV", "TV"),
        ('TV 32"', 'TV 32"'),
        ('TV 32" wide', 'TV 32" wide'),
        ('"TV, wide"', "TV, wide"),
    ],
)
def test_a_quote_left_open_swallows_no_rows(later, name):
    content = (
        f'name,price,note\n"Kettle,19.90,1 l\nToaster,29.90,2 l\n{later},199,\nLamp,9,"a\nb"\n'
    )
    assert list(rows_of(content))[1:] == [
        ["Kettle", "19.90", "1 l"],
        ["Toaster", "29.90", "2 l"],
        [name, "199", ""],
        ["Lamp", "9", "a\nb"],
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["name,note", '"Kettle,red', "Toaster,blue", 'TV 32",black'],
        ["name,price,note", '"Kettle,19.90,steel', "Toaster,29.90", 'TV 32",199,black'],
    ],
)
def test_nor_does_it_swallow_narrow_or_short_rows(lines):
    assert list(rows_of("\n".join(lines))) == [line.lstrip('"').split(",") for line in lines]


@pytest.mark.parametrize(
    "note",
    ["Nice\nred, green, blue", "Sizes\n38,40,42", "Steel\nlid, base, cord\nhot, fast, quiet"],
)
def test_the_lines_of_a_real_cell_are_no_rows(note):
    assert list(rows_of(f'name,price,note\nKettle,9.90,"{note}"\n'))[1:] == [
        ["Kettle", "9.90", note]
    ]
