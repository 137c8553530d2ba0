"""What stands among a listing's records and is none, and regions that are no listing at all."""

from collections import Counter

from specsift.knowledge.words import Words
from specsift.readers.listings.candidates import USUAL
from specsift.readers.listings.links import form_of
from specsift.readers.listings.styles import is_hidden
from specsift.readers.listings.tiles import Tile

# An advertisement's label is a word or two.
_LABEL_LENGTH = 20
# Fewer records than this may be alike by chance, and must then be alike in every way.
_FEW = 4

_Trait = tuple[str, object]


def without_outliers(tiles: list[Tile], words: Words) -> list[Tile]:
    """The tiles, less advertisements, banners and second copies."""
    paid = [_is_labelled_advert(tile, words) for tile in tiles]
    # A label that every record has is the template's, and a style sheet hides it.
    if not all(paid):
        tiles = [tile for tile, advert in zip(tiles, paid, strict=True) if not advert]
    traits = [_traits(tile) for tile in tiles]
    usual = _usual(traits)
    kept: dict[str, Tile] = {}
    for tile, own in zip(tiles, traits, strict=True):
        lacking = {trait for trait, _ in usual - own} - {"host"}
        # A product may be sold out or have no picture, but is then still set like the others.
        if tile.price is None and len(lacking) > 1 and not lacking.isdisjoint(("form", "name")):
            continue
        if tile.url not in kept or is_hidden(kept[tile.url].elements[0]):
            kept[tile.url] = tile
    return list(kept.values())


def are_of_one_template(tiles: list[Tile], framed: bool) -> bool:
    """Whether the tiles agree as a template's do, and not as the sections of a story may."""
    traits = [_traits(tile) for tile in tiles]
    usual = _usual(traits)
    if ("price", None) in usual:
        return len(tiles) > 2 or any(trait == "name" for trait, _ in usual)
    usual = set.intersection(*traits) if len(tiles) < _FEW else usual
    shared = {trait for trait, _ in usual}
    # Enough rows of a table, or records above a pager, need no pictures.
    tabled = framed or all(tile.elements[0].tag == "tr" for tile in tiles)
    return {"name", "host"} <= shared and ("image" in shared or (tabled and len(tiles) >= _FEW))


def _usual(traits: list[set[_Trait]]) -> set[_Trait]:
    counts = Counter(trait for own in traits for trait in own)
    return {trait for trait, count in counts.items() if count >= USUAL * len(traits)}


def _traits(tile: Tile) -> set[_Trait]:
    name, form = tile.fields.get("name"), form_of(tile.url)
    look = None if name is None else (name.tag, *(name.attr("class") or "").split()[:1])
    traits: set[_Trait] = {("form", form), ("host", form[0]), ("name", look)}
    return traits | {(field, None) for field in ("price", "image") if getattr(tile, field)}


def _is_labelled_advert(tile: Tile, words: Words) -> bool:
    labels = words.phrases("listings", "headings", "advert")
    return any(
        len(text) <= _LABEL_LENGTH and text[0].isalpha() and text != tile.name and text in labels
        for element in tile.elements
        for text in element.stripped_strings
    )
