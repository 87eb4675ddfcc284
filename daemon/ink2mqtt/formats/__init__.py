"""Ink in the files that people already have.

A file's content says what it is, not its name. Each format has a module that turns text into `Drawing`s, and the
three that can be exported have a writer beside the reader.
"""

from ink2mqtt.formats.drawing import Drawing, FileError, Point, Stroke
from ink2mqtt.formats.reading import read_drawings
from ink2mqtt.formats.writing import appending, write_drawings, write_file

__all__ = ["Drawing", "FileError", "Point", "Stroke", "appending", "read_drawings", "write_drawings", "write_file"]
