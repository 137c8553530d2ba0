import gzip
import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

import specsift


@pytest.fixture(autouse=True)
def page(tmp_path, product_html):
    path = tmp_path / "pages" / "kettle.html"
    path.parent.mkdir()
    path.write_text(product_html())
    return path


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def on_terminal(line, *streams):
    """What a command shows when the named streams are a terminal."""
    screen, terminal = pty.openpty()
    wiring = {"stdout": subprocess.DEVNULL} | dict.fromkeys(streams, terminal)
    shown = b""
    with subprocess.Popen(line, env=os.environ | {"TERM": "xterm", "COLUMNS": "100"}, **wiring):
        os.close(terminal)
        with suppress(OSError):  # Linux ends a terminal's output with EIO
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    return shown.decode()


def test_a_pipe_gets_what_the_library_gives(run, page):
    done = run("extract", page)
    assert (done.returncode, done.stderr) == (0, "")
    assert records(done.stdout) == [specsift.to_dict(specsift.extract_one(page))]


def test_a_terminal_gets_a_table(command, page):
    shown = on_terminal([*command, "extract", page], "stdout")
    assert "│" in shown
    assert "900 W" in shown


def test_a_long_run_shows_progress(command, site, product_html):
    urls = [site.add(f"/{n}", product_html()) for n in range(2)]
    line = [*command, "extract", *urls, "--delay", "1.1"]
    assert "2/2" in on_terminal(line, "stderr")
    assert on_terminal([*line, "--no-progress"], "stderr") == ""


def test_standard_input(run, page):
    (record,) = records(run("extract", "-", stdin=gzip.compress(page.read_bytes())).stdout)
    assert (record["source"], record["specs"][0]["value"]) == ("-", "900 W")


@pytest.mark.parametrize("workers", [1, 2])
def test_each_failure_is_one_line_and_one_record(run, page, tmp_path, workers):
    (tmp_path / "empty.html").touch()
    odd = os.fsdecode(b"two\nlines\xff\x1b.html")
    done = run("extract", "empty.html", page, odd, "--workers", workers)
    assert done.returncode == 1
    assert [record.get("code") for record in records(done.stdout)] == ["empty", None, "not_found"]
    first, second = done.stderr.splitlines()
    assert first.startswith("specsift: empty.html: ")
    assert second.startswith("specsift: two\\nlines\ufffd\ufffd.html: no such file")


def test_fetch_options_reach_the_server(run, site, product_html):
    url = site.add("/p", product_html())
    done = run("extract", url, "--user-agent", "team/1", "-H", "X-Key: a:b", "--no-cache")
    headers = site.seen[-1].headers
    assert (done.returncode, headers["User-Agent"], headers["X-Key"]) == (0, "team/1", "a:b")


@pytest.mark.parametrize(
    ("options", "start"),
    [(["o.jsonl"], "{"), (["o.JSON"], "["), (["o.txt"], "╭"), (["o.dat", "--format", "json"], "[")],
)
def test_the_ending_implies_the_format(run, tmp_path, options, start):
    assert run("extract", "pages", "-o", *options).stdout == ""
    assert (tmp_path / options[0]).read_text("utf-8").startswith(start)


@pytest.mark.parametrize(
    "wrong",
    [
        ["--workers", "0"],
        ["--delay", "-1"],
        ["--format", "yaml"],
        ["-H", "no colon"],
        ["-o", "out.yaml"],
        ["-o", "absent/out.json"],
        ["-o", "pages"],
    ],
)
def test_wrong_usage_keeps_an_existing_output(run, tmp_path, wrong):
    (tmp_path / "out.json").write_text("precious")
    assert run("extract", "pages", "-o", "out.json", *wrong).returncode == 2
    assert (tmp_path / "out.json").read_text() == "precious"


@pytest.mark.parametrize("source", ["pages/kettle.html", "pages", "link.html"])
def test_an_input_is_never_overwritten(run, page, tmp_path, product_html, source):
    (tmp_path / "link.html").hardlink_to(page)
    done = run("extract", source, "-o", page, "--format", "jsonl")
    assert (done.returncode, page.read_text()) == (2, product_html())


def test_output_may_lie_in_the_folder_being_read(run, page):
    for _ in range(2):
        assert run("extract", "pages", "-o", "pages/all.jsonl").returncode == 0
    assert len(records((page.parent / "all.jsonl").read_text())) == 1


@pytest.mark.parametrize("options", [[], ["--format", "table"], ["--workers", "2"]])
def test_a_closed_pipe_ends_the_run_quietly(command, page, options):
    line = [*command, "extract", *[page] * 2000, *options]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_ends_the_run_quietly(command, page, site, workers):
    stalled = site.script("/p", lambda handler: site.closing.wait())
    line = [*command, "extract", *[page] * 20, stalled, "--workers", workers]
    with subprocess.Popen(
        line,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a CI may ignore it
    ) as process:
        assert json.loads(process.stdout.readline())["specs"]
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=20)[1], process.returncode) == (b"", 130)


def test_version(run):
    assert run("--version").stdout == f"specsift {specsift.__version__}\n"


@pytest.mark.parametrize(
    ("args", "unused"),
    [
        (["extract", "--help"], {"numpy", "turbohtml", "msgspec", "rich", "aiohttp"}),
        (["extract", "pages"], {"rich", "aiohttp", "asyncio", "multiprocessing", "csv", "pyexpat"}),
    ],
)
def test_a_run_imports_only_what_it_uses(tmp_path, args, unused):
    line = [sys.executable, "-X", "importtime", "-m", "specsift", *args]
    done = subprocess.run(line, capture_output=True, text=True, cwd=tmp_path, check=True)
    imported = {row.split("|")[-1].strip() for row in done.stderr.splitlines()}
    assert imported & (unused | {"click"}) == {"click"}


@pytest.mark.parametrize("workers", [1, 2])
def test_every_kind_of_input_in_order_with_a_domain_pack(run, page, tmp_path, workers):
    (tmp_path / "pack/languages").mkdir(parents=True)
    (tmp_path / "pack/pack.txt").write_text("format = 1\n")
    (tmp_path / "pack/languages/en.txt").write_text("[attributes]\nweight = heftiness\n")
    rows = "".join(f"K{n};1,{n} kg\n" for n in range(250))
    (tmp_path / "list.csv").write_text(f"Name;Heftiness\n{rows}")
    options = "--domain", "pack", "--workers", workers
    done = run("extract", "list.csv", page, "-", *options, stdin=b'{"name": "Last"}')
    found = records(done.stdout)
    assert [r["name"] for r in found] == [*(f"K{n}" for n in range(250)), "Orla Kettle", "Last"]
    assert found[249]["specs"][0]["attribute"] == "weight"


def test_a_wrong_domain_pack_keeps_an_existing_output(run, tmp_path):
    (tmp_path / "out.json").write_text("precious")
    assert run("extract", "pages", "-o", "out.json", "--domain", "absent").returncode == 2
    assert (tmp_path / "out.json").read_text() == "precious"


def test_its_own_records_come_back_unchanged(run):
    first = run("extract", "pages", "absent.html")
    second = run("extract", "-", stdin=gzip.compress(first.stdout.encode()))
    assert (second.returncode, second.stdout) == (1, first.stdout)


@pytest.mark.parametrize(
    "line",
    [
        ["extract", "-o", "out.csv"],
        ["extract", "-o", "out.xlsx"],
        ["extract", "-o", "out.csv", "--rows", "specs"],
        ["compare", "-o", "out.csv"],
        ["compare", "-o", "out.xlsx"],
    ],
)
def test_its_own_tables_can_be_read_again(run, tmp_path, line):
    (tmp_path / "list.csv").write_text("sku;name;weight;power\n007;K1;1,234 kg;\n008;K2;2,5 kg;9 W")
    run(*line, "list.csv")
    first, second = records(run("extract", line[2]).stdout)
    assert (first["sku"], second["name"]) == ("007", "K2")
    weights = [spec["parsed"] for spec in first["specs"] if spec["attribute"] == "weight"]
    assert [(each["value"], each["unit"]) for each in weights] == [(1.234, "kg")]


def test_a_pdf_is_known_by_its_content_wherever_it_comes_from(run, page, site):
    cut = b"%PDF-1.7\n1 0 obj"
    (page.parent / "sheet").write_bytes(gzip.compress(cut))
    (page.parent / "sheet.html").write_bytes(cut)
    (page.parent / "stray.csv").write_text("name,weight\nK1,1 kg\n")
    done = run("extract", "pages", "pages/sheet", "-", site.add("/get?id=1", cut), stdin=cut)
    assert [record.get("code") for record in records(done.stdout)] == [None, *["corrupt"] * 4]
    assert all("PDF" in line for line in done.stderr.splitlines())
