import json

import pytest

GOOD = "product,market,date,price\nLeek,=Hill,2027-01-02,2.5\nKale,Dale,2027-01-02,3\n"


def test_rows_go_to_standard_output_and_their_count_to_standard_error(run):
    done = run("prices", "-", "--unit", "€/kg", "--db", "a.db", stdin=GOOD.encode())
    first = json.loads(done.stdout.splitlines()[0])
    assert (first["price"], first["unit"], first["currency"]) == ("2.50", "kg", "EUR")
    assert (done.returncode, done.stderr) == (0, "specsift: 2 prices read, 2 new or corrected\n")


def test_unreadable_rows_are_counted_and_the_first_are_shown(run, tmp_path):
    (tmp_path / "a.csv").write_text(GOOD + "Okra,Dale,2027-01-02,ask\n" * 30)
    done = run("prices", "a.csv")
    assert done.returncode == 1
    assert done.stdout.count('"bad_row"') == 30
    assert done.stderr.count("'ask' is no price") == 20
    assert done.stderr.endswith("2 prices read, 30 rows or sources not read\n")


@pytest.mark.parametrize("ending", ["csv", "xlsx", "html"])
def test_a_written_table_reads_back(run, tmp_path, ending):
    (tmp_path / "a.csv").write_text(GOOD)
    run("prices", "a.csv", "-o", f"b.{ending}")
    rows = map(json.loads, run("prices", f"b.{ending}").stdout.splitlines())
    assert [(row["product"], row["market"], row["date"], row["price"]) for row in rows] == [
        ("Leek", "=Hill", "2027-01-02", "2.50"),
        ("Kale", "Dale", "2027-01-02", "3"),
    ]


def test_a_saved_wrapper_can_be_edited_and_used(run, tmp_path):
    rows = "".join(f"<tr><td>{name}<td>2<td>3" for name in ("Leek", "Kale", "Okra"))
    (tmp_path / "a.html").write_text(f"<table>{rows}</table>")
    run("prices", "a.html", "--save-wrapper", "w.json")
    wrapper = tmp_path / "w.json"
    wrapper.write_text(wrapper.read_text().replace('"low"', '"price"').replace('"high"', '"other"'))
    first = json.loads(run("prices", "a.html", "--wrapper", "w.json").stdout.splitlines()[0])
    assert (first["price"], first["low"], first["high"]) == ("2", None, None)


def test_a_wrapper_is_not_written_over_an_input(run, tmp_path):
    (tmp_path / "a.csv").write_text(GOOD)
    assert run("prices", "a.csv", "--save-wrapper", "a.csv").returncode == 2
    assert (tmp_path / "a.csv").read_text() == GOOD


def test_a_table_for_reading_has_only_the_filled_columns(run):
    text = b"product,grade,min,max\nLeek,A,2,3\n"
    lines = run("prices", "-", "--unit", "€/kg", "--format", "table", stdin=text).stdout.split("\n")
    assert lines[1].split()[1::2] == ["Product", "Range", "Unit"]
    assert [cell.strip() for cell in lines[3].split("│")[1:-1]] == ["Leek (A)", "2–3", "EUR/kg"]
