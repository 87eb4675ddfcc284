"""From drawings to a file. The file appears whole or not at all, so a failure never costs an earlier export."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from gzip import compress
from pathlib import Path

from ink2mqtt.formats import inkml_writer, jsonl, svg_writer
from ink2mqtt.formats.drawing import Drawing, FileError
from ink2mqtt.system.files import write_whole

_WRITERS = {"jsonl": jsonl.write, "inkml": inkml_writer.write, "svg": svg_writer.write}
_BY_SUFFIX = {".inkml": "inkml", ".xml": "inkml", ".svg": "svg", ".svgz": "svg"}
# Names that promise what is never written: binary files, and text that is not ink.
_BINARY = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".pdf", ".zip", ".docx", ".pptx", ".xlsx"}
_BINARY |= {".rm", ".one", ".isf", ".xopp", ".npz", ".npy", ".parquet"}
_OTHER_TEXT = {".csv", ".tsv", ".html", ".htm", ".eps", ".dxf", ".yaml", ".yml", ".excalidraw", ".events", ".evemu"}


def serialize(drawings: Iterable[Drawing], to: str) -> Iterator[str]:
    """`to` is "jsonl", "inkml" or "svg"."""
    return _WRITERS[to](drawings)


def write_drawings(path: Path | None, drawings: Iterable[Drawing], to: str | None = None) -> None:
    write_file(path, serialize(drawings, to or _format_for(path)))


@contextlib.contextmanager
def appending(path: Path | None) -> Iterator[Callable[[Drawing], None]]:
    """Add drawings to JSON Lines one by one, each on the disk before the next is drawn."""
    if path is None or str(path) == "-":
        yield lambda drawing: write_drawings(None, [drawing])
        return
    if _format_for(path) != "jsonl":
        raise FileError(f"{path}: only JSON Lines can be added to; name it .jsonl, and `convert` it afterwards")
    with path.open("ab") as file:
        packed = path.suffix.lower() == ".gz"
        if file.seekable() and file.tell() and not packed and not path.read_bytes().endswith(b"\n"):
            file.write(b"\n")

        def append(drawing: Drawing) -> None:
            line = "".join(jsonl.write([drawing])).encode()
            file.write(compress(line) if packed else line)
            file.flush()

        yield append


def write_file(path: Path | None, pieces: Iterable[str]) -> None:
    """Write text as UTF-8, packed if the name ends in .gz or .svgz. No path, or "-", is standard output."""
    if path is None or str(path) == "-":
        sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
        sys.stdout.buffer.flush()
        return
    if _suffix(path) in _BINARY:
        raise FileError(f"{path}: can't write {_suffix(path)} files; for a picture, name it .svg")
    write_bytes(path, "".join(pieces).encode())


def write_bytes(path: Path, data: bytes) -> None:
    if path.suffix.lower() in (".gz", ".svgz"):
        data = compress(data, 6)
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe or a device, which must not be replaced
        else:
            write_whole(path.resolve(), data)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None


def _format_for(path: Path | None) -> str:
    suffix = _suffix(path) if path else ""
    if suffix in _BINARY | _OTHER_TEXT:
        raise FileError(f"{path}: can't write {suffix} files; name it .jsonl, .inkml or, for a picture, .svg")
    return _BY_SUFFIX.get(suffix, "jsonl")


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix
