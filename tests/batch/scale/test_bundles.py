import gzip
import io
import json
import random
import tarfile
import zipfile

import pytest
import xlsxwriter

import specsift
from specsift import Html


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, packing=""):
    with tarfile.open(None, f"w:{packing}", buffer := io.BytesIO()) as archive:
        for name, content in files.items():
            entry, content = (
                tarfile.TarInfo(name),
                content.encode() if isinstance(content, str) else content,
            )
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def workbook():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet("S")
        sheet.write_row(0, 0, ["Name", "SKU", "Weight"])
        sheet.write_row(1, 0, ["Drill", "D1", "2 kg"])
    return buffer.getvalue()


def read(content, name="a", **options):
    records = specsift.extract(Html(content, source=name), **options)
    return [(r.source, getattr(r, "code", None) or r.name) for r in records]


@pytest.mark.parametrize(
    "pack",
    [zipped, *(lambda files, way=way: tarred(files, way) for way in ("", "gz", "bz2", "xz"))],
)
def test_pages_tables_and_archives_are_read_and_the_rest_is_not(pack, product_html, crawl):
    files = {
        "./shop/k.html": product_html("Kettle"),
        "shop/about.html": "<html><h1>About us</h1></html>",
        "shop/t": product_html("Toaster"),
        "shop/m.html.gz": gzip.compress(product_html("Mixer").encode()),
        "shop/logo.png": b"\x89PNG",
        "shop/site.json": '{"name": "Not a product"}',
        "__MACOSX/shop/._k.html": b"\0\5\26\7",
        "list.csv": "Name,Weight\nSaw,3 kg\n",
        "list.xlsx": workbook(),
        "crawl.warc.gz": crawl.products([1]).packed(),
        "more.zip": zipped({"i.html": product_html("Iron")}),
    }
    assert read(pack(files)) == [
        ("a/shop/k.html", "Kettle"),
        ("a/shop/t", "Toaster"),
        ("a/shop/m.html.gz", "Mixer"),
        ("a/list.csv#row=2", "Saw"),
        ("a/list.xlsx#sheet=S&row=2", "Drill"),
        (crawl.urls[0], "Kettle 1"),
        ("a/more.zip/i.html", "Iron"),
    ]


def test_a_workbook_under_any_name_is_still_a_spreadsheet():
    assert read(workbook(), "download") == [("download#sheet=S&row=2", "Drill")]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_from_a_pipe_with_workers_and_nothing_is_written(pack, product_html, run, tmp_path):
    files = {f"../../{n}.html": product_html(f"Kettle {n}") for n in range(80)}
    done = run("extract", "-", "--workers", 2, stdin=pack(files))
    sources = [json.loads(line)["source"] for line in done.stdout.splitlines()]
    assert sources == [f"-/{n}.html" for n in range(80)]
    assert not [*tmp_path.iterdir(), *tmp_path.parent.parent.glob("*.html")]


def test_a_bad_member_fails_alone(product_html):
    files = {
        "damaged.html": product_html("Spoilt"),
        "cut.html.gz": gzip.compress(product_html().encode())[:-20],
        "huge.html": b"<p>" * 12_000_000,
        "sound.html": product_html("Sound"),
    }
    content = zipped(files, zipfile.ZIP_STORED).replace(b"Spoilt", b"spoilt", 1)
    assert [outcome for _, outcome in read(content)] == ["corrupt", "corrupt", "too_large", "Sound"]


def test_members_that_need_a_password_or_another_method(product_html):
    locked = bytearray(zipped({"k.html": product_html()}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    assert read(bytes(locked)) == [("a/k.html", "encrypted")]
    assert read(zipped({"k.html": product_html()}, zipfile.ZIP_BZIP2)) == [("a/k.html", "not_html")]


@pytest.mark.parametrize("packing", ["", "gz", "xz"])
def test_a_cut_tar_file_gives_what_it_has(product_html, packing):
    noise = random.Random(1).randbytes(40_000).hex()
    files = {"k.html": product_html("Kettle"), "t.html": product_html() + noise}
    first, *failures = read(tarred(files, packing)[:-20_000])
    assert (first, failures) == (
        ("a/k.html", "Kettle"),
        [("a/t.html", "corrupt"), ("a", "corrupt")],
    )


def test_a_tar_file_cut_between_members_does_not_pass_for_whole(product_html):
    content = tarred({"k.html": product_html("Kettle"), "t.html": product_html()})[:1024]
    assert read(content) == [("a/k.html", "Kettle"), ("a", "corrupt")]


def test_a_cut_or_empty_zip_file(product_html):
    assert read(zipped({"k.html": product_html()})[:-30]) == [("a", "corrupt")]
    assert read(zipped({})) == read(zipped({"logo.png": b"\x89PNG"})) == [("a", "empty")]


def test_nesting_is_bounded(product_html):
    content = zipped({"k.html": product_html("Kettle")})
    for outcome in "Kettle", "Kettle", "too_deep":
        content = zipped({"z": content})
        assert [found for _, found in read(content)] == [outcome]


def test_a_bomb_ends_its_archive_but_not_the_batch(product_html, monkeypatch):
    monkeypatch.setattr("specsift.sources.archives.members.FREE_UNPACKED_BYTES", 2**20)
    inner = zipped({f"{n}.html": b" " * 2**20 for n in range(10)})
    bomb = Html(zipped({f"{n}.zip": inner for n in range(50)}), source="bomb.zip")
    failure, product = specsift.extract([bomb, Html(product_html())])
    assert (failure.source, failure.code, len(product.specs)) == ("bomb.zip", "too_large", 4)
