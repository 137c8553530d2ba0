"""`--render`, with a real Chromium. The guard is tried on a second loopback server only."""

import json

import pytest

import specsift
from specsift.sources.http.browser import chromium_path

needs_chromium = pytest.mark.skipif(not chromium_path(), reason="no chromium on PATH")


def shell(script):
    return f'<!doctype html><html><body><div id="app"></div><script>{script}</script></body></html>'


def filled_from(path, options="{}"):
    return shell(f"fetch('{path}', {options}).then(r => r.text()).then(t => app.innerHTML = t)")


@needs_chromium
def test_extract_reads_what_scripts_build(run, site, product_html):
    site.add("/data", product_html("Größe K100"))
    site.redirect("/old", site.add("/p", filled_from("/data", "{method: 'POST', body: 'id=1'}")))
    plain = json.loads(run("extract", f"{site.url}/old", "--delay", "0").stdout)
    assert plain["specs"] == [] and "--render" in " ".join(plain["notes"])
    built = json.loads(run("extract", f"{site.url}/old", "--delay", "0", "--render").stdout)
    assert (built["name"], built["url"], len(built["specs"])) == ("Größe K100", f"{site.url}/p", 4)
    assert {seen.headers["User-Agent"].partition("/")[0] for seen in site.seen} == {"specsift"}


@needs_chromium
def test_find_follows_links_that_scripts_build(site, find, quick, product_html):
    site.add("/", shell("app.innerHTML = '<a hr' + 'ef=/p7>K100</a>'"))
    site.add("/data", product_html("K100"))
    page = site.add("/p7", filled_from("/data"))
    assert find("K100", fetch=quick(render=True)).source == page


@needs_chromium
def test_scripts_are_under_the_same_rules(site, other_site, quick, product_html):
    far = other_site.add("/data", product_html())
    site.add("/robots.txt", "User-agent: *\nDisallow: /private")
    site.redirect("/hop", far)
    tries = f"""
        for (const url of ['{far}', '/hop', '/private']) fetch(url, {{mode: 'no-cors'}});
        new Image().src = '{far}'; navigator.sendBeacon('{far}'); window.open('{far}');
        new WebSocket('ws://{other_site.host}/');
        new Worker(URL.createObjectURL(new Blob(["fetch('{far}'); new WebSocket('ws://{other_site.host}/')"])));
        app.innerHTML = '<h1>Ran</h1><iframe src="{far}"></iframe><link rel=prefetch href="{far}">';
    """
    pages = [site.add("/p", shell(tries)), site.add("/move", shell(f"location = '{far}'"))]
    tried, moved = specsift.extract(pages, fetch=quick(render=True))
    assert (tried.url, moved.code) == (pages[0], "address_refused")
    assert other_site.seen == [] and "/hop" in site.paths and "/private" not in site.paths
    allowed = quick(render=True, allow_hosts=[other_site.host])
    assert len(specsift.extract_one(pages[1], fetch=allowed).specs) == 4


@needs_chromium
def test_a_script_that_never_ends_fails_its_page_only(site, quick, product_html):
    pages = [site.add("/spin", shell("for (;;);")), site.add("/p", product_html())]
    spun, read = specsift.extract(pages, fetch=quick(render=True, timeout=1))
    assert (spun.code, len(read.specs)) == ("render_failed", 4)


def test_without_a_browser_the_message_says_what_to_install(run, site, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run("extract", site.url, "--render")
    assert done.returncode == 2 and "install Chromium" in done.stderr


@pytest.mark.parametrize(
    ("user", "complaint", "advice"),
    [(1000, "No usable sandbox!", "user namespaces"), (0, "Out of memory", "runs by itself")],
)
def test_only_root_starts_chromium_unconfined(
    site, quick, monkeypatch, tmp_path, user, complaint, advice
):
    program, calls = tmp_path / "chromium", tmp_path / "calls"
    program.write_text(f'#!/bin/sh\necho "$@" >> {calls}\necho "{complaint}" >&2\nexit 1\n')
    program.chmod(0o755)
    monkeypatch.setattr("specsift.sources.http.browser.chromium_path", lambda: str(program))
    monkeypatch.setattr("specsift.sources.http.browser._is_root", lambda: user == 0)
    (failure,) = specsift.extract([site.add("/p", shell(""))], fetch=quick(render=True))
    assert failure.code == "render_failed" and advice in failure.error
    assert ("--no-sandbox" in calls.read_text()) == (user == 0)
