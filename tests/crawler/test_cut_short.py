"""A crawl that misses part of a listing fails, and replaces no older file."""

import pytest
from click.testing import CliRunner

import specsift
from specsift.cli import specsift as command


def spoil_second_page(shop, status, body):
    def reply(handler):
        is_second = "page=2" in handler.path
        handler.reply(*((status, body) if is_second else (200, shop.listing(1))))

    shop.site.routes["/lamps?"] = [reply]


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "lamps.csv").write_text("old")
    return path


@pytest.mark.parametrize("status", [200, 404, 503])
def test_a_missed_page_keeps_the_old_file(shop, quick, old, status):
    spoil_second_page(shop, status, shop.page("Lamps", "<p>We will be with you shortly.</p>"))
    with specsift.crawl(shop.url, fetch=quick()) as records:
        lines = specsift.save(records, old)
    partial = old.with_name("lamps.partial.csv")
    assert records.progress.failures == 1
    assert lines[-1].endswith(str(partial))
    assert old.read_text() == "old"
    assert "Fir Lamp" in partial.read_text()


def test_the_command_exits_1(shop, old):
    spoil_second_page(shop, 200, shop.page("Lamps", "<p>We will be with you shortly.</p>"))
    result = CliRunner().invoke(command, ["crawl", shop.url, "--delay", "0", "-o", str(old)])
    assert (result.exit_code, old.read_text()) == (1, "old")
    assert "lamps.partial.csv" in result.stderr


def test_a_next_page_off_the_site_is_a_failure(shop, names):
    elsewhere = shop.url.replace("127.0.0.1", "localhost")
    page = shop.listing(1).replace("/lamps?page=2", f"{elsewhere}?page=2")
    shop.site.routes["/lamps?"] = [lambda handler: handler.reply(200, page)]
    assert names(shop.url) == ["address_refused", *shop.names[:4]]


@pytest.mark.parametrize("options", [{}, {"limit": 2}, {"pages": "1"}])
def test_a_dead_product_link_or_a_limit_cuts_nothing_short(shop, quick, old, options):
    shop.site.routes["/p/Ash?"] = [lambda handler: handler.reply(404, "Gone")]
    specsift.save(specsift.crawl(shop.url, fetch=quick(), **options), old)
    assert "Elm Lamp" in old.read_text()


def test_a_product_page_that_is_down_keeps_the_old_file(shop, quick, old):
    shop.site.routes["/p/Ash?"] = [lambda handler: handler.reply(503, "Later")]
    specsift.save(specsift.crawl(shop.url, fetch=quick()), old)
    assert old.read_text() == "old"
