"""A data sheet's product name, maker and language."""

import re
from collections import Counter
from functools import cache

from specsift.document.pdf import Pdf
from specsift.knowledge.folding import packed
from specsift.knowledge.words import Words
from specsift.normalize.codes import has_code, is_part_number
from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.runs import Run
from specsift.tables import texts as reading
from specsift.tables.traits import is_name_code

# A title is set at least this much larger than the body.
_DISPLAY = 1.25
# The name is among this many of the largest texts of a page.
_TITLES = 4
# So many of a page's first texts are its head.
_HEAD_RUNS = 10
# Longer than this, large type is a slogan.
_LONGEST_NAME = 10
# This many common words, and half as many again as of any other language, tell a text's language.
_FEWEST_WORDS = 3
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7a3]", "zh": "[\u4e00-\u9fff]"}
_TITLE_PARTS = re.compile(r" [|\u2013\u2014-] ")
_FILE_NAME = re.compile(r"\.[a-z]{2,4}$|_|^untitled", re.IGNORECASE)


def read_name(pdf: Pdf, canvases: list[Canvas], words: Words) -> str | None:
    """The declared title if the pages print it, else the largest type, with a model's number."""
    if not canvases:
        return None
    declared = _without_kind(_TITLE_PARTS.split(pdf.title)[0], words)
    printed = packed(" ".join(run.text for run in canvases[0].runs))
    front, *inner = (display_texts(canvas)[:_TITLES] for canvas in canvases[:2])
    coded = [text for titles in (front, *inner) for text in titles if has_code(text)]
    if declared and not _FILE_NAME.search(declared) and packed(declared) in printed:
        name = declared
    else:
        # A name recurs on the other pages, as a slogan does not.
        later = packed(" ".join(run.text for c in canvases[1:3] for run in c.runs))
        recurring = [text for text in front if packed(text) in later]
        described = [text for text in coded if text in front and not is_part_number(text)]
        name = next(iter([*described, *recurring, *front[: not coded or coded[0] in front]]), "")
    if not has_code(name):
        code = next(filter(is_part_number, coded), "") or _recurring_code(canvases)
        name = name if code in name else f"{name} {code}".strip()
    return name or next(iter(coded), None)


def _recurring_code(canvases: list[Canvas]) -> str:
    """The code that the first pages print most often, if the front page is headed by it."""
    pages = [[w for run in c.runs for w in run.text.split() if len(w) > 4] for c in canvases[:3]]
    counts = Counter(word for page in pages for word in page)
    head = (word for run in canvases[0].runs[:_HEAD_RUNS] for word in run.text.split())
    codes = [word for word in head if counts[word] > 2 and is_name_code(word)]
    return max(codes, key=counts.__getitem__, default="")


def display_texts(canvas: Canvas) -> list[str]:
    """The page's texts in display type, largest first, each with its further lines."""
    sizes: Counter[float] = Counter()
    for run in canvas.runs:
        sizes[run.size] += len(run.text)
    body = max(sizes, key=sizes.__getitem__, default=0.0)
    largest = max((run.size for run in canvas.runs if len(run.text) > 2), default=0.0)
    large = [run for run in canvas.runs if run.size >= max(_DISPLAY * body, largest / 2)]
    titles: list[str] = []
    seen: set[Run] = set()
    sections = canvas.words.phrases("datasheets", "sections", "usual")
    for run in sorted(large, key=lambda run: -run.size):
        if run in seen:
            continue
        lines = [run]
        beside = canvas.right_of(run)
        if beside and beside.style == run.style and beside.left - run.right < 3 * run.size:
            lines.append(beside)
        while (more := canvas.below(lines[-1], 1.4)) and more.style == run.style:
            lines.append(more)
        seen.update(lines)
        text = _without_kind(" ".join(line.text for line in lines), canvas.words)
        worded = len(text) > 2 and (text[0].isalpha() or is_name_code(text))
        worded = worded and not reading.is_aside(text, canvas.words) and text not in sections
        worded = worded and ":" not in text and not reading.is_standard(text)
        slogan = text.endswith(("!", "?", ".")) or reading.length(text) > _LONGEST_NAME
        if worded and not slogan and not reading.titles(text, "key", "model", words=canvas.words):
            titles.append(text)
    return titles


def _without_kind(title: str, words: Words) -> str:
    return " ".join(_kinds(words).sub(" ", title).split()).strip(" :|\u2013\u2014-")


@cache
def _kinds(words: Words) -> re.Pattern[str]:
    kinds = words.table("datasheets", "sections")["document"]
    return re.compile("|".join(map(re.escape, kinds)), re.IGNORECASE)


def read_brand(pdf: Pdf, canvases: list[Canvas], name: str | None, words: Words) -> str | None:
    """A company that the sheet names, if its web address or the product's name bears it out."""
    texts = [run.text for canvas in (*canvases[:2], *canvases[2:][-1:]) for run in canvas.runs]
    hosts = re.findall(r"(?:www\.|@)([a-z\d-]{2,40})\.", " ".join(texts).lower())
    first_word = (name or "").partition(" ")[0]
    companies = [
        found[1] for text in (pdf.author, *texts) if (found := _company(words).search(text[:200]))
    ]
    for company in companies:
        brand = company.split()[0]
        if brand.lower() == first_word.lower():
            return brand
        if len(brand) > 2 and any(host.startswith(brand.lower()) for host in hosts):
            return company
    if len(first_word) > 2 and any(host.startswith(first_word.lower()) for host in hosts):
        return first_word
    printed = (word for text in (pdf.author, *texts) for word in text.split() if word[0].isupper())
    return next((word for word in printed if word.lower() in hosts), None)


@cache
def _company(words: Words) -> re.Pattern[str]:
    forms = "|".join(
        f.replace(" ", r"[ .,/]{0,3}") for f in words.table("datasheets", "makers")["form"]
    )
    return re.compile(rf"\b([A-Z][\w&-]{{1,20}}(?: [A-Z][\w&-]{{0,20}}){{0,3}}),? (?i:{forms})\b")


def read_language(pdf: Pdf, canvases: list[Canvas], words: Words) -> str | None:
    """The language of the text. What the file declares is often only its author's keyboard's."""
    text = " ".join(run.text for canvas in canvases[:4] for run in canvas.runs)
    for language, script in _SCRIPTS.items():
        if 20 * len(re.findall(script, text)) > len(text):
            return language
    counts = Counter(word for word in text.split() if word.islower())
    common = words.table("datasheets", "languages")
    scores = Counter({code: sum(counts[word] for word in common[code]) for code in common})
    (best, most), (_, second) = scores.most_common(2)
    if most >= max(_FEWEST_WORDS, 1.5 * second):
        return best
    declared = pdf.language.partition("-")[0].lower()
    return declared if len(declared) == 2 and declared.isalpha() else None
