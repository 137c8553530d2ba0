"""Train the choosers of name, price, stock, brand and SKU, cross-validated by site family.

A line of `CORPUS/specs/labels.jsonl` has `file`, `family` and `name`, and may have `shop` or
`offer`, each with lists of the right `price`, `availability`, `sku` and `brand`. `brands.jsonl`
adds model-labelled brands, where null means that to give none is right. A page whose markup agrees
with what it shows labels itself, and is learnt from with that markup taken out.
"""

import argparse
import gzip
import hashlib
import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from choosers import Case, fit_chooser
from generated_offers import generate

from specsift.document import Page
from specsift.knowledge.folding import folded_packed, packed
from specsift.normalize.stock import BACKORDER, IN_STOCK, OUT_OF_STOCK, PREORDER, Stock
from specsift.readers.markup import Markup
from specsift.readers.offer import find_subject, read_offer
from specsift.readers.offer.availability import stock_candidates
from specsift.readers.offer.brand import brand_candidates
from specsift.readers.offer.headline import name_candidates
from specsift.readers.offer.identity import read_identity
from specsift.readers.offer.judges import WEIGHTS, judges
from specsift.readers.offer.labels import find_labelled
from specsift.readers.offer.price import price_candidates
from specsift.readers.offer.sku import sku_candidates
from specsift.readers.specs import read_sheet
from specsift.scoring.choice import band

FOLDS = 5
# The fields in the order of training, since each is read with those before it, and their penalties.
PENALTIES = {"name": 0.3, "price": 0.3, "stock": 0.1, "sku": 0.4, "brand": 0.5}
# The beginnings of the signs that can only speak for a candidate, and of those only against.
DIRECTIONS = {
    "name": (
        ("best share", "mean share", "sole", "opens", "class product", "class name", "before an"),
        ("later", "within", "class frame"),
    ),
    "price": (
        ("declared", "class current", "said current", "said taxed", "below a former", "in title"),
        ("after", "before", "box", "cell", "rank", "tile", "within", "signless", "another"),
    ),
    "stock": (("from:",), ()),
    "sku": (
        ("in address", "in image", "label near", "label word", "style code", "shown"),
        (
            "gap",
            "later",
            "hidden",
            "control",
            "label far",
            "style hidden",
            "style price",
            "like an",
        ),
    ),
    "brand": (
        (
            "in ",
            "is host",
            "opens",
            "mentions",
            "listed early",
            "sources",
            "next to",
            "site mentions",
        ),
        (
            "listed after",
            "common",
            "only common",
            "digits",
            "site is a shop",
            "site is selling",
            "site lists",
        ),
    ),
}
# What a case counts for, where a labelled page is 1.
GENERATED, GENERATED_WEIGHT, HIDDEN_WEIGHT = 1500, 0.15, 0.6
# Brands are also learnt without each of these signs, which many other pages will lack.
BRAND_DROPOUTS = ("listed",), ("listed", "script", "label", "markup")
STATES = {"in": IN_STOCK, "out": OUT_OF_STOCK, "ahead": PREORDER, "back": BACKORDER, None: None}
AVAILABILITIES = {
    "InStock": [IN_STOCK],
    "OutOfStock": [OUT_OF_STOCK],
    "PreOrder": [PREORDER, BACKORDER],
    "BackOrder": [BACKORDER],
}
_MARKUP = re.compile(
    rb"<script[^>]*ld\+json.*?</script>|<meta[^>]*(?:product:|og:price|og:avail|og:brand)[^>]*>"
    rb"""|\s(?:itemprop|itemtype|typeof)=(?:"[^"]*"|'[^']*'|[^\s>]+)""",
    re.S | re.I,
)


@dataclass
class Example:
    """A page, and each field's right values. Among them, None means that giving none is right."""

    page: Page
    family: str
    answers: dict
    weight: float = 1.0
    # The fields that count in a figure. Examples without a family are in no fold.
    scored: tuple = ()
    specs: tuple = field(init=False)

    def __post_init__(self):
        self.specs = read_sheet(self.page).specs if self.family else ()


def is_set_aside(label):
    """Whether a page is among the third of shops that is read only for the last measurement."""
    return "shop" in label and hashlib.sha256(label["family"].encode()).digest()[2] % 3 == 0


def load(folder, labels):
    """Each page with its labels, and again without its markup."""
    with Path(__file__).with_name("brands.jsonl").open(encoding="utf-8") as lines:
        brands = {row["file"]: row["brand"] for row in map(json.loads, lines)}
    pages = Counter(label["family"] for label in labels)
    for label in labels:
        html = gzip.decompress((folder / label["file"]).read_bytes())
        page = Page(html, label["file"])
        subject, weight = find_subject(page), pages[label["family"]] ** -0.5
        stated = labelled_answers(label)
        extra = {"brand": brands[label["file"]]} if label["file"] in brands else {}
        answers = own_answers(subject) | unjudged_answers(label, subject) | extra | stated
        yield Example(page, label["family"], answers, weight, (*stated, *extra))
        if (bare := without_markup(html)) != html:
            if "stock" in answers and "stock" not in stated:
                answers = answers | {"stock": [*answers["stock"], None]}
            yield Example(Page(bare, page.source), label["family"], answers, weight * HIDDEN_WEIGHT)


def without_markup(html):
    """A page without its JSON-LD, Microdata, RDFa and OpenGraph prices."""
    return _MARKUP.sub(b" ", html)


def labelled_answers(label):
    """A label's values. Zyte's leave out what a page lacks, and call unstated stock in stock."""
    given = label.get("shop") or {"price": [], "sku": [], **label.get("offer", {})}
    answers = {"name": [label["name"]]}
    for name, values in given.items() if "shop" in label or "offer" in label else ():
        if name == "availability":
            answers["stock"] = [state for value in values for state in AVAILABILITIES[value]]
            if "offer" in label and IN_STOCK in answers["stock"]:
                answers["stock"] += [None, PREORDER, BACKORDER]
        elif name != "currency":
            answers[name] = [Decimal(v) if name == "price" else v for v in values] or [None]
    return answers


def unjudged_answers(label, subject):
    """Where a shop's label has no brand or SKU, none is right, as is what markup says."""
    claim = subject.claim
    declared = {"brand": [claim.brand], "sku": [claim.sku, claim.product_id]}
    if not label.get("shop", {}).get("price"):  # A site that sells nothing may well be the maker.
        del declared["brand"]
    return {name: [None, *values] for name, values in declared.items()} if "shop" in label else {}


def own_answers(subject):
    """What markup declares, where the page shows it too."""
    claim, answers = subject.claim, {}
    shown = packed(subject.headline.title + subject.vicinity.outline.plain)
    if claim.brand and packed(claim.brand) in shown:
        answers["brand"] = [claim.brand]
    if claim.sku and len(claim.sku) > 3 and packed(claim.sku) in shown:
        answers["sku"] = [claim.sku]
    if claim.availability:
        answers["stock"] = [Stock(claim.availability, claim.backorder)]
    *_, amounts = price_candidates(subject)
    if len(set(claim.prices)) == 1 and amounts and "markup shown" in amounts[-1].signs:
        answers["price"] = [amounts[-1].value]
    return answers


def generated(count):
    """Generated pages as examples."""
    for html, answers in generate(count):
        if "stock" in answers:
            answers["stock"] = [STATES[state] for state in answers["stock"]]
        yield Example(Page(html, "generated"), "", answers, GENERATED_WEIGHT)


def is_right(name, value, answers):
    """Whether a value is among the answers. A name or brand may lack or add a qualifier."""
    if value is None or name in ("price", "stock"):
        return value in answers
    keys = [folded_packed(answer) for answer in answers if answer]
    pairs = (sorted((folded_packed(value), key), key=len) for key in keys)
    return any(a == b or (name != "sku" and a in b and 3 * len(a) >= len(b)) for a, b in pairs)


def candidate_lists(name, example):
    """The lists of candidates among which a field's chooser decides on a page."""
    page = example.page
    if name == "name":
        return [*name_candidates(page, Markup(page))]
    subject = find_subject(page)
    if name == "price":
        return [*price_candidates(subject)]
    if name == "stock":
        return [stock_candidates(subject, read_offer(subject).price is not None)]
    labelled = find_labelled(subject.vicinity, example.specs)
    if name == "sku":
        return [sku_candidates(page, subject, labelled)]
    return [brand_candidates(page, subject, labelled, read_offer(subject).price is not None)]


def cases_of(name, example):
    """What a page teaches one chooser."""
    answers, lists = example.answers[name], candidate_lists(name, example)
    for candidates in lists:
        values = [each.value[0] if name == "name" else each.value for each in candidates]
        right = [is_right(name, value, answers) for value in values]
        if name in ("name", "brand"):  # The very words are to beat those that only come close.
            exact = [is_right("sku", value, answers) for value in values]
            right = exact if any(exact) else right
        signs = [list(each.signs) for each in candidates]
        yield Case(signs, right, None in answers, example.weight / len(lists))
        for dropped in BRAND_DROPOUTS if name == "brand" and example.family else ():
            rows = [*without(dropped, signs, right)]
            verdicts = [verdict for _, verdict in rows]
            if any(verdicts) or None in answers:
                yield Case([own for own, _ in rows], verdicts, None in answers, example.weight / 3)


def without(dropped, signs, right):
    """Each candidate that is still found when the signs with these words are gone."""
    for own, verdict in zip(signs, right, strict=True):
        kept = [sign for sign in own if not any(word in sign for word in (*dropped, "sources"))]
        if sources := sum(sign.startswith("from:") for sign in kept):
            yield kept + band("sources", sources, (2, 3)), verdict


def value_of(name, example):
    """What specsift reads of a field, with the choosers now in force."""
    subject = find_subject(example.page)
    if name == "name":
        return subject.name
    offer = read_offer(subject)
    if name in ("sku", "brand"):
        choice = getattr(read_identity(example.page, subject, offer, example.specs), name)
        return choice and choice.value
    if name == "price":
        return offer.price and Decimal(offer.price)
    return offer.availability and Stock(offer.availability, offer.backorder)


def fold_of(family):
    """A family's fold, fixed by its name."""
    return hashlib.sha256(family.encode()).digest()[1] % FOLDS if family else None


def train(name, examples, show_errors=False):
    """Print a field's cross-validated figures, then put in force a chooser that saw everything."""
    cases = defaultdict(list)
    for example in examples:
        if name in example.answers:
            cases[fold_of(example.family)] += cases_of(name, example)
    count = Counter()
    for fold in range(FOLDS):
        others = [case for key, own in cases.items() if key != fold for case in own]
        judges()[name] = fit_chooser(others, PENALTIES[name], *DIRECTIONS[name])
        for example in examples:
            if name in example.scored and fold_of(example.family) == fold:
                value, answers = value_of(name, example), example.answers[name]
                verdict = (
                    "right" if is_right(name, value, answers) else "wrong" if value else "null"
                )
                count[verdict] += 1
                if show_errors and verdict != "right":
                    print(f"  {example.page.source}: {value}, not {answers[0]}")
    total = count.total() or 1
    print(
        f"{name}: right {count['right'] / total:.3f}, wrong {count['wrong'] / total:.3f} of {total}"
    )
    judges()[name] = fit_chooser(
        [c for own in cases.values() for c in own], PENALTIES[name], *DIRECTIONS[name]
    )


def save_judges(path):
    """Write the choosers that are in force."""
    saved = {name: chooser.weights for name, chooser in judges().items()}
    path.write_text(json.dumps(saved, indent=0) + "\n", "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--set-aside", action="store_true", help="use the set-aside shops too")
    parser.add_argument("--errors", action="store_true", help="list the mistakes")
    parser.add_argument("--only", nargs="+", choices=PENALTIES, default=PENALTIES)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    with (options.corpus / "specs" / "labels.jsonl").open(encoding="utf-8") as lines:
        labels = [
            row for row in map(json.loads, lines) if options.set_aside or not is_set_aside(row)
        ]
    examples = [*load(options.corpus / "specs", labels), *generated(GENERATED)]
    for name in options.only:
        train(name, examples, options.errors)
    save_judges(options.output)


if __name__ == "__main__":
    main()
