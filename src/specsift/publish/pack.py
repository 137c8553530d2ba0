"""Terms learnt from products, as the files of a domain pack."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from specsift.knowledge.domain import FORMAT, Domain
from specsift.knowledge.folding import folded_words
from specsift.normalize.synonyms import SynonymGroup

# What would end a phrase or a line in a pack's file, and a key's trailing unit or remark.
_UNFIT = re.compile(r"[|｜,;，；、:：\s]+|(?<=\S)\s*[(\[][^()\[\]]*[)\]][\s:]*$")
_CODE = re.compile("[a-z]{2,3}")


def pack_files(
    name: str,
    terms: Sequence[SynonymGroup],
    categories: Mapping[str, Sequence[tuple[str, float]]],
    domain: Domain,
) -> dict[str, str]:
    """The text of each file by its path. `categories` gives attributes with their shares."""
    manifest = f"format = {FORMAT}\nname = {_phrase(name)}\nversion = 1\n"
    languages = _phrases(terms, domain)
    for category in categories.keys() - domain.categories.keys():
        languages["en"].append(f"\n[categories]\n{category}: {category.replace('_', ' ')}")
    return {
        "pack.txt": manifest + "description = A draft, learnt from products. Review each file.\n",
        "attributes.txt": "\n".join(_attributes(terms, domain)) + "\n",
        "categories.txt": "\n".join(_categories(categories)) + "\n",
        **{
            f"languages/{code}.txt": "\n".join(["[attributes]", *lines, ""])
            for code, lines in languages.items()
        },
    }


def _attributes(terms: Sequence[SynonymGroup], domain: Domain) -> Iterator[str]:
    yield "# name: Label | kind or dimension | usual unit\n\n[Learnt]"
    for term in terms:
        first = term.usages[0]
        if first.name not in domain.attributes:
            units = sum((usage.units for usage in term.usages), Counter[str]()).most_common()
            usual = [unit for unit, _ in units if domain.units.dimension(unit) == first.kind][:1]
            yield f"{first.name}: {' | '.join([_phrase(first.key), first.kind, *usual])}"


def _categories(categories: Mapping[str, Sequence[tuple[str, float]]]) -> Iterator[str]:
    yield "# The attributes that each category's products state most often."
    for category, shares in categories.items():
        yield f"\n[{category}]"
        yield "# " + ", ".join(f"{name} {share:.0%}" for name, share in shares)
        yield "attributes: " + " | ".join(name for name, _ in shares)


def _phrases(terms: Sequence[SynonymGroup], domain: Domain) -> defaultdict[str, list[str]]:
    """The lines of each language. A phrase stands once, under the attribute that used it first."""
    lines: defaultdict[str, list[str]] = defaultdict(list)
    listed: set[tuple[str, str]] = set()
    for term in terms:
        name = term.usages[0].name
        for usage, reason in zip(term.usages, ["", *term.reasons], strict=True):
            if usage.name in domain.attributes:
                continue
            for language, key in usage.keys:
                code = language if _CODE.fullmatch(language) else "en"
                if (mark := (code, "".join(folded_words(_phrase(key))))) not in listed:
                    listed.add(mark)
                    lines[code] += [f"# Taken for {name}: {reason}."] * bool(reason)
                    lines[code].append(f"{name}: {_phrase(key)}")
    return lines


def _phrase(key: str) -> str:
    # In a pack's file "#" would begin a comment; in a key it is read as "nr".
    return " ".join(_UNFIT.sub(" ", key).replace("#", " nr ").split()) or "?"
