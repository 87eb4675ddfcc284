"""From settings to the engine's objects."""

from ink2mqtt.errors import SetupError, quote
from ink2mqtt.protocol.listening import Expected
from ink2mqtt.settings.model import RecognitionSettings, Settings, TabletSettings
from inkmatch import (
    PACKS,
    InkError,
    NumberRange,
    Recognizer,
    SegmentParams,
    StreamParams,
    WordParams,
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
        expect=expectation(tablet.expect) if tablet.expect else None,
    )


def expectation(expected: Expected) -> NumberRange | Words:
    if isinstance(expected, list):
        return Words(expected)
    numbers = NumberRange(expected["min"], expected["max"])
    return Words(expected["words"], numbers) if "words" in expected else numbers


def word_params(settings: Settings) -> WordParams:
    return WordParams(settings.words.language, model=settings.words.model, cache=settings.state_dir / "models")


def check_with_engine(settings: Settings) -> None:
    """The part of validating settings that only the engine can do."""
    new_recognizer(settings.recognition)
    for name, tablet in settings.tablets.items():
        try:
            stream_params(settings.recognition, tablet)
        except InkError as error:
            raise SetupError(f"bad settings: tablets.{name}: {error}") from None
    builtin = dict.fromkeys(label for pack in PACKS.values() for label in pack.labels)
    for label in settings.symbols.builtin_off:
        if label not in builtin:
            raise SetupError(f"bad settings: symbols.builtin_off: {quote(label)} is not one of {', '.join(builtin)}")
