"""Learning rules, and reading with the pack that results."""

import importlib.util
import json
import random
import shutil
from pathlib import Path

import pytest

import specsift
from specsift.errors import UsageError
from specsift.records import Product, Spec

ACCIDENTS = Path(__file__).parents[2] / "examples/accidents"
CASUALTIES = [{"injured": 11, "killed": 2}, {"injured": 4}, {"injured": 6, "killed": 1}]


def offers(seed, count):
    """Kettles and rings, each beside a measure or a code that is not wanted."""
    chance = random.Random(seed)
    for number in range(count):
        brand = chance.choice(["Orla", "Brennwald", "Torvane"])
        if number % 2:
            wanted = {"Brand": brand, "Weight (net)": f"{chance.randint(300, 999)} g"}
            name, category = f"{brand} Kettle", "Kettles"
            text = f"Ships at {chance.randint(2, 5)} kg. It weighs {wanted['Weight (net)']}."
        else:
            wanted = {"Brand": brand, "型号": f"R{chance.randint(100, 999)}-{chance.choice('AB')}"}
            name, category = f"{brand} 戒指", "Rings"
            text = f"订单Z{chance.randint(100, 999)}-C，型号：{wanted['型号']}。"
        specs = tuple(Spec(key=key, value=value) for key, value in wanted.items())
        yield Product(
            source=str(number), name=name, description=text, category=category, specs=specs
        )


def write(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def found_in(tmp_path, pack, texts):
    read = specsift.extract(write(tmp_path / "new.jsonl", texts), domain=pack)
    return [{spec.key: spec.value for spec in product.specs} for product in read]


def casualties(pack):
    read = list(specsift.extract(ACCIDENTS / "articles", domain=pack))
    assert {report.kind for report in read} == {"TrafficAccident"}
    return [{spec.key: spec.parsed.value for spec in report.specs} for report in read]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    specsift.learn_rules(offers(1, 24), folder)
    return folder


@pytest.fixture(scope="module")
def accidents(tmp_path_factory):
    folder = tmp_path_factory.mktemp("accidents")
    return folder, specsift.learn_rules(ACCIDENTS / "reports.jsonl", folder, kind="TrafficAccident")


@pytest.mark.parametrize("fields", [("name", "description", "category"), ("name", "description")])
@pytest.mark.parametrize("ranked", [True, False])
def test_unseen_offers(shop, tmp_path, fields, ranked):
    pack = shutil.copytree(shop, tmp_path / "pack")
    unseen = list(offers(2, 10))
    wanted = [{spec.key: spec.value for spec in offer.specs} for offer in unseen]
    if not ranked:
        (pack / "ranking.json").unlink()
        wanted = wanted if "category" in fields else [{}] * len(unseen)
    texts = [{field: getattr(offer, field) for field in fields} for offer in unseen]
    assert found_in(tmp_path, pack, texts) == wanted


def test_learnt_rules_heed_the_guards(shop, tmp_path):
    texts = ["Unlike the old one, which weighs 500 g, it is light.", "It never weighs 500 g."]
    found = found_in(tmp_path, shop, [{"name": "Orla Kettle", "description": t} for t in texts])
    assert found == [{"Brand": "Orla"}] * 2


def test_a_written_rule_outranks_learnt_ones(shop, tmp_path):
    pack = shutil.copytree(shop, tmp_path / "pack")
    with (pack / "rules.txt").open("a") as rules:
        rules.write("\n[maker]\nmatch: by Brand:[shape=Xx]\n")
    assert found_in(tmp_path, pack, [{"name": "Orla Kettle by Quellmar"}]) == [
        {"Brand": "Quellmar"}
    ]


def test_the_pack_has_attributes_and_dictionaries(shop):
    assert "[kettles]\nattributes: brand | " in (shop / "categories.txt").read_text("utf-8")
    assert "Brennwald | Orla | Torvane" in (shop / "classes.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "cause"), [('{"format": 99}', "format 99"), ("{", "truncated")]
)
def test_an_unusable_ranking_is_refused(shop, tmp_path, content, cause):
    pack = shutil.copytree(shop, tmp_path / "pack")
    (pack / "ranking.json").write_text(content)
    with pytest.raises(UsageError, match=cause):
        found_in(tmp_path, pack, [{"name": "Kettle"}])


def test_accidents_are_read_from_articles(accidents):
    assert casualties(accidents[0]) == CASUALTIES


def test_accidents_are_summed_by_sparql(accidents, run):
    run("extract", ACCIDENTS / "articles", "--domain", accidents[0], "--db", "a.db")
    query = "SELECT (SUM(?n) AS ?injured) { [] a :TrafficAccident ; :injured ?n }"
    assert json.loads(run("sparql", "--db", "a.db", query).stdout) == {"injured": 21}


def test_each_rule_covers_what_it_says(accidents, tmp_path):
    reports = list(specsift.extract(ACCIDENTS / "reports.jsonl"))
    texts = [{"name": report.name, "description": report.description} for report in reports]
    for number, rule in enumerate(accidents[1].rules):
        (pack := tmp_path / str(number)).mkdir()
        for name in ("pack.txt", "classes.txt"):
            shutil.copy(accidents[0] / name, pack)
        (pack / "rules.txt").write_text(f"[only]\nmatch: {rule.pattern}")
        read = specsift.extract(write(tmp_path / "texts.jsonl", texts), domain=pack)
        right = [
            not {(s.key, s.parsed) for s in found.specs}.isdisjoint(
                (s.key, s.parsed) for s in report.specs
            )
            for found, report in zip(read, reports, strict=True)
        ]
        assert sum(right) == rule.covered


@pytest.mark.skipif(
    importlib.util.find_spec("en_core_web_sm") is None,
    reason="run: python -m spacy download en_core_web_sm",
)
def test_a_parser_adds_tree_rules(tmp_path):
    examples = ACCIDENTS / "reports.jsonl"
    lesson = specsift.learn_rules(
        examples, tmp_path, kind="TrafficAccident", parser="en_core_web_sm"
    )
    assert any("[lemma=" in rule.pattern for rule in lesson.rules)
    assert casualties(tmp_path) == CASUALTIES


def test_the_command_prints_rules_and_names_what_it_missed(run, tmp_path):
    shutil.copytree(ACCIDENTS / "articles", tmp_path / "set")
    examples = [
        {"source": "bypass.html", "specs": {"injured": 11}},
        {"source": "quay.html", "specs": {"injured": "four", "closed": "two"}},
        {"description": "Five were injured on Route 9.", "specs": {"injured": 5}},
        {"description": "Two were injured.", "specs": {"injured": 7}},
        {"source": "gone.html", "specs": {"injured": 1}},
    ]
    write(tmp_path / "set/examples.jsonl", examples)
    done = run("learn", "rules", "set/examples.jsonl", "-o", "pack", "--kind", "Crash")
    assert done.returncode == 1
    assert "1.00       2/3  [injured 1] injured:<number> were" in done.stdout
    assert "examples.jsonl:4: injured = '7' is not in its text" in done.stderr
    assert "gone.html: the example has no text" in done.stderr
    assert "not learnt: closed" in done.stderr


def test_wrong_usage(shop, tmp_path):
    with pytest.raises(UsageError, match="exists already"):
        specsift.learn_rules(offers(1, 4), shop)
    with pytest.raises(UsageError, match="two examples"):
        specsift.learn_rules(offers(1, 2), tmp_path)
    with pytest.raises(UsageError, match="examples are records"):
        specsift.learn_rules(ACCIDENTS / "articles/quay.html", tmp_path)
    with pytest.raises(UsageError, match="is no kind"):
        specsift.learn_rules(offers(1, 4), tmp_path, kind="a crash")
    assert not any(tmp_path.iterdir())
