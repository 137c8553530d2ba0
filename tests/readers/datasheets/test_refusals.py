"""PDFs that cannot be read, and input that must not upset the reader."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from specsift import InputError
from specsift.knowledge.words import shipped_words
from specsift.readers.datasheets import read_datasheet

WORDS = shipped_words()

ROWS = [("Power", "900 W"), ("Capacity", "1.7 l"), ("Weight", "1.4 kg")]
PICTURE = "q 800 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"
TEXTS = [*(cell for row in ROWS for cell in row), "Model", "P-1", "P-2", "Min", "kg", ":", "•", "."]
quick = settings(
    max_examples=100,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def refusal(content):
    with pytest.raises(InputError) as raised:
        read_datasheet(content, "sheet.pdf", words=WORDS)
    assert str(raised.value).startswith("sheet.pdf: ")
    return raised.value


@pytest.mark.parametrize("stamp", ["", "Scanned on 3 May"])
def test_a_scan_without_text_is_refused_by_name(pdf, stamp):
    error = refusal(pdf.draw(PICTURE).text(50, 780, stamp).save())
    assert error.code == "scanned"
    assert "no text" in error.cause


def test_a_scan_that_has_been_through_ocr_is_read(pdf):
    pdf.draw(PICTURE).draw("3 Tr").rows([50, 200], 100, [*ROWS, ("Cable length", "0.8 m")])
    assert len(read_datasheet(pdf.save(), "sheet.pdf", words=WORDS).specs) == 4


def test_a_pdf_with_a_password(pdf):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"
    assert refusal(pdf.rows([50, 200], 100, ROWS).save(lock)).code == "encrypted"


@pytest.mark.parametrize("length", [0, 8, 200])
def test_a_pdf_that_is_cut_short(pdf, length):
    assert refusal(pdf.rows([50, 200], 100, ROWS).save()[:length]).code == "corrupt"


def test_too_many_pages(pdf):
    for _ in range(300):
        pdf.page()
    assert refusal(pdf.save()).code == "too_large"


def test_too_many_words_on_a_page(pdf):
    pdf.rows([0], 10, [["a " * 250]] * 81, step=4, size=3)
    assert refusal(pdf.save()).code == "too_large"


def test_threads_may_read_at_once(pdf):
    content = pdf.rows([50, 200], 100, ROWS).save()
    with ThreadPoolExecutor(8) as pool:
        records = set(pool.map(partial(read_datasheet, content, words=WORDS), ["sheet.pdf"] * 64))
    assert [len(record.specs) for record in records] == [3]


@quick
@given(
    st.lists(
        st.tuples(
            st.integers(0, 5),
            st.integers(0, 14),
            st.sampled_from(TEXTS) | st.text("ab1 :.(•-", max_size=9),
            st.booleans(),
        ),
        max_size=60,
    )
)
def test_any_arrangement_gives_only_pairs_of_printed_words(pdf, marks):
    pdf = type(pdf)().text(50, 20, "Title")
    for column, line, text, boxed in marks:
        x, y = 50 + 45 * column, 50 + 7 * line
        pdf.text(x, y, text)
        if boxed:
            pdf.box(x - 3, y - 10, x + 42, y + 4)
    printed = set("".join(text for _, _, text, _ in marks).lower() + "title \n")
    for spec in read_datasheet(pdf.save(), "sheet.pdf", words=WORDS).specs:
        assert spec.key
        assert spec.value
        assert set((spec.key + spec.value).lower()) <= printed


@quick
@given(st.lists(st.tuples(st.integers(0, 3000), st.sampled_from(b"09-. <[/x")), max_size=6))
def test_damage_gives_a_record_or_an_input_error(pdf, changes):
    content = bytearray(type(pdf)().rows([50, 200, 300], 100, ROWS, ruled=True).save())
    for place, byte in changes:
        content[place % len(content)] = byte
    with suppress(InputError):
        assert read_datasheet(bytes(content), "sheet.pdf", words=WORDS).source == "sheet.pdf"


def test_scanned_pages_behind_a_cover_are_noted(pdf):
    pdf.text(50, 50, "Orla K100").page().draw(PICTURE)
    assert "only pictures" in read_datasheet(pdf.save(), "sheet.pdf", words=WORDS).notes[-1]
