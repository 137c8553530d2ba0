"""Check the shipped language files, and measure how keys are matched to attributes.

python benchmarks/attributes.py check [CODE ...]
python benchmarks/attributes.py try CODE KEY ...
"""

import sys
from collections import Counter

from specsift.errors import UsageError
from specsift.knowledge.domain import load_domain
from specsift.knowledge.languages import language_mistakes
from specsift.knowledge.packfile import read_entries
from specsift.normalize.attributes import attribute_of


def check(codes):
    """Print the mistakes and the gaps of language files. True if there is no mistake."""
    domain = load_domain()
    terms = set(domain.vocabulary("en").terms.values()) - {""}
    sound = True
    for code in codes or domain.languages:
        entries = [entry for path in domain.languages[code] for entry in read_entries(path)]
        for mistake in language_mistakes(code, entries, domain.attributes, domain.categories):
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


if __name__ == "__main__":
    try:
        if sys.argv[1] == "check":
            sys.exit(not check(sys.argv[2:]))
        show(sys.argv[2], sys.argv[3:])
    except UsageError as error:
        sys.exit(str(error))
