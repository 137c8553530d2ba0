"""More training pages: real pages whose specifications are marked up anew, and bare blocks.

The corpus has few sites for each kind of markup. A restyled page stays in its family's fold, and
counts in no figure.
"""

import random
from collections import Counter

from corpus import Example
from stages import Study
from styles import Style

from specsift.readers.specs.choice import key_text, value_text
from specsift.readers.specs.proposals import propose

SEED = 11
RESTYLINGS, BARE_BLOCKS = 5, 3


def restyle(examples):
    """For each labelled page, several with its largest block restyled, and the block alone."""
    rng = random.Random(SEED)
    sizes = Counter(example.site for example in examples)
    for example in examples:
        if not example.scored or len(example.pairs) < 2:
            continue
        for number in range(RESTYLINGS + BARE_BLOCKS):
            # Sites with many pages would otherwise be most of what is made.
            if rng.random() > 1.5 / sizes[example.site]:
                continue
            if made := _restyled(example, Style(rng), alone=number >= RESTYLINGS):
                yield made


def _restyled(example, style, alone):
    study = Study(example)
    phrases, proposals = study.phrases, propose(study.phrases, study.keys)
    if proposals is None:
        return None
    right = study.label(proposals)[0]
    found = {}
    for key, end in zip(proposals.key[right], proposals.end[right], strict=True):
        pair = (
            key_text(proposals.texts[key], phrases),
            value_text(phrases, study.keys.end[key], end),
        )
        found.setdefault(study.keys.block[key], {})[pair] = None
    if not found:
        return None
    pairs = list(dict.fromkeys(pair for block in found.values() for pair in block))
    count = style.rng.choice([2, 2, 3, 4, 6] if alone else [1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 14, 20])
    first = style.rng.randrange(max(len(pairs) - count, 0) + 1)
    html, written = style.sheet(pairs[first : first + count])
    if not alone:
        elements = phrases.outline.elements
        root, largest = elements[0], max(found, key=lambda block: len(found[block]))
        target = elements[largest]
        target = target.closest("table") if target.tag in ("tbody", "tr") else target
        if target.select_one("h1") or target == root:
            return None
        around = set(target.ancestors)
        target.insert_adjacent_html("beforebegin", html + style.distraction(pairs))
        for gone in (target, *(elements[block] for block in found)):
            if gone not in around and not gone.select_one("h1"):
                gone.extract()
        html = root.html
    elif style.rng.random() < 0.5:
        html += style.distraction(pairs)
    wanted = tuple(written) + example.pairs
    site = "restyled:" + example.site
    return Example(example.name, site, example.fold, html.encode(), wanted, example.neutral, False)
