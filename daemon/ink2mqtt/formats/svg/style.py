"""The cascade: an element's attributes, the style sheets' rules and its own style, over what it inherits."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from ink2mqtt.errors import quote
from ink2mqtt.formats.svg import values
from ink2mqtt.formats.svg.budget import Budget
from ink2mqtt.formats.xml_tree import Document

Style = dict[str, str]
_Declaration = tuple[bool, str, str]  # whether it is important, its name and its value

MARKERS = ("marker-start", "marker-mid", "marker-end")
# The properties that are inherited, with their initial values.
INITIAL: Style = {
    "fill": "black", "fill-opacity": "1", "fill-rule": "nonzero", "clip-rule": "nonzero", "color": "black",
    "stroke": "none", "stroke-opacity": "1", "stroke-width": "1", "stroke-linecap": "butt", "visibility": "visible",
    "font-size": str(values.FONT_SIZE), **dict.fromkeys(MARKERS, "none"),
}  # fmt: skip

# These move a shape in ways that are not followed, so a file that sets one is refused.
_UNREAD = {"translate", "rotate", "scale", "offset-path", "zoom", "mask-image"}
# The page is taken to be on a light screen.
_MEDIA = {"", "all", "screen", "(prefers-color-scheme:light)"}, {"print", "(prefers-color-scheme:dark)"}
# A picture fetches nothing and is taken at rest, so these change no line.
_IDLE_RULES = {"import", "font-face", "charset", "namespace", "keyframes", "-webkit-keyframes", "page"}
# cssselect2 searches the whole tree for these, at every element.
_SLOW_SELECTOR = re.compile(r":has\(|-of-type|\sof\s", re.IGNORECASE)
_VARIABLE = re.compile(r"var\(\s*+(--[\w-]++)\s*+(?:,((?:[^()]|\([^()]*+\))*+))?\)")
_EMBEDDED_FONT = re.compile(r"url\(.?data:[^)]*+\)?")
_MAX_VARIABLE_DEPTH = 10


class Cascade:
    def __init__(self, document: Document, budget: Budget) -> None:
        self._budget, self._matcher, self._selectors = budget, cssselect2.Matcher(), 0
        for sheet in document.root.iter("style"):
            with document.blaming(sheet):
                text = _EMBEDDED_FONT.sub("none", sheet.text or "")
                budget.spend(len(text), "characters of style sheets")
                self._add_media(sheet.get("media", ""), text)

        class Node(cssselect2.ElementWrapper):  # type: ignore[misc]
            """Counts the walks through the tree: each combinator of a selector multiplies them."""

            def iter_children(self) -> Iterator[Any]:
                budget.spend(1, "steps to match style sheets")
                yield from super().iter_children()

            @property
            def ancestors(self) -> Iterator[Any]:
                return self._chain("parent")

            @property
            def previous_siblings(self) -> Iterator[Any]:
                return self._chain("previous")

            def _chain(self, link: str) -> Iterator[Any]:
                node = self
                while (node := getattr(node, link)) is not None:
                    budget.spend(1, "steps to match style sheets")
                    yield node

        self._nodes = cache(lambda root: {node.etree_element: node for node in Node.from_xml_root(root).iter_subtree()})

    def style(self, element: Element, parent: Style, root: Element) -> Style:
        """Selectors see no further up than `root`, since what a <use> shows is a tree of its own."""
        inherited = {name: value for name, value in parent.items() if name in INITIAL or name.startswith("--")}
        self._budget.spend(self._selectors + len(inherited), "steps to match style sheets")
        matches = self._matcher.match(self._nodes(root)[element]) if self._selectors else []
        declared = [each for _, _, pseudo, rule in matches if not pseudo for each in rule]
        self._budget.spend(len(declared), "steps to match style sheets")
        declared += _declarations(element.get("style", ""))
        own = {**element.attrib, **{name: value for _, name, value in sorted(declared, key=lambda each: each[0])}}
        style = {**inherited, **{name: value for name, value in own.items() if name.startswith("--")}}
        for name, written in own.items():
            value = self._substituted(written, style).strip()
            if value == "inherit" and name in parent:
                style[name] = parent[name]
            elif value == "initial" and name in INITIAL:
                style[name] = INITIAL[name]
            elif value not in ("", "inherit", "initial", "unset") and (name, value.lower()) != (
                "color",
                "currentcolor",
            ):
                style[name] = value
        size = float(parent["font-size"])
        with suppress(ValueError):  # such as "small", which matters to text alone
            size = values.length(style["font-size"], size, size)
        return {**style, "font-size": str(size)}

    def _substituted(self, value: str, style: Style) -> str:
        def replacement(found: re.Match[str]) -> str:
            self._budget.spend(len(text := style.get(found[1], found[2] or "")), "characters of attributes")
            return text

        for _ in range(_MAX_VARIABLE_DEPTH):
            value = _VARIABLE.sub(replacement, value) if "var(" in value else value
        return value

    def _add_media(self, query: str, content: Any) -> None:
        applies, never = _MEDIA
        if (medium := "".join(query.lower().split()).removeprefix("screenand")) in never:
            return
        if medium not in applies:
            raise ValueError(f"how it looks depends on the screen: @media {quote(query.strip())}")
        for rule in tinycss2.parse_stylesheet(content, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule":
                self._add_rule(tinycss2.serialize(rule.prelude), _declarations(rule.content))
            elif rule.type == "at-rule" and rule.lower_at_keyword == "media":
                self._add_media(tinycss2.serialize(rule.prelude), rule.content or "")
            elif rule.type == "at-rule" and rule.lower_at_keyword not in _IDLE_RULES:
                raise ValueError(f"the style sheet's rule {quote('@' + rule.at_keyword)} can't be read")

    def _add_rule(self, selectors: str, declarations: list[_Declaration]) -> None:
        try:
            if _SLOW_SELECTOR.search(selectors):
                raise cssselect2.SelectorError
            for selector in cssselect2.compile_selector_list(selectors):
                self._matcher.add_selector(selector, declarations)
                self._selectors += 1
        except (cssselect2.SelectorError, SyntaxError, MemoryError):  # it compiles them to Python
            raise ValueError(f"the selector {quote(selectors.strip())} can't be read") from None


def _declarations(content: Any) -> list[_Declaration]:
    found = []
    for each in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if each.type in ("qualified-rule", "at-rule"):
            raise ValueError("nested style rules can't be read")
        if each.type == "declaration":
            name = each.name if each.name.startswith("--") else each.lower_name
            value = tinycss2.serialize(token for token in each.value if token.type != "comment")
            if name in _UNREAD and value.strip() not in ("none", "1", "normal"):
                raise ValueError(f"the CSS property {name} can't be read")
            found += [(each.important, part, value) for part in (MARKERS if name == "marker" else [name])]
    return found
