from pathlib import Path

import specsift
from specsift.readers.specs import sheet

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_files_read_together_give_the_records_that_each_gives_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet, "MAX_PHRASES", 1000)
    (tmp_path / "crowded.html").write_text("<p>Weight: 2 kg" * 1000)
    (tmp_path / "empty.html").write_text("")
    pages = sorted((EXAMPLES / "pages").iterdir())
    odd = [tmp_path / "crowded.html", tmp_path / "empty.html", EXAMPLES / "datasheet.pdf"]
    paths = [path for other in odd for path in (*pages, other)] + pages * 5
    records = list(specsift.extract(paths, workers=1))
    assert records == list(specsift.extract(iter(paths)))
    assert [r.code for r in records if isinstance(r, specsift.Failure)] == ["too_large", "empty"]
