"""The digits and the capital letters."""

from inkmatch.packs.pack import Pack

DIGITS = Pack("digits", {}, characters=True)
LETTERS = Pack("letters", {}, characters=True)
