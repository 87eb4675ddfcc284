import random

from ink2mqtt.protocol import wire
from ink2mqtt.tools.load.driver import Sending, Tablet
from ink2mqtt.tools.load.scripts import Answer, Script, generated, write_script
from ink2mqtt.tools.load.verdict import judge
from inkmatch import InkStream, Recognizer, StreamParams


def test_a_script_expects_each_symbol_at_its_deadline():
    stream = InkStream(Recognizer.starter(), StreamParams(wait_ms=700))
    script = write_script(generated(random.Random(1)), 60_000, 2000, stream)
    ups = {
        at for at, payload in zip(script.times, script.payloads, strict=True) if wire.decode(payload)["type"] == "up"
    }
    drawn = [drawing.label for drawing, _ in zip(generated(random.Random(1)), script.expected, strict=False)]
    assert sum(answer.label == label for answer, label in zip(script.expected, drawn, strict=True)) >= 0.8 * len(drawn)
    assert all(any(abs(answer.at - 700 - up) < 0.01 for up in ups) for answer in script.expected)


def test_every_kind_of_difference_is_counted_and_only_results_that_came_are_on_time():
    def result(at, stroke, label="a", score=0.9):
        return at, wire.encode({"strokes": [stroke], "label": label, "reason": None, "score": score, "late_ms": 1})

    script = Script([0], [b""], [Answer(1000, (stroke,), "a", None, 0.9) for stroke in range(5)])
    results = [result(1010, 0), result(1010, 0), result(1030, 1), result(1005, 2, "b"), result(1005, 3, score=0.8)]
    report = judge([Tablet("t", script, 0, results)], Sending(1, 0, [0]), within_ms=25)
    assert report["results"] == {"expected": 5, "same": 2, "different": 2, "missing": 1, "unexpected": 1}
    assert (report["all_same"], report["on_time"], report["late_ms"]["max"]) == (False, 0.6, 30)
