"""The folding of labels and the integrity of the word lists."""

from pathlib import Path

import pytest

from specsift.knowledge import (
    fold_key,
    foreign_headings,
    foreign_keys,
    known_keys,
    pool,
    spec_headings,
)

FILES = sorted(Path(pool._FOLDER).glob("*.txt"))


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("  Net\xa0 Weight (kg) :\n", "net weight"),
        ("Width [mm]", "width"),
        ("Colour(s)", "colour"),
        ("Max. (peak) power", "max. (peak) power"),
        ("• Model No.:", "model no"),
        ("Brand \u200f : \u200e", "brand"),
        ("Größe", "grösse"),
        ("AĞIRLIK", "ağirlik"),
        ("Ağ\u0131rl\u0131k", "ağirlik"),
        ("İşlemci", "işlemci"),
        ("Объём", "объем"),
        ("Pays d\u2019origine", "pays d'origine"),
        ("重量\uff08約\uff09\uff1a", "重量"),
        ("【素材】", "素材"),
        ("[Size]", "size"),
        ("a)", "a)"),
        ("()", ""),
        ("", ""),
    ],
)
def test_fold_key(text: str, folded: str) -> None:
    assert fold_key(text) == folded


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_file_is_well_formed(path: Path) -> None:
    sections = pool._parse(path.read_text(encoding="utf-8"))
    assert tuple(sections) == pool._SECTIONS
    for entries in sections.values():
        assert entries
        assert [e for e in entries if not e or "|" in e or fold_key(e) != e] == []
        assert len(set(entries)) == len(entries)
    assert not set(sections["keys"]) & set(sections["foreign"])
    assert not set(sections["headings"]) & set(sections["foreign headings"])


def test_languages_do_not_contradict_each_other() -> None:
    assert not known_keys() & foreign_keys()
    assert not spec_headings() & foreign_headings()


def test_each_list_holds_its_own_section() -> None:
    assert fold_key("Weight (kg):") in known_keys()
    assert fold_key("You save:") in foreign_keys()
    assert fold_key("Technical Data") in spec_headings()
    assert fold_key("Customer Reviews") in foreign_headings()
