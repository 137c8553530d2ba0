import json
import subprocess
import sys
from pathlib import Path

SPIDER = Path(__file__).parent.parent / "examples/spider.py"


def test_the_scrapy_spider_gathers_one_sites_products(site, other_site, tmp_path):
    elsewhere = other_site.product("/p", "Another shop's kettle")
    links = [(path, "More") for path in ("/kettle", "/toaster", "/empty", "/notes", elsewhere)]
    start = site.page("/", "Orla", links=links)
    site.product("/kettle", "Orla Kettle")
    site.product("/toaster", "Orla Toaster", "700 W")
    site.add("/empty", headers={"Content-Type": "text/html"})
    site.add("/notes", b"\0\1\2", headers={"Content-Type": "application/octet-stream"})
    line = [sys.executable, "-m", "scrapy", "runspider", SPIDER, "-a", f"start={start}"]
    line += "-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"
    done = subprocess.run([*line, "-O", "out.jsonl"], cwd=tmp_path, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    records = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    found = {record["name"]: record["specs"][0]["parsed"]["value"] for record in records}
    assert (found, other_site.seen) == ({"Orla Kettle": 900, "Orla Toaster": 700}, [])
