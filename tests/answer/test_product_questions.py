import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import specsift
from specsift.answer.asking import example_questions
from specsift.batch.session import Session
from specsift.catalog import Catalog
from specsift.records import PriceRow

SHOP = """\
Name,Brand,Category,Price,Currency,Weight,RAM,Storage,Battery life,Colour,Bluetooth
Aero 14,Nordvik,Laptops,949.00,EUR,1.2 kg,16 GB,512 GB,12 h,silver,yes
Aero 13,Nordvik,Laptops,799.00,EUR,990 g,8 GB,256 GB,14 h,black,yes
Aero 14 Pro,Nordvik,Laptops,1499.00,EUR,1.1 kg,32 GB,1 TB,10 h,black,yes
Forge 16 Max,Kestrel,Notebooks,999.00,EUR,4.6 lb,32 GB,2 TB,6 h,black,no
Tower One,Kestrel,Desktops,600.00,EUR,0.9 kg,16 GB,1 TB,,black,no
Laptop bag Slim,Kestrel,Accessories,30.00,EUR,300 g,,,,grey,
Lumo X100S,Lumo,Cameras,1199.00,EUR,445 g,,,,silver,no
Lumo X100T,Lumo,Cameras,1099.00,USD,440 g,,,,black,no
"""


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "shop.csv").write_text(SHOP)
    list(specsift.extract(folder / "shop.csv", db=folder / "shop.db"))
    with Catalog(folder / "shop.db", "write") as catalog:
        catalog.prices.add([PriceRow(source="b.html", product="Orange", price="2", unit="kg")])
    return folder / "shop.db"


def test_many_products_are_ranked_from_the_index(tmp_path):
    rows = (f"Lamp L{n},{10 + n % 7},EUR,{abs(n - 2300) + 5} g" for n in range(2400))
    table = "\n".join(["Name,Price,Currency,Weight", *rows, "Lamp Z1,99,EUR,"]).encode()
    list(specsift.extract(specsift.Html(table, source="lamps.csv"), db=(db := tmp_path / "a.db")))
    for question, name in ("lightest product", "Lamp L2300"), ("most expensive product", "Lamp Z1"):
        assert [row.product for row in specsift.ask(question, db=db).rows] == [name]


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("lightest laptop with at least 16 GB of memory under €1,000", "Aero 14"),
        ("1000欧元以下内存至少16GB的最轻的笔记本", "Aero 14"),
        ("内存16G以上最便宜的笔记本电脑是哪款", "Aero 14"),
        ("two cheapest laptops", "Aero 13, Aero 14"),
        ("second lightest labtop", "Aero 14 Pro"),
        ("续航最长的笔记本", "Aero 13"),
        ("laptop with the most storage", "Forge 16 Max"),
        ("laptops lighter than the Aero 14", "Aero 13, Aero 14 Pro"),
        ("laptops between 800 and 1000 euros", "Aero 14, Forge 16 Max"),
        ("laptops under 1 kg or over 2 kg", "Aero 13, Forge 16 Max"),
        ("black laptops with bluetooth and 16GB+ RAM", "Aero 14 Pro"),
        ("laptops without bluetooth", "Forge 16 Max"),
        ("cheapest laptop except Nordvik", "Forge 16 Max"),
        ("Nordvik or Kestrel laptops over 2 kg", "Forge 16 Max"),
        ("cheapest camera in EUR", "Lumo X100S"),
        ("laptops over 9 kg", ""),
        ("laptops with at least 600 GB", "Aero 14 Pro, Forge 16 Max"),
        ("银色的笔记本", "Aero 14"),
        ("Lumo products", "Lumo X100S, Lumo X100T"),
        ("which Kestrel products are missing a battery life", "Tower One, Laptop bag Slim"),
        ("products with no price", ""),
        ("products without a brand", ""),
        ("how much are oranges", "Orange"),
    ],
)
def test_products_are_selected(db, question, names):
    answer = specsift.ask(question, db=db)
    assert answer.answered, answer.text
    assert ", ".join(row.product for row in answer.rows) == names


@pytest.mark.parametrize(
    ("question", "value", "unit"),
    [
        ("what does the X100S weigh?", 445, "g"),
        ("X100S有多重？", 445, "g"),
        ("how much does the X100S weigh in pounds", 0.9811, "lb"),
        ("how much is the Aero 14", 949, "EUR"),
        ("Could you tell me how much memory the Aero 14 Pro has?", 32, "GB"),
        ("Which is lighter, the Aero 14 or the Aero 13?", 0.21, "kg"),
        ("is the Aero 14 cheaper than the Forge 16 Max?", 50, "EUR"),
        ("average price of laptops", 1061.5, "EUR"),
        ("how many laptops have 32 GB of RAM", 2, None),
    ],
)
def test_values_are_given(db, question, value, unit):
    answer = specsift.ask(question, db=db)
    assert (answer.value, answer.unit or answer.currency) == (value, unit), answer.text


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("what does the X100 weigh?", "Lumo X100S"),
        ("battery life of the X100S", "battery life"),
        ("cheapest camera", "EUR, USD"),
        ("laptops under $1000", "never converted"),
        ("lightest fridge", "fridge"),
        ("lightest waterproof laptop", "water"),
        ("lightest rugged laptop", "rugged"),
        ("laptop with at least 500 W", "500 W"),
        ("cheapest laptop yesterday", "yesterday"),
        ("toughest laptop", "toughest"),
        ("battery life of cameras", "battery life"),
    ],
)
def test_a_refusal_gives_its_reason(db, question, reason):
    answer = specsift.ask(question, db=db)
    assert not answer.answered and reason in answer.text


def test_a_row_leads_to_its_source_and_the_reading_is_shown(db):
    answer = specsift.ask("lightest laptop with at least 16 GB of memory", db=db)
    (row,) = answer.rows
    assert row.source.endswith("shop.csv#row=4") and row.id
    assert [(s.attribute, s.value) for s in row.specs] == [("weight", "1.1 kg"), ("ram", "32 GB")]
    assert answer.understood.conditions == ("laptop", "ram >= 16 GB", "lowest weight")


def test_of_several_models_those_that_fit_are_given(tmp_path):
    cells = "<th>Model<th>SP 250<th>SP 400<th>SP 750<tr><th>Power<td>250 W<td>400 W<td>750 W"
    more = "<tr><th>Weight<td>3 kg<td>4 kg<td>6 kg<tr><th>Height<td>25 cm<td>28 cm<td>33 cm"
    page = specsift.Html(f"<h1>SP Series Pumps</h1><table><tr>{cells}{more}</table>")
    list(specsift.extract(page, db=tmp_path / "a.db"))
    for question, names in ("most powerful pump", "SP 750"), ("pumps under 4 kg", "SP 250"):
        rows = specsift.ask(question, db=tmp_path / "a.db").rows
        assert [row.product for row in rows] == [names]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    table = """\
Name,Brand,Category,Price,Currency,Availability,Processor,Width,Height,Response time,Made in
Slate 5,Lenovo,Laptops,900,BRL,InStock,AMD Ryzen 5,30 cm,2 cm,,China
Core K9,AMD,Processors,300,BRL,OutOfStock,,,,,Taiwan
Cable for Lenovo,Wirra,Accessories,9,USD,InStock,,,,,China
View V24,Lenovo,Monitors,200,USD,InStock,,,,4 ms,
View V27,Lenovo,Monitors,250,USD,InStock,,,,1 ms,
"""
    db = tmp_path_factory.mktemp("mixed") / "mixed.db"
    list(specsift.extract(specsift.Html(table.encode(), source="mixed.csv"), db=db))
    return db


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("联想的产品有哪些", "3款：Slate 5；View V24；View V27。"),
        ("what processor does the Slate 5 have", "processor AMD Ryzen 5"),
        ("laptops with an AMD processor", "1 found: Slate 5"),
        ("cheapest processor", "Core K9"),
        ("cheapest product in BRL", "Core K9"),
        ("which products are sold out", "1 found: Core K9"),
        ("is the Core K9 in stock", "does not meet"),
        ("products made in Taiwan", "1 found: Core K9"),
        ("dimensions of the Slate 5", "width 30 cm, height 2 cm"),
        ("响应时间最快的显示器", "View V27"),
    ],
)
def test_a_word_is_read_by_what_stands_beside_it(mixed, question, said):
    answer = specsift.ask(question, db=mixed)
    assert answer.answered and said in answer.text


def test_examples_come_from_the_catalogue(db):
    assert "What is the weight of the Aero 14?" in example_questions(Session(db=db))


def test_an_empty_catalogue_says_so(tmp_path):
    Catalog(tmp_path / "empty.db", "create").close()
    assert "holds nothing" in specsift.ask("beef price", db=tmp_path / "empty.db").text


def test_the_command_shows_a_sentence_and_rows(db, run):
    def ask(question, *options):
        return run("ask", *question.split(), "--db", str(db), *options)

    table = ask("what does the X100S weigh?", "--format", "table")
    assert table.returncode == 0 and table.stdout.startswith("Lumo X100S: weight 445 g.\n")
    assert "Understood as lookup" in table.stdout and "│ 445 g" in table.stdout
    assert "Orange,2,kg,b.html" in ask("orange price", "--format", "csv").stdout
    refused = ask("lightest fridge", "--format", "json")
    assert refused.returncode == 1 and json.loads(refused.stdout)["answered"] is False
    assert ask("orange price", "--today", "never").returncode == 2


WORDS = """laptop lightest lighter than under over or and not 16 GB kg € 1000 RAM X100S Aero 14
between most average with without 以下 最轻 内存 , - + second black price in pounds how many"""


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=8))
def test_any_words_get_an_answer_or_a_refusal(db, parts):
    answer = specsift.ask(" ".join([*parts, "weight"]), db=db)
    assert answer.text and (answer.answered or not answer.rows)
