"""From a path to drawings: walk folders, unpack gzip, decode, and hand the text to its format's reader."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ink2mqtt.errors import quote
from ink2mqtt.formats import dollar, evemu, inkml, jsonl
from ink2mqtt.formats.drawing import STANDARD_INPUT, Drawing, FileError
from ink2mqtt.formats.xml_tree import Document

# Unpacked. Ten times a library of 5,000 examples, and a third of a second of gzip.
MAX_FILE_BYTES = 128 * 2**20

# What is taken from a folder, which tends to hold licences and notes as well.
SUFFIXES = {".jsonl", ".ndjson", ".json", ".xml", ".inkml", ".svg", ".svgz", ".events", ".evemu"}

_FORMATS = "JSON Lines, Quick, Draw! ndjson, $-family XML, InkML, SVG or an evemu recording"
_BINARY = re.compile("[\x00-\x08]")
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{1,100}?encoding\s*=\s*["']([\w.-]+)["']""")
_EVEMU_START = re.compile(r"(?:#[^\n]*\n\s*)*+[NIPBAE]: ")


def read_drawings(*paths: Path | str, erasers: bool = False) -> Iterator[Drawing]:
    """Yield the drawings of files and folders, in order. "-" is standard input. Raises `FileError`."""
    for given in paths:
        for path in _files(Path(given)):
            name = STANDARD_INPUT if str(path) == "-" else str(path)
            for drawing in read_text(_decode(_unpacked(path), name), name):
                if erasers or not drawing.eraser:
                    yield drawing


def read_text(text: str, name: str) -> Iterator[Drawing]:
    """Yield the drawings of one file's text. `name` is for messages, and labels an SVG that has no title."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    start = text.lstrip()
    if start.startswith(("{", "[")):
        drawings = jsonl.read(text, name)
    elif start.startswith("<"):
        drawings = _read_xml(Document(text, name))
    elif _EVEMU_START.match(start):
        drawings = evemu.read(text, name)
    elif start:
        raise _foreign(name, start)
    else:
        raise FileError(f"{name}: the file is empty")
    found = False
    for drawing in drawings:
        if drawing.strokes or drawing.options or drawing.library:
            found = True
            yield drawing
    if not found:
        raise FileError(f"{name}: there is no ink in it")


def _foreign(name: str, start: str) -> FileError:
    if _BINARY.search(start) or start.startswith("%PDF"):
        return FileError(f"{name}: a binary file, not {_FORMATS}; export it from its program as SVG or InkML")
    return FileError(f"{name}: not {_FORMATS}: it starts with {quote(start[:20])}")


def _read_xml(document: Document) -> Iterator[Drawing]:
    root = document.root
    if root.tag == "svg":
        from ink2mqtt.formats import svg  # its libraries are slow to import

        return svg.read(document)
    if root.tag == "ink":
        return inkml.read(document)
    if next(root.iter("Gesture"), None) is not None:
        return dollar.read(document)
    raise document.error(root, f"expected <ink>, <svg> or <Gesture>, not <{root.tag}>")


def _files(path: Path) -> list[Path]:
    try:
        if not path.is_dir():
            return [path]
        found = sorted(
            file
            for file in path.rglob("*")
            if Path(file.name.lower().removesuffix(".gz")).suffix in SUFFIXES
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
            and file.is_file()
        )
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None
    if not found:
        raise FileError(f"{path}: no file in this folder ends in {', '.join(sorted(SUFFIXES))}")
    return found


def _unpacked(path: Path) -> bytes:
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = _bounded(file, path)
        return _bounded(gzip.GzipFile(fileobj=io.BytesIO(data)), path) if data.startswith(b"\x1f\x8b") else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FileError(f"{path}: damaged gzip data ({error})") from None
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None


def _bounded(file: BinaryIO | gzip.GzipFile, path: Path) -> bytes:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise FileError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB; split it")
    return data


def _decode(data: bytes, name: str) -> str:
    declared = _DECLARED_ENCODING.match(data)
    encoding = declared[1].decode() if declared else json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except LookupError:
        raise FileError(f"{name}: unknown encoding {encoding}") from None
    except UnicodeError as error:
        start = data[:10_000].decode(encoding, "replace").lstrip()
        if _BINARY.search(start) or not start.startswith(("{", "[", "<", "#", "N:")):
            raise _foreign(name, start) from None
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise FileError(f"{name}:{line}: not valid {encoding} text; save the file as UTF-8") from None
