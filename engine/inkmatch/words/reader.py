"""Ink to words, or to the reason why not. A wrong word is far worse than one that has to be written again."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkmatch.errors import InkError
from inkmatch.ink.drawing import Floats, Ink
from inkmatch.results import Reason
from inkmatch.text.expectation import Expectation, Words, written
from inkmatch.weights import Features, load, weigh
from inkmatch.words import lexicon, model
from inkmatch.words.alphabet import Frames, alphabet_of
from inkmatch.words.cues import cues_of
from inkmatch.words.layout import Phrase, phrases
from inkmatch.words.picture import STYLES
from inkmatch.words.search import likeliest, likelihoods

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS = load(WEIGHTS_FILE)
# While searching, the prior counts this much beside the model, and each character gets back some of what it costs.
PRIOR_WEIGHT, CHARACTER_BONUS = 0.45, 1.3
# A text is published from this chance of being right, and one from a list from the second.
SURE, SURE_LISTED = 0.76, 0.4
# Separate characters that are sure by themselves stand unless the model finds another text this much likelier.
RIVAL_RANGE = 4
# A listed word with this log-likelihood in the first picture needs no second.
PLAIN_FIT = -0.05
# More than anyone writes on a panel without a pause. It bounds the work of one text.
MOST_PHRASES = 40

_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


@dataclass(frozen=True)
class WordParams:
    language: str = "en"
    favoured: tuple[str, ...] = ()
    """Words that are likelier than the language has them, such as those that the user has corrected."""
    model: Path | None = None
    """A folder with the model. Without one, $INKMATCH_WORDS_MODEL names it, or it is fetched into `cache`."""
    cache: Path | None = None
    """By default, Hugging Face's own."""


class WordReading(NamedTuple):
    guess: str
    """The best, even if it is rejected."""
    score: float
    reason: Reason | None


class Spellings(NamedTuple):
    """Of one phrase."""

    frames: list[Frames]
    texts: list[str]
    features: list[Features]

    def ranked(self) -> "Spellings":
        scores = [weigh(WEIGHTS["spelling"], each) for each in self.features]
        order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
        return Spellings(self.frames, [self.texts[n] for n in order], [self.features[n] for n in order])

    def sureness(self) -> Features:
        """What tells whether the first is right."""
        best, *others = (weigh(WEIGHTS["spelling"], each) for each in self.features)
        own, lead = self.features[0], best - np.logaddexp.reduce(others, initial=-math.inf)
        return {
            "lead": min(lead, 7),
            "slight_lead": min(lead, 2),
            "misfit": math.log1p(max(0, -own["fit"])),
            "overruled": min(max(each["fit"] for each in self.features) - own["fit"], 6),
            "unlisted": own["unlisted"] > 0,
            "short": max(0, 3 - sum(map(str.isalnum, self.texts[0]))),
            "signs": own["signs"] > 0 and own["digits"] == 0,
            "mixed": own["digits"] > 0 and any(map(str.isalpha, self.texts[0])),
        }


class WordReader:
    """Any thread may use it."""

    def __init__(self, network: model.Model, words: lexicon.Lexicon, favoured: tuple[str, ...]) -> None:
        self._alphabet, self._lexicon, self._prior = alphabet_of(network, words), words, lexicon.Prior(words, favoured)
        self._spelt = {word.lower(): word for text in favoured for word in lexicon.words_of(text) if not word.islower()}

    def read(self, ink: Ink, expect: Expectation | None = None, rival: str | None = None) -> WordReading:
        """`rival` is what the ink is as separate characters, if those are sure."""
        if not ink.extent or len(parts := phrases(ink)) > MOST_PHRASES:
            return WordReading("", 0, "too_much_ink" if ink.extent else "too_little_ink")
        found = [self.spellings(phrase) for phrase in parts]
        text = _DECIMAL_COMMA.sub(".", " ".join(filter(None, map(self._cased, found))))
        score = math.prod(_chance("free", each.sureness()) for each in found)
        # The model is worse at signs than their size and place are.
        same = rival and list(filter(str.isalnum, written(rival))) == list(filter(str.isalnum, written(text)))
        if rival and (same or (score < SURE and self._is_credible(found, rival))):
            text, score = rival if written(rival) != written(text) else text, max(score, SURE)
        elif sum(map(str.isalnum, text)) < 2:
            score = 0
        if isinstance(expect, Words):
            word, features = self.listed(found, expect.words)
            if (chance := _chance("listed", features)) >= SURE_LISTED:
                return WordReading(word, chance, None)
        if score < SURE:
            return WordReading(text, score, "unknown")
        matched = expect.match(text) if expect else text
        return WordReading(matched or text, score, None if matched else "unexpected")

    def spellings(self, phrase: Phrase) -> Spellings:
        """The likeliest is first."""

        def promise(text: str) -> float:
            return PRIOR_WEIGHT * self._prior.so_far(text) + CHARACTER_BONUS * len(text)

        alphabet, cues, frames, spelt = self._alphabet, cues_of(phrase), list[Frames](), list[str]()
        for style in STYLES:
            frames.append(alphabet.frames(phrase, style))
            spelt += [" ".join(text.split()) for text in likeliest(frames[-1].folded, alphabet.characters, promise)]
            if spelt[0] in self._prior and likelihoods(frames[0].folded, alphabet.columns, spelt[:1]) > PLAIN_FIT:
                break
        texts = list(dict.fromkeys(spelt))
        fits = np.array([likelihoods(each.folded, alphabet.columns, texts) for each in frames]).T.tolist()
        features = [{**self._of_text(text, fit), **cues.against(text)} for text, fit in zip(texts, fits, strict=True)]
        return Spellings(frames, texts, list[Features](features)).ranked()

    def _of_text(self, text: str, fits: list[float]) -> Features:
        prior, (singly, in_threes) = self._prior.whole(text), self._lexicon.look(text)
        unlisted = sum(word not in self._prior for word in lexicon.words_of(text))
        return {
            "fit": sum(fits) / len(fits),
            "best_fit": max(fits),
            "prior": prior,
            "unlisted": unlisted,
            "unlisted_prior": unlisted * prior,
            "letters": singly,
            "trigrams": in_threes,
            "length": len(text),
            "spaces": text.count(" "),
            "digits": sum(map(str.isdigit, text)),
            "signs": sum(not (each.isalnum() or each == " ") for each in text),
        }

    def listed(self, found: Sequence[Spellings], words: Sequence[str]) -> tuple[str, Features]:
        """The likeliest of these, and what tells whether it was written, and not something that is unlisted."""
        free = " ".join(each.texts[0] for each in found)
        fits = self._fits(found, [*words, free])
        best, *others = np.argsort(-fits[:-1]).tolist()
        behind = fits[-1] - fits[best]
        known = all(word in self._prior for word in lexicon.words_of(free))
        sure = known * math.prod(_chance("free", each.sureness()) for each in found)
        return words[best], {
            "behind": np.clip(behind, -3, 20),
            "behind_a_word": (written(free) != written(words[best])) * sure,
            "misfit_per_letter": min(-fits[best] / len(written(words[best])), 5),
            "close_second": max(0, 3 - fits[best] + fits[others[0]]) if others else 0,
            "short": max(0, 4 - len(written(words[best]))),
        }

    def _is_credible(self, found: Sequence[Spellings], text: str) -> bool:
        own, free = self._fits(found, [text, " ".join(each.texts[0] for each in found)])
        return bool(own > free - RIVAL_RANGE)

    def _fits(self, found: Sequence[Spellings], texts: Sequence[str]) -> Floats:
        """Of all the ink, wherever its spaces are."""
        spelt, fits, space = [written(text) for text in texts], [], self._alphabet.columns[" "]
        for picture in (0, -1):
            frames = np.concatenate([each.frames[picture].folded for each in found])
            frames[:, 0] += frames[:, space]
            frames[:, self._alphabet.columns["."]] += frames[:, self._alphabet.columns[","]]
            fits.append(likelihoods(frames, self._alphabet.columns, spelt))
        return np.asarray(np.mean(fits, 0))

    def _cased(self, found: Spellings) -> str:
        """Each word is in small letters, in capitals, or has a first capital: the model mixes them freely."""
        words = found.texts[0].split()
        for place, word in enumerate(words):
            forms = [word, word.capitalize(), word.upper()]
            texts = [" ".join([*words[:place], form, *words[place + 1 :]]) for form in forms]
            words[place] = (
                self._spelt.get(word)
                or forms[likelihoods(found.frames[0].cased, self._alphabet.cased_columns, texts).argmax()]
            )
        return " ".join(words)


def _chance(table: str, features: Features) -> float:
    return 1 / (1 + math.exp(min(-weigh(WEIGHTS[table], features), 50)))


_readers: dict[WordParams, WordReader] = {}


def word_reader(params: WordParams, progress: model.Progress | None = None) -> WordReader:
    """The first call takes a second, and may fetch the model. If words can't be read, InkError says why."""
    if (reader := _readers.get(params)) is None:
        try:
            from PIL import ImageDraw  # noqa: F401

            words = lexicon.loaded(params.language)
            reader = WordReader(
                model.loaded(model.located(params.model, params.cache, progress)), words, params.favoured
            )
        except ImportError as error:
            raise InkError(f"reading words needs the package {error.name}: install the extra `words`") from None
        if len(_readers) > 8:
            _readers.clear()
        _readers[params] = reader
    return reader
