"""The main product's brand: in markup, after a label, in its name, or the site's own name."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, groupby
from typing import NamedTuple

from specsift.document import Page
from specsift.knowledge.folding import folded_packed, packed, words_of
from specsift.knowledge.words import Words
from specsift.readers.offer.embedded import embedded_brands
from specsift.readers.offer.headline import SAME_NAME, likeness, title_parts
from specsift.readers.offer.judges import judges
from specsift.readers.offer.labels import EDGES, Labelled, label_kind
from specsift.readers.offer.presentation import host_of, read_trail
from specsift.readers.offer.subject import Subject
from specsift.scoring.choice import Candidate, Choice, band, if_likely

_Found = Iterator[tuple[str, list[str]]]

_WORD = re.compile(r"[^\s,:;|/()\[\]«»\"“”®™【】（）「」，、：｜]+")
_IDEOGRAPHS_FROM = "\u2e80"
_DOMAIN = re.compile(r"^www\.|\.(?:com?|net|org)?\.?[a-z]{0,3}$(?<!\.)", re.I)
_LATIN_WORD = re.compile(r"\b[A-Z][A-Za-z]{2}")
_LAST_LATIN = "\u036f"
_MAX_LENGTH, _MAX_WORDS = 45, 3
# A brand that stands apart from the name is this close before or after it.
_BEFORE, _AFTER = 8, 14
# A brand follows no more words than these that say what the product is.
_LEADING_WORDS = 7
# Of a page's text, so many characters after the name are about the product.
_OWN_TEXT = 4000
# Below this chance, no brand is given.
_LIKELY = 0.3


class _Name(NamedTuple):
    """A possible brand as printed and as compared, and the signs of its shape."""

    text: str
    key: str
    shape: list[str]


def read_brand(
    page: Page, subject: Subject, labelled: list[Labelled], *, is_priced: bool, is_product: bool
) -> Choice[str] | None:
    """The likeliest brand, as the page spells it. It must be stated, unless it `is_product`."""
    if subject.claim.is_verbatim:
        return Choice(subject.claim.brand, 1.0) if subject.claim.brand else None
    if not (is_product or any(_stated(subject, labelled))):
        return None
    candidates = brand_candidates(page, subject, labelled, is_priced)
    return if_likely(judges()["brand"].choose(candidates, is_same_brand), _LIKELY)


def is_same_brand(one: str, other: str) -> bool:
    """Whether one name only adds to the other, as "Trek Bikes" does to "Trek"."""
    short, long = sorted((packed(one), packed(other)), key=len)
    return long.startswith(short) and 3 * len(short) >= len(long)


def brand_candidates(
    page: Page, subject: Subject, labelled: list[Labelled], is_priced: bool
) -> list[Candidate[str]]:
    """Every text that may be the brand, with where it was found and where else it occurs."""
    name, title = subject.name or "", subject.headline.title
    places = {"name": folded_packed(name), "title": folded_packed(title)}
    host = packed(host_of(subject.url).removeprefix("www.").rpartition(".")[0])
    merged: dict[str, tuple[str, set[str]]] = {}

    def gather(*sources: _Found) -> None:
        for text, signs in chain(*sources):
            if cleaned := _cleaned(text, subject.words):
                merged.setdefault(cleaned.key, (cleaned.text, {*cleaned.shape}))[1].update(signs)

    gather(_stated(subject, labelled))
    is_stated, prose = bool(merged), ""
    is_labelled = any(each.kind == "brand" for each in labelled)
    if not (is_labelled or any(key in whole for key in merged for whole in places.values())):
        gather(_beside_name(subject), _in_name(name, title, host, subject.words))
        if not any(
            {"from:listed in name", "listed early"} <= signs for _, signs in merged.values()
        ):
            gather(_site_names(page, subject, host, is_priced))
            if not is_stated:
                gather(_in_scripts(page), _in_trail(page, subject, places))
        prose = _own_text(subject)
    lowered, has_latin = prose.lower(), _LATIN_WORD.search(name)
    for key, (text, signs) in merged.items():
        for place, whole in places.items():
            if key in whole:
                signs.add(f"in {place}")
                signs.update([f"opens {place}"] * whole.startswith(key))
        if (len(key) > 1 and key in host) or (len(host) > _MAX_WORDS and host in key):
            signs.add("is host" if key == host else "in host")
        if has_latin and text[0] > _LAST_LATIN:
            signs.add("script differs")
        signs.update(_usage(text, prose, lowered))
        if "from:site" in signs:
            signs.update(
                [f"site {s}" for s in signs if s.startswith(("in name", "ment", "listed"))]
            )
        signs.update(band("sources", sum(s.startswith("from:") for s in signs), (2, 3)))
    return [Candidate(text, signs) for text, signs in merged.values()]


def _own_text(subject: Subject) -> str:
    """What the page says of its product, without the name itself."""
    outline = subject.vicinity.outline
    start = outline.offsets[min(subject.vicinity.anchor + 1, len(outline.texts))]
    described = (subject.claim.description or "")[:_OWN_TEXT]
    prose = f"{described} {outline.plain[start : start + _OWN_TEXT]}"
    return prose.replace(subject.name, " ") if subject.name else prose


def _usage(text: str, prose: str, lowered: str) -> list[str]:
    """How the page's text uses a candidate. A brand keeps its capital inside a sentence."""
    first = text.partition(" ")[0]
    small = first.lower()
    if small not in lowered:
        return []
    signs = band("mentions", lowered.count(text.lower()), (1, 3)) or ["first word mentioned"]
    if small != first and f" {small} " in prose:
        signs.append("used in lower case")
    elif (at := prose.find(f" {first}")) > 0 and prose[:at][-20:].rpartition(" ")[2].islower():
        signs.append("keeps its capital")
    return signs


@lru_cache(maxsize=1024)
def _cleaned(text: str, words: Words) -> _Name | None:
    """A text without its label and marks, unless it is a placeholder or too long for a brand."""
    text = " ".join(text.rpartition(": ")[2].split()).strip(EDGES + ",:®™©–—")
    is_blank = text.lower() in words.terms("markup", "values", "blank") or text.isdecimal()
    if is_blank or not 1 < len(text) <= _MAX_LENGTH or text.startswith(("$", "{", "http")):
        return None
    if not (key := folded_packed(text)) or text in words.phrases("brands", "names", "none"):
        return None
    if label_kind(text, words):
        return None
    parts, common = words_of(text), words.terms("brands", "names", "common")
    signs = ["any", *band("words", len(parts), (2, 3, 4)), *band("length", len(key), (3, 5))]
    signs += ["digits"] * any(map(str.isdecimal, key))
    signs += ["capitals"] * text.isupper() + ["lower case"] * text.islower()
    signs += ["common word"] * (not common.isdisjoint(parts))
    signs += ["only common words"] * common.issuperset(parts)
    return _Name(text, key, signs + ["listed"] * ("".join(parts) in _listed(words)))


def _stated(subject: Subject, labelled: list[Labelled]) -> _Found:
    if subject.claim.brand:
        yield subject.claim.brand, ["from:markup"]
    kinds = {"brand", "maker", "publisher"}
    for each in labelled:
        if each.kind in kinds:
            kinds.remove(each.kind)
            yield each.value, [f"from:label {each.kind}"]


def _beside_name(subject: Subject) -> _Found:
    """Short texts near the name that a class or a link calls a brand, or that the name repeats."""
    vicinity, outline = subject.vicinity, subject.vicinity.outline
    start, end = max(vicinity.anchor - _BEFORE, 0), min(vicinity.anchor + _AFTER, vicinity.end)
    marks = subject.words.terms("offer", "styles", "brand")
    name = (subject.name or "").lower()
    titles = f"{name}\n{subject.headline.title.lower()}"
    lead_ins = subject.words.terms("brands", "names", "by")
    for cell in range(start, end) if vicinity.anchored else ():
        text, owner = outline.texts[cell].strip(), outline.owners[cell]
        if not 1 < len(text) <= _MAX_LENGTH or text[0].isdecimal():
            continue
        around, signs, link = (owner, outline.parents[owner]), [], None
        for element in around:
            is_small = outline.ends[element] - outline.starts[element] <= _MAX_WORDS
            if is_small and "brand" in vicinity.style(element):
                signs.append("from:class")
            if outline.tags[element] == "a":
                link = outline.elements[element]
        if link is not None and not marks.isdisjoint(words_of(link.attr("href") or "")):
            signs.append("from:brand link")
        first, _, rest = text.partition(" ")
        if first.lower() in lead_ins and rest:
            text, signs = rest, [*signs, "from:by"]
        elif link and (words_of(outline.texts[cell - 1][-_MAX_LENGTH:]) or [""])[-1] in lead_ins:
            signs.append("from:by")
        if (lowered := text.lower()) in titles and lowered != name:
            signs.append("from:cell" if link is None else "from:link")
        if signs:
            yield text, signs + ["next to name"] * (abs(cell - vicinity.anchor) <= 1)


def _in_name(name: str, title: str, host: str, words: Words) -> _Found:
    """The first words of the name and the title, and later ones that are listed or stand out."""
    listed, fitting = _listed(words), words.terms("brands", "names", "for")
    for place, whole in ("name", name), ("title", title):
        parts = _words_in(whole)[: 3 * _LEADING_WORDS]
        keys, is_first = [*map(packed, parts)], True
        for start, word in enumerate(parts):
            for size in range(min(_MAX_WORDS, len(parts) - start), 0, -1) if keys[start] else ():
                end, signs = start + size, []
                if not keys[end - 1]:
                    continue
                if (key := "".join(keys[start:end])) in listed:
                    signs += [f"from:listed in {place}", *["first listed"] * is_first]
                    is_fitted = not fitting.isdisjoint(keys[max(start - 2, 0) : start])
                    signs += ["listed after for"] if is_fitted else ["listed early"] * (start < 3)
                    is_first = False
                if not start and size <= 1 + (place == "name"):
                    signs.append(f"from:start of {place}")
                if len(key) > 2 and host.startswith(key) and 2 * len(key) >= len(host):
                    signs.append("from:host")
                if signs:
                    yield " ".join(parts[start:end]), signs
            if f"{word}®" in whole or f"{word}™" in whole:
                yield word, ["from:trademark"]
            if place == "name" and 0 < start < _LEADING_WORDS and word.isalpha():
                before = parts[start - 1]
                is_raised = word[0].isupper() and (
                    before.islower() or before[0] > _LAST_LATIN > word
                )
                if is_raised or (word.isupper() and not before.isupper()):
                    yield word, ["from:raised word"]
                    if (pair := " ".join(parts[start : start + 2])) != word and _is_titled(pair):
                        yield pair, ["from:raised pair"]
                elif start == 1 and word[0].isupper():
                    yield word, ["from:second word"]


def _words_in(name: str) -> list[str]:
    """A name's words as printed. Latin letters are parted from a script that has no spaces."""
    words = _WORD.findall(name)
    if name.isascii() or max(name) < _IDEOGRAPHS_FROM:
        return words
    return ["".join(run) for word in words for _, run in groupby(word, _IDEOGRAPHS_FROM.__le__)]


def _is_titled(text: str) -> bool:
    return text.istitle() and text.replace(" ", "").isalpha()


def _in_scripts(page: Page) -> _Found:
    brands = embedded_brands(page)
    for rank, brand in enumerate(brands):
        yield (
            brand,
            ["from:script", "sole in scripts" if len(brands) == 1 else f"script {min(rank, 1)}"],
        )


def _in_trail(page: Page, subject: Subject, places: dict[str, str]) -> _Found:
    for step in read_trail(page, subject.markup)[1:]:
        if (key := folded_packed(step)) in places["name"] and key != places["name"]:
            yield step, ["from:trail"]


def _site_names(page: Page, subject: Subject, host: str, is_priced: bool) -> _Found:
    """What the site calls itself, with the signs that it sells other makers' goods."""
    words, name = subject.words, packed(subject.name or "")
    parts = [
        part
        for part in title_parts(subject.headline.title.replace(subject.name or "|", " | "))
        if len(part.split()) <= _MAX_WORDS or likeness(part, subject.name or "") < SAME_NAME
    ]
    named = [(subject.markup.meta.get("og:site_name", ""), "site name")]
    named += [(part, "title part") for part in parts[:1]] + [(p, "title end") for p in parts[-1:]]
    if logo := page.select_one("[class*=logo] img[alt], img[class*=logo][alt], #logo img[alt]"):
        named.append((logo.attr("alt") or "", "logo"))
    shops, additions = (words.terms("brands", "names", kind) for kind in ("shop", "additions"))
    general = ["from:site"]
    for kind in "selling", "making":
        if words.phrases("brands", "names", kind).within(subject.headline.title):
            general.append(f"site is {kind}")
    if is_priced and page.select_one(_brand_links(words)):
        general.append("site lists brands")
    if not is_priced:
        general.append("site has no prices")
    for text, kind in named:
        whole = _words_in((title_parts(text) or [""])[0])
        kept = [_DOMAIN.sub("", word) for word in whole if packed(word) not in additions]
        signs = [*general, kind] + ["site is a shop"] * any(packed(w) in shops for w in whole)
        signs += [f"{kind} without prices"] * (not is_priced)
        if kept := [word for word in kept if packed(word) not in shops]:
            yield " ".join(kept), signs
        first = packed(kept[0]) if len(kept) > 1 else ""
        if first and (first in _listed(words) or name.startswith(first) or host.startswith(first)):
            yield kept[0], [*signs, "site's first word"]


@cache
def _brand_links(words: Words) -> str:
    folders = (packed(folder) for folder in words.terms("brands", "names", "folders"))
    return ", ".join(f'a[href*="/{folder}"]' for folder in sorted(folders))


@cache
def _listed(words: Words) -> frozenset[str]:
    names = (name for group in words.table("brands", "known").values() for name in group)
    return frozenset(map(packed, names))
