"""Teaching, and what can be found out about it beforehand."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace

from ink2mqtt.errors import UserError, quote
from ink2mqtt.library.catalog import NOTHING, Example, digest_of, pack_example, unpack_ink
from ink2mqtt.library.dispatch import operation
from ink2mqtt.library.live import Library
from ink2mqtt.library.matcher import TimeSlice
from ink2mqtt.library.operations.listening import members_of
from ink2mqtt.library.operations.warnings import named, said
from ink2mqtt.protocol import requests, responses
from ink2mqtt.protocol.results import Scored
from inkmatch import Strokes, SymbolOptions

LiveInk = Callable[[requests.InkSource], Awaitable[bytes]]

# Enough examples to show a symbol's neighbours, and enough neighbours to act on.
CONFUSION_EXAMPLES = 20
MAX_CONFUSIONS = 5
# Where a symbol's own example scores less, other drawings of it will often be rejected.
SAFE_SCORE = 0.75
# Stands for a symbol that has no name yet. No label can hold it.
_UNNAMED = "\0"


class Learning:
    def __init__(self, library: Library, live_ink: LiveInk) -> None:
        self._library, self._catalog, self._live_ink = library, library.catalog, live_ink

    @operation("teach", requests.Teach, on_pad=True)
    async def _teach(self, request: requests.Teach) -> responses.Taught:
        library, catalog = self._library, self._catalog
        label = library.usable(request.label or NOTHING)
        if label and request.result and "." in request.result:
            label = self._character(label)
        inks = {digest_of(ink): ink for ink in await self._inks(request)}
        await library.load()
        async with library.lock:
            setup, before = catalog.setup, library.vocabulary
            members = (
                {request.set: list(dict.fromkeys([*members_of(library, request.set), label]))} if request.set else {}
            )
            is_new = not (request.nothing or label in before.taught or before.forms_in_use(label))
            options = replace(setup.options_of(label), **request.given())
            confused, _ = await self._confused_with(label, [unpack_ink(ink) for ink in inks.values()], options)
            new = [digest for digest in inks if digest not in catalog.symbols.get(label, ())]
            await library.change(
                [Example(number, label, digest, inks[digest]) for number, digest in enumerate(new, catalog.next_id)],
                options=setup.options | {label: options},
                sets=setup.sets | members,
            )
            ids = [catalog.symbols[label][digest].id for digest in inks]
            similar = library.vocabulary.similar(label)
            rivals = [each["label"] for each in confused]
            lost = [each for each in rivals if request.nothing and not self._accepts_its_own(each)]
            blocked = not request.nothing and await self._is_countered(label, inks.values())
            joined = library.vocabulary.sets_holding(label) - {request.set} if is_new else set()
            warnings = {
                f"this example is easily confused with {named(rivals)}": rivals and not request.nothing,
                f"even a good drawing of {named(lost)} may be rejected now": lost,
                "a counter-example is so like this example that it is rejected: delete one of them": blocked,
                f"it is in the set {named(joined)}, which has that name": joined,
                f"there is also {named(similar)}, which is another symbol": similar,
                f"{quote(label)} is switched off": label in setup.off,
            }
            return {
                "label": label or None,
                "example": ids[-1],
                "ids": ids,
                "added": bool(new),
                "examples": len(catalog.symbols[label]),
                "confused_with": confused,
                "similar": similar,
                "warning": said(warnings),
                "blocked": blocked,
            }

    @operation("confusions", requests.Confusions, read_only=True, on_pad=True)
    async def _confusions(self, request: requests.Confusions) -> responses.Confusions:
        library = self._library
        label = library.usable(request.label or NOTHING)
        if request.sources:
            examples: list[Strokes] = [unpack_ink(ink) for ink in await self._inks(request)]
        else:
            taught = self._catalog.examples_of(library.known(label))[-CONFUSION_EXAMPLES:]
            examples = [*library.builtin_examples(label)[:1], *(unpack_ink(example.ink) for example in taught)]
        await library.load()
        options = replace(library.setup.options_of(label), **request.given())
        confused, by_drawing = await self._confused_with(request.label, examples, options)
        return {
            **self._name(request.label),
            "confused_with": confused,
            "by_drawing": by_drawing if request.sources else [],
        }

    @operation("check_name", requests.OfSymbol, read_only=True, on_pad=True)
    async def _check_name(self, request: requests.OfSymbol) -> responses.Name:
        return self._name(self._library.usable(request.label))

    def _character(self, label: str) -> str:
        """One character of a text must not become a new gesture."""
        for each in (label, label.upper()):
            if self._library.vocabulary.is_character(each):
                return each
        raise UserError(f"{quote(label)} is not a character of a pack that is on", blame="name")

    def _accepts_its_own(self, label: str) -> bool:
        """A counter-example is meant to be near a symbol, but it can be too near."""
        result = self._library.recognizer.recognize(self._library.sample(label))
        return result.label is not None and result.score >= SAFE_SCORE

    async def _is_countered(self, label: str, inks: Iterable[bytes]) -> bool:
        """Among its own symbol's examples, nothing else keeps an example from being accepted."""
        if not self._catalog.symbols.get(NOTHING) or label in self._catalog.setup.off:
            return False
        own, turn = self._library.recognizer.only([label]), TimeSlice()
        for ink in inks:
            if own.recognize(unpack_ink(ink)).reason == "unknown":
                return True
            await turn.breathe()
        return False

    def _name(self, label: str | None) -> responses.Name:
        vocabulary, key = self._library.vocabulary, label or NOTHING
        return {"label": label, "exists": key in vocabulary, "similar": vocabulary.similar(key)}

    async def _inks(self, request: requests.InkSource) -> list[bytes]:
        """What the request names, if all of it can be examples."""
        given = request.drawings or ([] if request.strokes is None else [request.strokes])
        drawings = given or [unpack_ink(await self._live_ink(request))]
        inks, turn = [], TimeSlice()
        for index, strokes in enumerate(drawings):
            try:
                inks.append(pack_example(strokes))
                # A tablet's own ink has been through this already, where its size was known.
                if (
                    given
                    and self._library.recognizer.only(()).recognize(strokes, size=request.size).reason
                    == "too_little_ink"
                ):
                    raise UserError("a slip or a tap can't be an example: it is too little ink")
            except UserError as error:
                place = f"drawing {index + 1}: " if len(drawings) > 1 else ""
                raise UserError(f"{place}{error}", blame="drawing", drawing=index) from None
            await turn.breathe()
        return inks

    async def _confused_with(
        self, label: str | None, examples: list[Strokes], options: SymbolOptions
    ) -> tuple[list[Scored], list[list[str]]]:
        """The closest other symbols, and which of those each example is like."""
        turn, scores, found = TimeSlice(), dict[str, float](), []
        for strokes in examples:
            found.append(self._library.recognizer.confusions(label or _UNNAMED, strokes, options))
            for other in found[-1]:
                scores[other.label] = max(other.score, scores.get(other.label, 0))
            await turn.breathe()
        closest = sorted(scores, key=scores.__getitem__, reverse=True)[:MAX_CONFUSIONS]
        by_drawing = [[other.label for other in others if other.label in closest] for others in found]
        return [{"label": other, "score": round(scores[other], 4)} for other in closest], by_drawing
