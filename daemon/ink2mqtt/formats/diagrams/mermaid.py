"""A Mermaid flowchart. It has no ink and no loose ends, so unread writing and such edges are left out."""

from ink2mqtt.formats.diagrams.sheet import Sheet, is_taught

_BRACKETS = {
    "circle": "(())",
    "ellipse": "([])",
    "cloud": "([])",
    "diamond": "{}",
    "parallelogram": "[//]",
    "hexagon": "{{}}",
}
_LINKS = {False: ("---", "-->", "<-->"), True: ("-.-", "-.->", "<-.->")}


def write(sheet: Sheet) -> str:
    edges = [(edge, edge.source, edge.target) for edge in sheet.edges]
    joins = [(edge, source, target) for edge, source, target in edges if source is not None and target is not None]
    flow = sum((sheet.nodes[target].centre - sheet.nodes[source].centre for _, source, target in joins), 0j)
    lines = [f"flowchart {'LR' if abs(flow.real) > abs(flow.imag) else 'TD'}"]
    for place, node in enumerate(sheet.nodes):
        brackets = _BRACKETS.get(node.form, "()" if node.rounded else "[]")
        words, half = node.text.words if node.text else node.label * is_taught(node), len(brackets) // 2
        lines.append(f"n{place}{brackets[:half]}{_quoted(words)}{brackets[half:]}")
        lines += [f"style n{place} stroke-dasharray:5 5"] * node.dashed
    for edge, source, target in joins:
        caption = f"|{_quoted(edge.text.words)}|" if edge.text else ""
        lines.append(f"n{source} {_LINKS[edge.dashed][edge.heads]}{caption} n{target}")
    for place, note in enumerate(sheet.notes):
        lines += [f"t{place}[{_quoted(note.words)}]", f"style t{place} fill:none,stroke:none"]
    return "\n    ".join(lines) + "\n"


def _quoted(words: str) -> str:
    """Mermaid reads HTML, Markdown and icons in a label, but not where they are written as codes."""
    words = words.replace("$", "$\N{WORD JOINER}")  # it finds a formula's $$ even so
    coded = ("<br>" if each == "\n" else each if each.isalnum() or each == " " else f"#{ord(each)};" for each in words)
    return f'"{"".join(coded) or " "}"'
