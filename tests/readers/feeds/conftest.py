import pytest

import specsift


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The records of a file with this content, named relative to the working folder."""
    monkeypatch.chdir(tmp_path)

    def read(content, name="export.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(specsift.extract(name, **options))

    return read
