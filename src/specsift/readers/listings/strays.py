"""What stands among a listing's records and is none, and records that look unlike the rest."""

from collections import Counter

from specsift.document import Element
from specsift.document.regions import Tree, classes_of
from specsift.knowledge.words import phrases
from specsift.readers.listings.links import form_of
from specsift.readers.listings.styles import is_hidden
from specsift.readers.listings.tiles import Tile

# What this share of the records have is expected of a record.
_USUAL = 0.6
# An advertisement's label is a word or two.
_LABEL_LENGTH = 20


def with_odd_siblings(tree: Tree, members: list[Element]) -> list[Element]:
    """The members, and siblings of their tag and class, such as one with a long row of swatches."""
    counts = Counter(name for member in members for name in classes_of(member))
    usual = {name for name, count in counts.items() if count >= _USUAL * len(members)}
    if not usual:
        return members
    parents = dict.fromkeys(p for member in members if type(p := member.parent) is Element)
    among, tag = set(members), members[0].tag
    return [
        sibling
        for parent in parents
        for sibling in tree.branches(parent)
        if sibling in among or (sibling.tag == tag and usual <= classes_of(sibling))
    ]


def without_strays(tiles: list[Tile]) -> list[Tile]:
    """The tiles, less advertisements, banners and second copies."""
    paid = [_is_labelled_advert(tile) for tile in tiles]
    if sum(paid) < _USUAL * len(tiles):
        tiles = [tile for tile, advert in zip(tiles, paid, strict=True) if not advert]
    traits = [_traits(tile) for tile in tiles]
    counts = Counter(trait for own in traits for trait in own)
    usual = {trait for trait, count in counts.items() if count >= _USUAL * len(tiles)}
    kept: dict[str | None, Tile] = {}
    for tile, own in zip(tiles, traits, strict=True):
        lacking = {trait for trait, _ in usual - own}
        # A product may be sold out or have no picture, but is then still set like the others.
        if len(lacking) > 1 and not lacking.isdisjoint(("form", "name")) and (tile.price is None):
            continue
        if tile.url not in kept or any(map(is_hidden, kept[tile.url].elements[:1])):
            kept[tile.url] = tile
    return list(kept.values())


def _traits(tile: Tile) -> set[tuple[str, object]]:
    name = tile.fields.get("name")
    traits: set[tuple[str, object]] = {("form", form_of(tile.url or ""))}
    traits.add(("name", name is not None and (name.tag, classes_of(name))))
    return traits | {(field, None) for field in ("price", "image") if field in tile.fields}


def _is_labelled_advert(tile: Tile) -> bool:
    labels = phrases("listings", "headings", "advert")
    return any(
        len(text) <= _LABEL_LENGTH and not text.isdecimal() and text in labels
        for element in tile.elements
        for text in element.stripped_strings
    )
