"""The built-in symbols, as data."""

from collections.abc import Mapping
from types import MappingProxyType

from inkmatch.packs.characters import DIGITS, LETTERS
from inkmatch.packs.gestures import GESTURES
from inkmatch.packs.pack import Pack
from inkmatch.packs.shapes import SHAPES
from inkmatch.packs.words import WORDS

PACKS: Mapping[str, Pack] = MappingProxyType({pack.name: pack for pack in (GESTURES, DIGITS, LETTERS, WORDS, SHAPES)})
