"""Check the shipped language files, and measure how keys are matched to attributes.

python -m benchmarks attributes check [CODE ...]
python -m benchmarks attributes try CODE KEY ...
python -m benchmarks attributes score LABELS [NAME]

LABELS is JSON Lines with `site`, `key`, `concept` and either `value`, `name` and `lang`, or
`values`, in which case NAME is taken for every product's name.
"""

import hashlib
import json
import sys
from collections import Counter
from itertools import combinations

from specsift.errors import FormatError, UsageError
from specsift.knowledge.domain import load_domain
from specsift.knowledge.languages import check_language
from specsift.knowledge.packfile import read_entries
from specsift.normalize.attributes import attribute_of
from specsift.normalize.products import typed
from specsift.records import Product, Spec


def check(codes):
    """Print the mistakes and the gaps of language files. True if there is no mistake."""
    domain = load_domain()
    terms = set(domain.vocabulary("en").terms.values()) - {""}
    sound = True
    for code in codes or domain.languages:
        entries = [entry for path in domain.languages[code] for entry in read_entries(path)]
        try:
            check_language(code, entries, domain.attributes, domain.categories)
        except FormatError as mistake:
            print(mistake)
            sound = False
        vocabulary = domain.vocabulary(code)
        named = Counter(vocabulary.attributes.values())
        print(f"{code}: {named.total()} synonyms of {len(named)} attributes")
        if codes:
            print("attributes left out:", *(a for a in domain.attributes if a not in named))
            print("terms left out:", *sorted(terms - set(vocabulary.terms.values())))
    return sound


def show(code, keys):
    """Print the attribute of each key, with a question mark if it is outside the terminology."""
    domain = load_domain()
    for key in keys:
        name = attribute_of(key, domain, language=code)
        print(f"{key}: {name}{'' if name in domain.attributes else '?'}")


def score(path, name=None):
    """Print pairwise figures for the sites developed on, and for the third that was set aside."""
    with open(path, encoding="utf-8") as file:
        labels = [json.loads(line) for line in file]
    sites = sorted({x["site"] for x in labels}, key=lambda s: hashlib.md5(s.encode()).hexdigest())
    found = [(x["site"], x["concept"], _attribute(x, name)) for x in labels if x["concept"]]
    aside = set(sites[::3])
    parts = {"developed on": set(sites) - aside, "set aside": aside, "all": set(sites)}
    for part, chosen in parts.items():
        pairs = combinations([key for key in found if key[0] in chosen], 2)
        count = Counter((a[1] == b[1], a[2] == b[2]) for a, b in pairs if a[0] != b[0])
        right, missed, wrong = count[True, True], count[True, False], count[False, True]
        precision, recall = right / (right + wrong), right / (right + missed)
        f1 = 2 * right / (2 * right + missed + wrong)
        print(f"{part}: {len(chosen)} sites, {precision=:.3f}, {recall=:.3f}, {f1=:.3f}")


def _attribute(label, name):
    """The attribute that a key gets with most of its values, each read as a product's only spec."""
    fields = {"source": "", "name": label.get("name", name), "language": label.get("lang")}
    sheets = [(Spec(key=label["key"], value=v),) for v in label.get("values") or [label["value"]]]
    products = [typed(Product(specs=specs, **fields), load_domain()) for specs in sheets]
    return Counter(product.specs[0].attribute for product in products).most_common(1)[0][0]


if __name__ == "__main__":
    try:
        match sys.argv[1:]:
            case ["check", *codes]:
                sys.exit(not check(codes))
            case ["try", code, *keys]:
                show(code, keys)
            case ["score", path, *name]:
                score(path, *name)
            case _:
                sys.exit(__doc__)
    except UsageError as error:
        sys.exit(str(error))
