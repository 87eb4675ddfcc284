"""What happens on a panel, put together from real drawings: one by itself, several in turn, a row, a doodle, a text."""

import math
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

from inkmatch import NumberRange, Recognizer, StreamParams
from training.streaming import touches
from training.streaming.corpus import load, pauses
from training.streaming.touches import HEADINGS, PANEL

# The sets that are taught, with their shares. Those of the second list also hold people's built-in gestures.
TAUGHT = {"mmg": 4, "nicicon": 3, "laviola": 3, "lowvision": 1, "logic_gates": 1, "dollar1": 1, "omniglot": 1}
GESTURES = "mmg", "dollar1", "lowvision", "slide_shapes", "laviola"
# Ink that must fire nothing.
DOODLES = {"timed_doodles": 6, "doodles": 3, "words": 0.5, "logic_gates": 0.5}
LIBRARIES = 30
MIDDLE = complex(*PANEL) / 2


class Drawing(NamedTuple):
    kind: str
    """symbol, text, doodle or tap."""
    label: str | None
    strokes: list


class Library(NamedTuple):
    recognizer: Recognizer
    symbols: dict[str, list]
    """Real drawings of each, by other writers than the examples'."""
    source: str | None = None


class Scene(NamedTuple):
    name: str
    recognizer: Recognizer
    params: StreamParams
    drawings: list[Drawing]
    """On one clock."""
    pauses: list[float]
    """What the tablet has learnt of this writer."""


def box(strokes):
    xs, ys = [point[0] for stroke in strokes for point in stroke], [point[1] for stroke in strokes for point in stroke]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def placed(strokes, side, centre):
    low, high = box(strokes)
    scale = side / (max((high - low).real, (high - low).imag) or 1)
    shift = centre - scale * (low + high) / 2
    return [[[round(x * scale + shift.real), round(y * scale + shift.imag), t] for x, y, t in each] for each in strokes]


def shifted(strokes, start):
    return [[[x, y, t - strokes[0][0][2] + start] for x, y, t in stroke] for stroke in strokes]


def paced(strokes, factor):
    """With every pause that is no bounce this many times as long."""
    result = strokes[:1]
    for stroke, pause in zip(strokes[1:], pauses(strokes), strict=True):
        result += shifted([stroke], result[-1][-1][2] + (min(max(pause * factor, 120), 1950) if pause > 120 else pause))
    return result


def in_turn(drawings, gaps):
    result = []
    for drawing, gap in zip(drawings, [0, *gaps], strict=False):
        start = result[-1].strokes[-1][-1][2] + gap if result else 0
        result.append(drawing._replace(strokes=shifted(drawing.strokes, start)))
    return result


class Scenes:
    def __init__(self, corpus: Path, held_out: bool, seed: int):
        self.rng = rng = Random(seed)
        self._hand, self._pace, self._expect, self._thoughts = [], 1, None, []  # of the scene being made
        names = dict.fromkeys([*TAUGHT, *GESTURES, *DOODLES, "digits", "capitals"])
        self.sets = {name: load(corpus, name, held_out, rng) for name in names}
        self.hands = defaultdict(list)
        for name, drawings in self.sets.items():
            for each in drawings:
                self.hands[name, each["writer"]].append(each)
                each["hand"] = self.hands[name, each["writer"]]
        self.built_in = Library(Recognizer.starter(), self._gestures())
        self.taught = [self._taught(name) for name in rng.choices(list(TAUGHT), list(TAUGHT.values()), k=LIBRARIES)]
        self.writing = {
            name: Library(Recognizer.starter(packs=packs), self.built_in.symbols, name)
            for name, packs in (("digits", ["gestures", "digits"]), ("capitals", ["gestures", "digits", "letters"]))
        }

    def scene(self) -> Scene:
        rng = self.rng
        kinds = {"alone": 18, "run": 20, "row": 9, "doodle": 40, "tap": 4}
        if (lot := rng.random()) < 0.42:
            library, kinds = self.built_in, kinds | {"swipes": 10, "wipe": 2, "figure": 2}
        elif lot < 0.82:
            library, kinds = rng.choice(self.taught), kinds | {"row": 24, "doodle": 26}
        else:
            library = self.writing[rng.choice(["digits", "digits", "digits", "capitals", "capitals"])]
            kinds = {"alone": 12, "run": 6, "doodle": 25, "tap": 3, "swipes": 6, "text": 48}
        (name,) = rng.choices(list(kinds), list(kinds.values()))
        self._hand, self._expect, self._thoughts = [], None, []
        self._pace = rng.lognormvariate(0.05, 0.3)
        drawings = getattr(self, name)(library)
        earlier = rng.sample(self._hand, min(len(self._hand), 10)) if rng.random() < 0.4 else []
        learnt = [
            pause * (self._pace if library.source in TAUGHT else 1)
            for each in earlier
            for pause in pauses(each["strokes"])
        ]
        # The same ink is small on a larger surface.
        scale = rng.uniform(1.3, 2.2) if rng.random() < 0.25 and name not in ("tap", "wipe") else 1
        size = None if name == "row" and rng.random() < 0.7 else [scale * side for side in PANEL]
        params = StreamParams(size=size, expect=self._expect)
        return Scene(name, library.recognizer, params, drawings, learnt + self._thoughts if earlier else [])

    def alone(self, library, label=None, side=None, centre=None):
        rng = self.rng
        label = label or rng.choice(sorted(library.symbols))
        each = rng.choice(library.symbols[label])
        self._hand = self._hand or each["hand"]
        centre = centre or MIDDLE + complex(rng.gauss(0, 60), rng.gauss(0, 25))
        strokes = placed(each["strokes"], side or self._between(110, 400), centre)
        if library.source in TAUGHT:  # the examples may be from a quicker or slower device
            strokes = paced(strokes, self._pace)
        return [Drawing("symbol", label, strokes)]

    def run(self, library):
        """Different symbols in about one place."""
        rng, side = self.rng, self._between(130, 330)
        habit = rng.choice([0.25, 0.6, 1, 1, 1])  # some hands always come back to one size and place
        drawings = []
        for _ in range(rng.choice([2, 2, 3, 3, 4, 5, 8])):
            centre = MIDDLE + habit * complex(rng.gauss(0, 60), rng.gauss(0, 25))
            drawings += self.alone(library, None, side * rng.lognormvariate(0, 0.22 * habit), centre)
        return in_turn(drawings, [self._between(330, 1700) for _ in drawings])

    def row(self, library):
        """Side by side or in a column, and sometimes as tightly and unevenly as in a formula."""
        rng, drawings, edge = self.rng, [], 0
        way, tight = rng.choice([1, 1, 1, 1j]), rng.random() < 0.5
        for _ in range(count := rng.randint(2, 7)):
            small = tight and rng.random() < 0.25
            side = rng.uniform(40, 70) if small else rng.uniform(65, 135)
            across = rng.choice([-55, 45]) if small else rng.gauss(0, 13)
            (drawing,) = self.alone(library, side=side, centre=MIDDLE)
            if count > 3 and rng.random() < 0.04:  # something that was never taught
                (drawing,) = self.doodle(library)
                drawing = drawing._replace(strokes=placed(drawing.strokes[:3], side, MIDDLE))
            low, high = box(drawing.strokes)
            length = ((high - low) / way).real
            centre = 100 + 150j + way * complex(edge + length / 2, across)
            drawings.append(drawing._replace(strokes=placed(drawing.strokes, side, centre)))
            edge += length + (rng.uniform(-10, 30) if tight else rng.uniform(0, 70))
        drawings = in_turn(drawings, [self._between(130, 1000) for _ in drawings])
        first, last = drawings[-2:]
        if len(first.strokes) > 1 and rng.random() < 0.12:  # the pen goes back for a bar or a dot
            late = shifted(first.strokes[-1:], last.strokes[-1][-1][2] + self._between(200, 700))
            early = in_turn([first._replace(strokes=first.strokes[:-1]), last], [self._between(130, 700)])[1]
            start = first.strokes[0][0][2] + early.strokes[0][0][2]
            drawings[-2:] = (
                first._replace(strokes=first.strokes[:-1] + late),
                last._replace(strokes=shifted(last.strokes, start)),
            )
        return drawings

    def doodle(self, library):
        names = {name: share for name, share in DOODLES.items() if name != library.source}
        if library.source in self.writing:
            del names["words"]
        each = self.rng.choice(self.sets[self.rng.choices(list(names), list(names.values()))[0]])
        return [Drawing("doodle", None, placed(each["strokes"], self._between(130, 440), MIDDLE))]

    def figure(self, library):
        """Neat outlines on top of each other: a snowman, a house, a tower. Few real doodles are drawn so well."""
        rng, side, edge, parts = self.rng, self._between(110, 200), 0, []
        way, labels = rng.choice([1j, -1j]), ["circle", "circle", "rectangle", "triangle"]
        for label in rng.choices(rng.sample(labels, rng.choice([1, 2])), k=rng.choice([2, 3])):
            (part,) = self.alone(library, label, side, MIDDLE)
            low, high = box(part.strokes)
            centre = MIDDLE + way * complex(edge + (high - low).imag / 2, rng.gauss(0, 6))
            parts.append(part._replace(strokes=placed(part.strokes, side, centre)))
            edge, side = edge + (high - low).imag + rng.gauss(0, 4), side * rng.uniform(0.7, 1.1)
        parts = in_turn(parts, [self._between(200, 1000) for _ in parts])
        return [Drawing("doodle", None, [stroke for part in parts for stroke in part.strokes])]

    def tap(self, library):
        """A palm or a finger touches just before a symbol, or just after it."""
        rng = self.rng
        (drawing,) = (
            self.text(library) if library.source in self.writing and rng.random() < 0.5 else self.alone(library)
        )
        before, (low, high) = drawing.kind == "text" or rng.random() < 0.5, box(drawing.strokes)
        place = complex(rng.uniform(20, 780), rng.uniform(20, 460))
        if drawing.kind == "text" or rng.random() < 0.5:
            place = high + complex(rng.uniform(0, 200), rng.uniform(0, 120))
        elif before and rng.random() < 0.5:
            place = (low + high) / 2
        both = [Drawing("tap", None, touches.tap(place, rng)), drawing]
        both = in_turn(both if before else both[::-1], [self._between(130, 1200)])
        joined = both[0].strokes + both[1].strokes
        on_it = before and low.real <= place.real <= high.real and low.imag <= place.imag <= high.imag
        false_start = on_it and library.recognizer.recognize(joined).label == drawing.label
        return [drawing._replace(strokes=joined)] if false_start else both

    def swipes(self, library):
        """Next, next, next, in a rhythm; and sometimes then another gesture, at their height."""
        rng, drawings = self.rng, []
        heading, back = rng.sample(rng.choice([["swipe_left", "swipe_right"], ["swipe_up", "swipe_down"]]), 2)
        side, beat, ms = self._between(130, 380), self._between(300, 1300), self._between(110, 500)
        scatter = rng.choice([1, 12, 35, 35, 35])
        drift = 1j * HEADINGS[heading] * rng.uniform(-75, 75) if beat > 700 and rng.random() < 0.3 else 0
        for place in range(rng.randint(2, 4 if drift else 6)):
            centre = MIDDLE + (drift * (place - 1.5) or complex(rng.gauss(0, scatter), rng.gauss(0, scatter)))
            label = back if rng.random() < 0.12 else heading
            (drawing,) = self.alone(library, label, side * rng.lognormvariate(0, scatter / 350), centre)
            strokes = shifted(drawing.strokes, 0)
            if len(strokes) == 1 and ms < 350:  # they are several people's, but one hand has one speed
                rate = ms * rng.lognormvariate(0, 0.3) / max(1, strokes[0][-1][2])
                strokes = [[[x, y, t * rate] for x, y, t in strokes[0]]]
            drawings.append(drawing._replace(strokes=strokes))
        gaps = [min(1900, beat * rng.lognormvariate(0, 0.22)) for _ in drawings]
        if rng.random() < 0.4:
            label = rng.choice(["plus", "plus", "arrow_right", None])
            drawings += self.alone(library, label, side * rng.uniform(0.7, 1.1), MIDDLE)
            gaps[-1] = rng.uniform(max(1250, beat + 400), 1950)
        return in_turn(drawings, gaps)

    def wipe(self, library):
        passes = [Drawing("doodle", None, strokes) for strokes in touches.wipe(self.rng)]
        passes = in_turn(passes, [self._between(150, 900) for _ in passes])
        return [Drawing("doodle", None, [each.strokes[0] for each in passes])]

    def text(self, library):
        """One writer's characters side by side. Some writers stop to think, mostly after the first."""
        rng, name = self.rng, library.source if self.rng.random() < 0.7 else "digits"
        self._hand = rng.choice(self.sets[name])["hand"]
        common = [4 if each["label"] in "01OITX" else 1 for each in self._hand]  # and those are also gestures
        chosen = rng.choices(self._hand, common, k=rng.choice([1, 2, 2, 2, 3, 3, 4, 5]))
        height, gap, edge, parts = self._between(70, 170), rng.uniform(0.02, 0.35), 60, []
        for each in chosen:
            strokes = placed(each["strokes"], side := height * rng.uniform(0.88, 1.12), MIDDLE)
            width = (box(strokes)[1] - box(strokes)[0]).real
            parts.append(
                Drawing("text", each["label"], placed(strokes, side, complex(edge + width / 2, rng.gauss(240, 7))))
            )
            edge += width + height * gap * rng.uniform(0, 2)
        if name == "digits" and 1 < len(parts) < 4 and rng.random() < 0.15:
            high = box(parts[-2].strokes)[1]
            point = [[[high.real + 0.1 * height + i, high.imag, 30 * i] for i in range(2)]]
            moved = [[[x + 0.25 * height, y, t] for x, y, t in stroke] for stroke in parts[-1].strokes]
            parts[-1:] = Drawing("text", ".", point), parts[-1]._replace(strokes=moved)
        habit = self._between(1200, 3000) if rng.random() < 0.15 else None  # of a writer who is always slow
        thinks = [rng.random() < (0.2 if not i or part.label == "." else 0.03) for i, part in enumerate(parts)]
        gaps = [self._between(900, 4000) if slow else self._between(150, 900) for slow in thinks]
        if habit:
            gaps, self._thoughts = ([habit * rng.uniform(0.7, 1.3) for _ in range(count)] for count in (len(parts), 6))
        parts = in_turn(parts, gaps)
        label = "".join(part.label for part in parts)
        if name == "digits" and len(label) == 2 and label > "1" and rng.random() < 0.3:
            self._expect = NumberRange(10, 99)
        strokes = [stroke for part in parts for stroke in part.strokes]
        if rng.random() < 0.2:
            return [
                Drawing(
                    "text",
                    label,
                    strokes + shifted(self._ending(strokes), strokes[-1][-1][2] + self._between(200, 900)),
                )
            ]
        # By itself, a character that is also a gesture is meant as that.
        twin = self.built_in.recognizer.recognize(strokes).label if len(parts) == 1 else None
        meant = twin and library.recognizer.recognize(strokes).label == twin
        return [Drawing("symbol", twin, strokes) if meant else Drawing("text", label, strokes)]

    def _ending(self, text):
        """An underline or a ring."""
        rng, (low, high) = self.rng, box(text)
        width, height, middle = (high - low).real, (high - low).imag, (low + high) / 2
        label, side, centre = rng.choice(
            [
                (
                    "swipe_right",
                    max(width, height / 2) * rng.uniform(1, 1.3),
                    middle + 1j * height * rng.uniform(0.62, 0.9),
                ),
                ("circle", abs(high - low) * rng.uniform(1.25, 1.6), middle),
            ]
        )
        return self.alone(self.built_in, label, side, centre)[0].strokes[:1]

    def _between(self, low, high):
        return math.exp(self.rng.uniform(math.log(low), math.log(high)))

    def _gestures(self):
        """The drawings of each class that mostly is a built-in gesture."""
        recognizer, found = Recognizer.starter(), defaultdict(list)
        for name in GESTURES:
            for drawings in _by_label(self.sets[name]).values():
                tried = drawings[:: len(drawings) // 20 + 1]
                ((label, count),) = Counter(recognizer.recognize(each["strokes"]).label for each in tried).most_common(
                    1
                )
                if label and count > 0.75 * len(tried) and not (name == "laviola" and label != "plus"):
                    found[label] += drawings
        rng = self.rng
        for label in HEADINGS:
            for _ in range(len(found[label]) // 4):
                flaw = rng.choice(
                    [{"hook": rng.uniform(0.1, 0.2)}, {"curl": rng.uniform(-70, 70)}, {"slant": rng.uniform(-18, 18)}]
                )
                found[label].append(
                    {"strokes": touches.swipe(label, 250, MIDDLE, rng.uniform(120, 400), rng, **flaw), "hand": []}
                )
        return found

    def _taught(self, name):
        rng, recognizer = self.rng, Recognizer()
        writers = sorted({each["writer"] for each in self.sets[name]})
        teachers = set(rng.sample(writers, max(1, len(writers) // 3)))
        classes, shots, symbols = _by_label(self.sets[name]), rng.choice([1, 2, 3, 3, 3]), {}
        for label in rng.sample(sorted(classes), min(len(classes), rng.choice([6, 16, 16, 40]))):
            examples = [each for each in classes[label] if each["writer"] in teachers]
            if len(examples) >= shots and (
                others := [each for each in classes[label] if each["writer"] not in teachers]
            ):
                symbols[label] = others
                for each in rng.sample(examples, shots):
                    recognizer.add(label, each["strokes"])
        return Library(recognizer, symbols, name)


def _by_label(drawings):
    classes = defaultdict(list)
    for each in drawings:
        classes[each["label"]].append(each)
    return classes
