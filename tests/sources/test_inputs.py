import os

import pytest

from specsift import Html, UsageError
from specsift.sources.inputs import Address, count_pages, inputs_of


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def test_a_folder_gives_its_pages_sorted_and_at_any_depth(tmp_path):
    pages = ["a/deep/x.HTM", "b.html", "c.html.gz", "item.php?id=3"]
    fill(tmp_path, dict.fromkeys(reversed(pages), "<!DOCTYPE html><p>"))
    assert list(inputs_of([tmp_path])) == [str(tmp_path / name) for name in pages]
    assert count_pages([str(tmp_path), "absent", "https://shop.example/"]) == 6
    assert count_pages([str(tmp_path), "-"]) is None


def test_a_folder_passes_over_what_is_no_page(tmp_path):
    others = ["._a.html", ".git/x.html", "a_files/frame.html", "notes.txt", "logo.svg"]
    fill(tmp_path, dict.fromkeys(["a.html", *others], "<svg>"))
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.html")
    assert list(inputs_of([tmp_path])) == [str(tmp_path / "a.html")]


def test_a_folder_without_pages_is_an_error(tmp_path):
    (error,) = inputs_of([tmp_path])
    assert (error.source, error.code) == (str(tmp_path), "empty")


def test_each_kind_of_source():
    html = Html("<p>")
    found = inputs_of(["./a.html", " HTTPS://shop.example/a\r", html])
    assert list(found) == ["./a.html", Address("HTTPS://shop.example/a"), html]


def test_html_in_place_of_a_path_says_how_to_pass_it():
    (error,) = inputs_of(["<html><p>Kettle</p>"])
    assert "specsift.Html" in str(error)
    with pytest.raises(UsageError, match=r"specsift\.Html"):
        list(inputs_of([b"<p>"]))
