"""What a bad network or simple firmware does to a tablet's messages, on a virtual clock."""

import itertools
import math
from dataclasses import replace

import pytest

from ink2mqtt.library.live import Library
from ink2mqtt.settings.model import Settings
from support.handwriting import characters
from support.ink import shape, timed
from support.virtual import VirtualTablet, messages, numbered, stalled

CHECK, STAR = shape("check"), shape("star")
BAR = timed([[[0, 50], [100, 50]]])
PAUSE_MS = 700
PLUS = [*BAR, *timed([[[50, 0], [50, 100]]], start=BAR[0][-1][2] + PAUSE_MS)]
TURNED = {
    f"{rotate}{mirror}": {"rotate": rotate, "mirror": mirror}
    for rotate in (0, 90, 180, 270)
    for mirror in (False, True)
}


@pytest.fixture
async def library(tmp_path):
    library = Library(Settings(state_dir=tmp_path, tablets=TURNED), None)
    await library.load()
    return library


@pytest.fixture
async def tablet(library):
    return VirtualTablet(library)


def as_ups(timeline):
    """Each stroke in one message, sent when it is finished."""
    ups, points = [], []
    for at, message in timeline:
        points = points + message["points"]
        if message["type"] == "up":
            ups.append((at, {"type": "up", "points": points}))
            points = []
    return ups


def later(timeline, ms):
    """The tablet's clock is as it was."""
    return [(at + ms, message) for at, message in timeline]


def shifted(message, ms):
    """On the tablet's clock."""
    clock = {"clock_ms": message["clock_ms"] + ms} if "clock_ms" in message else {}
    return {**message, **clock, "points": [[x, y, t + ms] for x, y, t in message.get("points", ())]}


def at_once(timeline):
    return [(timeline[-1][0], message) for _, message in timeline]


def checks(start, apart):
    return [each for n in range(3) for each in messages(CHECK, start + n * apart)]


class TestPulses:
    @pytest.mark.parametrize("stall_ms", [400, 1500, 2600, 3500, 20_000, math.inf])
    @pytest.mark.parametrize("untimed", [False, True])
    async def test_no_stall_or_drop_at_any_moment_makes_a_symbol_of_half_a_plus(self, library, stall_ms, untimed):
        whole = numbered(messages(PLUS, pulses=True), boot="a")
        if untimed:
            whole = [(at, {**each, "points": [p[:2] for p in each.get("points", ())]}) for at, each in whole]
        for start in range(0, PLUS[1][-1][2] + 200, 37):
            tablet = VirtualTablet(library)
            tablet.play([(0, {"type": "cancel", "clock_ms": 0})])
            results = tablet.play([each for each in stalled(whole, start, stall_ms) if each[0] < math.inf])
            assert set(results) <= {"plus", "incomplete", "stale"}, start
            assert results == ["plus"] or stall_ms > 1500, start
            assert all(at < 7000 for at, each in tablet.results if not each.reason), start

    async def test_no_drop_in_a_slow_writers_pause_publishes_part_of_a_number(self, tmp_path):
        library = Library(Settings(state_dir=tmp_path, symbols={"packs": ["digits"]}), None)
        await library.load()
        one, two, three = (messages(each, 0, pulses=True) for each in characters("217"))
        timeline, start = [], 0
        for character, pause in zip((one, two, three), (1900, 2600, 6000), strict=True):
            end = max(at for at, each in character if each["type"] == "up") + pause
            timeline += [(at + start, shifted(each, start)) for at, each in character if at < end]
            start += end
        assert VirtualTablet(library).play(timeline) == ["217"]
        for drop in range(0, int(start), 300):
            assert set(VirtualTablet(library).play([each for each in timeline if each[0] < drop])) <= {
                "217",
                "incomplete",
            }

    async def test_without_the_promise_the_same_stall_fires_the_first_bar(self, tablet):
        assert tablet.play(stalled(messages(PLUS), BAR[0][-1][2] + 100, 2500))[0] == "swipe_right"

    @pytest.mark.parametrize("ink", [STAR, BAR])
    async def test_they_delay_a_result_by_less_than_one_of_them(self, library, ink):
        plain, pulsing = VirtualTablet(library), VirtualTablet(library)
        assert pulsing.play(numbered(messages(ink, pulses=True))) == plain.play(messages(ink))
        assert -2 < pulsing.results[0][0] - plain.results[0][0] < 50

    @pytest.mark.parametrize("ending", ["pulses", "commit"])
    async def test_two_delays_do_not_add_up_to_a_late_trigger(self, library, ending):
        ink = [each for each in messages(BAR, 100, pulses=True) if ending == "pulses" or each[1]["type"] != "pulse"]
        lifted = 100 + BAR[0][-1][2]
        ink += [(lifted + 1, {"type": "commit", "clock_ms": lifted + 1})] * (ending == "commit")
        (prompt := VirtualTablet(library)).play(ink)
        fired = []
        for first, second in itertools.product(range(0, 3000, 400), repeat=2):
            tablet = VirtualTablet(library)
            tablet.play([(at + first * (at >= lifted) + second * (at > lifted), each) for at, each in ink])
            fired += [(first, second, at - prompt.results[0][0]) for at, each in tablet.results if not each.reason]
        assert {(0, 1600), (1600, 0), (800, 800)} <= {each[:2] for each in fired}
        assert [each for each in fired if each[2] > 2300] == []

    async def test_a_lost_pulse_costs_nothing(self, tablet):
        timeline = numbered(messages(PLUS, pulses=True), boot="a")
        assert tablet.play([each for n, each in enumerate(timeline) if each[1]["type"] != "pulse" or n % 2]) == ["plus"]

    async def test_a_pulse_shows_that_the_last_stroke_was_lost(self, tablet):
        timeline = numbered(messages(PLUS, pulses=True), boot="a")
        heard = [(at, each) for at, each in timeline if each["type"] == "pulse" or at <= BAR[0][-1][2]]
        assert tablet.play(heard) == ["incomplete"]

    async def test_a_broken_promise_does_not_cost_the_next_drawing(self, tablet):
        first = [each for each in messages(BAR, pulses=True) if each[1]["type"] != "pulse"]
        assert tablet.play(numbered(first + messages(STAR, 9000, pulses=True))) == ["incomplete", "star"]


class TestOldInk:
    @pytest.mark.parametrize("form", [list, as_ups])
    @pytest.mark.parametrize("apart", [2200, 5000])
    @pytest.mark.parametrize("before", [list, at_once])
    async def test_what_was_held_up_is_stale_and_what_follows_is_not(self, tablet, form, apart, before):
        assert tablet.play(before(form(messages(CHECK)))) == ["check"]
        assert tablet.play(stalled(form(checks(10_000, apart)), 9000, 20_000)) == ["stale"] * 3
        assert tablet.play(form(messages(CHECK, 32_000))) == ["check"]

    async def test_newer_ink_gives_away_older_on_a_tablet_never_heard_before(self, tablet):
        assert tablet.play(stalled(checks(0, 9500), 0, 20_000)) == ["stale", "stale", "check"]

    async def test_one_drawing_and_its_commit_are_stale_too(self, tablet):
        tablet.play(messages(STAR))
        held = [*messages(STAR, 10_000), (12_000, {"type": "commit"})]
        assert tablet.play(stalled(held, 9000, 20_000)) == ["stale"]
        assert (tablet.results[-1][1].message["label"], tablet.results[-1][1].teachable) == (None, False)

    async def test_a_hiccup_costs_nothing(self, tablet):
        assert tablet.play(stalled(checks(0, 4000), 3900, 1500)) == ["check"] * 3

    @pytest.mark.parametrize("form", [list, as_ups, at_once])
    @pytest.mark.parametrize(
        "clock", [lambda n: 0, lambda n: n * 1500, lambda n: n * 1e9], ids=["reset", "slept", "set"]
    )
    async def test_a_clock_that_restarts_sleeps_or_is_set_costs_nothing(self, tablet, form, clock):
        for n, (label, ink) in enumerate([("check", CHECK), ("plus", PLUS), ("star", STAR)]):
            assert tablet.play(later(form(messages(ink, clock(n))), n * 60_000 - clock(n))) == [label]

    async def test_a_slow_clock_is_followed(self, tablet):
        for n in range(40):
            assert tablet.play(later(messages(STAR, n * 3_600_000), n * 400)) == ["star"]


class TestRestarts:
    async def test_a_new_boot_that_begins_in_the_middle_is_incomplete(self, tablet):
        assert tablet.play(numbered(messages(STAR), boot="a")) == ["star"]
        assert tablet.play(numbered(messages(PLUS[1:], 9000), first=13, boot="b")) == ["incomplete"]

    @pytest.mark.parametrize("boot", [None, "a"])
    @pytest.mark.parametrize("delay", [0, 100, 30_000])
    async def test_a_stroke_that_is_sent_again_fires_once(self, tablet, boot, delay):
        stroke = numbered([(0, {"type": "down", "points": STAR[0]}), (0, {"type": "up"})], boot=boot)
        assert tablet.play(stroke + later(stroke, delay)) == ["star"]

    @pytest.mark.parametrize("boots", ["abc", "aaa", [None] * 3])
    @pytest.mark.parametrize("first", [0, 1])
    @pytest.mark.parametrize("form", [list, as_ups])
    async def test_a_tablet_is_heard_after_every_restart(self, tablet, boots, first, form):
        for n, (boot, label) in enumerate(zip(boots, ["plus", "star", "check"], strict=True)):
            ink = shape(label, offset=(100 + n, 100))
            assert tablet.play(later(numbered(form(messages(ink)), first, boot), n * 9000)) == [label]
        assert tablet.errors == []

    async def test_the_first_stroke_after_a_restart_is_missed_when_lost(self, tablet):
        tablet.play(numbered(as_ups(messages(PLUS)), boot="a"))
        assert tablet.play(later(numbered(as_ups(messages(PLUS)), boot="b")[1:], 9000)) == ["incomplete"]

    @pytest.mark.parametrize("bits", [8, 16, 32])
    @pytest.mark.parametrize("boot", [None, "a"])
    async def test_a_seq_that_wraps_anywhere_is_no_gap(self, library, bits, boot):
        timeline = messages(PLUS)
        for before in range(1, len(timeline)):
            tablet = VirtualTablet(library)
            assert tablet.play(numbered(timeline, 2**bits - before, boot, 2**bits)) == ["plus"]
            assert (tablet.counters.gaps, tablet.counters.mended, tablet.errors) == (0, 0, [])

    @pytest.mark.parametrize("boots", ["ab", [None, None]])
    @pytest.mark.parametrize("offset", [5, 40, 130, 250])
    async def test_two_publishers_at_once_trigger_nothing_and_are_told(self, tablet, boots, offset):
        one, other = numbered(messages(BAR), boot=boots[0]), numbered(messages(PLUS[1:], offset), boot=boots[1])
        assert set(tablet.play(one + other)) == {"incomplete"}
        assert "two publishers" in tablet.errors[0]

    async def test_two_publishers_may_take_turns(self, tablet):
        one = numbered(messages(STAR) + messages(STAR, 10_000), boot="a")
        other = numbered(messages(CHECK, 5000) + messages(CHECK, 15_000), boot="b")
        assert (tablet.play(one + other), tablet.errors) == (["star", "check"] * 2, [])


class TestHoles:
    async def test_any_one_move_may_be_lost_but_no_down_or_up(self, library):
        timeline = numbered(messages(PLUS), boot="a")
        for lost, (_, message) in enumerate(timeline):
            tablet = VirtualTablet(library)
            tablet.play(later(numbered([(0, {"type": "cancel"})], boot="z"), -9000))
            results = tablet.play(timeline[:lost] + timeline[lost + 1 :])
            assert set(results) == {"plus" if message["type"] == "move" else "incomplete"}, lost

    @pytest.mark.parametrize(("count", "expected"), [(3, "star"), (20, "incomplete")])
    async def test_a_hole_may_only_be_short(self, tablet, count, expected):
        timeline = numbered(messages(STAR))
        assert tablet.play(timeline[:20] + timeline[20 + count :]) == [expected]

    async def test_a_quick_lift_cannot_hide_in_a_hole(self, tablet):
        timeline = numbered(messages(timed([[[0, 0], [100, 100]], [[100, 0], [0, 100]]])))
        up = next(n for n, (_, each) in enumerate(timeline) if each["type"] == "up")
        assert tablet.play(timeline[:up] + timeline[up + 2 :]) == ["incomplete"]

    @pytest.mark.parametrize("start", [3200, 9000])
    async def test_a_lost_up_costs_only_its_own_drawing(self, tablet, start):
        first = messages(CHECK)
        timeline = numbered(first + messages(STAR, start))
        assert tablet.play(timeline[: len(first) - 1] + timeline[len(first) :]) == ["incomplete", "star"]

    async def test_retries_after_a_hole_work(self, tablet):
        first = messages(CHECK)
        period = first[-1][0] + 1000
        timeline = numbered(first + [each for n in range(1, 5) for each in messages(CHECK, n * period)])
        results = tablet.play(timeline[:2] + timeline[len(first) - 2 :])
        assert results == ["incomplete", *["check"] * 4]


class TestSimpleFirmware:
    async def test_points_on_a_commit_are_drawn(self, tablet):
        assert tablet.play([(0, {"type": "commit", "points": STAR[0]})]) == ["star"]
        halves = [(0, {"type": "down", "points": STAR[0][:40]}), (1, {"type": "commit", "points": STAR[0][40:]})]
        assert tablet.play(later(halves, 9000)) == ["star"]

    async def test_size_and_preview_count_without_a_down(self, tablet):
        wall = {"type": "up", "points": BAR[0], "size": [1e5, 1e5], "preview": True}
        assert tablet.play([(0, wall)]) == ["too_little_ink"]
        assert tablet.previews

    @pytest.mark.parametrize("counts", [list, numbered])
    async def test_a_panel_that_only_polls(self, tablet, counts):
        touched = {round(t / 20): (x, y) for stroke in PLUS for x, y, t in stroke}
        readings = [(n, *touched.get(n, (0, 0))) for n in range(-20, 400)]
        polls = [(20 * n + 400, {"x": x, "y": y, "pressed": n in touched}) for n, x, y in readings]
        polls = [each for n, each in enumerate(counts(polls)) if n not in (10, 25, 42)]  # before, in and after a bar
        assert (tablet.play(polls, settle=False), tablet.errors) == (["plus"], [])
        assert tablet.stream.idle

    @pytest.mark.parametrize(
        ("name", "swipe", "start"),
        [
            ("0False", "right", [100, 200]),
            ("90False", "down", [400, 100]),
            ("180False", "left", [700, 400]),
            ("270False", "up", [200, 700]),
            ("0True", "left", [700, 200]),
            ("90True", "down", [200, 100]),
        ],
    )
    async def test_a_tablet_can_be_turned_and_mirrored(self, library, name, swipe, start):
        tablet = VirtualTablet(library, name)
        assert tablet.play(messages(BAR)) == [f"swipe_{swipe}"]
        assert tablet.results[0][1].outcome.ink[0][0][:2] == start
        tablet.play([(9000, {"type": "move", "points": [[1, "2"]]})])
        assert "must be numbers" in tablet.errors[0]


class TestOutages:
    @staticmethod
    def cut_in_mid_stroke(drawing, later_ms):
        """The second half of a check is lost, with all that follows until this drawing."""
        first = messages(CHECK)
        timeline = numbered([*first, *messages(drawing, later_ms)])
        return timeline[: len(first) // 2], timeline[len(first) :]

    @pytest.mark.parametrize(("resumed_ms", "answer"), [(9000, "star"), (59_000, "incomplete"), (None, "incomplete")])
    async def test_what_our_outage_swallowed_is_no_part_of_a_much_later_drawing(self, tablet, resumed_ms, answer):
        before, after = self.cut_in_mid_stroke(STAR, 60_000)
        assert tablet.play(before) == ["incomplete"]
        if resumed_ms:
            tablet.reception.resume(resumed_ms)
        assert tablet.play(after) == [answer]

    async def test_an_outage_excuses_one_hole_only(self, tablet):
        tablet.reception.resume(0)
        timeline = numbered([*messages(STAR, 10_000), *messages(PLUS, 20_000)])
        assert tablet.play([each for each in timeline if not 20_000 <= each[0] < 20_600]) == ["star", "incomplete"]


class TestSpoiledText:
    TWO, FIVE = characters("25")

    @pytest.fixture
    async def tablet(self, library):
        library.recognizer.use_pack("digits")
        return VirtualTablet(library)

    @pytest.mark.parametrize("pause", [2400, 4000])
    @pytest.mark.parametrize("lost", [slice(3, 18), slice(-1, None), slice(0, 1)], ids=["middle", "up", "down"])
    async def test_a_hole_in_the_first_digit_spoils_the_second_after_a_pause_to_think(self, tablet, lost, pause):
        two = messages(self.TWO)
        timeline = numbered([*two, *messages(self.FIVE, two[-1][0] + pause)], boot="a")
        tablet.play(numbered(messages(STAR, -20_000), boot="earlier"))
        gone = timeline[: len(two)][lost]
        assert set(tablet.play([each for each in timeline if each not in gone])) == {"incomplete"}

    @pytest.mark.parametrize(("lost_ms", "answer"), [(2400, "incomplete"), (5200, "5")])
    async def test_a_sender_that_dropped_the_first_digit_says_so(self, tablet, lost_ms, answer):
        (at, down), *rest = messages(self.FIVE)
        assert tablet.play([(at, {**down, "lost_ms": lost_ms}), *rest]) == [answer]

    async def test_a_panel_without_text_leaves_that_to_the_sender(self, library):
        (at, down), *rest = messages(STAR)
        assert VirtualTablet(library).play([(at, {**down, "lost_ms": 500}), *rest]) == ["star"]


async def test_a_sketchs_pending_stroke_triggers_nothing_once_the_mode_is_left(tablet):
    tablet.stream.params = replace(tablet.stream.params, mode="sketch")
    tablet.play(messages(shape("circle")), settle=False)
    tablet.follow_library()
    assert tablet.play(messages(STAR, 10_000)) == ["circle", "star"]
    assert [result.message.get("mode") for _, result in tablet.results] == ["sketch", None]
