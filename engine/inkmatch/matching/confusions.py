"""Which symbols a new example would be mixed up with, found by trying it among its nearest neighbours."""

from collections.abc import Iterator
from itertools import islice

from inkmatch.ink.drawing import Ink
from inkmatch.matching.classifier import Classifier, score_of
from inkmatch.matching.library import Entry, Example
from inkmatch.matching.methods.base import TURNS, highest
from inkmatch.results import Candidate

# Likeness is much the same both ways, so a symbol with less evidence than this for the example is in no danger.
NEIGHBOUR_EVIDENCE = -1.5
# Of each neighbour's examples, this many are tried.
TRIED_EXAMPLES = 5


def confusions(classifier: Classifier, new: Entry) -> list[Candidate]:
    """`new` has one example, and the options that its symbol will have."""
    (example,) = new.examples.values()
    neighbours = [entry for entry in dict.fromkeys(_neighbours(classifier, new, example)) if entry.label != new.label]
    trial = classifier.with_entries([*neighbours, new])
    found = [(entry, score) for entry, score in _accepting(trial, example) if entry is not new]
    for entry in neighbours:
        for theirs in islice(entry.examples.values(), TRIED_EXAMPLES):
            found += [(entry, score) for taker, score in _accepting(trial, theirs) if taker is new]
    scores = {entry.label: score for entry, score in sorted(found, key=lambda each: each[1]) if entry.label}
    return sorted((Candidate(*each) for each in scores.items()), key=lambda each: -each.score)


def _neighbours(classifier: Classifier, new: Entry, example: Example) -> Iterator[Entry]:
    yield from _nearest(classifier, example.ink)
    if new.turning:  # the symbols that turn have been tried at every angle already
        upright = classifier.with_entries(entry for entry in classifier.entries if not entry.turning)
        for degrees in TURNS[1:]:
            yield from _nearest(upright, example.ink.turned(degrees))


def _nearest(classifier: Classifier, ink: Ink) -> Iterator[Entry]:
    if classifier.entries:
        evidence = classifier.features_of(ink).evidence
        yield from (classifier.entries[place] for place in highest(evidence) if evidence[place] > NEIGHBOUR_EVIDENCE)


def _accepting(trial: Classifier, example: Example) -> Iterator[tuple[Entry, float]]:
    contenders, _ = trial.contenders(trial.features_of(example.ink, example.description))
    for each in contenders:
        if each.rejection != "unknown" and (score := score_of(each.evidence)) >= trial.strictness(each.entry):
            yield each.entry, score
