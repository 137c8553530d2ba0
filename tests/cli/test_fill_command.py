import json


def test_a_heading_is_read_as_another_wording(run, tmp_path):
    record = {"name": "Orla K2", "specs": {"Weight": "1200 g", "Colour": "red"}}
    (tmp_path / "p.jsonl").write_text(json.dumps(record))
    (tmp_path / "sheet.csv").write_text("model,F17,Colour\nOrla K2,,\n")
    options = "--read-as", "F17=Weight (kg)", "--read-as", "Colour="
    run("fill", "sheet.csv", "p.jsonl", *options, "-o", "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("Orla K2,1.2,")
    assert "red" not in (tmp_path / "out.csv").read_text()
