"""The writer says what a text was. That takes effect, or the answer says why it can't."""

from ink2mqtt.core.teaching import Teaching
from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.catalog import Example, Setup, digest_of, pack_example, unpack_ink
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.library.reading import read_drawing
from ink2mqtt.library.words import WORDS
from ink2mqtt.protocol import requests, responses
from ink2mqtt.settings.engine import stream_params
from inkmatch import InkError, Strokes, Text, lessons
from inkmatch.text.expectation import written
from inkmatch.words.lexicon import words_of

# Each is tried against every way to share the strokes out, on the event loop.
MAX_STROKES = 30


class Correcting:
    def __init__(self, library: Library, teaching: Teaching) -> None:
        self._library, self._teaching = library, teaching

    @operation("correct", requests.Correct, exclusive=True, on_pad=True)
    async def _correct(self, request: requests.Correct) -> responses.Corrected:
        library, record, text = self._library, await self._teaching.record_of(request.result), request.text
        tablet, strokes, heard = record.tablet, unpack_ink(record.ink), library.heard_by(record.tablet, "gestures")
        expect = stream_params(library.settings.recognition, library.tablet(tablet)).expect
        if not heard.characters:
            raise UserError(f"{quote(tablet)} reads no text: switch digits, letters or words on", "conflict")
        if expect and expect.match(text) is None:
            raise UserError(f"{quote(tablet)} doesn't expect {quote(text)}: change what it expects", "conflict")
        before, ids = library.catalog.setup, []
        if WORDS in heard.forms and (words := words_of(text)):
            await library.change(words=before.joined(Setup(words=words)).words)
        else:
            ids = await self._teach_characters(tablet, strokes, text)
        warning = None
        if (misread := await self._misreading(tablet, strokes, text)) and ids:
            await library.change(remove=[library.catalog.examples[number] for number in ids])
        if misread and not (WORDS in heard.forms and words):
            raise UserError(f"nothing was learnt, since even with examples from it {misread}", "conflict")
        if misread:
            warning = f"it is favoured from now on, but {misread}"
        new = [word for word in library.catalog.setup.words if word not in before.words]
        return {"text": text, "ids": ids, "words": new, "warning": warning}

    async def _teach_characters(self, tablet: str, strokes: Strokes, text: str) -> list[int]:
        library, catalog = self._library, self._library.catalog
        try:
            if len(strokes) > MAX_STROKES:
                raise InkError(f"a text that is corrected has at most {MAX_STROKES} strokes")
            found = lessons(library.symbols_for(tablet, "gestures"), strokes, text)
        except InkError as error:
            raise UserError(f"nothing was learnt: {error}", "conflict") from None
        inks = {(label, digest_of(ink := pack_example(own))): ink for label, own in found}
        new = [(*key, ink) for key, ink in inks.items() if key[1] not in catalog.symbols.get(key[0], ())]
        examples = [Example(number, *fields) for number, fields in enumerate(new, catalog.next_id)]
        await library.change(examples)
        return [example.id for example in examples]

    async def _misreading(self, tablet: str, strokes: Strokes, text: str) -> str | None:
        library = self._library
        params = stream_params(library.settings.recognition, library.tablet(tablet))
        outcome = await read_drawing(library.symbols_for(tablet, "gestures"), strokes, params, library.handwriting.read)
        if not isinstance(outcome, Text):
            return (
                f"this ink is the symbol {quote(outcome.label)}"
                if outcome.label
                else "this ink is not taken for writing"
            )
        if outcome.text is None:
            return "this writing is too unclear, or its characters lie too oddly, to be read"
        return None if written(outcome.text) == written(text) else f"this writing reads as {quote(outcome.text)}"
