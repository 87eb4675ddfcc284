"""From settings to the engine's objects, for the daemon and for commands that must give the daemon's answers."""

from collections.abc import Callable, Mapping
from typing import Any

from ink2mqtt.errors import SetupError, quote
from ink2mqtt.protocol.listening import DEFAULT_PACKS, Expected
from ink2mqtt.settings.model import RecognitionSettings, Settings, TabletSettings
from inkmatch import (
    PACKS,
    InkError,
    InkStream,
    NumberRange,
    Recognizer,
    SegmentParams,
    StreamParams,
    SymbolOptions,
    Words,
)


def new_recognizer(recognition: RecognitionSettings) -> Recognizer:
    given = recognition.model_dump(include={"speed_threshold", "window"}, exclude_none=True)
    try:
        return Recognizer(recognition.method, strictness=recognition.strictness, segmenting=SegmentParams(**given))
    except InkError as error:
        raise SetupError(f"bad settings: recognition.{error}") from None


def stream_params(recognition: RecognitionSettings, tablet: TabletSettings, preview: bool = False) -> StreamParams:
    wait_ms = recognition.wait_ms if tablet.wait_ms is None else tablet.wait_ms
    return StreamParams(
        wait_ms=None if wait_ms == "adaptive" else wait_ms,
        size=tablet.size,
        silence_ms=recognition.silence_ms,
        preview_ms=recognition.preview_ms if preview or tablet.preview else None,
        mode=tablet.mode or "gestures",
        eager=recognition.eager if tablet.eager is None else tablet.eager,
        expect=_expectation(tablet.expect) if tablet.expect else None,
    )


def _expectation(expected: Expected) -> NumberRange | Words:
    return Words(tuple(expected)) if isinstance(expected, list) else NumberRange(expected["min"], expected["max"])


def check_with_engine(settings: Settings) -> None:
    """The part of validating settings that only the engine can do."""
    new_recognizer(settings.recognition)
    builtin = dict.fromkeys(label for pack in PACKS.values() for label in pack.labels)
    for label in settings.symbols.builtin_off:
        if label not in builtin:
            raise SetupError(f"bad settings: symbols.builtin_off: {quote(label)} is not one of {', '.join(builtin)}")


def recognizer_from(document: Mapping[str, Any], recognition: RecognitionSettings) -> Recognizer:
    """A recogniser for an exported library: its examples and options, and the built-in symbols that are on."""
    recognizer, off = new_recognizer(recognition), set(document.get("off", ()))
    options = {label: SymbolOptions(**given) for label, given in document.get("options", {}).items()}
    for name in document.get("packs", DEFAULT_PACKS):
        recognizer.use_pack(name, set(PACKS[name].labels).difference(off, document.get("builtin_off", ())))
    for label in options.keys() & {label for pack in PACKS.values() for label in pack.labels}:
        recognizer.configure(label, options[label])
    for example in document.get("examples", ()):
        if (label := example["label"]) not in off:
            recognizer.add(label, example["strokes"], **vars(options.get(label, SymbolOptions())))
    for example in document.get("counter_examples", ()):
        recognizer.add_counter_example(example["strokes"])
    return recognizer


def stream_from(document: Mapping[str, Any], info: Mapping[str, Any]) -> Callable[[], InkStream]:
    """Makes streams that behave as the daemon's does for one tablet, from its answers to `export` and `info`."""
    recognition = RecognitionSettings(**info["recognition"])
    recognizer = recognizer_from({**document, "builtin_off": info["builtin_off"], "packs": info["packs"]}, recognition)
    silent = [*info["builtin_off"], *document.get("off", ())]
    symbols = recognizer.only(**info["choice"], without=silent) if info["choice"] else recognizer
    params = stream_params(recognition, TabletSettings(**info["tablet"]))
    return lambda: InkStream(symbols, params)
