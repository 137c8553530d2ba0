import csv
import subprocess
import sys

SHEET = "SKU,name-en_US,Net weight (lb),Cordless (yes/no),Colour,family\nK-1,Kettle,,,,kettles\n"
LIST = "SKU,Name,Net weight,Cordless,Colour,Power\nK-1,Kettle,2 lb,yes,red,900 W\n"


def test_the_users_columns_are_akeneos_attributes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sheet.csv").write_text(SHEET)
    (tmp_path / "list.csv").write_text(LIST)

    def written(form):
        arguments = f"-m specsift fill sheet.csv list.csv --format {form} -o out.csv".split()
        subprocess.run([sys.executable, *arguments], check=True)
        return list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines(), delimiter=";"))

    assert written("akeneo") == [
        {
            "sku": "K-1",
            "name-en_US": "Kettle",
            "net_weight": "2",
            "net_weight-unit": "POUND",
            "cordless": "1",
            "colour": "red",
            "family": "kettles",
        }
    ]
    assert {row["code"]: row["type"] for row in written("akeneo-attributes")} == {
        "sku": "pim_catalog_identifier",
        "net_weight": "pim_catalog_metric",
        "cordless": "pim_catalog_boolean",
        "colour": "pim_catalog_text",
    }
