"""The few hundred of the model's characters that a language can need, and its answers in those terms."""

from functools import cache
from typing import NamedTuple

import numpy as np

from inkmatch.errors import InkError
from inkmatch.ink.drawing import Floats
from inkmatch.words.layout import Phrase
from inkmatch.words.lexicon import SIGNS, Lexicon
from inkmatch.words.model import Model
from inkmatch.words.picture import Style, drawn

# The chance that a low dot by itself is only a speck. Among letters, the lexicon makes it one all the same.
STRAY_DOT = 0.002
# Names may have any Latin letter.
_LAST_LATIN = "\u024f"


class Frames(NamedTuple):
    """The model's answer for one picture."""

    cased: Floats
    folded: Floats
    """With both cases of a letter in one column."""


class Alphabet:
    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        if missing := lexicon.letters.difference(model.alphabet):
            raise InkError(
                f"words can't be read in the language {lexicon.language!r}: the model has no {min(missing)!r}"
            )
        known = {"", " ", *SIGNS, *"0123456789", *lexicon.letters}
        known |= {
            each.lower() for each in model.alphabet if len(each.lower()) == 1 and each.isalpha() and each <= _LAST_LATIN
        }
        self._model, self._places = model, [n for n, each in enumerate(model.alphabet) if each.lower() in known]
        cased = [model.alphabet[n] for n in self._places]
        self.characters = list(dict.fromkeys(each.lower() for each in cased))
        """Of the folded frames' columns."""
        self.columns = {each: n for n, each in enumerate(self.characters)}
        self.cased_columns = {each: n for n, each in reversed(list(enumerate(cased)))}
        self._folding = np.eye(len(self.characters), dtype=np.float32)[[self.columns[each.lower()] for each in cased]]

    def frames(self, phrase: Phrase, style: Style) -> Frames:
        """Spaces are only where the ink has a gap. Each gap gets a frame of its own, of a space or a blank."""
        picture = drawn(phrase, style)
        answer = self._model(picture.pixels)[:, self._places]
        spaces, width = answer[:, -1].copy(), picture.pixels.shape[1] / len(answer)
        answer[:, 0], answer[:, -1] = answer[:, 0] + spaces, 0
        places, rows = [], np.zeros((len(phrase.gaps), answer.shape[1]), np.float32)
        for row, gap in zip(rows, phrase.gaps, strict=True):
            first, last = (picture.column(x) / width for x in (gap.left, gap.right))
            seen = min(1, spaces[max(0, int(first) - 1) : int(last) + 2].sum())
            odds = gap.odds * ((seen + 0.1) / (1.1 - seen)) ** 0.5
            row[0], row[-1] = 1 / (1 + odds), odds / (1 + odds)
            places.append(round((first + last) / 2))
        point, colon = self.cased_columns["."], self.cased_columns[":"]
        for place in (round(picture.column(x) / width) for x in phrase.points):
            if answer[max(0, place - 3) : place + 1, [point, colon, self.cased_columns[","]]].sum() < 0.5:
                places.append(place)
                rows = np.pad(rows, ((0, 1), (0, 0)))
                rows[-1, [0, point]] = STRAY_DOT, 1 - STRAY_DOT
        cased = np.insert(answer, places, rows, 0)
        return Frames(cased, cased @ self._folding)


alphabet_of = cache(Alphabet)
