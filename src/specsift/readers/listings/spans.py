"""Records that run over several siblings, such as a row for the name and a row for the price."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice, pairwise, takewhile

from specsift.document import Element
from specsift.document.excerpt import Node, Text
from specsift.document.regions import LinkTree, target_of

# No record has more siblings than this, white space included.
_MAX_NODES = 24


def spans_of(tree: LinkTree, members: list[Element]) -> list[list[Node]]:
    """The nodes of each record: a member, and the siblings that regularly stand around it."""
    members = _without_echoes(tree, members)
    among = set(members)
    after = [_until(member.next_siblings, among) for member in members]
    gaps = Counter(
        len(_filled(nodes))
        for nodes, (one, other) in zip(after, pairwise(members), strict=False)
        if one.parent == other.parent
    )
    usual = gaps.most_common(1)[0][0] if gaps else 0
    if not usual:
        return _with_cells_below(members, among)
    lead = _lead(tree, members, among, after, usual)
    spans: list[list[Node]] = []
    for member, nodes, following in zip(members, after, [*members[1:], None], strict=True):
        before = _filled(_until(member.previous_siblings, among))[:lead][::-1] if lead else []
        filled = _filled(nodes)
        last = following is None or following.parent != member.parent
        # A record may have a row more than others, but what follows the last one is the page's.
        own = filled[: usual - lead] if last else filled[: max(len(filled) - lead, 0)]
        spans.append([*before, member, *(nodes[: nodes.index(own[-1]) + 1] if own else ())])
    return spans


def _without_echoes(tree: LinkTree, members: list[Element]) -> list[Element]:
    """The members, less each that only repeats the link of the sibling before it."""
    targets = [_first_target(tree, member) for member in members]
    repeats = sum(map(str.__eq__, targets, targets[1:]))
    if not len(members) / 3 <= repeats < len(members) - 1:
        return members
    return [m for n, m in enumerate(members) if not n or targets[n] != targets[n - 1]]


def _first_target(tree: LinkTree, element: Element) -> str:
    while element.tag != "a" and (branches := tree.branches(element)):
        element = branches[0]
    return target_of(element) or ""


def _until(siblings: Iterable[Node], members: set[Element]) -> list[Node]:
    return list(takewhile(lambda node: node not in members, islice(siblings, _MAX_NODES)))


def _filled(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if _shows(node)]


def _shows(node: Node) -> bool:
    if type(node) is not Element:
        return type(node) is Text and not node.data.isspace()
    if node.tag in ("script", "style", "template"):
        return False
    return node.tag == "img" or bool(node.text.strip()) or node.select_one("img") is not None


def _lead(
    tree: LinkTree, members: list[Element], among: set[Element], after: list[list[Node]], usual: int
) -> int:
    """How many of the siblings between two members belong to the second."""
    first = _filled(_until(members[0].previous_siblings, among))
    between = _filled(after[0])[::-1]
    own = _first_target(tree, members[0])
    linked = [
        n + 1
        for n, node in enumerate(first[:usual])
        if type(node) is Element and _first_target(tree, node) == own
    ]
    # What the last member lacks after it, the first must have before it.
    lacking = usual - len(_filled(after[-1]))
    alike = sum(1 for _ in takewhile(_same_kind, zip(first, between, strict=False)))
    pictures = sum(1 for _ in takewhile(_is_picture, first[:alike]))
    return max([min(lacking, alike), pictures, *linked])


def _same_kind(pair: tuple[Node, Node]) -> bool:
    one, other = (node.tag if type(node) is Element else "" for node in pair)
    return one == other


def _is_picture(node: Node) -> bool:
    return not node.text.strip()


def _with_cells_below(members: list[Element], among: set[Element]) -> list[list[Node]]:
    """Each member; and where a table gives each product a column, the cells under it."""
    spans: dict[Element, list[Node]] = {member: [member] for member in members}
    rows = dict.fromkeys(member.parent for member in members if member.tag == "td")
    for row in rows:
        cells = _cells(row)
        for below in islice(row.next_siblings, _MAX_NODES // 4) if row and len(cells) > 1 else ():
            if type(below) is Element:
                if below in rows or len(under := _cells(below)) != len(cells):
                    break
                for cell, lower in zip(cells, under, strict=True):
                    if cell in among:
                        spans[cell].append(lower)
    return list(spans.values())


def _cells(row: Node | None) -> list[Element]:
    return [cell for cell in row or () if type(cell) is Element]
