"""Small inputs, each with the commands to run on it and a check of the last one's records.

A case in `known_misses.txt` is expected to fail, and fails the suite once it passes.
"""

import json
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CASES = [json.loads(line) for line in (HERE / "cases.jsonl").read_text("utf-8").splitlines()]
KNOWN_MISSES = set((HERE / "known_misses.txt").read_text().split())


def parameter(case):
    is_missed = case["id"] in KNOWN_MISSES
    return pytest.param(case, id=case["id"], marks=pytest.mark.xfail(is_missed, reason="known"))


@pytest.mark.parametrize("case", [*map(parameter, CASES)])
def test_a_case_gives_its_right_result(case, run, tmp_path):
    for name, content in case["files"].items():
        if isinstance(content, str):
            (tmp_path / name).write_text(content, encoding="utf-8")
        else:
            shutil.copy(HERE / "files" / content["copy"], tmp_path / name)
    out = [run(*step).stdout for step in case["steps"]][-1]
    records = [json.loads(line) for line in out.splitlines()]

    def spec(key):
        return next(spec for spec in records[0]["specs"] if spec["key"].startswith(key))

    assert eval(case["check"], {"records": records, "spec": spec}), case["right"]
