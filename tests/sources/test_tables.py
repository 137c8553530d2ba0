import csv
import gzip
import io
import tracemalloc
from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

import specsift
from specsift import Html
from specsift.sources.streams import open_stream
from specsift.sources.tables import tables_in


def rows_of(content):
    with open_stream(Html(content, source="list.csv")) as stream:
        (table,) = tables_in(stream, {"name", "note"}.__contains__)
        yield from (row.cells for row in table.rows)


cells = st.text('ab0 ,;|\t"\n\ré表', max_size=8).map("x{}".format)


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
