import json
from pathlib import Path

import pytest

import specsift

PAGE = Path(__file__).parents[2] / "examples/listing.html"


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_each_product_is_a_record(run):
    done = run("listing", str(PAGE), "--base-url", "https://shop.example/lamps")
    found = records(done.stdout)
    assert done.returncode == 0
    assert [(record["name"], record["price"]) for record in found] == [
        ("Tamar Desk Lamp", "44.50"),
        ("Wye Clip Light", "19.99"),
        ("Exe Architect's Lamp", "120.00"),
        ("Dart Reading Lamp", None),
    ]
    assert found[0]["source"] == str(PAGE)
    assert found[0]["url"] == "https://shop.example/p/tamar"
    assert found[0]["next_page"] == "https://shop.example/lamps?page=2"


def test_what_lists_nothing_is_reported_and_the_rest_is_read(run, tmp_path, product_html):
    (tmp_path / "kettle.html").write_text(product_html())
    (tmp_path / "rows.csv").write_text("name,price\nAsh,5\nElm,6\n")
    done = run("listing", "kettle.html", "rows.csv", "absent.html", str(PAGE))
    codes = [record.get("code") for record in records(done.stdout)]
    assert (done.returncode, codes) == (1, ["no_listing", "not_html", "not_found", *[None] * 4])
    assert "specsift extract" in done.stderr.splitlines()[0]


def test_a_fetched_page_is_its_own_base(site, quick):
    site.add("/lamps", PAGE.read_bytes())
    first, *_ = specsift.listing(f"{site.url}/lamps", base_url="https://b.example", fetch=quick())
    assert (first.url, first.next_page) == (f"{site.url}/p/tamar", f"{site.url}/lamps?page=2")
    assert first.fetched_at is not None


@pytest.mark.parametrize("base", ["shop.example", "/lamps", "https://", ""])
def test_a_base_must_be_a_full_address(base):
    with pytest.raises(specsift.UsageError, match="no full address"):
        specsift.listing(PAGE, base_url=base)


def test_a_table_has_a_row_a_record_and_a_sheet_has_the_next_page(run):
    table = run("listing", PAGE, "--format", "table").stdout
    assert table.count("╭") == 1 and "Next page: ?page=2" in table
    assert ["Wye Clip Light", "19.99 GBP", "", "/p/wye"] in [
        [cell.strip() for cell in line.split("│")[1:-1]] for line in table.splitlines()
    ]
    headings, first, *_ = run("listing", PAGE, "--format", "csv").stdout.splitlines()
    assert headings.endswith(",next_page") and first.endswith(",?page=2")
    assert (
        "Tamar Desk Lamp," in run("listing", PAGE, "--columns", "price", "--format", "csv").stdout
    )


@pytest.mark.parametrize("style", ["tile", "x9f"])
def test_a_template_learnt_from_a_saved_page_reads_others(run, tmp_path, style):
    def save(file, style, *names):
        tiles = (f'<li class="{style}"><a href="/p/{name}">{name}</a><b>$5</b>' for name in names)
        (tmp_path / file).write_text(f"<ul>{''.join(tiles)}</ul>")

    save("old.html", "tile", "Ash", "Elm", "Oak")
    save("new.html", style, "Fir", "Yew", "Box")
    assert run("learn", "template", "old.html", "-o", "shop.txt").returncode == 0
    found = records(run("listing", "new.html", "--template", "shop.txt").stdout)
    assert [(r["name"], r["price"], r["url"], bool(r["notes"])) for r in found] == [
        (name, "5", f"/p/{name}", style != "tile") for name in ("Fir", "Yew", "Box")
    ]
