import pytest
from xlsxwriter import Workbook

import specsift


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The records of a file with this content, named relative to the working folder."""
    monkeypatch.chdir(tmp_path)

    def read(content, name="list.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(specsift.extract(name))

    return read


@pytest.fixture
def read_book(tmp_path, read):
    """The records of the workbook that `fill` writes."""

    def read_book(fill):
        with Workbook(tmp_path / "made.xlsx", {"default_date_format": "dd.mm.yyyy"}) as book:
            fill(book)
        return read((tmp_path / "made.xlsx").read_bytes(), "list.xlsx")

    return read_book
