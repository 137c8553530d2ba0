"""Against a real scheduler with two worker processes, all on loopback."""

import json
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack, suppress

import pyarrow.parquet
import pytest

import specsift
from specsift import UsageError

ON_LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, frail_environment):
    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:

        def start(*args):
            line = [sys.executable, "-m", "dask", *args, *ON_LOOPBACK]
            process = subprocess.Popen(line, cwd=folder, env=frail_environment)
            stack.enter_context(process)
            stack.callback(process.terminate)

        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        address, deadline = None, time.monotonic() + 60
        while not address and time.monotonic() < deadline:
            time.sleep(0.05)
            with suppress(OSError, ValueError):
                address = json.loads((folder / "scheduler.json").read_text())["address"]
        start("worker", address, "--nworkers", "2", "--nthreads", "1")
        yield address


def records_in(folder):
    parts = sorted(folder.glob("*.jsonl"))
    return [json.loads(line) for part in parts for line in part.read_text().splitlines()]


def sources_in(folder):
    return [record["source"] for record in records_in(folder)]


def test_the_parts_hold_what_extract_gives_and_a_rerun_skips(cluster, crawl, tmp_path, run):
    path = crawl.story().products(range(40), padding=20_000).save(tmp_path / "c.warc.gz")
    line, out = ("extract", path.name, "--cluster", cluster, "-o", "out"), tmp_path / "out"
    done = run(*line)
    assert (done.returncode, "passed over 1 page" in done.stderr) == (0, True)
    expected = list(map(specsift.to_dict, specsift.extract(path)))
    assert records_in(out) == expected
    lost, cut, *kept = sorted(out.glob("*.jsonl"))
    times = [part.stat().st_mtime_ns for part in kept]
    lost.unlink()
    cut.write_text("{")
    assert f"parts: 4, {len(kept)} of them from an earlier run" in run(*line).stderr
    assert (records_in(out), (out / "_SUCCESS").exists()) == (expected, True)
    assert [part.stat().st_mtime_ns for part in kept] == times


def test_parquet_from_every_kind_of_file(cluster, crawl, tmp_path, product_html):
    (pages := tmp_path / "pages").mkdir()
    for name in "ab":
        (pages / f"{name}.html").write_text(product_html(name))
    with zipfile.ZipFile(tmp_path / "z.zip", "w") as archive:
        archive.writestr("z.html", product_html("z"))
    (tmp_path / "list.csv").write_text("Name,Weight\nSaw,3 kg\n")
    crawl.products([1]).save(tmp_path / "c.warc.gz", "whole")
    sources = pages, tmp_path / "*.zip", tmp_path / "list.csv", tmp_path / "c.warc.gz"
    reports = specsift.extract_on_cluster(sources, tmp_path / "out.parquet", cluster)
    assert [report.products for report in reports] == [2, 1, 1, 1]
    names = pyarrow.parquet.read_table(tmp_path / "out.parquet")["name"].to_pylist()
    assert sorted(names) == ["Kettle 1", "Saw", "a", "b", "z"]


def test_a_killed_worker_and_a_crash_lose_and_double_nothing(cluster, crawl, tmp_path):
    crawl.products([*range(15), "Doomed", *range(15, 30), "Fatal", *range(30, 45)], padding=20_000)
    out = tmp_path / "out"
    reports = specsift.extract_on_cluster(crawl.save(tmp_path / "c.warc.gz"), out, cluster)
    assert sources_in(out) == crawl.urls
    assert [r["source"] for r in records_in(out) if "code" in r] == [crawl.urls[31]]
    assert sum(report.failures for report in reports) == 1
    assert list(out.glob("_specsift/drafts/*")) == []


def test_a_truncated_file_is_told_and_read_again_once_whole(cluster, crawl, tmp_path, run):
    content = crawl.products(range(30), padding=20_000).packed()
    line = "extract", "c.warc.gz", "--cluster", cluster, "-o", "out"
    (tmp_path / "c.warc.gz").write_bytes(content[:400_000])
    done = run(*line)
    assert (done.returncode, "c.warc.gz: it breaks off" in done.stderr) == (1, True)
    (tmp_path / "c.warc.gz").write_bytes(content)
    assert (run(*line).returncode, sources_in(tmp_path / "out")) == (0, crawl.urls)


def test_a_warc_within_a_record_misleads_no_shard(cluster, new_crawl, tmp_path):
    inner = new_crawl().products(range(100, 130), padding=20_000).packed()
    crawl = new_crawl().products([1]).response("https://x.example", inner, kind="application/warc")
    path = crawl.products([2]).save(tmp_path / "c.warc.gz", level=0)
    for _ in range(2):
        specsift.extract_on_cluster(path, tmp_path / "out", cluster)
        assert sources_in(tmp_path / "out") == crawl.urls


def test_workers_fetch_their_own_ranges_and_a_missing_file_is_tried_again(
    cluster, crawl, site, tmp_path
):
    content = crawl.products(range(30), padding=20_000).packed()

    def ranged(handler):
        first, _, last = handler.headers.get("Range", "=0-").partition("=")[2].partition("-")
        stop = int(last or len(content) - 1) + 1
        if "Range" not in handler.headers:
            return handler.reply(200, content)
        place = {"Content-Range": f"bytes {first}-{stop - 1}/{len(content)}"}
        return handler.reply(206, content[int(first) : stop], place)

    line = [sys.executable, "-m", "specsift", "extract", f"{site.url}/c.warc.gz"]
    line += "--cluster", cluster, "-o", f"file://{tmp_path}/out"
    assert subprocess.run(line).returncode == 1
    assert not (tmp_path / "out/_SUCCESS").exists()
    site.script("/c.warc.gz", ranged)
    assert subprocess.run(line).returncode == 0
    assert sources_in(tmp_path / "out") == crawl.urls
    assert len(list(tmp_path.glob("out/*.jsonl"))) == 3


def test_a_folder_never_mixes_runs(cluster, crawl, tmp_path):
    first, second = (crawl.products([name]).save(tmp_path / f"{name}.warc.gz") for name in "ab")
    specsift.extract_on_cluster(first, out := tmp_path / "out", cluster)
    for sources, folder, options, cause in (
        (second, out, {}, "sources that are not given"),
        (first, out, {"all_pages": True}, "other options"),
        (first, tmp_path, {}, "holds other files"),
    ):
        with pytest.raises(UsageError, match=cause):
            specsift.extract_on_cluster(sources, folder, cluster, **options)
    reports = specsift.extract_on_cluster([first, second, first], out, cluster)
    assert [report.from_earlier_run for report in reports] == [True, False]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "add -o FOLDER"),
        (["-o", "out", "--format", "csv"], "jsonl or parquet"),
        (["-o", "out", "--db", "x.db"], "no use for --db"),
        (["-o", "out", "-"], "reads stored files"),
        (["-o", "out"], "tcp://HOST:PORT"),
    ],
)
def test_wrong_usage(run, options, cause):
    done = run("extract", "c.warc", "--cluster", "127.0.0.1:no-port", *options)
    assert (done.returncode, cause in done.stderr) == (2, True)
