import gzip
import zipfile
from email.message import EmailMessage

import pytest

import specsift

URL = "https://shop.example/" + "kettles/" * 12 + "k1"


def saved(page, charset="utf-8", transfer="quoted-printable"):
    message = EmailMessage()
    message["From"] = "<Saved by Blink>"
    message.make_related()
    for html, place in (page, URL), ("<h1>Advertisement</h1>", "https://ads.example/"):
        location = f"Content-Location: {place[:60]} {place[60:]}"  # it is folded at the space
        message.add_related(html, "html", charset, transfer, headers=[location])
    message.add_related(b"\x89PNG", "image", "png")
    return message.as_bytes()


@pytest.mark.parametrize(
    ("name", "charset", "transfer"),
    [
        ("k.mhtml", "utf-8", "quoted-printable"),
        ("k.mht", "cp1251", "base64"),
        ("k", "utf-8", "8bit"),
    ],
)
def test_a_page_saved_as_one_file(tmp_path, product_html, name, charset, transfer):
    content = saved(product_html("Чайник K1"), charset, transfer)
    (tmp_path / name).write_bytes(content)
    for source in tmp_path / name, specsift.Html(gzip.compress(content), source=name):
        kettle = specsift.extract_one(source)
        assert (kettle.name, kettle.url, len(kettle.specs)) == ("Чайник K1", URL, 4)
        assert kettle.source.endswith(name)


def test_one_without_a_page_is_refused():
    (failure,) = specsift.extract(specsift.Html(b"MIME-Version: 1.0\r\n\r\nHello"))
    assert "holds no web page" in failure.error


@pytest.mark.parametrize("suffix", ["_files", "-Dateien", "_fichiers", ".files", "_pliki"])
def test_folders_and_archives_give_pages_but_not_their_resources(tmp_path, product_html, suffix):
    files = {
        "a.htm": product_html("A1").encode(),
        f"a{suffix}/frames/ad.html": product_html("Ad").encode(),
        f"b{suffix}/b.html": product_html("B1").encode(),
        "c.mht": saved(product_html("C1"), transfer="base64"),
    }
    with zipfile.ZipFile(tmp_path / "pages.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.extractall(tmp_path / "pages")
    for source in "pages", "pages.zip":
        assert [r.name for r in specsift.extract(tmp_path / source)] == ["A1", "B1", "C1"]
