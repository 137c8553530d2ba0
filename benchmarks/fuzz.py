"""Feed mutated input to each parser, and report tracebacks, hangs and time that outgrows input.

A run is repeatable: the same seed gives the same inputs in the same order. Each kind of fault is
printed once, and its input is saved. The exit status is 1 if there was any.
"""

import argparse
import gzip
import io
import json
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Callable, Iterable
from contextlib import chdir, suppress
from itertools import pairwise
from pathlib import Path
from random import Random

import xlsxwriter

import specsift
from specsift import Failure, Html, Product
from specsift.catalog.change_log import moment_of
from specsift.document import Page
from specsift.knowledge.domain import load_domain
from specsift.knowledge.words import shipped_words
from specsift.normalize.columns import parse_columns
from specsift.normalize.dates import find_dates, printed_date
from specsift.normalize.money import parse_money
from specsift.normalize.values import parse_value
from specsift.publish.formats import FORMATS, TABLES, write_comparison, write_records
from specsift.readers.templates import parse_template, read_templated
from specsift.readers.wrappers import wrapper_from_text, wrapper_to_text

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"
PACKS = Path(specsift.__file__).parent / "knowledge" / "packs"
TODAY = "2027-01-04"

# No input of this script takes a tenth of this, in seconds of CPU time.
HANG = 10
# One input in so many is also tried with a piece repeated to these lengths.
PUMP_EVERY, PUMPED = 12, (3_000, 30_000)
# Ten times the input may take this many times as long, once it takes more than NOTICEABLE seconds.
GROWTH, NOTICEABLE = 35, 0.3
# Larger pages only make for fewer runs.
PAGE_CHARS, FEED_CHARS = 150_000, 12_000

ODD = [
    *"()[]{}<>|&!?*+-–^$@#%=:;,./\\'\"`~_×°²½①٣۵三万",
    *"\0\t\r\n \xa0\u200b\u202e\u0301\ufeff\uffffİßǅ😀",
    *"0 00 -1 0.0 1e999 1E-999 NaN inf 1/0 0/0 1,2.3,4 9999-12-31 0001-01-01 2023-02-30".split(),
    *"null true [] {} .. ... -> {0,} {9,1} {99999} // &#0; &#xd800; \\ud800 \\u0000 %s {0}".split(),
    *("9" * digits for digits in (5, 19, 40, 400, 5000)),
    *"http://[ //:x javascript: <table> </table> <td> </tr> <dl> <dd> <svg> <template>".split(),
    *(" colspan=0", " rowspan=99999", " colspan=²", " itemscope", " hidden", " itemref=a id=a"),
]
PIECE = re.compile(r"\d+|[a-zA-Z_]+|.", re.DOTALL)

DATES = ["2024-02-29", "1/2/24", "3rd March 2021", "2014年1月1日", "民國112年5月1日", "Mar 5 - 7"]
MOMENTS = ["7d", "2 weeks", "yesterday", "2027-01-04T10:00+02:00", "12 h ago"]
FILTERS = [
    "weight < 2 kg and not (brand = Torvane or color contains 'red')",
    'price >= 10 EUR and "Max. torque" != 65 Nm',
    "voltage between 12 and 18 V or has weight",
    "availability = InStock and name contains drill and width <= 1,5 m",
]
PRODUCT_QUESTIONS = [
    "the 3 lightest drills under 2 kg and below 200 EUR",
    "how many products have between 12 and 18 V?",
    "what is the weight of Kelmar AS 12",
    "cheapest vegetable in Beijing except napa cabbage in the last 3 days",
    "how much are 5 kg of tomatoes from Jan 2 to Jan 4 2027",
    "上周三斤西红柿比去年贵多少",
]
GRIDS = [
    "Parameter;Symbol;Conditions;Min;Typ;Max;Unit\nSupply voltage;VDD;25 °C;3;3.3;5;V\n"
    ";;85 °C;3;;4;V\nCurrent;IDD;;;12;20;mA",
    "Model;;SP-250;SP-400\nWeight;kg;2;3\nPower;W;250;\nSize;;;\nWidth;mm;10;12",
    "Orla list;;;;\nNo;Item;Description;Price (EUR);\n;;;1-9;10+\nKettles;;;;\n"
    '1;K-1;Steel kettle;39,00;35,00\n2;K-2;"""";on request;\nTotal;;;39;\n'
    "Code;Name;Preis/100;Aktionspreis;Weight\nS-4;Screw;3,80;0;2 g",
    "Model;Flow;;Weight;\n;l/min;gpm;kg;lb\nWP-1;40;10.6;5;11\nWP-2;80;21;8;17",
    "SKU;Name;Price;;SKU;Name;Price\nA1;Nut;1;;B1;Bolt;2\nA2;Pin;3;;B2;Rod;4",
]
SHEET = (
    "Brand,Model,Max. torque [Nm],Brushless (yes/no),Weight in lb,Chuck (10 mm / 13 mm),价格 (元)\n"
    "Kelmar,AS 12,30,yes,,,\nTorvane,CD18,,,,,\n"
)
CONLLU = """# newdoc id = a
# text = It weighs 2 kg.
1\tIt\tit\tPRON\t_\tCase=Nom\t2\tnsubj\t_\t_
2\tweighs\tweigh\tVERB\t_\tTense=Pres\t0\troot\t_\t_
3-4\t2kg\t_\t_\t_\t_\t_\t_\t_\t_
3\t2\t2\tNUM\t_\t_\t4\tnummod\t_\t_
4\tkg\tkg\tNOUN\t_\t_\t2\tobj\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_

"""
TREE_RULE = (
    "[tree]\nmatch: [lemma=weigh] ->obj|dobj Weight:<mass> !->> box\nmatch: X:<phrase> <- weighs\n"
)

Target = tuple[list[str], Callable[[str], object]]


class Fault(BaseException):
    """Passes through the handlers that turn exceptions into failure records."""


def mutated(text: str, seeds: list[str], random: Random) -> str:
    """The text with a few pieces dropped, doubled, or replaced by odd ones or another seed's."""
    for _ in range(random.choice((1, 1, 2, 4)) * (1 + len(text) // 3000)):
        start = random.randint(0, len(text))
        piece = PIECE.match(text, start)
        end = random.choice((start, piece.end() if piece else start, start + random.randint(1, 30)))
        other = random.choice(seeds)
        at = random.randint(0, len(other))
        spliced, odd = other[at : at + random.randint(1, 40)], random.choice(ODD)
        text = (
            text[:start] + random.choice(("", text[start:end] * 2, spliced, odd, odd)) + text[end:]
        )
    return text


def with_odd_leaves(page: str, random: Random) -> str:
    """The page with its structure intact, and a share of its texts and quoted values mutated."""
    share = random.choice((0.02, 0.1, 0.4))

    def leaf(found: re.Match[str]) -> str:
        if random.random() > share:
            return found[0]
        return mutated(found[0], [found[0]], random).replace('"', "")

    return re.sub(r'(?<=>)[^<>"]{1,200}(?=<)|(?<=[=:]")[^"<>]{1,200}(?=")', leaf, page)


def sound(records: Iterable[object]) -> list:
    """The records that are no failures. One that reports a fault of specsift's is a find."""
    records = list(records)
    for record in records:
        if isinstance(record, Failure) and record.code == "internal_error":
            raise Fault(record.error.partition(": ")[2])
    return [record for record in records if not isinstance(record, Failure)]


def publish(products: list[Product]) -> None:
    """Store products, and write them in every format as read and as stored."""
    if not products:
        return
    for stale in Path().glob("fuzz.db*"):
        stale.unlink()
    lines = Html("\n".join(map(specsift.to_json, products)).encode(), source="again.jsonl")
    sound(specsift.extract(lines, db="fuzz.db"))
    stored = list(specsift.export(db="fuzz.db"))
    for form in FORMATS:
        write_records([*products, *stored], io.BytesIO(), form, None)
    comparison = specsift.compare([*products, *stored][:10])
    for form in TABLES:
        write_comparison(comparison, io.BytesIO(), form, trace=True)


def block_after(page: str, opening: str) -> str:
    """The block of code in a page of the docs that starts with these words."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    return opening + text.split(f"\n{opening}")[1].split("```")[0]


def labelled(path: Path) -> list[dict]:
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def pages_in(folder: Path) -> list[str]:
    pages = (gzip.decompress(path.read_bytes()) for path in sorted(folder.rglob("*.html.gz")))
    texts = (page.decode(errors="replace") for page in pages)
    lean = (
        re.sub(r"(?s)<(style|svg|script(?![^>]*json))\b.*?</(style|svg|script)>", "", t)
        for t in texts
    )
    return [text for text in lean if len(text) < PAGE_CHARS]


def catalogue() -> str:
    if not Path("examples.db").exists():
        sound(specsift.extract([EXAMPLES / "pages", EXAMPLES / "supplier.csv"], db="examples.db"))
        sound(specsift.prices(EXAMPLES / "prices.csv", db="examples.db"))
    return "examples.db"


def values(corpus: Path) -> Target:
    def run(text: str) -> None:
        key, _, value = text.partition("\t")
        parse_value(value, key), parse_money(value, shipped_words())

    pairs = labelled(corpus / "pairs" / "labels.jsonl")
    return [f"{p['key']}\t{p['value']}" for p in pairs if p["parsed"] != "text"], run


def dates(corpus: Path) -> Target:
    def run(text: str) -> None:
        for found in (
            find_dates(text, words=shipped_words()),
            find_dates(text, "mdy", words=shipped_words()),
        ):
            _ = [date.near() for date in found]
        printed_date(text, words=shipped_words()), moment_of(text, words=shipped_words())

    return DATES + MOMENTS, run


def templates(corpus: Path) -> Target:
    page = Page((EXAMPLES / "shop/lamps/2.html").read_bytes(), "page", "https://shop.example/2")
    seeds = [block_after("templates.md", "SELECT=(li)")]
    seeds.append(specsift.learn_template(EXAMPLES / "shop/lamps/2.html"))
    return seeds, lambda text: read_templated(parse_template(text, "template"), page)


def questions(corpus: Path) -> Target:
    seeds = [label["question"] for label in labelled(corpus / "questions.jsonl")]
    db = catalogue()
    return seeds + PRODUCT_QUESTIONS * 8, lambda text: specsift.ask(text, db=db, today=TODAY)


def filters(corpus: Path) -> Target:
    db = catalogue()
    return FILTERS, lambda text: list(specsift.export(db=db, where=text))


def columns(corpus: Path) -> Target:
    domain = load_domain()
    seeds = ["weight:kg,width:mm,color", "Akkukapazität:mAh; price, 重量:斤", "temperature:°F"]
    return seeds, lambda text: parse_columns(text, domain)


def wrappers(corpus: Path) -> Target:
    page = EXAMPLES / "site/cd18/specs.html"
    example = Product(source=str(page), specs=(specsift.Spec(key="torque", value="65 Nm"),))
    learnt = specsift.learn_wrapper(page, keys="Voltage"), specsift.learn_wrapper([example])
    seeds = [json.dumps(json.loads(wrapper_to_text(wrapper))) for wrapper in learnt]
    seeds.append(block_after("wrappers.md", '{\n  "specsift_wrapper"'))
    return seeds, lambda text: sound(specsift.extract(page, wrapper=wrapper_from_text(text, "w")))


def mappings(corpus: Path) -> Target:
    products = sound(specsift.extract(EXAMPLES / "pages/drill.html"))

    def run(text: str) -> None:
        Path("mapping.txt").write_text(text, "utf-8")
        for form in "rdfxml", "jsonld", "mapping":
            specsift.save(products, "mapped", format=form, mapping="mapping.txt")

    return [block_after("ontology.md", "format: 1")], run


def packs(corpus: Path) -> Target:
    """A seed is all of a pack's files, with a form feed between them."""
    names = sorted(path.relative_to(EXAMPLES) for path in (EXAMPLES / "domain").rglob("*.txt"))
    pairs = {"Öffnung": "20 cm", "Dawes limit": "0.6 arcseconds", "Aperture": "8 in", "GoTo": "ja"}
    record = json.dumps({"name": "Dobsonian telescope", "specs": pairs}).encode()

    def run(text: str) -> None:
        with tempfile.TemporaryDirectory(dir=".") as folder:  # a loaded folder is not read again
            for name, content in zip(names, text.split("\f"), strict=False):
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(content, "utf-8")
            source = Html(record, source="a.jsonl")
            sound(specsift.extract(source, domain=Path(folder, "domain")))

    return ["\f".join((EXAMPLES / name).read_text("utf-8") for name in names)], run


def rules(corpus: Path) -> Target:
    seeds = [block_after("rules.md", "[patterns]"), TREE_RULE]
    seeds.append(
        "[a]\nmatch: ^ ~no /G\\d+/ .. (N:<number> | [shape=Xx word!=the]){2,4} ... B=yes:_* $"
    )
    text = (
        "Orla G7, red. It weighs just 1.2 kg, and is 8 x 3 cm in size with one two 3 4 Bluetooth."
    )
    record = json.dumps({"name": text, "description": text}).encode()
    sources = [Html(record, source="a.jsonl"), Html(CONLLU.encode(), source="a.conllu")]

    def run(text: str) -> None:
        with tempfile.TemporaryDirectory(dir=".") as folder:
            shutil.copy(EXAMPLES / "domain/pack.txt", folder)
            Path(folder, "rules.txt").write_text(text, "utf-8")
            sound(specsift.extract(sources, domain=folder))

    return seeds, run


def conllu(corpus: Path) -> Target:
    Path("trees").mkdir()
    shutil.copy(EXAMPLES / "domain/pack.txt", "trees")
    Path("trees/rules.txt").write_text(TREE_RULE, "utf-8")
    return [CONLLU], lambda text: sound(
        specsift.extract(Html(text.encode(), source="a.conllu"), domain="trees")
    )


def tables(corpus: Path) -> Target:
    def run(text: str) -> None:
        sound(specsift.extract(Html(text.encode(), source="a.csv")))
        sound(specsift.prices(Html(text.encode(), source="a.csv")))

    paths = [*sorted(EXAMPLES.glob("*.csv")), *sorted((corpus / "price-data").glob("*.csv"))]
    return ["".join(p.read_text("utf-8").splitlines(keepends=True)[:8]) for p in paths], run


def _extracted(name: str) -> Callable[[str], object]:
    return lambda text: publish(sound(specsift.extract(Html(text.encode(), source=name)))[:5])


def _first_lines(paths: Iterable[Path], count: int) -> list[str]:
    texts = (path.read_text("utf-8", "replace") for path in sorted(paths))
    return ["".join(text.splitlines(keepends=True)[:count])[:FEED_CHARS] for text in texts]


def feeds(corpus: Path) -> Target:
    """A feed that is cut off still gives its first items."""
    return _first_lines((corpus / "feeds").glob("*.xml"), 400), _extracted("a.xml")


def exports(corpus: Path) -> Target:
    return _first_lines((corpus / "feeds").glob("*.csv"), 8), _extracted("a.csv")


def grids(corpus: Path) -> Target:
    """Each table is read as CSV, in a page, and as a workbook with its blank cells merged."""

    def run(text: str) -> None:
        rows = [line.split(";") for line in text.split("\n")]
        cells = ("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
        page = "<h1>Orla P1</h1><table>" + "".join(cells)
        sources = Html(text.encode(), source="a.csv"), Html(page), workbook(rows)
        sound(specsift.extract(sources))

    return GRIDS, run


def workbook(rows: list[list[str]]) -> Path:
    with xlsxwriter.Workbook(
        "a.xlsx", {"strings_to_numbers": True, "nan_inf_to_errors": True}
    ) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            for column, (cell, following) in enumerate(pairwise([*row, "end"])):
                if cell and not following:
                    sheet.merge_range(number, column, number, column + 1, "")
                if cell:
                    sheet.write(number, column, cell)
    return Path("a.xlsx")


def sheets(corpus: Path) -> Target:
    """A user's sheet with any headings, as CSV and as a workbook, filled and saved as both."""
    products = sound(specsift.extract(EXAMPLES / "pages"))
    sources = Html("\n".join(map(specsift.to_json, products)).encode(), source="a.jsonl")

    def run(text: str) -> None:
        Path("a.csv").write_bytes(text.encode())
        for sheet in Path("a.csv"), workbook([line.split(",") for line in text.split("\n")]):
            filling = specsift.fill(sheet, sources)
            records = list(filling)
            sound(filling.failures)
            for form in "csv", "xlsx":
                filling.write(records, io.BytesIO(), form)

    return [(EXAMPLES / "drills.csv").read_text("utf-8"), SHEET], run


def records(corpus: Path) -> Target:
    products = sound(specsift.extract(EXAMPLES / "pages"))
    return list(map(specsift.to_json, products)), lambda text: publish(
        sound(specsift.extract(Html(text.encode(), source="a.jsonl")))
    )


def pages(corpus: Path) -> Target:
    return pages_in(corpus / "specs"), lambda text: publish(
        sound(specsift.extract(Html(text, url="https://shop.example/p/1"), domain="prose-en"))
    )


def listings(corpus: Path) -> Target:
    return pages_in(corpus / "listings"), lambda text: sound(
        specsift.listing(Html(text, url="https://shop.example/c?page=1"))
    )


def bulletins(corpus: Path) -> Target:
    return pages_in(corpus / "prices"), lambda text: sound(
        specsift.prices(Html(text, url="https://market.example/2014/1"), db="prices.db")
    )


TARGETS = {
    target.__name__: target
    for target in (
        *(values, dates, templates, questions, filters, columns, wrappers, mappings, packs),
        *(feeds, exports, grids, sheets),
        *(rules, conllu, tables, records, pages, listings, bulletins),
    )
}


def timed(run: Callable[[str], object], text: str) -> float:
    """The CPU time that an input takes, be it read or refused."""
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, HANG)
    try:
        with suppress(specsift.SpecsiftError):
            run(text)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - start


def inputs_from(seeds: list[str], random: Random) -> list[str]:
    """One input, or now and then two that differ in how often a piece of it is repeated."""
    text = random.choice(seeds)
    is_nested = text.lstrip("\ufeff \t\r\n").startswith(("<", "{"))
    if is_nested and random.random() < 2 / 3:
        text = with_odd_leaves(text, random)
    else:
        text = mutated(text, seeds, random)
    if random.randrange(PUMP_EVERY):
        return [text]
    at = random.randint(0, len(text))
    piece = text[at : at + random.choice((1, 2, 3, 8, 40, 200))] or " "
    return [text[:at] + piece * (length // len(piece)) + text[at:] for length in PUMPED]


def fuzz(name: str, target: Target, seed: int, seconds: float, finds: Path) -> int:
    """Run one target for so much CPU time, and return how many kinds of fault it showed."""
    (seeds, run), random, seen, count = target, Random(f"{seed} {name}"), set(), 0
    timed(run, seeds[0])
    end = time.process_time() + seconds
    while time.process_time() < end:
        count += 1
        times = []
        try:
            for text in inputs_from(seeds, random):
                times.append(timed(run, text))
            if times[-1] > max(NOTICEABLE, GROWTH * times[0]):
                raise Fault(f"superlinear: {times[0]:.3f} s, then {times[-1]:.3f} s")
        except (Exception, Fault) as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [
                f"{Path(f.filename).name}:{f.lineno}" for f in frames if "specsift" in f.filename
            ]
            kind = (
                *places[-1:],
                type(error),
                "" if places else re.sub(r"\d+", "", str(error))[:60],
            )
            if kind not in seen:
                seen.add(kind)
                saved = finds / f"{name}-{seed}-{count}.txt"
                saved.write_bytes(text.encode())
                print(f"  {saved}: {error!r:.200} at {' '.join(places[-3:])}", flush=True)
    print(f"{name}: {count:,} inputs, {len(seen)} kinds of fault", flush=True)
    return len(seen)


def hang(*_: object) -> None:
    raise Fault(f"hang: over {HANG} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the labelled pages and files, as seeds")
    parser.add_argument("targets", nargs="*", help=f"default: {' '.join(TARGETS)}")
    parser.add_argument("--seconds", type=float, default=120, help="CPU time for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--finds", type=Path, help="the folder for inputs that show a fault")
    given = parser.parse_args()
    corpus, finds = given.corpus.resolve(), (given.finds or Path(tempfile.mkdtemp())).resolve()
    finds.mkdir(exist_ok=True)
    warnings.simplefilter("error")
    signal.signal(signal.SIGPROF, hang)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        faults = sum(
            fuzz(name, TARGETS[name](corpus), given.seed, given.seconds, finds)
            for name in given.targets or TARGETS
        )
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
