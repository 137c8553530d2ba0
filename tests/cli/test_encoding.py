import json
import zipfile

import pytest

import specsift
from specsift.knowledge.words import shipped_words
from specsift.sources.lists import read_queries

# No detector takes this for what it is: an old Macintosh's Central European.
ENCODING = "mac_latin2"
TABLE = "name;brand;price;date\nŽidle;Orla;9.90;2026-03-01\n".encode(ENCODING)


@pytest.mark.parametrize(
    "words", ["extract", "extract --workers 2", "compare", "prices --unit kg --currency EUR"]
)
def test_commands_read_a_table_in_the_stated_encoding(run, tmp_path, words):
    (tmp_path / "list.csv").write_bytes(TABLE)
    run(*words.split(), "list.csv", "--encoding", ENCODING, "-o", "out.json")
    written = json.loads((tmp_path / "out.json").read_bytes())
    assert "Židle" in json.dumps(written, ensure_ascii=False)


def test_it_holds_within_archives_and_for_lists(tmp_path):
    with zipfile.ZipFile(tmp_path / "lists.zip", "w") as archive:
        archive.writestr("list.csv", TABLE)
    assert specsift.extract_one(tmp_path / "lists.zip", encoding=ENCODING).name == "Židle"
    listed = specsift.Html("producer,product\nOrla,Židle\n".encode(ENCODING), source="list.csv")
    assert read_queries(listed, encoding=ENCODING, words=shipped_words())[0].product == "Židle"


@pytest.mark.parametrize("name", ["klingon", "", "zlib", "idna"])
def test_an_unknown_encoding_is_refused_before_anything_is_read(name):
    with pytest.raises(specsift.UsageError, match="no known encoding"):
        specsift.extract("list.csv", encoding=name)


@pytest.mark.parametrize(
    ("written", "stated", "is_doubted"),
    [("cp1250", None, True), ("cp1250", "cp1250", False), ("utf-8", None, False)],
)
def test_a_short_file_says_that_its_encoding_was_guessed(written, stated, is_doubted):
    table = specsift.Html("name;price\nPiła;9,90\n".encode(written), source="list.csv")
    notes = specsift.extract_one(table, encoding=stated).notes
    assert any("--encoding" in note for note in notes) == is_doubted
