"""The link to the next page."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.knowledge.words import shipped_words
from specsift.readers.listings.counters import count_of, shown_number

WORDS = shipped_words()

ONE, THREE, NINE = (f'<a href="/l?page={n}">{n}</a> ' for n in (1, 3, 9))
TO = '<a href="/l?page=3"'


@pytest.mark.parametrize(
    "pager",
    [
        '<link rel="next" href="/l?page=3">',
        TO + ' rel="next nofollow">more</a>',
        *(
            f'<a href="/l?page=1">«</a>{TO}>{words}</a>'
            for words in ("Next »", "Nächste Seite", "Suivant", "下一页", "Далее", "Next 20 items")
        ),
        TO + ' aria-label="Go to next page"><svg></svg></a>',
        TO + ' aria-label="Next">Go</a>',
        TO + '><img src="/r.gif" alt="weiter"></a>',
        TO + '><i class="fa fa-angle-right"></i></a><a href="/l?page=9">»</a>',
        f'<li class="pagination-next">{TO}></a></li>',
        TO + '>&gt;</a><a href="/l?page=9">&gt;&gt;</a>',
        f'<div class="pager">{TO}>»</a></div>',
        *(
            f"{TO}>{words}</a>"
            for words in (
                *("Load more", "Show 24 more products", "Mehr Produkte anzeigen", "次の30件"),
                *("Pagina urmatoare", "Sigui&shy;ente", "Przejdź do następnej strony", "➔"),
                "Next <i>chevron_right</i>",
            )
        ),
        f'<div><a href="/l?page=1"><svg/></a> Page 2 of 9 {TO}><svg/></a></div>',
        f'<div>{ONE}<a class="bg-black" href="/l?page=2">2</a>{THREE}</div>',
        f'<div>{ONE}<b>2</b>{THREE}<a class="next" href="/l?page=11">Next 10</a></div>',
        '<button data-url="/l?page=3">More results</button>',
        '<a href="#" class="next" data-href="/l?page=3">Next</a>',
        """<input type="button" value="Next" onclick="location.href='/l?page=3'">""",
        '<div data-next-url="/l?page=3"></div>',
        '<form action="/l"><button name="page" value="3">Next</button></form>',
        '<select><option value="/l?page=2" selected>2<option value="/l?page=3">3</select>',
        f"<div>{ONE}<b>2</b> {THREE}… {NINE}</div>",
        f'<div><a href="/l?page=1">1-20</a> <b>21-40</b> {TO}>41-55</a></div>',
        f"<div>{ONE} | 2 | {THREE}</div>",
        f'<ul><li>{ONE}<li class="active"><a href="/l?page=2">2</a><li>{THREE}<li>{NINE}</ul>',
        f'<nav>{ONE}<a href="#" aria-current="page">2</a>{THREE}</nav>',
        f'<nav><a href="/l?page=1">Page 1</a><span>Page 2</span>{TO}>Page 3</a></nav>',
        f'<div class="carousel"><a class="next" href="/slide/2">Next</a></div>{TO}>›</a>',
    ],
)
def test_the_next_page(pager, tiles, read):
    assert read(f"<ul>{tiles()}</ul>{pager}").next_page == "/l?page=3"


@pytest.mark.parametrize(
    "pager",
    [
        f'<div class="pager"><a href="/l?page=1" rel="prev">Previous</a>{ONE}<b>2</b></div>',
        '<div class="pager"><a class="next disabled" href="/l?page=3">Next</a></div>',
        '<div class="pager"><a class="next" href="javascript:go(3)">Next</a></div>',
        '<div class="slider"><a class="next" href="/l?slide=2">›</a></div>',
        '<a href="/l?size=plus&page=1">Plus size</a>',
        '<a href="/blog?p=481">Read more</a>',
        '<a href="/reviews?page=2">More reviews</a>',
        '<a href="/l?page=2">Load previous products</a>',
        '<a href="/l?page=2"><i class="fa fa-chevron-left"></i></a>',
        '<button class="swiper-button-next" data-url="/related?page=2"></button>',
        '<form method="post"><button name="page" value="3">Next</button></form>',
        f'<div class="pager">{ONE}<a class="on" href="/l?page=2">2</a><a href="/l?page=2">Next</a>',
        '<a href="/delivery">Next day delivery</a>',
        '<a href="/brands/next">Next</a>',
        '<div>Show <b>12</b> <a href="/l?n=24">24</a> <a href="/l?n=48">48</a></div>',
        '<div>Size <a href="/l?size=2">2</a> <a href="/l?size=3">3</a></div>',
        '<div>Bulbs <b>1</b> <a href="/l?bulbs=2">2</a> <a href="/l?bulbs=5">5</a></div>',
    ],
)
def test_what_is_not_the_next_page(pager, tiles, read):
    listing = read(f"<ul>{tiles()}</ul>{pager}")
    assert listing.records
    assert listing.next_page is None


@pytest.mark.parametrize(
    ("own", "pager", "wanted"),
    [
        ("/l", '<a href="?page=2">Áframhald</a>', "/l?page=2"),
        (
            "/l?a=1&page=5",
            '<a href="?page=4&a=1">a</a><a href="?page=6&a=1">b</a>',
            "/l?page=6&a=1",
        ),
        ("/l?page=5", '<a href="?page=5">Next</a>', None),
        ("/l?page=5", '<a href="?size=plus&page=5">Plus size</a>', None),
        ("/l", '<a href="/de/l?page=2">Deutsch</a>', None),
        ("/p/1", '<a href="/p/2">Elm Lamp</a>', None),
        ("/l?a=1", '<li class="page-next"><input type="radio" name="p" value="2">', "/l?a=1&p=2"),
        ("/l", '<a href="?cursor=eyJhb">Load more</a>', "/l?cursor=eyJhb"),
        ("/l/", '<a href="1.html" class="x">1</a><a href="/l/2">2</a><a href="/l/3">3</a>', "/l/2"),
    ],
)
def test_what_the_addresses_say(own, pager, wanted, tiles, read):
    found = read(f"<ul>{tiles()}</ul><div>{pager}</div>", f"https://shop.example{own}").next_page
    assert found == (wanted and f"https://shop.example{wanted}")


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.sampled_from(["/l?page={}", "/l?a=1&p={}&b=2", "/l/page/{}/", "/l?PAGEN_1={}", "/seite-{}"]),
    st.integers(1, 10**6),
    st.text("[]/:?=&page1"),
)
def test_counters_are_read_in_any_address(form, number, junk):
    own, other = (f"https://shop.example{form.format(n)}" for n in (number, number + 1))
    assert (count_of(own, WORDS).number, shown_number(own, other, WORDS)) == (
        number,
        number,
    )
    assert shown_number(own, junk, WORDS) in (None, number)
