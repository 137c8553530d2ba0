import re
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift import Failure, Html
from specsift.knowledge.markets import load_markets
from specsift.readers.prices import Dictionaries, PriceOptions
from specsift.readers.prices.reports import MAX_TEXT, ReportReader, text_report

LINES = Path(__file__).with_name("reports.txt").read_text("utf-8").splitlines()[1:]
SETTING = PriceOptions(names=Dictionaries(load_markets()))
READER = ReportReader(SETTING.names)
TABLE = "<table><tr><th>品名<th>价格(元/斤)<tr><td>菠菜<td>2.5<tr><td>芹菜<td>1.8</table>"
STORY = "南京菜价周报 2027年1月4日\n\n本周蔬菜上市量增加，"
STORY += "菠菜由上周的每公斤5.2元跌至4.4元，黄瓜和茄子分别为4.6元和5元。\n"


def told(text):
    return text_report(text, "a.txt", READER, SETTING, [])


def on_page(body, **options):
    return list(specsift.prices(Html(f"<html><body>{body}</body></html>"), **options))


def figures(row):
    price, low, high = (
        f"{Decimal(n).normalize():f}" if n else "" for n in (row.price, row.low, row.high)
    )
    return f"{price} {low}-{high}".strip() if low or high else price


@pytest.mark.parametrize(
    ("text", "expected"),
    list(zip(LINES[::2], LINES[1::2], strict=True)),
    ids=range(len(LINES) // 2),
)
def test_a_paragraph_gives_its_current_prices(text, expected):
    wanted = re.findall(r" (.+?) ([\d. -]+)(?:;|$)", expected)
    rows = told(text)
    assert [figures(row) for row in rows] == [figure for _, figure in wanted]
    assert all(name in row.product for row, (name, _) in zip(rows, wanted, strict=True))


def test_the_market_and_day_come_from_the_opening_and_hold_until_another_is_named():
    rows = on_page(
        "<h1>菜价回落</h1><p>发布时间：2027-01-05 来源：农业部市场与经济信息司</p>"
        "<p>12月28日至31日，北京新发地市场供应充足。</p><p>菠菜批发价每斤2元。</p>"
        "<p>1月2日，在天津金钟市场，芹菜为3元/公斤。</p><p>韭菜每斤4元。</p>"
    )
    assert [(r.product, r.variety, r.market, r.date, r.unit, r.currency) for r in rows] == [
        ("菠菜", "批发", "北京新发地市场", "2026-12-31", "斤", "CNY"),
        ("芹菜", None, "天津金钟市场", "2027-01-02", "公斤", "CNY"),
        ("韭菜", None, "北京新发地市场", "2026-12-31", "斤", "CNY"),
    ]
    assert rows[0].where == "/html/body/p[3]"


def test_options_outrank_the_title_and_fill_what_the_text_lacks():
    [row] = on_page(
        "<h1>广州菜价</h1><p>今日均价为3.5元。</p>",
        product="菜心",
        unit="斤",
        market="东川",
        date="2027-01-04",
    )
    assert (row.product, row.price, row.unit, row.market, row.date) == (
        "菜心",
        "3.50",
        "斤",
        "东川",
        "2027-01-04",
    )


def test_a_title_or_a_heading_names_the_product():
    rows = on_page(
        "<h1>大蒜价格</h1><p>今日均价为每斤3元。</p><p>二、生姜</p><p>均价为每斤6元。</p>"
    )
    assert [(row.product, row.price) for row in rows] == [("大蒜", "3"), ("生姜", "6")]


def test_places_are_paired_with_one_products_prices():
    rows = told("北京、上海的鸡蛋价格分别为9.2元/公斤和9.8元/公斤。")
    assert [(row.market, row.price) for row in rows] == [("北京", "9.20"), ("上海", "9.80")]


def test_a_counted_thing_is_no_unit():
    rows = told("菠菜每斤2元，近一个月来，一头猪都难卖，芹菜为3元。")
    assert [row.unit for row in rows] == ["斤", "斤"]


def test_lists_of_unlike_length_are_not_paired():
    assert told("菠菜、芹菜、韭菜每斤分别为2元和3元。") == []


def test_a_price_that_the_lead_repeats_is_one_row():
    [row] = told("菠菜涨到每斤5元。\n记者看到，菠菜零售价为每斤5元。")
    assert row.variety == "零售"


def test_a_table_is_kept_beside_a_text_that_says_no_more():
    assert on_page(f"<p>菠菜涨至每斤2.5元，韭菜每斤4元。</p>{TABLE}") == on_page(
        f"<p>菜价</p>{TABLE}"
    )


def test_a_text_that_says_more_is_read_with_the_table():
    rows = on_page(f"<p>菠菜涨至2.5元/斤，韭菜为每斤4元，蒜苗跌至5元。</p>{TABLE}")
    assert [row.product for row in rows] == ["菠菜", "韭菜", "蒜苗", "芹菜"]


def test_a_side_bars_table_yields_to_the_report():
    rows = on_page(f"<p>韭菜涨至每斤4元。</p><aside>{TABLE}</aside>")
    assert [row.product for row in rows] == ["韭菜"]


def test_a_sentence_is_not_cut_up_as_a_list():
    rows = on_page("<p>本周鸡蛋均价10.2元/公斤，上周为9.8元/公斤，去年同期为11元/公斤。</p>")
    assert [(row.product, row.price) for row in rows] == [("鸡蛋", "10.20")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text", [STORY, STORY.replace("\n", "\r\n"), STORY.replace("至4.", "至4.\n")]
)
def test_a_text_file_reads_however_it_was_saved(tmp_path, encoding, text):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    rows = list(specsift.prices(tmp_path / "a.txt"))
    assert [(row.product, row.price) for row in rows] == [
        ("菠菜", "4.40"),
        ("黄瓜", "4.60"),
        ("茄子", "5"),
    ]
    assert {(row.market, row.date, row.where) for row in rows} == {("南京", "2027-01-04", "line 3")}


def test_a_packs_rules_come_before_the_shipped_ones(tmp_path):
    (tmp_path / "pack.txt").write_text("format = 1\nextends = prose-prices\n")
    (tmp_path / "rules.txt").write_text("[deposits]\nmatch: _aside:(押金 @figure)\n", "utf-8")
    (tmp_path / "commodities.txt").write_text("[fruit]\nsweetsop: 和平果\n", "utf-8")
    rows = on_page("<p>押金每箱5元，和平果每箱80元，周转押金每箱6元。</p>", domain=tmp_path)
    assert [(row.product, row.price) for row in rows] == [("和平果", "80")]


def test_a_page_of_too_much_text_is_refused():
    [failure] = on_page("<p>今天天气很好，第1次。</p>" * (MAX_TEXT // 10))
    assert isinstance(failure, Failure)
    assert failure.code == "too_large"


WORDS = """菠菜 牛 羊肉 黑虎掌 北京 市场 分别为 由 涨至 每 斤 元 块 毛 十 两 五
3 0 4.5 1,2 ٣ - / 、 ， 。 （ ） 1月 32日 至 Rs onion to from""".split()


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=25))
def test_any_text_gives_only_sound_rows(words):
    for row in told(
        "".join(word if not word.isalpha() or not word.isascii() else f" {word} " for word in words)
    ):
        assert row.product
        assert Decimal(row.price or row.low or row.high) > 0
        assert not (row.low and row.high) or Decimal(row.low) <= Decimal(row.high)
