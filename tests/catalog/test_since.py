from datetime import UTC, date, datetime

import pytest

from specsift import UsageError
from specsift.catalog.change_log import moment_of
from specsift.knowledge.words import shipped_words

WORDS = shipped_words()

NOW = datetime(2027, 1, 20, 15, 30)  # a Wednesday


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *[
            (typed, "2027-01-15")
            for typed in (
                *(
                    "2027-01-15",
                    " 2027/1/15 ",
                    "20270115",
                    "2027年1月15日",
                    "15.1.2027",
                    "15/01/2027",
                ),
                *("1/15/2027", "15 Jan 2027", "January 15th, 2027", "15. Januar", "15-Jan-2027"),
                *("15 de enero", "Friday", date(2027, 1, 15)),
            )
        ],
        ("4.1.2027", "2027-01-04"),
        ("3/3/2026", "2026-03-03"),
        ("2026-12", "2026-12-01"),
        ("24 Dec", "2026-12-24"),
        ("today", "2027-01-20"),
        ("Yesterday 6:30 pm", "2027-01-19 18:30"),
        ("09:00", "2027-01-20 09:00"),
        ("last wednesday", "2027-01-13"),
        ("3 days ago", "2027-01-17 15:30"),
        ("2h", "2027-01-20 13:30"),
        ("last week", "2027-01-13 15:30"),
        ("2027-01-15 8:05", "2027-01-15 08:05"),
        ("2027-01-15T08:05:10.5", "2027-01-15 08:05:10.5"),
    ],
)
def test_dates_as_people_type_them(typed, expected):
    assert moment_of(typed, NOW, words=WORDS) == datetime.fromisoformat(expected).astimezone()


def test_a_zone_is_kept():
    assert moment_of("2027-01-15T08:00+02:00", words=WORDS) == datetime(2027, 1, 15, 6, tzinfo=UTC)


def test_an_ambiguous_date_is_refused_with_both_readings():
    with pytest.raises(UsageError, match="2027-01-04 or 2027-04-01"):
        moment_of("4/1/2027", words=WORDS)


@pytest.mark.parametrize("typed", ["", "soon", "2027-02-30", "4/1", "5m", "7", "jui 3", "0001"])
def test_other_text_is_refused(typed):
    with pytest.raises(UsageError, match="is no date"):
        moment_of(typed, words=WORDS)
