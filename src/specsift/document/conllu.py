"""CoNLL-U, the format in which parsers such as UDPipe write dependency trees."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from specsift.document.sentences import TreeWord
from specsift.errors import InputError
from specsift.records import Product

_COLUMNS = 10
# Far more than any real sentence, but few enough words for rules to be quick.
_MAX_WORDS = 1000

_Line = tuple[int, str]


class ParsedSentence(Struct, frozen=True):
    """A parsed sentence, and the line of the file on which it begins."""

    text: str
    words: tuple[TreeWord, ...]
    line: int


class ParsedText(Product, frozen=True, kw_only=True):
    """A document that came with its trees. Its text is the `description`."""

    trees: tuple[ParsedSentence, ...] = ()


def parsed_texts(lines: Iterable[str], source: str) -> Iterator[ParsedText | InputError]:
    """One record or error for each `# newdoc` of a file, or for all of it if it has none."""
    for number, (name, blocks) in enumerate(_documents(lines), 1):
        place = source if number == 1 else f"{source}:{blocks[0][0][0]}"
        try:
            trees = tuple(_tree(block, source) for block in blocks)
        except InputError as error:
            yield error
        else:
            text = " ".join(tree.text for tree in trees)
            yield ParsedText(source=place, name=name, description=text, trees=trees)


def _documents(lines: Iterable[str]) -> Iterator[tuple[str | None, list[list[_Line]]]]:
    """Each document's id, and the token lines of each of its sentences."""
    name, is_open = None, False
    blocks: list[list[_Line]] = []
    for number, raw in enumerate(lines, 1):
        line = raw.lstrip("\ufeff").strip()
        if line.startswith("# newdoc"):
            if blocks:
                yield name, blocks
            name, blocks = line.partition("=")[2].strip() or None, []
        if not line or line[0] == "#":
            is_open = False
        elif is_open:
            blocks[-1].append((number, line))
        else:
            blocks.append([(number, line)])
            is_open = True
    if blocks:
        yield name, blocks


def _tree(block: list[_Line], source: str) -> ParsedSentence:
    text, words = "", list[TreeWord]()
    span, shared_until = (0, 0), 0
    for number, line in block:
        columns = line.split("\t") if "\t" in line else line.split()
        if len(columns) != _COLUMNS:
            raise _mistake(source, number, f"it has {len(columns)} columns, not {_COLUMNS}")
        key, form, lemma, pos, _, features, head, relation, _, misc = columns
        if "." in key:  # a word that is understood but not written
            continue
        first, _, last = key.partition("-")
        if first != str(len(words) + 1) or not _is_index(last or "0"):
            raise _mistake(source, number, f"word {len(words) + 1} was expected, not {key!r:.20}")
        # The words of a contraction, such as Czech "aby", all stand where it does.
        if len(words) >= shared_until:
            span, shared_until = (len(text), len(text) + len(form)), int(last or 0)
            text += form if "SpaceAfter=No" in misc else f"{form} "
        if not last:
            if not _is_index(head) and head != "_":
                raise _mistake(source, number, f"the head {head!r:.20} is no word's number")
            above = -1 if head == "_" else int(head) - 1
            lemma = form if lemma == "_" else lemma
            words.append(
                TreeWord(
                    *span, lemma.lower(), pos.lower(), relation.lower(), above, features.lower()
                )
            )
    if len(words) > _MAX_WORDS:
        raise _mistake(source, block[0][0], f"the sentence has more than {_MAX_WORDS} words")
    if not _is_tree(words):
        raise _mistake(source, block[0][0], "the heads of this sentence form no tree")
    return ParsedSentence(text.rstrip(), tuple(words), block[0][0])


def _is_index(text: str) -> bool:
    return text.isdecimal() and len(text) < 9


def _is_tree(words: list[TreeWord]) -> bool:
    rooted = {-1}
    for index in range(len(words)):
        path = set()
        while index not in rooted:
            if index in path or index >= len(words):
                return False
            path.add(index)
            index = words[index].head
        rooted |= path
    return True


def _mistake(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}:{line}", "bad_row", f"this is not CoNLL-U ({cause}); correct it")
