"""How likely a text is before any ink is seen: words by their frequency, names by their letters, and numbers."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from inkmatch.errors import InkError

# The rest of a language's list is mostly misspellings and names. The commonest also show how its words are spelt.
MOST_WORDS, SPELLING_WORDS = 70_000, 12_000
# What is written on a panel is seldom "the", so frequencies are evened out by this power.
FLATTENING = 0.75
# The shares of names outside the list, of numbers, and of the words that the user has corrected.
NAMES, NUMBERS, FAVOURED = 0.03, 0.03, 0.1
# But one favoured word is no likelier than this, or it would swallow its neighbours.
MOST_FAVOURED = 0.005
# The chance that a number ends after a digit, and that a word and a number touch, as in 2kg.
NUMBER_ENDS, TOUCHING = 0.45, 0.003
SIGNS = "+-./:%°,'?!&"
# The chance of a sign where it is usual in a number, and anywhere else.
USUAL_SIGN, ODD_SIGN = 0.05, 0.0002

_TOKENS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]*)?|\d+|.")
_USUAL_SIGNS = re.compile(r"(?:^| )[-+]$|\d[-.,/:%°]$")


class Lexicon:
    def __init__(self, language: str) -> None:
        import wordfreq

        if language not in (languages := wordfreq.available_languages()):
            raise InkError(
                f"words can't be read in the language {language!r}; try one of {', '.join(sorted(languages))}"
            )
        self.language = language
        # wordfreq's other functions keep all of a language in memory.
        bands = wordfreq.read_cBpack(languages[language])
        listed = (
            (word, rank) for rank, band in enumerate(bands) for word in band if word.replace("'", "", 1).isalpha()
        )
        ranks = dict(islice(listed, MOST_WORDS))
        # Copies, so that the memory of the whole list can be given back.
        joined = "\n".join(sorted(ranks))
        spelt = "".join(f"  {word}" for word in islice(ranks, SPELLING_WORDS)) + " "
        shares = 10 ** (-FLATTENING / 100 * np.array([ranks[word] for word in sorted(ranks)]))
        del bands, listed, ranks
        self._words = joined.split("\n")
        self._sums = np.append(0, shares.cumsum() / shares.sum())
        self._counts = Counter(spelt[i : i + n] for n in (1, 2, 3) for i in range(len(spelt) - n + 1))
        self._counts[""] = len(spelt)
        self.letters = {each for each in set(spelt) - {" ", "'"} if self._counts[each] > 2}
        """Those that the language needs."""
        self.chance = lru_cache(4096)(self._chance)
        self._spelt = lru_cache(4096)(self._spelling)

    def __contains__(self, word: str) -> bool:
        place = bisect_left(self._words, word := word.casefold())
        return self._words[place : place + 1] == [word]

    def look(self, text: str) -> tuple[float, float]:
        """Its log-likelihood by its letters one at a time, and in threes. The model has learnt some of both."""
        counts, words = self._counts, [word.casefold() for word in words_of(text)]
        singly = sum(math.log((counts[letter] + 100) / counts[""]) for word in words for letter in word)
        return singly, sum(math.log(self._spelt(f"  {word} ") + 1e-300) for word in words)

    def _chance(self, letters: str, whole: bool) -> float:
        """That a word is this or, unless `whole`, begins with it."""
        first, end = (bisect_left(self._words, each) for each in (letters, letters + ("\0" if whole else "\U0010ffff")))
        listed: float = self._sums.item(end) - self._sums.item(first)
        return (1 - NAMES - NUMBERS) * listed + NAMES * self._spelt(f"  {letters}{' ' * whole}")

    def _spelling(self, letters: str) -> float:
        """Each letter by the two before it, or by fewer where those are rare."""
        if len(letters) == 2:
            return 1
        chance, counts = 1e-3, self._counts
        for length in (1, 2, 3):
            chance = (counts[letters[-length:]] + 8 * chance) / (counts[letters[-length:-1]] + 8)
        return chance * self._spelt(letters[:-1])


loaded = cache(Lexicon)


class Prior:
    def __init__(self, lexicon: Lexicon, favoured: Collection[str]) -> None:
        self._lexicon, self._favoured = (
            lexicon,
            sorted({word.casefold() for text in favoured for word in words_of(text)}),
        )
        self._share = min(MOST_FAVOURED, FAVOURED / max(1, len(self._favoured)))
        self.so_far = lru_cache(4096)(self._so_far)

    def __contains__(self, word: str) -> bool:
        return word in self._lexicon or word.casefold() in self._favoured

    def whole(self, text: str) -> float:
        """The logarithm of its chance."""
        return self.so_far(text + " ")

    def _so_far(self, text: str) -> float:
        """The same for a text that begins like this."""
        if not text:
            return 0
        *earlier, last = _TOKENS.findall(text)
        before = text[: -len(last)]
        total = self.so_far(before)
        if earlier and earlier[-1][0].isalnum():
            total += self._token(earlier[-1], True) - self._token(earlier[-1], False)
            total += math.log(TOUCHING) * last[0].isalnum()
        if last[0].isalnum():
            in_number = last.isdigit() and _USUAL_SIGNS.search(before)
            return total + self._token(last, False) - math.log(NUMBERS if in_number else 1)
        return total + math.log(1 if last == " " else USUAL_SIGN if _USUAL_SIGNS.search(text) else ODD_SIGN)

    def _token(self, token: str, whole: bool) -> float:
        if token[0].isdigit():
            ending = NUMBER_ENDS if whole else 1
            return math.log(NUMBERS * ending / (1 - NUMBER_ENDS)) + len(token) * math.log((1 - NUMBER_ENDS) / 10)
        letters = token.casefold()
        own = self._favoured[(place := bisect_left(self._favoured, letters)) : place + 1]
        favoured = own == [letters] or (not whole and any(word.startswith(letters) for word in own))
        return math.log(self._lexicon.chance(letters, whole) + favoured * self._share + 1e-300)


def words_of(text: str) -> list[str]:
    return [token for token in _TOKENS.findall(text) if token[0].isalpha()]
