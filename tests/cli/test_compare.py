import csv
import json

import pytest


@pytest.fixture(autouse=True)
def pages(tmp_path, product_html):
    (tmp_path / "a.html").write_text(product_html("Orla Kettle"))
    (tmp_path / "b.html").write_text(product_html("Ness Kettle").replace("900 W", "2.2 kW"))


def test_only_differences_as_a_table(run):
    done = run("compare", "a.html", "b.html", "--diff", "--format", "table")
    (row,) = (line for line in done.stdout.splitlines() if "│ ≠" in line and "Power" in line)
    assert (done.returncode, done.stderr) == (0, "")
    assert "900 W" in row and "2200 W" in row and "Weight" not in done.stdout


def test_a_failed_source_is_reported_and_the_rest_compared(run, tmp_path):
    done = run("compare", "a.html", "absent.html", "b.html", "-o", "out.md")
    assert done.returncode == 1 and done.stderr.startswith("specsift: absent.html: no such file")
    assert "| Orla Kettle | Ness Kettle |" in (tmp_path / "out.md").read_text()


@pytest.mark.parametrize(("args", "status"), [(["absent"], 1), (["a.html", "--columns", "x:y"], 2)])
def test_a_run_that_gives_nothing_leaves_the_file(run, tmp_path, args, status):
    (tmp_path / "out.csv").write_text("old")
    assert run("compare", *args, "-o", "out.csv").returncode == status
    assert (tmp_path / "out.csv").read_text() == "old"


def test_extract_fills_chosen_columns_and_reports_gaps(run):
    done = run("extract", "a.html", "b.html", "--columns", "power:kW,torque", "--format", "csv")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [(row["power (kW)"], row["missing"]) for row in rows] == [
        ("0.9", "torque"),
        ("2.2", "torque"),
    ]
    assert done.returncode == 0 and "torque is missing for 2 of 2 products" in done.stderr


def test_catalogue_products_by_name_or_filter(run):
    assert run("compare", "a.html", "b.html", "--db", "shop.db").returncode == 0
    options = "--db", "shop.db", "--columns", "power", "--format", "csv"
    done = run("compare", "orla kettle", "Absent 9", "--where", "power > 1 kW", *options)
    assert done.stdout.splitlines()[1] == "power,W,900,2200,differs"
    assert done.returncode == 1 and "Absent 9" in done.stderr


def test_where_a_catalogues_sources_disagree_both_are_shown(run, tmp_path):
    records = (
        {"source": f"https://{site}/k", "name": "Orla K1", "gtin": "4006381333931"}
        | {"specs": [{"key": "Power", "value": power}]}
        for site, power in (("one.example", "900 W"), ("two.example", "950 W"))
    )
    (tmp_path / "two.jsonl").write_text("\n".join(map(json.dumps, records)))
    run("compare", "two.jsonl", "--db", "shop.db")
    done = run("compare", "Orla K1", "--db", "shop.db", "--format", "csv", "--trace")
    assert "Power (two.example),950 W,https://two.example/k" in done.stdout
    assert "Power (one.example),900 W,https://one.example/k" in done.stdout
