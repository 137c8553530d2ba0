from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.knowledge.words import shipped_words
from specsift.normalize.dates import find_dates, is_ambiguous, order_of, printed_date

WORDS = shipped_words()

DAY = date(2021, 3, 5)


@pytest.mark.parametrize(
    "text",
    "2021-03-05|2021/3/5|2021.03.05|20210305|2021-03-05 00:00:00|2021-03-05T08:30:00+08:00|"
    "05/03/2021|5.3.2021|05-03-21|05/03/\n2021|2021年3月5日|２０２１年３月５日|二〇二一年三月五日|"
    "110/03/05|110.03.05|1100305|民國110年3月5日|令和3年3月5日|2021년 3월 5일|5 มี.ค. 2564|"
    "05/03/2564|05 Mar 2021|05-Mar-21|5th March, 2021|Friday, March 5, 2021|Mar. 5th 2021|"
    "5 de março de 2021|5. März 2021|Παρασκευή, 5 Μαρτίου 2021|5 марта 2021 г.|5 Maret 2021|"
    "ngày 5 tháng 3 năm 2021|०५ मार्च २०२१|٢٠٢١/٠٣/٠٥|2021. március 5.|3月5日|05/03|5 Mar|"
    "Mar 5|5 มี.ค. 64|2077-11-21|21 Falgun 2077|फागुन २१, २०७७".split("|"),
)
def test_a_date_in_any_form(text):
    assert printed_date(text, words=WORDS).near(date(2021, 1, 1)) == DAY


@pytest.mark.parametrize(
    "text", ["", "tomato", "2021", "31/02/2021", "2099-05-01", "1.407,952", "10 kg", "92号汽油"]
)
def test_what_is_no_date(text):
    assert printed_date(text, words=WORDS) is None


def test_dates_in_running_text_come_with_their_spans():
    text = "Prices from 01-Jan-2020To31-Dec-2020, 牛肉3月5日12.5元, v1.2.3"
    spans = [text[found.start : found.end] for found in find_dates(text, words=WORDS)]
    assert spans == ["01-Jan-2020", "31-Dec-2020", "3月5日"]


def test_order_settles_only_what_is_ambiguous():
    assert printed_date("03/05/2021", "mdy", words=WORDS).near() == DAY
    assert printed_date("21-03-05", "ymd", words=WORDS).near() == DAY
    assert printed_date("25/03/2021", "mdy", words=WORDS).near() == date(2021, 3, 25)
    assert order_of(["03/05/2021", "03/25/2021"]) == "mdy"
    assert order_of(["03/05/2021", "2021-03-25"]) is None
    assert is_ambiguous("03/05/2021")
    assert not is_ambiguous("03.05.2021")


def test_a_missing_year_is_the_nearest():
    assert printed_date("12月31日", words=WORDS).near(date(2022, 1, 2)) == date(2021, 12, 31)
    assert printed_date("12月31日", words=WORDS).near() is None


@settings(derandomize=True, max_examples=100)
@given(
    st.dates(date(1950, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d %b %Y", "%B %d, %Y", "%Y年%m月%d日"]),
)
def test_a_written_date_reads_back(day, form):
    assert [found.near() for found in find_dates(f"as of {day:{form}} (final)", words=WORDS)] == [
        day
    ]


@settings(derandomize=True, max_examples=200)
@given(st.text("0129十〇年月日-/. marT:", max_size=16))
def test_no_text_raises(text):
    found = printed_date(text, words=WORDS)
    assert found is None or 1 <= found.month <= 12


def test_a_long_run_of_signs_beside_a_date_ends():
    assert [(d.month, d.day) for d in find_dates("4 March 2027 " + "{" * 50_000, words=WORDS)] == [
        (3, 4)
    ]
