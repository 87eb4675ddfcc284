"""XML from anywhere, as a tree with line numbers.

defusedxml refuses entities, and the builder stops at the first element past a limit, so a hostile file costs no more
than the part that was read. Namespaces are dropped: programs disagree on prefixes, and many leave them out.
"""

import contextlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from ink2mqtt.formats.drawing import FileError

# OneNote nests seven deep, and layered drawings a few dozen.
MAX_DEPTH = 100
# Ten times an InkML library of 5,000 examples.
MAX_ELEMENTS = 500_000
# The parser copies a namespace into every name that uses it.
MAX_NAMESPACE_LENGTH = 500


class Document:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self._lines: dict[Element, int] = {}
        self._builder = TreeBuilder()
        self._depth = 0
        # XML allows nothing before its declaration, but editors leave blank lines there.
        body = text.lstrip()
        self._skipped_lines = text.count("\n", 0, len(text) - len(body))
        parser = DefusedXMLParser(target=self)
        self._expat = parser.parser
        # Defaults from a DTD are copied into every element, which multiplies a file's size as entities do.
        self._expat.specified_attributes = True
        try:
            parser.feed(body)
            self.root: Element = parser.close()
        except DefusedXmlException:
            raise FileError(f"{name}:{self._line()}: XML entities are not allowed") from None
        except ParseError as error:
            line = error.position[0] + self._skipped_lines
            raise FileError(f"{name}:{line}: not well-formed XML ({ErrorString(error.code)})") from None
        except UnicodeError:
            raise FileError(f"{name}: holds characters that are not text") from None

    def place(self, element: Element) -> str:
        return f"{self.name}:{self._lines.get(element, 1)}"

    def error(self, element: Element, cause: object) -> FileError:
        return FileError(f"{self.place(element)}: {cause}")

    @contextlib.contextmanager
    def blaming(self, element: Element) -> Iterator[None]:
        """A bad value is reported at this element."""
        try:
            yield
        except (ValueError, ArithmeticError) as error:
            raise self.error(element, error) from None
        except RecursionError:
            raise self.error(element, "something in it is nested too deep") from None

    def _line(self) -> int:
        return int(self._expat.CurrentLineNumber) + self._skipped_lines

    # The parser calls the rest.

    def start_ns(self, prefix: str, uri: str) -> None:
        if len(uri) > MAX_NAMESPACE_LENGTH:
            raise FileError(f"{self.name}:{self._line()}: a namespace is over {MAX_NAMESPACE_LENGTH} characters long")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise FileError(f"{self.name}:{self._line()}: nested more than {MAX_DEPTH} deep")
        if len(self._lines) >= MAX_ELEMENTS:
            raise FileError(f"{self.name}:{self._line()}: more than {MAX_ELEMENTS:,} elements; split the file")
        # A plain attribute outranks an editor's own of the same name, such as sodipodi:cx.
        named = {_local(key): attributes.get(_local(key), value) for key, value in attributes.items()}
        element = self._builder.start(_local(tag), named)
        self._lines[element] = self._line()

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._builder.end(_local(tag))

    def data(self, text: str) -> None:
        self._builder.data(text)

    def close(self) -> Element:
        return self._builder.close()


def _local(name: str) -> str:
    return name.rpartition("}")[2]
