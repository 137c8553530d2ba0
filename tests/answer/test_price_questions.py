import sqlite3
from contextlib import closing
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift.answer.asking import example_questions, price_history
from specsift.answer.prices import quotes as ledger
from specsift.batch.session import Session
from specsift.catalog import Catalog
from specsift.errors import UsageError
from specsift.knowledge.words import shipped_words
from specsift.records import PriceRow

TODAY = "2027-01-06"  # a Wednesday
NORTH, EAST, WEST = "北京八里桥农产品批发市场", "上海江桥批发市场", "重庆盘溪农贸市场"
CHINESE = f"""
{NORTH} 北京 斤 西红柿 12-01=1.0 12-15=1.2 12-31=1.4 01-04=1.5 01-05=2.0 01-06=2.5
{NORTH} 北京 斤 土豆 01-05=1.0 01-06=1.0
{NORTH} 北京 斤 菠菜 01-05=4.0 01-06=3.0
{NORTH} 北京 斤 牛肉 01-05=30 01-06=33
{NORTH} 北京 斤 猪肉 01-06=12
{NORTH} 北京 斤 巨峰葡萄 01-06=6
{NORTH} 北京 斤 红提葡萄 01-06=8
{NORTH} 北京 箱 鸡蛋 01-06=200
{EAST} 上海 公斤 番茄 01-06=4.0
{EAST} 上海 公斤 樱桃西红柿 01-06=9.0
{EAST} 上海 公斤 土豆 01-04=2.4
{WEST} 重庆 公斤 西红柿 01-06=6.0
{WEST} 重庆 公斤 苦瓜 01-06=5.0
{WEST} 重庆 公斤 凉瓜 01-06=7.0
"""
INDIAN = """
Agra Uttar_Pradesh,_Agra quintal Onion 01-05=1500 01-06=1400
Agra Uttar_Pradesh,_Agra quintal Bhindi(Ladies_Finger) 01-06=3000
Achnera Uttar_Pradesh,_Agra quintal Onion 01-06=1200
Mandi Himachal_Pradesh,_Mandi quintal Onion 01-06=2100
"""


def rows_of(table, currency):
    for line in table.strip().splitlines():
        market, region, unit, product, *days = (cell.replace("_", " ") for cell in line.split())
        for day, price in (each.split("=") for each in days):
            yield PriceRow(
                source="bulletin.html",
                product=product,
                market=market,
                region=region,
                date=f"{2026 + day.startswith('01')}-{day}",
                price=price,
                unit=unit,
                currency=currency,
            )


def filled(path, *rows):
    with Catalog(path, "create") as catalog:
        catalog.prices.add(rows)
    return path


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("prices") / "prices.db"
    return filled(path, *rows_of(CHINESE, "CNY"), *rows_of(INDIAN, "INR"))


def ask(db, question):
    return specsift.ask(question, db=db, today=TODAY)


@pytest.mark.parametrize(
    ("question", "prices"),
    [
        ("How much is beef in Baliqiao market today?", "33"),
        ("想去八里桥进点牛肉，昨儿啥价啊", "30"),
        ("請問盤溪的番茄價格是多少？", "6.0"),
        ("tomatoe price panxi", "6.0"),
        ("八里桥波菜多少钱", "3.0"),
        ("西红柿多少钱", "2.5 4.0 6.0"),
        ("上海土豆", "2.4"),
        ("苦瓜多少钱", "5.0"),
        ("okra in Agra", "3000"),
        ("onion in Agra", "1400"),
        ("onion in Agra district", "1200 1400"),
        ("onions in UP", "1200 1400"),
        ("onion in Mandi", "2100"),
        ("which UP mandi pays the most for onions", "1400"),
        ("做豆腐的，北京猪肉多少钱", "12"),
        ("vegetables in Beijing", "1.0 2.5 3.0"),
        ("vegetables in Beijing except tomato and spinach", "1.0"),
        ("Beijing vegetables, leave the potatoes out", "2.5 3.0"),
        ("北京菜价来一份，土豆和菠菜就算了", "2.5"),
        ("除了上海，西红柿多少钱", "2.5 6.0"),
        ("牛肉买不起，除了它北京最贵的肉是哪个", "12"),
        ("西红柿哪里最便宜", "4.0"),
        ("价格第二高的西红柿", "2.5"),
        ("second dearest tomato", "2.5"),
        ("北京最便宜的两种蔬菜", "1.0 2.5"),
        ("葡萄里哪种最贵", "8"),
        ("I grow onions; where do I get the best price?", "2100"),
        ("12月西红柿哪天最贵", "1.4"),
        ("北京3元以下的蔬菜", "1.0 2.5 3.0"),
        ("vegetables in Beijing under 3 yuan", "1.0 2.5"),
        ("which vegetables in Beijing are cheaper than tomato", "1.0"),
        ("北京西红柿 本周一", "1.5"),
        ("北京西红柿上个月15号的价", "1.2"),
        ("Beijing tomato on 04/01", "1.5"),
        ("Beijing tomato two days ago", "1.5"),
        ("北京西红柿十二月底多少钱", "1.4"),
        ("Beijing tomato between 4 and 5 January", "1.5 2.0"),
        ("北京西红柿12月上旬的价格", "1.0"),
        ("vegetables in Beijing, I hate potatoes", "2.5 3.0"),
        ("北京蔬菜价格，土豆我吃够了", "2.5 3.0"),
        ("北京哪种蔬菜最不划算", "3.0"),
        ("vegetables like potato in Beijing", "1.0 2.5 3.0"),
        ("北京蔬菜里把土豆刨掉", "2.5 3.0"),
        ("best rate for my onions", "2100"),
        ("北京除了葡萄都多少钱", "1.0 12 2.5 200 3.0 33"),
        ("我种的西红柿拉到哪里最划算", "6.0"),
        ("西红柿价格第一的是哪个市场", "6.0"),
        ("non-potato vegetables in Beijing", "2.5 3.0"),
        ("this week's tomato prices in Beijing", "1.5 2.0 2.5"),
        ("上海市里头西红柿哪家最贵", "4.0"),
        ("next cheapest vegetable in Beijing", "2.5"),
        ("worst price for selling onions", "1200"),
    ],
)
def test_the_rows_behind_an_answer(db, question, prices):
    answer = ask(db, question)
    assert answer.answered, answer.text
    assert sorted(row.price for row in answer.rows) == prices.split()


@pytest.mark.parametrize(
    ("question", "value", "direction"),
    [
        ("重庆的西红柿比上海贵多少", 2, None),
        ("tomato per kg, Beijing vs Shanghai", 1, None),
        ("北京的菠菜比土豆贵了多少", 2, None),
        ("北京牛肉和猪肉哪个贵", 21, None),
        ("By what percentage is tomato dearer in Chongqing than in Shanghai?", 50, None),
        ("西红柿平均多少钱一斤", 2.5, None),
        ("average tomato price in Beijing over the last 3 days", 2, None),
        ("onion per kg at Achnera", 12, None),
        ("北京5斤土豆多少钱", 5, None),
        ("西红柿最高和最低差多少", 2, None),
        ("how many markets sell tomatoes", 3, None),
        ("牛肉涨价了吧?", 3, "up"),
        ("菠菜比昨天便宜了吗", -1, "down"),
        ("Has potato changed in Beijing since yesterday?", 0, "same"),
        ("北京西红柿从12月1日到现在涨了多少", 1.5, "up"),
        ("Was Beijing tomato higher on Jan 5 than on Dec 15", 0.8, "up"),
        ("北京西红柿12月走势", 0.4, "up"),
        ("北京哪种蔬菜跌得最多", -1, "down"),
        ("昨天的牛肉和今天的比，哪天贵", 3, "up"),
        ("compare HP and UP on onion", 800, None),
        ("onion: UP compared with HP", -800, None),
        ("重庆跟上海比，西红柿谁贵", 2, None),
        ("北京牛肉和猪肉的价格", 21, None),
        ("北京西红柿1月4日到6日的价格", 1, "up"),
    ],
)
def test_the_figure_of_an_answer(db, question, value, direction):
    answer = ask(db, question)
    assert (answer.value, answer.direction) == (pytest.approx(value), direction), answer.text


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("How much is salmon in Beijing?", "salmon"),
        ("拉萨的土豆多少钱", "拉萨"),
        ("北京和广州的土豆", "广州"),
        ("巴塞罗那的番茄什么价", "巴塞罗"),
        ("tomato price in Lyon", "Lyon"),
        ("有机菠菜多少钱", "有机"),
        ("牛肉干多少钱", "干"),
        ("牛肉面多少钱", "牛肉面"),
        ("tractor price in Beijing", "tractor"),
        ("北京的蔬菜，太贵的除外", "除外"),
        ("tomato ketchup in Beijing", "ketchup"),
        ("上海今天土豆多少钱", "2027-01-04"),
        ("beef on 31 February", "31"),
        ("牛肉明天多少钱", "2027-01-07"),
        ("牛肉会涨吗", "会涨"),
        ("why is beef so expensive", "why"),
        ("猪肉涨价了吗", "两个日期"),
        ("beef in Shanghai", "no prices"),
        ("cheapest vegetable", "CNY, INR"),
        ("is onion dearer than potato", "CNY, INR"),
        ("beef in dollars", "never converted"),
        ("鸡蛋一公斤多少钱", "箱"),
        ("鸡蛋比牛肉贵多少", "箱"),
        ("八里桥好不好", "产品名"),
        ("gold rate in Agra", "gold"),
        ("small onion in Agra", "small onion"),
        ("not the cheapest onion", "not"),
        ("onion in Agra a while ago", "ago"),
        ("北京西红柿中秋多少钱", "中秋"),
        ("which mandi leads on onion in UP", "leads"),
        ("vegetables in Beijing, just a thought on potatoes", "left out"),
        ("哪家的西红柿最给力", "力"),
        ("what time does Agra mandi open", "what time"),
    ],
)
def test_a_refusal_gives_its_reason(db, question, reason):
    answer = ask(db, question)
    assert not answer.answered and not answer.rows
    assert reason.lower() in answer.text.lower()


@pytest.mark.parametrize(
    "question",
    [
        "vegetables in Beijing except tomato and spinach",
        "which market has the cheapest tomato",
        "has beef gone up since yesterday",
        "北京 除了 土豆 和 菠菜 蔬菜 多少钱",
        "重庆 的 西红柿 比 上海 贵 多少",
        "北京 西红柿 12月1日 到 12月31日 平均 多少钱",
    ],
)
def test_a_word_that_is_passed_over_never_changes_the_answer(db, question):
    parts, plain = question.split(), ask(db, question)
    assert plain.answered
    for word in ("blimey", "frankly") if question.isascii() else ("哎哟喂", "嘻", "嘻嘻"):
        for at in range(len(parts) + 1):
            answer = ask(db, " ".join([*parts[:at], word, *parts[at:]]))
            if answer.answered:
                assert (answer.rows, answer.value) == (plain.rows, plain.value), answer.question


def test_several_products_each_have_their_trend(db):
    text = ask(db, "北京的牛肉和菠菜比昨天贵吗").text
    assert "牛肉涨了3" in text and "菠菜降了1" in text


def test_a_misspelt_word_for_everywhere_is_understood(db):
    assert ask(db, "tomato price anywhsere").rows == ask(db, "tomato price anywhere").rows != ()


def test_a_refusal_names_the_nearest(db):
    assert set(ask(db, "葡萄多少钱").nearest) == {"巨峰葡萄", "红提葡萄"}


def test_the_sentence_is_in_the_language_of_the_question(db):
    assert ask(db, "八里桥牛肉多少钱").text == f"{NORTH}的牛肉：33 元/斤（2027-01-06）。"
    assert (
        ask(db, "How much is 牛肉 at 八里桥?").text == f"牛肉 in {NORTH}: 33 CNY/斤 (2027-01-06)."
    )


def test_it_shows_how_it_understood(db):
    understood = ask(
        db, "Hi, hosting a banquet. Cheapest vegetabel in Beijing but potato?"
    ).understood
    assert (understood.kind, understood.places) == ("extreme", (NORTH,))
    assert (understood.excluded, understood.dates) == (("potato",), ("latest",))
    assert understood.corrected == {"vegetabel": "vegetables"}
    assert "banquet" in understood.ignored


def test_rows_stay_as_published_and_other_units_are_told(db):
    answer = ask(db, "most expensive item in Beijing per kg")
    assert (answer.value, answer.unit, answer.currency) == (66, "kg", "CNY")
    assert [(r.price, r.unit, r.source) for r in answer.rows] == [("33", "斤", "bulletin.html")]
    assert "箱" in answer.text


def test_naming_a_currency_chooses_among_them(db):
    assert ask(db, "cheapest vegetable in rupees").value == 1200


def test_later_prices_are_not_used(db):
    assert specsift.ask("北京西红柿多少钱", db=db, today=date(2026, 12, 20)).value == 1.2


def test_the_publishers_category_counts(tmp_path):
    fresh, dried = (
        PriceRow(source="a", product="香菇", category=category, price=price)
        for category, price in (("蔬菜", "5"), ("调料", "30"))
    )
    assert ask(filled(tmp_path / "a.db", fresh, dried), "最贵的蔬菜").value == 5


def test_a_region_in_one_markets_name_still_means_the_region(tmp_path):
    table = "湖北省黄石批发市场 湖北 斤 土豆 01-06=1\n湖北武汉白沙洲市场 湖北 斤 土豆 01-06=2"
    table += "\n武汉市皇经堂市场 湖北 斤 土豆 01-06=3"
    db = filled(tmp_path / "hubei.db", *rows_of(table, "CNY"))
    assert [len(ask(db, f"{place}土豆").rows) for place in ("湖北省", "湖北武汉", "武汉市")] == [
        3,
        2,
        2,
    ]


def test_names_that_are_loaded_later_are_known(tmp_path):
    path = filled(tmp_path / "a.db", PriceRow(source="a", product="Quince", price="3"))
    assert not ask(path, "medlar price").answered
    filled(path, PriceRow(source="b", product="Medlar", low="4", high="6"))
    assert ask(path, "medlar price").value == 5


def test_a_name_is_never_sql(tmp_path):
    name = "Kale'); DELETE FROM prices; --"
    path = filled(tmp_path / "a.db", PriceRow(source="a", product=name, price="3"))
    assert [ask(path, f"price of {name}").value for _ in range(2)] == [3, 3]


def test_too_many_rows_are_refused(db, monkeypatch):
    monkeypatch.setattr(ledger, "MAX_ROWS", 2)
    assert "over 2 prices" in ask(db, "vegetables in Beijing").text


def test_no_question_scans_the_prices(db, monkeypatch):
    statements, connect = [], sqlite3.connect

    def traced(*args, **options):
        connection = connect(*args, **options)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    for question in "vegetables in Beijing", "牛肉涨价了吧", "everything in Agra today":
        assert ask(db, question).answered
    with closing(connect(db)) as plain:
        selects = [sql for sql in statements if "JOIN prices" in sql]
        steps = [row[3] for sql in selects for row in plain.execute(f"EXPLAIN QUERY PLAN {sql}")]
    assert steps and not [step for step in steps if step.startswith(("SCAN p", "SCAN s"))]


def test_examples_and_history(db):
    examples = example_questions(Session(db=db), today=TODAY)
    assert "西红柿哪里最便宜？" in examples and len(examples) == 5
    history = price_history(Session(db=db), "beef in Beijing today", today=TODAY)
    assert [(row.date, row.price) for row in history] == [("2027-01-05", "30"), (TODAY, "33")]


@pytest.mark.parametrize(("question", "today"), [("?", None), ("x" * 501, None), ("beef", "soon")])
def test_wrong_usage(db, question, today):
    with pytest.raises(UsageError):
        specsift.ask(question, db=db, today=today)


LISTS = [
    *shipped_words().table("questions", "shared").values(),
    *shipped_words().table("questions", "prices").values(),
]
NAMES = (
    "tomato 牛肉 蔬菜 葡萄 北京 上海 Agra onion , 3 0 两 2.5 12月 1日 昨天 9999年前 2026 上旬 1/5 -"
)
PARTS = st.sampled_from(NAMES.split()) | st.sampled_from([each[0] for each in LISTS])


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(PARTS | st.text(max_size=3), max_size=8))
def test_any_words_get_an_answer_or_a_refusal(db, parts):
    answer = ask(db, " ".join([*parts, "西红柿"]))
    assert answer.text and (answer.answered or not answer.rows)


def published(source, currency, day, *lines):
    for line in lines:
        market, region, product, price = line.split("|")
        fields = {"market": market, "region": region or None, "product": product, "price": price}
        yield PriceRow(source=source, date=day, unit="kg", currency=currency, **fields)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return filled(
        tmp_path_factory.mktemp("mixed") / "prices.db",
        *published("a", "CNY", "2027-01-05", "武汉白沙洲市场|湖北|大米|5", "上海江桥|上海|牛肉|60"),
        *published("b", "CNY", "2027-01-04", "Wuhan|Hubei|Rice (Indica)|4", "Jilin||Maize|2"),
        *published("c", "INR", "2027-01-05", "Agra||Rice|40", "Agra||Onion|20"),
        *published("d", "INR", "2020-01-05", "Salem||Onions|7"),
        *published(
            "e",
            None,
            "2027-01-05",
            "Dockside||Leeks|3",
            "Dockside||Beef|9",
            "Kochi|Kerala|Ginger|8",
        ),
    )


@pytest.mark.parametrize(
    ("question", "prices"),
    [
        ("rice in Wuhan", "4 5"),
        ("rice in China", "4 5"),
        ("印度的大米多少钱", "40"),
        ("rice except India", "4 5"),
        ("rice in Indian rupees", "40"),
        ("ginger in India", "8"),
        ("onion price", "20"),
        ("onion in Salem", "7"),
        ("average price of beef per jin", "60"),
        ("beef in India", ""),
        ("beef in Kenya", ""),
        ("onion in US dollars", ""),
        ("onion in $", ""),
        ("onion in pounds", ""),
        ("leeks in dollars", ""),
        ("average price of rice", ""),
    ],
)
def test_several_publishers_in_one_catalogue(mixed, question, prices):
    answer = ask(mixed, question)
    assert (answer.answered, {row.price for row in answer.rows}) == (
        bool(prices),
        {*prices.split()},
    )
