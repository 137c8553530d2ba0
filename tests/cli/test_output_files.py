"""No run costs the user an older file: not one that fails, is interrupted or meets a full disk."""

import json
import os
import signal
import stat
import subprocess
import sys
import time

import pytest

import specsift
from specsift.publish.replacing import replacing

resource = pytest.importorskip("resource")

OLD = "name,price\nKettle,20\n"
# Under a limit on file size, Python would leave its own bytecode cut short.
COMMAND = [sys.executable, "-B", "-c", "from specsift.cli import main; main()"]
PRICES = "Date,Market,Product,Price,Unit,Currency\n" + "2027-01-04,Rungis,Leek,1.50,kg,EUR\n" * 99
LAMP = specsift.Product(source="lamp.html", name="Lamp")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    rows = "".join(f"K{n},Kettle {n},{n}.50,EUR,{n} W\n" for n in range(1, 150))
    (folder / "list.csv").write_text(f"SKU,Name,Price,Currency,Power\n{rows}")
    (folder / "prices.csv").write_text(PRICES)
    (folder / "out").write_text(OLD)
    return folder


def run(line, **options):
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run([*COMMAND, *line.split()], stderr=subprocess.PIPE, text=True, **options)


def new_files():
    return sorted(set(os.listdir()) - {"list.csv", "prices.csv", "out"})


def interrupted():
    yield LAMP
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    "line",
    [
        "extract typo.csv --format csv",
        "extract typo.csv --format merchant-xml",
        "listing typo.html",
        "prices typo.csv",
        "compare typo.html",
    ],
)
def test_a_run_that_reads_nothing_leaves_the_old_file(line, folder):
    assert run(f"{line} -o out").returncode == 1
    assert ((folder / "out").read_text(), new_files()) == (OLD, [])


def test_a_comparison_of_error_pages_leaves_the_old_file(folder):
    (folder / "gone.html").write_text("<html><title>404 Not Found</title><h1>Not Found</h1>")
    run("compare gone.html -o out")
    assert (folder / "out").read_text() == OLD


def test_failures_alone_make_a_new_file(folder):
    run("extract typo.csv -o new.jsonl")
    assert json.loads((folder / "new.jsonl").read_text())["code"] == "not_found"


def test_save_keeps_the_old_file_from_failures_and_from_no_records(folder):
    for records in specsift.extract(["typo.html"]), []:
        assert specsift.save(records, "out") == ["nothing was read, so out is left as it was"]
    assert (folder / "out").read_text() == OLD


def test_a_partial_result_overwrites_no_file(folder):
    for name in "out.partial", "out.partial-2":
        with pytest.raises(KeyboardInterrupt) as caught:
            specsift.save(interrupted(), "out", format="csv")
        assert caught.value.__notes__[0].endswith(f"its partial result is in {name}")
        assert "Lamp" in (folder / name).read_text()
    assert (folder / "out").read_text() == OLD


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_leaves_the_old_file(sign, folder):
    os.mkfifo("never.html")
    line = ["extract", "list.csv", "never.html", "--workers", "1", "-o", "out"]
    with subprocess.Popen(
        [*COMMAND, *line],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        deadline = time.monotonic() + 30
        while not any(p.stat().st_size for p in folder.glob(".out.*")):
            if time.monotonic() > deadline:
                break
            time.sleep(0.02)
        process.send_signal(sign)
        said = process.communicate()[1]
    assert (folder / "out").read_text() == OLD
    if sign == signal.SIGINT:
        assert "its partial result is in out.partial" in said
        assert "Kettle 1" in (folder / "out.partial").read_text()
    else:
        specsift.save(LAMP, "out")
        assert new_files() == ["never.html"]


def test_two_runs_at_once_leave_each_others_draft(folder):
    with replacing("out") as first:
        first.write(b"first")
        first.flush()
        with replacing("out") as second:
            second.write(b"second")
    assert ((folder / "out").read_text(), new_files()) == ("first", [])


def test_a_link_and_the_permissions_stay(folder):
    os.chmod("out", 0o640)
    os.symlink("out", "link")
    specsift.save(LAMP, "link")
    assert os.path.islink("link")
    assert "Lamp" in (folder / "out").read_text()
    assert stat.S_IMODE(os.stat("out").st_mode) == 0o640


def test_standard_output_by_name_is_appended_to(folder):
    with open("out", "a") as file:
        run("extract list.csv -o /dev/stdout", stdout=file)
    assert (folder / "out").read_text().startswith(OLD + '{"source"')


def test_a_named_pipe_is_written_directly():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        specsift.save(LAMP, "pipe")
        assert b"Lamp" in reader.read()


@pytest.mark.parametrize(
    "line",
    [
        *(f"extract list.csv --format {form}" for form in ("csv", "xlsx", "table", "akeneo")),
        "prices prices.csv",
    ],
)
def test_a_full_disk_gives_one_line_and_leaves_the_old_file(line, folder):
    done = run(
        f"{line} -o out", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    assert "out was not written" in done.stderr
    assert ((folder / "out").read_text(), new_files()) == (OLD, [])


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("form", ["csv", "table", "markdown"])
def test_a_full_standard_output_gives_one_line(form):
    with open("/dev/full", "w") as full:
        done = run(f"extract list.csv --columns name --format {form}", stdout=full)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr


@pytest.mark.parametrize("form", ["csv", "markdown", "html", "table", "merchant-tsv", "akeneo"])
def test_text_formats_hold_no_control_characters(form, folder):
    text = "Lamp\x1b[2J\x07\x00\x9b\x7f\rX"
    spec = specsift.Spec(key=text, value=text)
    specsift.save(specsift.Product(source="a", name=text, specs=(spec,)), "out", format=form)
    written = (folder / "out").read_bytes().decode().replace("\r\n", "\n")
    assert "Lamp" in written
    assert not set(written) & set("\x1b\x07\x00\x9b\x7f\r")


@pytest.mark.parametrize("form", ["csv", "tsv", "sparql-csv"])
def test_query_results_hold_no_escape(form):
    pytest.importorskip("pyoxigraph")
    run("extract list.csv --db shop.db")
    done = run(f'sparql SELECT(("a\\u001Bb")AS?x){{}} --db shop.db --format {form}')
    assert "a\ufffdb" in done.stdout or "a\\u001Bb" in done.stdout, done.stderr
