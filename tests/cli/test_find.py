import csv
import json
import signal
import subprocess
import threading

import pytest


@pytest.fixture
def on_site(site):
    """Serves two kettles, and gives the options that search there."""
    site.page("/", "Orla", links=[("/k100", "K100"), ("/k200", "K200"), ("/k300", "K300")])
    site.page("/k100", "K100", links=[("/k100/specs", "Specifications")])
    site.product("/k100/specs", "K100", power="100 W")
    site.product("/k200", "K200", power="200 W")
    return ["--site", site.url, "--delay", "0"]


def test_one_product_with_its_candidates_explained(run, site, on_site):
    done = run("find", "Orla", "k 100", *on_site, "--explain")
    record = json.loads(done.stdout)
    assert (done.returncode, record["source"]) == (0, f"{site.url}/k100/specs")
    lines = [line.split() for line in done.stderr.splitlines()]
    assert ["Document", "Borda", "Spec.", "URI", "Title", "Cont.", "Sum", "Verdict"] in lines
    chosen, overview = (line for line in lines if line[:1] and line[0].startswith("http"))
    assert (chosen[2], chosen[-1], overview[-1]) == ("10", "chosen", "outscored")
    assert sum(map(int, chosen[1:6])) == int(chosen[6]) == record["candidates"][0]["total"]


def test_an_absent_model(run, on_site):
    done = run("find", "Orla", "K200S", *on_site)
    assert (done.returncode, json.loads(done.stdout)["nearest"][0]) == (1, "K200")
    assert (
        done.stderr.startswith("specsift: Orla K200S: not found on")
        and done.stderr.count("\n") == 1
    )


def test_a_list_comes_back_with_a_page_or_a_reason_for_each_row(run, site, on_site, tmp_path):
    (tmp_path / "list.csv").write_text("Nr;Modell\n007;K200\n008;K900\n009;K100\n")
    done = run("find", "--from", "list.csv", *on_site, "-o", "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as stream:
        rows = [
            (row["Nr"], row["status"], row["source"], row["power (W)"])
            for row in csv.DictReader(stream)
        ]
    assert rows == [
        ("007", "found", f"{site.url}/k200", "200"),
        ("008", "model_not_found", "", ""),
        ("009", "found", f"{site.url}/k100/specs", "100"),
    ]
    assert done.returncode == 1 and done.stderr.endswith("found 2 of 3\n")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_list_goes_on_where_it_was(run, command, site, on_site, tmp_path, ending):
    reached = threading.Event()
    site.script("/k300", lambda handler: (reached.set(), site.closing.wait(30)))
    site.product("/k300", "K300")
    (tmp_path / "list.csv").write_text("brand,model\nOrla,K200\nOrla,K300\n")
    line = ["find", "--from", "list.csv", *on_site, "--per-host", "1", "-o", "out.jsonl"]
    with subprocess.Popen([*command, *line], cwd=tmp_path, stderr=subprocess.PIPE) as process:
        assert reached.wait(30)
        process.send_signal(ending)
        assert b"Traceback" not in process.communicate(timeout=5)[1]
    assert run(*line).returncode == 0
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 2
    assert site.paths.count("/k200") == 1


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["Orla"], "give a maker and a model"),
        (["Orla", "Note", "12"], 'find "Orla" "Note 12"'),
        (["Orla", "K100", "--from", "list.csv"], "give one of them"),
        (["--from", "absent.csv"], "check the path"),
        (["--from", "list.csv", "-o", "list.csv"], "also an input"),
        (["Orla", "K100", "--locale", "German"], "de-AT"),
        (["Orla", "K100", "--engine", "altavista"], "searxng=URL"),
    ],
)
def test_wrong_usage_touches_nothing(run, site, on_site, tmp_path, args, advice):
    for name in "list.csv", "out.csv":
        (tmp_path / name).write_text("brand,model\nOrla,K100\n")
    done = run("find", *on_site, "-o", "out.csv", *args)
    assert (done.returncode, site.seen) == (2, []) and advice in done.stderr
    assert {path.read_text() for path in tmp_path.glob("*.csv")} == {"brand,model\nOrla,K100\n"}
