"""The whole path from a maker's name, with stand-ins on loopback for the engines."""

import json
from types import SimpleNamespace
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from ddgs.engines import ENGINES

import specsift
from specsift import FindOptions, Query, UsageError
from specsift.finder.makers import MakerSites
from specsift.knowledge.words import shipped_words
from specsift.sources.engines.metasearch import Metasearch, borda
from specsift.sources.http.fetcher import Fetcher
from specsift.sources.locale import Locale

FORMATS = {
    "searxng": lambda urls: json.dumps({"results": [{"url": url} for url in urls]}),
    "brave": lambda urls: json.dumps(
        {"web": {"results": [{"url": u} for u in urls]}} if urls else {}
    ),
    "ddgs": lambda urls: (
        "<html><body>"
        + "".join(
            f'<div class="result__body"><h2>Hit</h2><a href="{u}">Text</a></div>' for u in urls
        )
    ),
}
FAULTS = {
    "stall": lambda handler: handler.server.closing.wait(5),
    "reset": lambda handler: handler.connection.close(),
    "loop": lambda handler: handler.reply(302, headers={"Location": handler.path}),
    "429": lambda handler: handler.reply(429),
    "garbage": lambda handler: handler.reply(200, b"\xff<html>"),
}


def asked(seen):
    return {name: value for name, (value,) in parse_qs(urlsplit(seen.path).query).items()}


@pytest.fixture(autouse=True)
def choices(engine, monkeypatch):
    """Each engine's `--engine` value. ddgs is left one back end, which is the stand-in."""
    backend = ENGINES["text"]["duckduckgo"]
    monkeypatch.setitem(ENGINES, "text", {"duckduckgo": backend})
    monkeypatch.setattr(backend, "search_url", f"{engine.url}/ddgs/search")
    monkeypatch.setenv("BRAVE_API_KEY", "key-1")
    return {
        "searxng": f"searxng={engine.url}/searxng/",
        "brave": f"brave={engine.url}/brave/search",
        "ddgs": "ddgs",
    }


@pytest.fixture
def answer(engine):
    """Makes an engine list `sites` for a maker, and `pages` for a product on a site."""

    def answer(name, sites, pages=()):
        def reply(handler):
            handler.reply(200, FORMATS[name](pages if "site:" in asked(handler)["q"] else sites))

        engine.script(f"/{name}/search?", reply)

    return answer


@pytest.fixture
def seek(choices, quick, site, other_site):
    def seek(*products, engines=(), at=None, fetch=None, **options):
        options = FindOptions(engines=[choices[name] for name in engines], **options)
        fetch = quick(**{"allow_hosts": [site.host, other_site.host]} | (fetch or {}))
        queries = [Query("Orla", product, at) for product in products]
        return list(specsift.find_all(queries, options=options, fetch=fetch))

    return seek


@pytest.mark.parametrize("name", FORMATS)
def test_each_engine_leads_to_a_page_that_nothing_links(site, engine, answer, seek, name):
    page = site.product("/p/17", "K100")
    answer(name, [site.page("/", "Orla")], [site.product("/p/18", "K100S"), page])
    (record,) = seek("K100", engines=[name], locale="de-AT", explain=True)
    assert record.source == page
    assert [(c.verdict, c.borda) for c in record.candidates] == [
        ("chosen", 5),
        ("not about this model", 10),
    ]
    assert [asked(seen)["q"] for seen in engine.seen] == ["Orla", f"K100 site:{site.host}"]
    expected = {
        "searxng": {"format": "json", "language": "de-AT", "pageno": "1"},
        "brave": {"country": "AT", "search_lang": "de", "count": "20", "offset": "0"},
        "ddgs": {"l": "at-de"},
    }
    assert asked(engine.seen[0]).items() >= expected[name].items()


def test_ddgs_is_the_default_and_with_a_site_no_engine_is_asked(site, engine, answer, seek):
    page = site.product("/k100", "K100")
    answer("ddgs", [site.page("/", "Orla", links=[(page, "K100")])])
    assert (seek("K100", at=site.url)[0].source, engine.seen) == (page, [])
    assert (seek("K100")[0].source, len(engine.seen)) == (page, 2)
    assert (seek("K100", at=site.url, engines=["ddgs"])[0].source, len(engine.seen)) == (page, 3)


def test_a_maker_is_looked_up_once_and_engines_are_paced(site, engine, answer, seek):
    pages = [site.product(f"/k{n}", f"K{n}") for n in (100, 200, 300)]
    answer("ddgs", [site.url], pages)
    records = seek("K100", "K200", "K300", fetch={"delay": 0.1})
    assert [record.source for record in records] == pages
    assert [asked(seen)["q"] for seen in engine.seen].count("Orla") == 1
    assert engine.seen[-1].time - engine.seen[1].time > 0.3


@pytest.mark.parametrize(
    ("title", "is_used"), [("Orla Professional", True), ("Gadget news", False)]
)
def test_the_next_site_is_tried_if_it_is_the_makers(site, other_site, answer, seek, title, is_used):
    page = other_site.product("/k100", "K100")
    answer("searxng", [site.page("/", "Orla"), other_site.page("/", title, links=[(page, "K100")])])
    assert (seek("K100", engines=["searxng"])[0].source == page) == is_used
    assert "/" in site.paths


@pytest.mark.parametrize("fault", FAULTS)
def test_one_engine_failing_does_not_fail_the_search(site, engine, answer, seek, fault):
    answer("brave", [site.url], [page := site.product("/k100", "K100")])
    for name in "searxng", "ddgs":
        engine.script(f"/{name}/search?", FAULTS[fault])
    assert seek("K100", engines=FORMATS, fetch={"timeout": 0.6})[0].source == page


@pytest.mark.parametrize("fault", FAULTS)
def test_all_engines_failing_says_so(engine, seek, fault):
    for name in "searxng", "brave":
        engine.script(f"/{name}/search?", FAULTS[fault])
    (record,) = seek("K100", engines=["searxng", "brave"], fetch={"timeout": 0.3})
    assert record.code == "search_failed"
    assert all(word in record.error for word in ("searxng", "brave", "--site"))


@pytest.mark.parametrize(
    ("name", "status", "body", "advice"),
    [
        ("searxng", 403, "", "settings.yml"),
        ("searxng", 200, '{"results":[],"unresponsive_engines":[["bing","CAPTCHA"]]}', "CAPTCHA"),
        ("brave", 422, "{}", "BRAVE_API_KEY"),
    ],
)
def test_an_engines_own_errors_are_explained(engine, seek, name, status, body, advice):
    engine.add(f"/{name}/search?", body, status)
    assert advice in seek("K100", engines=[name])[0].error


def test_a_rate_limit_is_waited_out(site, engine, answer, seek):
    engine.add("/brave/search?", status=429, headers={"Retry-After": "1"})
    answer("brave", [site.url], [page := site.product("/k100", "K100")])
    assert seek("K100", engines=["brave"], fetch={"retries": 1})[0].source == page
    assert engine.seen[1].time - engine.seen[0].time >= 1


@pytest.mark.parametrize("name", FORMATS)
def test_empty_replies(answer, seek, name):
    answer(name, [])
    (record,) = seek("K100", engines=[name])
    assert record.code == "site_not_found" and "--site" in record.error


def test_a_search_result_may_not_lead_to_a_private_server(site, answer, seek):
    answer("searxng", [site.url], [site.product("/k100", "K100")])
    (record,) = seek("K100", engines=["searxng"], fetch={"allow_hosts": []})
    assert (record.code, site.seen) == ("address_refused", [])


def test_the_key_goes_to_the_engine_only_and_a_sites_headers_never(site, engine, answer, seek):
    answer("brave", [], [site.product("/k100", "K100")])
    seek("K100", engines=["brave"], at=site.url, fetch={"headers": {"X-Login": "ann"}})

    def sent(server):
        return {(s.headers["X-Subscription-Token"], s.headers["X-Login"]) for s in server.seen}

    assert (sent(engine), sent(site)) == ({("key-1", None)}, {(None, "ann")})


@pytest.mark.parametrize("choice", ["bing", "searxng", "searxng=nowhere", "ddgs=duckduckgoo"])
def test_a_wrong_engine_is_refused_before_anything_is_asked(engine, choice):
    with pytest.raises(UsageError):
        specsift.find_all([], options=FindOptions(engines=[choice]))
    assert engine.seen == []


@pytest.mark.parametrize("path", ["/Data%20Sheet/a+b", "/p?id=7&sig=a%2Fb%26c"])
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_ddgs_hits_are_fetched_as_the_engine_gave_them(site, answer, seek, path, is_wrapped):
    page = site.product(path, "K100")
    link = f"//duckduckgo.com/l/?uddg={quote(page, safe='')}&amp;rut=1" if is_wrapped else page
    answer("ddgs", [site.page("/", "Orla")], [link])
    assert seek("K100")[0].source == page


@pytest.mark.parametrize(
    "pair",
    "ja:jp-jp ko:kr-kr zh-TW:tw-tzh nb:no-no sl:sl-sl en:us-en en-GB:uk-en fr-CH:ch-fr ca:ct-ca "
    "es:es-es ar:xa-ar en-DE:de-de de-LU:de-de is:wt-wt".split(),
)
def test_ddgs_is_given_one_of_its_own_regions(engine, answer, seek, pair):
    locale, region = pair.split(":")
    answer("ddgs", [])
    seek("K100", locale=locale)
    assert asked(engine.seen[0])["l"] == region


@pytest.mark.parametrize("settings", [["ddgs"], ["ddgs=duckduckgo", "ddgs=twin"]])
def test_back_ends_of_one_index_vote_once_and_stand_in_for_each_other(engine, quick, settings):
    first = ENGINES["text"]["duckduckgo"]
    ENGINES["text"]["twin"] = type("Twin", (first,), {"search_url": f"{engine.url}/twin"})
    engine.add("/ddgs/search?", FORMATS["ddgs"](["https://a.example/"]))
    engine.add("/ddgs/search?", status=429)
    engine.add("/twin?", FORMATS["ddgs"](["https://b.example/"]))
    with Fetcher(quick()) as fetcher:
        metasearch = Metasearch(settings, fetcher, Locale("en"))
        assert metasearch.search("Orla") == [["https://a.example/"]]
        assert metasearch.search("Orla") == [["https://b.example/"]]


def test_ddgs_does_not_go_round_a_socks_proxy(engine, seek, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks5://{engine.host}")
    with pytest.raises(UsageError, match="SOCKS"):
        seek("K100", engines=["ddgs"])
    assert engine.seen == []


def test_a_suspended_engine_of_searxng_does_not_turn_no_hits_into_a_failure(engine, choices, quick):
    silent = {"results": [], "unresponsive_engines": [["bing", "Suspended: CAPTCHA"]]}
    engine.add("/searxng/search?", json.dumps(silent))
    with Fetcher(quick()) as fetcher:
        metasearch = Metasearch([choices["searxng"]], fetcher, Locale("en"))
        assert [metasearch.search(f"K{n}") for n in range(5)] == [[[]]] * 5
    assert len(engine.seen) == 5


def test_borda_count():
    assert list(borda([["a", "b", "c"], ["b", "c", "b"], []]).items()) == [
        ("b", 5),
        ("a", 3),
        ("c", 3),
    ]


class Listed:
    """Engines' answers by page, for choosing among addresses that are never fetched."""

    def __init__(self, *pages):
        self.pages = pages

    def search(self, query, page):
        return self.pages[page - 1]


def starts(metasearch, producer, locale="en"):
    store = SimpleNamespace(fetcher=SimpleNamespace(options=specsift.FetchOptions()))
    return [
        site.start
        for site in MakerSites(metasearch, store, Locale.parse(locale), shipped_words()).sites(
            producer
        )
    ]


def test_shops_and_encyclopedias_are_passed_over_unless_they_are_the_maker():
    others = [["https://en.wikipedia.org/wiki/Orla", "https://www.amazon.co.uk/orla"]]
    metasearch = Listed(others, [["https://www.orla.com.tw/about"]])
    assert starts(metasearch, "Orla") == ["https://www.orla.com.tw/"]
    assert starts(metasearch, "Amazon") == ["https://www.amazon.co.uk/"]


def test_the_site_of_the_users_country_and_language_comes_first():
    urls = [
        "https://kettles.org/",
        "https://orla.com/a",
        "https://orla.com/fr/a",
        "https://orla.de/",
    ]
    metasearch = Listed([urls])
    assert starts(metasearch, "Orla GmbH") == ["https://orla.com/", urls[3], urls[0]]
    assert starts(metasearch, "Orla GmbH", "de")[0] == "https://orla.de/"
    assert starts(metasearch, "Orla GmbH", "fr")[0] == "https://orla.com/fr/"
