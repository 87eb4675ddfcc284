"""The engine for an exported library, for commands that must give the daemon's answers without it."""

from collections.abc import Callable, Mapping
from typing import Any

from ink2mqtt.library.catalog import Setup
from ink2mqtt.library.matcher import use_packs
from ink2mqtt.library.vocabulary import Vocabulary
from ink2mqtt.library.words import WORDS
from ink2mqtt.settings.engine import new_recognizer, stream_params
from ink2mqtt.settings.model import RecognitionSettings, TabletSettings, WordSettings
from inkmatch import PACKS, InkStream, Recognizer, WordParams


def as_in_use(document: Mapping[str, Any], info: Mapping[str, Any]) -> dict[str, Any]:
    """A daemon's export, with what its settings say laid over it."""
    return {**document, **{key: info[key] for key in ("builtin_off", "packs", "shape_names")}}


def recognizer_from(
    document: Mapping[str, Any], recognition: RecognitionSettings, words: WordSettings | None = None
) -> Recognizer:
    """With its examples and options, and the built-in symbols that are on. It reads words only with their settings."""
    setup = Setup.from_document({**Setup().as_document(), **document})
    recognizer, vocabulary = new_recognizer(recognition), Vocabulary(setup, (), () if words else [WORDS])
    if words:
        recognizer.word_params = WordParams(words.language, tuple(setup.words), words.model)
    use_packs(recognizer, vocabulary)
    for label in setup.options.keys() & vocabulary.forms:
        recognizer.configure(label, setup.options[label])
    for example in document.get("examples", ()):
        if (label := example["label"]) not in setup.off:
            recognizer.add(label, example["strokes"], **vars(setup.options_of(label)))
    for example in document.get("counter_examples", ()):
        recognizer.add_counter_example(example["strokes"])
    return recognizer


def stream_from(document: Mapping[str, Any], info: Mapping[str, Any]) -> Callable[[], InkStream]:
    """Makes streams that behave as the daemon's does for one tablet, from its answers to `export` and `info`."""
    recognition = RecognitionSettings(**info["recognition"])
    words = WordSettings(**info["words"]) if PACKS[WORDS].labels[0] in info["characters"] else None
    recognizer = recognizer_from(as_in_use(document, info), recognition, words)
    symbols = recognizer.exactly(**info["choice"]) if info["choice"] else recognizer
    params = stream_params(recognition, TabletSettings(**info["tablet"]))
    return lambda: InkStream(symbols, params)
