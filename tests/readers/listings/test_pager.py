"""The link to the next page."""

import pytest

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
        TO + ">Load more</a>",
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
