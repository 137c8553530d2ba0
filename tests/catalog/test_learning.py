"""The tables of wrappers and known keys."""

from specsift.catalog import Catalog


def test_a_sites_wrappers_keep_their_text_counts_and_state(catalog, db):
    wrappers = catalog.wrappers
    first, second = wrappers.add("a.example", '{"rows": "//tr"}'), wrappers.add("a.example", "{}")
    wrappers.add("b.example", "{}")
    wrappers.count(second, "active", 1, 2), wrappers.count(second, "active", 2, 0)
    wrappers.count(first, "stale", 0, 3)
    wrappers.rewrite(second, '{"rows": "//li"}')
    with Catalog(db) as reader:
        kept = [(w.id, w.text, w.state, w.uses, w.misses) for w in reader.wrappers.of("a.example")]
    assert kept == [
        (second, '{"rows": "//li"}', "active", 3, 0),
        (first, '{"rows": "//tr"}', "stale", 0, 3),
    ]
    wrappers.add("a.example", '{"rows": "//tr"}', "taught")
    assert [wrapper.state for wrapper in wrappers.of()] == ["taught", "active", "active"]


def test_a_key_is_trusted_once_confirmed_or_shown_by_enough_sites(catalog):
    keys = catalog.keys
    keys.add(["Spout length:"], "a.example", confirmed=True)
    for site in "a.example", "a.example", "b.example":
        keys.add(["Lid type", "LID TYPE (outer)"], site)
    keys.add(["spout length", "Whistle"], "a.example")
    assert keys.trusted(sites=2) == {"lid type", "spout length"}
    assert keys.get("Lid Type").sites == ("a.example", "b.example")
    keys.remove("Lid type")
    assert keys.get("lid type") is None and keys.get("spout length").is_confirmed
