"""The automatic mode of a catalogue: learning, choosing, relearning, teaching and the pool."""

import json

import pytest
from msgspec.structs import replace

import specsift
from specsift import Html, Product, Spec
from specsift.batch.auto_wrappers import AutoWrappers
from specsift.readers.wrappers import wrapper_set as repertoire

LAYOUTS = {
    "table": ("<table class=specs>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    "dl": ("<dl class=facts>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "plain": ("<div class=z>{}</div>", "<div><i>{}</i><br><i>{}</i></div>"),
}
STRANGE = [("Skeg cant", "loose"), ("Rocker line", "mellow"), ("Rail tuck", "boxy")]


def block(pairs, layout="table"):
    around, row = LAYOUTS[layout]
    return around.format("".join(row.format(*pair) for pair in pairs))


def sheet(number):
    sizes = {"Power": f"{number}00 W", "Weight": f"1.{number} kg", "Width": f"2{number} cm"}
    return [*sizes.items(), ("Colour", "Grey")]


def page(number, layout="table", more="", site="shop.example", pairs=None):
    return Html(
        f"<h1>Orla Kettle K{number}</h1><p class=price>€39.90</p><p>Ships from <b class=depot>"
        f"Depot {number}</b></p><h2>Specifications</h2>{block(pairs or sheet(number), layout)}"
        f"<h2>About us</h2><p>We have sold kettles for years.</p>{more}",
        f"https://{site}/k{number}",
    )


def pairs(product):
    return [(spec.key, spec.value) for spec in product.specs]


@pytest.fixture
def db(tmp_path):
    return tmp_path / "shop.db"


@pytest.fixture
def read(db):
    return lambda *pages, **options: list(specsift.extract(pages, db=db, **options))


def states(db):
    return [(wrapper.state, wrapper.uses) for wrapper in specsift.wrappers(db=db)]


def test_a_wrapper_is_learnt_checked_and_then_reads_alone(read, db):
    found = read(*map(page, range(1, 6)), explain=True)
    assert list(map(pairs, found)) == list(map(sheet, range(1, 6)))
    assert [product.notes[0].removeprefix("This page was read ") for product in found] == [
        "automatically, and wrapper 1 was learnt from it.",
        *["by the learnt wrapper 1, checked by automatic extraction."] * 3,
        "by the learnt wrapper 1.",
    ]
    assert states(db) == [("active", 4)]


def test_reading_again_by_wrapper_changes_nothing(read, db):
    for _ in range(2):
        found = read(*map(page, range(1, 10)))
    assert {change.kind for change in specsift.changes(db=db)} == {"new"}
    assert not any(product.notes for product in found)


def test_each_template_keeps_its_own_wrapper(read, db):
    found = read(*(page(n, "dl" if n % 2 else "table") for n in range(1, 10)))
    assert list(map(pairs, found)) == list(map(sheet, range(1, 10)))
    assert states(db) == [("active", 3), ("active", 4)]


def test_a_redesign_is_covered_reported_and_relearnt(read, db):
    read(*map(page, range(1, 7)))
    found = read(*(page(n, "dl") for n in range(1, 5)))
    assert list(map(pairs, found)) == list(map(sheet, range(1, 5)))
    assert "wrapper 1 does not fit" in found[0].notes[0] and "2 was learnt" in found[0].notes[0]
    assert not found[1].notes and states(db) == [("active", 3), ("stale", 5)]
    read(page(7))
    assert states(db)[1] == ("active", 6)


def test_a_further_block_is_read_and_joins_the_wrapper(read, db):
    more = [("Material", "Steel"), ("Capacity", "1.7 l"), ("Voltage", "230 V")]
    wider = page(9, more="<h2>Technical data</h2>" + block(more, "dl"))
    assert pairs(read(*map(page, range(1, 6)), wider)[-1]) == sheet(9) + more
    assert [len(stored.wrapper.blocks) for stored in specsift.wrappers(db=db)] == [2]


@pytest.mark.parametrize(
    "rows",
    [
        [("Engine", "Power</td><td>900 W"), *sheet(9)[1:]],
        [*sheet(9), ("Call us today", "Our team is happy to help")],
    ],
    ids=["a section's title in the first column", "a slogan"],
)
def test_a_trusted_wrapper_adds_no_strange_row(rows, read):
    odd = page(9, pairs=rows)
    assert pairs(read(*map(page, range(1, 5)), odd)[-1]) == pairs(specsift.extract_one(odd))


def test_an_error_page_is_no_redesign(read, db):
    gone = Html("<h1>404 Page not found</h1>", "https://shop.example/gone")
    found = read(page(1), page(2), *[gone] * 4)
    assert "wrapper" not in " ".join(found[-1].notes) and states(db) == [("active", 1)]


def test_a_site_keeps_only_so_many_learnt_wrappers(read, db, monkeypatch):
    monkeypatch.setattr(repertoire, "_MOST_LEARNT", 1)
    read(page(1), page(2, "dl"))
    assert [stored.id for stored in specsift.wrappers(db=db)] == [2]


def test_a_taught_wrapper_outranks_a_learnt_one_and_its_misfit_is_reported(read, db):
    def with_extra(number, layout="table"):
        return page(number, layout, block(STRANGE, "plain"))

    read(with_extra(1), with_extra(2))
    specsift.learn_wrapper(with_extra(1), keys="Skeg cant", selective=True, db=db)
    taught, other = read(with_extra(3), page(4), explain=True)
    assert pairs(taught) == STRANGE and "taught wrapper 2" in taught.notes[0]
    assert pairs(other) == sheet(4) and "2 that you taught does not fit" in other.notes[0]


def test_taught_fields_head_the_sheet(read, db, tmp_path):
    canonical = "<link rel=canonical href=https://www.shop.example/k1>"
    (file := tmp_path / "k1.html").write_text(canonical + page(1).content, "utf-8")
    example = Product(source=str(file), specs=(Spec(key="depot", value="Depot 1"),))
    specsift.learn_wrapper([example], db=db)
    assert pairs(read(page(2))[0]) == [("depot", "Depot 2"), *sheet(2)]


def test_a_wrapper_that_adds_leaves_the_rest_of_the_sheet_alone(read, db):
    pages = [page(n, more=block(STRANGE, "plain")) for n in (1, 2)]
    wrapper = replace(specsift.learn_wrapper(pages[0], keys="Rail tuck", selective=True), adds=True)
    assert pairs(specsift.extract_one(pages[1], wrapper=wrapper)) == [*sheet(2), *STRANGE]
    (kept,) = specsift.wrappers(pages[0].url, db=db, add=wrapper)
    with_block, without = read(pages[1], page(3))
    assert (pairs(with_block), pairs(without)) == ([*sheet(2), *STRANGE], sheet(3))
    assert with_block.specs[-1].rule == f"wrapper {kept.id}" and not without.wrapper_missed


def test_confirmed_keys_bring_in_a_block_on_another_site(read, db):
    board = page(1, more=block([*STRANGE, ("Deck dome", "flat")], "plain"), site="b.example")
    assert pairs(specsift.extract_one(board)) == sheet(1)
    with AutoWrappers(db) as auto_wrappers:
        auto_wrappers.confirm([key for key, _ in STRANGE], "a.example")
    assert pairs(read(board)[0]) == [*sheet(1), *STRANGE, ("Deck dome", "flat")]


def test_a_menu_of_pooled_keys_is_no_sheet(read, db):
    with AutoWrappers(db) as auto_wrappers:
        auto_wrappers.confirm([key for key, _ in STRANGE], "a.example")
    menu = "".join(f"<li><a href=/f>{key}</a><span>(12)</span></li>" for key, _ in STRANGE)
    assert pairs(read(page(1, more=f"<ul>{menu}</ul>"))[0]) == sheet(1)


def test_a_key_joins_the_pool_once_two_sites_show_it(read, db):
    for site, pool in ("a.example", set()), ("b.example", {"skeg cant"}):
        read(*(page(n, site=site, pairs=[("Skeg cant", "7°"), *sheet(n)]) for n in (1, 2)))
        with AutoWrappers(db) as auto_wrappers:
            assert auto_wrappers.trusted_keys == pool


def test_find_reads_by_the_pool(site, quick, db):
    site.page("/k1", "Orla K1", "<p>Ride it.</p><h2>Story</h2>" + block(STRANGE, "plain"))
    site.page("/", "Orla", links=[("/k1", "Orla K1")])
    with AutoWrappers(db) as auto_wrappers:
        auto_wrappers.confirm([key for key, _ in STRANGE], "a.example")
    found = [specsift.find("Orla", "K1", site.url, db=f, fetch=quick()) for f in (None, db)]
    assert list(map(pairs, found)) == [[], STRANGE]


def save_pages(folder, layout="table"):
    folder.mkdir(exist_ok=True)
    for number in range(1, 10):
        (folder / f"k{number}.html").write_text(page(number, layout).content, "utf-8")


def test_workers_share_one_wrapper_and_a_redesign_is_told(run, db, tmp_path):
    save_pages(tmp_path / "saved")
    done = run("extract", "saved", "--db", db, "--workers", 2)
    found = [json.loads(line)["specs"][0]["value"] for line in done.stdout.splitlines()]
    assert (found, done.stderr) == ([f"{n}00 W" for n in range(1, 10)], "")
    assert states(db) in ([("active", 7)], [("active", 8)])  # each worker may have learnt it
    save_pages(tmp_path / "saved", "dl")
    done = run("extract", "saved", "--db", db, "-o", "all.csv")
    assert done.returncode == 0 and "k1.html: The wrapper 1 does not fit" in done.stderr


def test_what_is_taught_for_a_folder_holds_below_it(read, db, tmp_path):
    save_pages(tmp_path / "saved")
    specsift.wrappers(str(tmp_path), db=db, add=specsift.learn_wrapper(page(1)))
    assert "taught wrapper 1" in read(tmp_path / "saved/k2.html", explain=True)[0].notes[0]


def test_wrappers_are_listed_saved_dropped_and_added(read, run, db):
    read(page(1), page(2), page(1, site="b.example"))
    listed = run("wrappers", "www.shop.example", "--db", db).stdout
    assert listed == "1  shop.example  active  fitted 1  missed 0  power, weight, width, colour\n"
    assert json.loads(run("wrappers", 1, "--show", "--db", db).stdout)["blocks"]
    assert run("wrappers", 1, "-o", "w.json", "--db", db).returncode == 0
    assert run("wrappers", "shop.example", 2, "--drop", "--db", db).stdout.count("deleted") == 2
    run("wrappers", "https://c.example/k1", "--add", "w.json", "--db", db)
    assert [(w.site, w.state) for w in specsift.wrappers(db=db)] == [("c.example", "taught")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--drop", "nothing to drop"),
        ("1 7 --drop", "7 is no wrapper's id"),
        ("--show", "2 wrappers are meant"),
        ("1 --show --drop", "one at a time"),
        ("--add w.json", "for one site"),
        ("1 -o shop.db", "also an input"),
    ],
)
def test_mistakes_change_nothing(line, message, read, run, db):
    read(page(1), page(1, site="b.example"))
    done = run("wrappers", *line.split(), "--db", db)
    assert (done.returncode, len(states(db))) == (2, 2) and message in done.stderr


def test_without_a_catalogue_explain_tells_the_way():
    wrapper = specsift.learn_wrapper(page(1))
    found = specsift.extract([page(2), page(2, "dl")], wrapper=wrapper, explain=True)
    assert [product.notes[-1][19:] for product in found] == [
        "by the wrapper given.",
        "automatically.",
    ]
