"""A `Template` to its text."""

from collections.abc import Iterator

from specsift.readers.templates.template import AS_TEXT, AUTO, Node, Template


def template_text(template: Template) -> str:
    """Text that `parse_template` reads back as the same template."""
    turner = f"COUNTER=({template.counter}=1)" if template.counter else AUTO * template.finds_next
    settings = {
        "NEXT_PAGE": _fields(template.next_page) if template.next_page else turner,
        "PAGE_RANGE": f"{template.first_page}-{template.last_page or ''}",
        "BASE_URI": template.base_uri,
        "PAGE_URI": template.page_uri,
        "CLASS": template.product_class,
    }
    lines = [f"{name}:{{{text or ''}}}" for name, text in settings.items()]
    lines += [f"FALLBACK:{{{AUTO}}}"] * template.falls_back
    return "\n".join([*_lines(template.root, "", ""), *lines, ""])


def _lines(node: Node, indent: str, end: str) -> Iterator[str]:
    if not node.children:
        yield indent + _fields(node) + end
        return
    yield indent + _fields(node)
    yield indent + "["
    for number, child in enumerate(node.children, 1):
        yield from _lines(child, indent + "  ", ";" * (number < len(node.children)))
    yield f"{indent}]{end}"


def _fields(node: Node) -> str:
    reads_text = node.target not in (None, "record")
    method = node.method if node.method != AS_TEXT else "asText" if reads_text else None
    fields = {
        "SELECT": node.tag,
        "ATTR": node.attribute,
        "VALUE": node.value or None,
        "ORDER": node.order,
        "GETMETHOD": method,
        "AS": node.target and f"product.{node.target}",
    }
    return ", ".join(f"{name}=({text})" for name, text in fields.items() if text is not None)
