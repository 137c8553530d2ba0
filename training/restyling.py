"""More training pages: real pages whose specifications are marked up anew, and bare blocks.

The corpus has few sites for each kind of markup. A restyled page stays in its family's fold, and
counts in no figure.
"""

import random
from collections import Counter
from html import escape

from corpus import Example
from stages import Study

from specsift import knowledge
from specsift.readers.specs.choice import value_text
from specsift.readers.specs.proposals import propose
from specsift.readers.specs.wording import clean_key

SEED = 11
RESTYLINGS = 3

_CONTAINER_CLASSES = "specs product-attributes details tech-data description tab-pane features list".split()
_PLAIN_CLASSES = ["row", "col-6", "item", "flex py-2", "text-sm", "grid", "cell", "line", "text"]
_MONEY = ["${}.99", "{},00 €", "£{}.50", "{} zł", "R$ {},90", "{} ₽", "¥{}"]
_SERVICE = ["{} days", "In stock", "Free", "2-{} Werktage", "48 hours", "+1 800 555 01{}", "4.{} / 5"]


def restyle(examples):
    """For each labelled page, several with its largest block restyled, and the block alone."""
    rng = random.Random(SEED)
    sizes = Counter(example.site for example in examples)
    for example in examples:
        if not example.scored or len(example.pairs) < 2:
            continue
        for number in range(RESTYLINGS + 1):
            # Sites with many pages would otherwise be most of what is made.
            if rng.random() > 1.5 / sizes[example.site]:
                continue
            if made := _restyled(example, Style(rng), alone=number == RESTYLINGS):
                yield made


def _restyled(example, style, alone):
    study = Study(example)
    phrases, proposals = study.phrases, propose(study.phrases, study.keys)
    if proposals is None:
        return None
    right = study.label(proposals)[0]
    found = {}
    for key, end in zip(proposals.key[right], proposals.end[right], strict=True):
        pair = clean_key(proposals.texts[key]), value_text(phrases, study.keys.end[key], end)
        found.setdefault(study.keys.block[key], {})[pair] = None
    if not found:
        return None
    pairs = list(dict.fromkeys(pair for block in found.values() for pair in block))
    count = style.rng.choice([2, 2, 3, 4, 6] if alone else [2, 3, 4, 5, 6, 8, 10, 14, 20])
    first = style.rng.randrange(max(len(pairs) - count, 0) + 1)
    html, written = style.sheet(pairs[first : first + count])
    if not alone:
        elements = phrases.outline.elements
        root, largest = elements[0], max(found, key=lambda block: len(found[block]))
        target = elements[largest]
        target = target.closest("table") if target.tag in ("tbody", "tr") else target
        if target.select_one("h1") or target == root:
            return None
        target.insert_adjacent_html("beforebegin", html + style.distraction(pairs))
        for gone in {target, *(elements[block] for block in found)}:
            if gone == target or not (gone.select_one("h1") or target in gone.descendants):
                gone.extract()
        html = root.html
    elif style.rng.random() < 0.5:
        html += style.distraction(pairs)
    wanted = tuple(written) + example.pairs
    site = "restyled:" + example.site
    return Example(example.name, site, example.fold, html.encode(), wanted, example.neutral, False)


class Style:
    """One made-up way of marking up a sheet."""

    def __init__(self, rng):
        self.rng, pick = rng, rng.choice
        self.layout = pick(
            "table table wide grouped dl dl rows rows rows rows flat flat headed headed lines lines breaks".split()
        )
        in_text = self.layout in ("lines", "breaks")
        self.separator = pick([": ", ": ", ": ", ":", " : ", " - ", " \u2013 ", " "] if in_text else ["", "", ":"])
        self.key_tag = pick(["", "", "b", "strong", "span"] if in_text else ["", "", "", "", "span", "span", "b", "strong", "p", "em", "label", "h4", "h3", "a"])
        if self.separator == " " and self.key_tag in ("", "span"):
            self.key_tag = "strong"
        self.value_tag = pick(["", "", "", "span"] if in_text else ["", "", "", "", "span", "span", "p", "div", "b", "strong", "h3", "a"])
        self.separator_inside = rng.random() < 0.7
        self.cell_tags = pick([("div", "div"), ("div", "div"), ("span", "span"), ("p", "p"), ("span", "div"), ("h4", "p"), ("label", "span"), ("span", "strong"), ("h3", "div"), ("strong", "span")])
        self.row_tag, self.head_cell = pick(["div", "div", "li"]), pick(["td", "th"])
        self.heading_tag = pick(["h2", "h3", "h4", "h5", "h6", "p", "div"])
        self.line_style = pick(["br", "br", "ul", "ul", "p", "div", "span"])
        self.bullet = pick(["", "", "", "- ", "• "])
        self.padding = pick([0, 0, 0, 1, 2])
        self.unknown_keys = rng.random() < 0.2
        naming = pick(["none", "plain", "plain", "telling", "hashed", "same"])
        self.classes = {
            "none": [""] * 4,
            "plain": [pick(_PLAIN_CLASSES) for _ in range(4)],
            "same": ["", "", "col", "col"],
            "telling": [pick(_CONTAINER_CLASSES), "row", pick(["label", "name", "key", "title"]), "value"],
            "hashed": [f"css-{rng.getrandbits(20):x}" for _ in range(4)],
        }[naming]

    def sheet(self, pairs):
        """The HTML of a sheet, and the pairs that it holds."""
        rng = self.rng
        pairs = [(self._disguised(key), self._in_lines(value)) for key, value in pairs]
        rows = pairs.copy()
        if rng.random() < 0.2:
            rows.insert(rng.randrange(len(rows) + 1), self._foreign_pair())
        if rng.random() < 0.15 and self.layout not in ("flat", "headed"):
            rows.insert(rng.randrange(len(rows) + 1), (self._word(knowledge.known_keys()), ""))
        title = self._tag("h2", self._word(knowledge.spec_headings())) if rng.random() < 0.4 else ""
        size = rng.choice([2, 3, 4]) if rng.random() < 0.25 or self.layout == "grouped" else 99
        parts = [
            self._block(rows[n : n + size], self._word(knowledge.known_keys()) if size < 99 else "")
            for n in range(0, len(rows), size)
        ]
        body = "".join(parts)
        if self.layout in ("table", "wide", "grouped"):
            body = f"<table>{body}</table>"
        return self._tag("div", title + body, 0), pairs

    def distraction(self, pairs):
        """Something in the sheet's style that holds no specification, or nothing."""
        rng, kind = self.rng, self.rng.randrange(4)
        if kind == 0:
            block = self._block([self._foreign_pair() for _ in range(rng.randint(2, 5))], "")
            return self._tag("div", f"<table>{block}</table>" if block.startswith("<tr") else block)
        if kind == 1:
            column = rng.choice([0, 1, 1])
            items = [self.bullet + escape(pair[column][:80]) for pair in pairs[:8] if ":" not in pair[1]]
            return rng.choice([self._tag("div", "<br>".join(items)), self._tag("ul", "".join(f"<li>{i}" for i in items))])
        return ""

    def _block(self, rows, heading):
        cells = [(self._key(key), self._value(value)) for key, value in rows]
        layout, tag, head = self.layout, self._tag, self.head_cell
        if layout in ("table", "wide", "grouped"):
            cells = [tag(head, key, 2) + tag("td", value, 3) for key, value in cells]
            if layout == "wide":
                cells = ["".join(cells[n : n + 2]) for n in range(0, len(cells), 2)]
            if layout == "grouped" and heading:
                cells[0] = f'<td rowspan="{len(cells)}">{heading}</td>{cells[0]}'
            elif heading:
                cells.insert(0, f'<{head} colspan="2">{heading}</{head}>')
            return "".join(f"<tr>{row}</tr>" for row in cells)
        title = tag("h3" if layout != "headed" else "h2", heading) if heading else ""
        if layout == "dl":
            row_tag = "div" if self.padding else ""
            body = (tag(row_tag, tag("dt", k, 2) + tag("dd", v, 3), 1) for k, v in cells)
            return title + tag("dl", "".join(body))
        if layout == "breaks":
            return title + tag("p", "<br>".join(self.bullet + k + v for k, v in cells))
        if layout == "lines":
            line = "p" if self.row_tag == "div" else "li"
            body = "".join(tag(line, self.bullet + k + v, 1) for k, v in cells)
            return title + tag("ul" if line == "li" else "div", body)
        if layout == "headed":
            value_tag = "" if self.line_style == "p" else "div"
            key_tag = self.heading_tag
            body = (
                tag(key_tag, k if key_tag[0] == "h" else tag("b", k), 2) + tag(value_tag, v, 3)
                for k, v in cells
            )
            return title + "".join(tag("div" if self.padding else "", row, 1) for row in body)
        key_tag, value_tag = self.cell_tags
        if value_tag in ("p", "span", "strong") and any("<ul" in v or "<div" in v or "<p" in v or "<h" in v for _, v in cells):
            value_tag = "div"
        body = [tag(key_tag, k, 2) + " " + tag(value_tag, v, 3) for k, v in cells]
        if layout == "rows":
            for _ in range(self.padding):
                body = [tag("div", row) for row in body]
            body = [tag(self.row_tag, row, 1) for row in body]
        return title + tag("ul" if layout == "rows" and self.row_tag == "li" else "div", "".join(body))

    def _key(self, key):
        if self.separator_inside:
            return self._tag(self.key_tag, escape(key) + self.separator)
        return self._tag(self.key_tag, escape(key)) + self.separator

    def _value(self, value):
        lines = [escape(line) for line in value.split("\n")]
        if self.layout in ("lines", "breaks"):
            if len(lines) > 1 and self.layout == "lines" and self.row_tag == "li":
                return self._tag("ul", "".join(self._tag("li", line) for line in lines))
            return self._tag(self.value_tag, ", ".join(lines))
        if self.line_style == "p" and (len(lines) > 1 or self.layout == "headed"):
            return "".join(self._tag("p", line) for line in lines)
        if len(lines) == 1:
            return self._tag(self.value_tag, lines[0])
        if self.line_style == "ul":
            return self._tag("ul", "".join(self._tag("li", line) for line in lines))
        if self.line_style == "br":
            return "<br>".join(lines)
        return " ".join(self._tag(self.line_style, line) for line in lines)

    def _tag(self, tag, inner, role=None):
        name = self.classes[role] if role is not None else ""
        attribute = f' class="{name}"' if name else ""
        return f"<{tag}{attribute}>{inner}</{tag}>" if tag else inner

    def _word(self, pool):
        return escape(self.rng.choice(_sorted(pool)).capitalize())

    def _foreign_pair(self):
        value = self.rng.choice(_MONEY + _SERVICE).format(self.rng.randint(3, 99))
        return self._word(knowledge.foreign_keys()), value

    def _disguised(self, key):
        """The key as in a language that the pool lacks, if this style is in one."""
        if not self.unknown_keys:
            return key
        return " ".join(word[0] + word[:0:-1] if word.isalpha() else word for word in key.split())

    def _in_lines(self, value):
        return value.replace(", ", "\n") if "(" not in value and self.rng.random() < 0.6 else value


_SORTED = {}


def _sorted(pool):
    if pool not in _SORTED:
        _SORTED[pool] = sorted(pool)
    return _SORTED[pool]
