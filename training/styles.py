"""Made-up ways of marking up a sheet, and blocks that only look like one."""

from functools import cache
from html import escape

from other_blocks import other_blocks

from specsift.knowledge.words import shipped_words

_WORDS = shipped_words()

_CONTAINER_CLASSES = (
    "specs product-attributes details tech-data description tab-pane features list".split()
)
_PLAIN_CLASSES = ["row", "col-6", "item", "flex py-2", "text-sm", "grid", "cell", "line", "text"]
# A choice that is listed twice is made twice as often; an empty one stands for no tag.
_INLINE_KEY_TAGS = ",,b,strong,span".split(",")
_KEY_TAGS = ",,,,span,span,b,strong,p,em,label,h4,h3,a".split(",")
_VALUE_TAGS = ",,,,span,span,p,div,b,strong,h3,a".split(",")
_CELL_TAGS = (
    "div+div div+div span+span p+p span+div h4+p label+span span+strong h3+div strong+span".split()
)
_MONEY = ["${}.99", "{},00 €", "£{}.50", "{} zł", "R$ {},90", "{} ₽", "¥{}"]
_DOCUMENTS = (
    "User guide|Data sheet|Brochure|Declaration of conformity|Drawing|Firmware|Quick start guide|"
    "Bedienungsanleitung|Notice|Ficha técnica|Инструкция|Product catalogue|Wiring diagram"
).split("|")
_MERITS = (
    "Quality|Value|Ease of use|Comfort|Design|Performance|Qualität|Verarbeitung|Overall".split("|")
)
_SERVICE = [
    "{} days",
    "In stock",
    "Free",
    "2-{} Werktage",
    "48 hours",
    "+1 800 555 01{}",
    "4.{} / 5",
]


class Style:
    """One made-up way of marking up a sheet."""

    def __init__(self, rng):
        self.rng, pick = rng, rng.choice
        self.layout = pick(
            "table table wide wide grouped dl dl rows rows rows rows "
            "flat flat headed headed headed lines lines breaks breaks text".split()
        )
        in_text = self.layout in ("lines", "breaks", "text")
        self.separator = pick(
            [": ", ": ", ": ", ":", " : ", " - ", " \u2013 ", " "] if in_text else ["", "", ":"]
        )
        self.key_tag = pick(_INLINE_KEY_TAGS if in_text else _KEY_TAGS)
        if self.layout == "text":
            self.key_tag, self.separator = "", ": "
        if self.separator == " " and self.key_tag in ("", "span"):
            self.key_tag = "strong"
        self.value_tag = pick(["", "", "", "span"] if in_text else _VALUE_TAGS)
        self.separator_inside = rng.random() < 0.7
        self.cell_tags = pick(_CELL_TAGS).split("+")
        self.row_tag, self.head_cell = pick(["div", "div", "li"]), pick(["td", "td", "th"])
        self.heading_tag = pick(["h2", "h3", "h4", "h5", "h6", "p", "div"])
        self.line_style = pick(["br", "br", "ul", "ul", "p", "div", "span"])
        if self.layout == "headed" and rng.random() < 0.5:
            self.line_style = "p"
        self.bullet = pick(["", "", "", "- ", "• "])
        self.across = pick([2, 2, 3])
        self.padding = pick([0, 0, 0, 1, 2])
        # Makers' sheets often list several lines under most keys.
        self.listing = 0 if in_text else pick([0, 0, 0.2, 0.3, 0.6])
        self.linking = pick([0, 0, 0, 0.4, 0.9])
        self.third_cell = pick([""] * 8 + ["<td><input type=checkbox></td>", "<td></td>"])
        self.values = []
        self.unknown_keys = rng.random() < 0.2
        naming = pick(["none", "plain", "plain", "telling", "hashed", "same"])
        self.classes = {
            "none": [""] * 4,
            "plain": [pick(_PLAIN_CLASSES) for _ in range(4)],
            "same": ["", "", "col", "col"],
            "telling": [
                pick(_CONTAINER_CLASSES),
                "row",
                pick(["label", "name", "key", "title"]),
                "value",
            ],
            "hashed": [f"css-{rng.getrandbits(20):x}" for _ in range(4)],
        }[naming]

    def sheet(self, pairs):
        """The HTML of a sheet, and the pairs that it holds."""
        rng = self.rng
        plain = [(key, value) for key, value in pairs if ":" not in value] or pairs
        self.values = [text for key, value in plain for text in (value, key, f"{key} {value}")]
        pairs = [(self._disguised(key), self._in_lines(value)) for key, value in pairs]
        rows = pairs.copy()
        if rng.random() < 0.2:
            rows.insert(rng.randrange(len(rows) + 1), self._foreign_pair())
        if rng.random() < 0.15 and self.layout not in ("flat", "headed"):
            rows.insert(rng.randrange(len(rows) + 1), (self._word(_WORDS.known_keys), ""))
        title = self._tag("h2", self._word(_WORDS.spec_headings)) if rng.random() < 0.4 else ""
        size = rng.choice([2, 3, 4]) if rng.random() < 0.25 or self.layout == "grouped" else 99
        parts = [
            self._block(rows[n : n + size], self._word(_WORDS.known_keys) if size < 99 else "")
            for n in range(0, len(rows), size)
        ]
        body = "".join(parts)
        if self.layout in ("table", "wide", "grouped"):
            body = f"<table>{body}</table>"
        return self._tag("div", title + body, 0), pairs

    def distraction(self, pairs):
        """Something in the sheet's style that holds no specification, or nothing."""
        rng, kind = self.rng, self.rng.randrange(7)
        if kind > 3:
            return self._other_block()
        if kind == 0:
            block = self._block([self._foreign_pair() for _ in range(rng.randint(2, 5))], "")
            return self._tag("div", f"<table>{block}</table>" if block.startswith("<tr") else block)
        if kind == 1:
            column = rng.choice([0, 1, 1])
            items = [
                self.bullet + escape(pair[column][:80]) for pair in pairs[:8] if ":" not in pair[1]
            ]
            return rng.choice(
                [
                    self._tag("div", "<br>".join(items)),
                    self._tag("ul", "".join(f"<li>{i}" for i in items)),
                ]
            )
        if kind == 2:
            rows = rng.choice([self._downloads, self._ratings])()
            block = self._block(rows, self._word(_WORDS.non_spec_headings))
            return self._tag("div", f"<table>{block}</table>" if block.startswith("<tr") else block)
        return ""

    def _other_block(self):
        """Terms of delivery, a reviewer's profile or the like, in this style or another."""
        rng, other = self.rng, self.rng.choice(other_blocks())
        block = (self if rng.random() < 0.5 else Style(rng))._block(other.pairs(rng), "")
        block = f"<table>{block}</table>" if block.startswith("<tr") else block
        title = self._tag("h3", escape(rng.choice(other.titles))) * (rng.random() < 0.6)
        name = rng.choice([*other.classes, *other.classes, "box"])
        return f'<div class="{name}">{title}{block}</div>'

    def _downloads(self):
        rng = self.rng
        sizes = "PDF, {} kB", "PDF ({}.2 MB)", "{} KB pdf", "PDF", "ZIP, {} MB"
        size = rng.choice(sizes)
        return [(name, size.format(rng.randint(1, 900))) for name in rng.sample(_DOCUMENTS, 3)]

    def _ratings(self):
        mark = self.rng.choice(["4.{}", "4,{}", "3.{} / 5", "9{}%"])
        return [(name, mark.format(self.rng.randrange(10))) for name in self.rng.sample(_MERITS, 3)]

    def _block(self, rows, heading):
        cells = [(self._key(key), self._value(value)) for key, value in rows]
        layout, tag, head = self.layout, self._tag, self.head_cell
        if layout in ("table", "wide", "grouped"):
            cells = [tag(head, key, 2) + tag("td", value, 3) for key, value in cells]
            if layout == "wide":
                across = self.across
                cells = ["".join(cells[n : n + across]) for n in range(0, len(cells), across)]
            if layout == "grouped" and heading:
                cells[0] = f'<td rowspan="{len(cells)}">{heading}</td>{cells[0]}'
            elif heading:
                cells.insert(0, f'<{head} colspan="2">{heading}</{head}>')
            return "".join(f"<tr>{row}{self.third_cell}</tr>" for row in cells)
        title = tag("h3" if layout != "headed" else "h2", heading) if heading else ""
        if layout == "dl":
            row_tag = "div" if self.padding else ""
            body = (tag(row_tag, tag("dt", k, 2) + tag("dd", v, 3), 1) for k, v in cells)
            return title + tag("dl", "".join(body))
        if layout == "text":
            return title + tag(
                "pre", self.rng.choice(["\n", "\n", " | "]).join(k + v for k, v in cells)
            )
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
        if value_tag in ("p", "span", "strong") and any(
            "<ul" in v or "<div" in v or "<p" in v or "<h" in v for _, v in cells
        ):
            value_tag = "div"
        body = [tag(key_tag, k, 2) + " " + tag(value_tag, v, 3) for k, v in cells]
        if layout == "rows":
            for _ in range(self.padding):
                body = [tag("div", row) for row in body]
            body = [tag(self.row_tag, row, 1) for row in body]
        return title + tag(
            "ul" if layout == "rows" and self.row_tag == "li" else "div", "".join(body)
        )

    def _key(self, key):
        if self.separator_inside:
            return self._tag(self.key_tag, escape(key) + self.separator)
        return self._tag(self.key_tag, escape(key)) + self.separator

    def _value(self, value):
        lines = [escape(line) for line in value.split("\n")]
        if self.layout == "text":
            return ", ".join(lines)
        if self.layout == "dl" and self.line_style in ("div", "span", "p"):
            return "</dd><dd>".join(lines)
        if self.layout in ("lines", "breaks"):
            if len(lines) > 1 and self.layout == "lines" and self.row_tag == "li":
                return self._tag("ul", "".join(self._tag("li", line) for line in lines))
            return self._tag(self.value_tag, ", ".join(lines))
        if self.line_style == "p" and (len(lines) > 1 or self.layout == "headed"):
            return "".join(self._tag("p", line) for line in lines)
        if len(lines) == 1:
            # Shops link a value to the other products that have it.
            is_link = self.rng.random() < self.linking and self.value_tag != "a"
            return self._tag(
                self.value_tag, f'<a href="/f">{lines[0]}</a>' if is_link else lines[0]
            )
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
        return self._word(_WORDS.non_spec_labels), value

    def _disguised(self, key):
        """The key as in a language that the pool lacks, if this style is in one."""
        if not self.unknown_keys:
            return key
        return " ".join(word[0] + word[:0:-1] if word.isalpha() else word for word in key.split())

    def _in_lines(self, value):
        rng = self.rng
        # Some values are keys elsewhere, as in "Connectivity: Bluetooth".
        if rng.random() < 0.06:
            value = "\n".join(
                self._word(_WORDS.known_keys) for _ in range(rng.choice([1, 1, 2, 3]))
            )
        if rng.random() < self.listing:
            lines = [value, *rng.choices(self.values, k=rng.choice([1, 1, 2, 3, 5, 8]))]
            return "\n".join(rng.sample(lines, len(lines)))
        return value.replace(", ", "\n") if "(" not in value and rng.random() < 0.6 else value


@cache
def _sorted(pool):
    return sorted(pool)
