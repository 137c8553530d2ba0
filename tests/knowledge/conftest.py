import pytest


@pytest.fixture
def pack(tmp_path):
    """Writes a pack of the given files, and returns its folder."""

    def write(files):
        for name, text in ({"pack.txt": "format = 1"} | files).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(tmp_path)

    return write
