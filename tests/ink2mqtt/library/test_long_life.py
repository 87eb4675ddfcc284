"""Random changes to one daemon's library, against a plain model of what each tablet should then listen for."""

import asyncio
import contextlib
import copy
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from ink2mqtt.app import running
from ink2mqtt.errors import UserError
from ink2mqtt.integrations.homeassistant import discovery, payloads
from ink2mqtt.settings.model import Settings
from inkmatch import BUILTIN
from support.client import listen
from support.ink import NEW_SYMBOL, shape, timed
from support.pad import BarePage, Site
from support.processes import PATIENCE_S, until

# Unlike each other, and unlike the built-in symbols.
INKS = [
    NEW_SYMBOL,
    timed([[[0, 100], [0, 0], [33, 0], [33, 100], [66, 100], [66, 0], [100, 0], [100, 100]]]),
    timed([[[0, 0], [100, 0]], [[0, 50], [100, 50]], [[0, 100], [100, 100]], [[0, 0], [0, 100]]]),
    timed([[[0, 100], [0, 0], [70, 0], [70, 45], [0, 45], [80, 100]]]),
]
OWN, BUILT_IN = ["tea", "mug", "jug"], ["star", "heart"]
# Each of these tablets has the set of its name. The tablet `desk` has none.
SETS = {"hall": ["pack:gestures"], "kitchen": ["heart"]}
labels, switches = st.sampled_from(OWN + BUILT_IN), st.booleans()


@dataclass
class Symbol:
    inks: set = field(default_factory=set)
    shapes: bool = False
    off: bool = False
    strictness: float | None = None
    named_by: set = field(default_factory=set)
    in_pack_of: set = field(default_factory=set)


class LongLife(RuleBasedStateMachine):
    def __init__(self, mosquitto):
        super().__init__()
        self.mosquitto, self.folder, self.runner = mosquitto, tempfile.TemporaryDirectory(), asyncio.Runner()
        self.model = {label: Symbol(shapes=True, in_pack_of={"hall"}) for label in BUILTIN}
        self.model["heart"].named_by.add("kitchen")
        self.before_deletion = None
        self.runner.run(self.start())
        for name, members in SETS.items():
            self.ask("set", name=name, labels=members)
            self.ask("assign", tablet=name, set=name)

    async def start(self):
        self.stack = stack = contextlib.AsyncExitStack()
        options = Settings(
            state_dir=Path(self.folder.name),
            broker={**self.mosquitto.for_daemon, "timeout_s": PATIENCE_S, "settle_s": 0},
            pad={"port": 0},
            homeassistant={"enabled": True},
            tablets={name: {} for name in ("desk", *SETS)},
        )
        self.home = await stack.enter_async_context(listen(self.mosquitto.settings, "homeassistant/#"))
        self.core = await stack.enter_async_context(running(options))
        await until(lambda: self.core.online)
        http, site, self.pages = await stack.enter_async_context(aiohttp.ClientSession()), Site(options.state_dir), {}
        for tablet in options.tablets:
            self.pages[tablet] = page = BarePage(await http.ws_connect(site.url + "ws", origin=site.origin))
            await page.socket.send_json({"type": "hello", "token": site.tokens.issue(), "tablet": tablet})
            await page.next("welcome")

    def teardown(self):
        with self.runner, self.folder:
            self.runner.run(self.stack.aclose())

    def ask(self, op, **payload):
        return self.runner.run(self.core.request(op, payload))

    def change(self, label, op, /, **payload):
        """Whether the symbol exists. If it doesn't, the request must be refused."""
        try:
            self.ask(op, **payload)
        except UserError:
            assert label not in self.model
            return False
        self.before_deletion = None
        return self.model[label]

    @rule(label=labels, ink=st.integers(0, len(INKS) - 1))
    def teach(self, label, ink):
        if not any(ink in each.inks for each in self.model.values()):
            self.model.setdefault(label, Symbol()).inks.add(ink)
            self.change(label, "teach", label=label, strokes=INKS[ink])

    @rule(label=labels, on=switches)
    def switch(self, label, on):
        if symbol := self.change(label, "enable", labels=[label], enabled=on):
            symbol.off = not on
            symbol.shapes |= on and not symbol.inks

    @rule(label=st.sampled_from(BUILT_IN), on=switches)
    def use_shapes(self, label, on):
        symbol = self.change(label, "builtin", labels=[label], enabled=on)
        symbol.shapes = on
        symbol.off &= not on or bool(symbol.inks)

    @rule(label=labels)
    def make_strict(self, label):
        if symbol := self.change(label, "configure", label=label, strictness=0.6):
            symbol.strictness = 0.6

    @rule(name=st.sampled_from(list(SETS)), label=labels, inside=switches)
    def change_set(self, name, label, inside):
        if label in self.model:
            symbol = self.change(label, "set", name=name, **{"add" if inside else "remove": [label]})
            symbol.named_by = symbol.named_by | {name} if inside else symbol.named_by - {name}
            symbol.in_pack_of -= set() if inside else {name}

    @rule(label=labels)
    def delete(self, label):
        before = copy.deepcopy(self.model)
        if symbol := self.change(label, "delete", label=label):
            del self.model[label]
            if label in BUILT_IN:
                self.model[label] = Symbol(in_pack_of=symbol.in_pack_of)
            self.before_deletion = before if before != self.model else None

    @rule(old=st.sampled_from(OWN), new=labels)
    def rename_or_merge(self, old, new):
        before, there = copy.deepcopy(self.model), self.model.get(new)
        # What is left of a deleted built-in symbol is neither there to merge with, nor free of its pack.
        if old == new or (there and not (there.inks or there.shapes)):
            return
        if self.change(old, "rename", label=old, to=new, merge=True):
            moved = self.model.pop(old)
            self.model.setdefault(new, moved).inks |= moved.inks
            self.before_deletion = before if there else None

    @precondition(lambda self: self.before_deletion)
    @rule()
    def undo(self):
        self.ask("undo")
        self.model, self.before_deletion = self.before_deletion, None

    @rule()
    def restart(self):
        self.runner.run(self.stack.aclose())
        self.runner.run(self.start())

    @invariant()
    def each_symbol_is_as_the_model_has_it(self):
        listed = {each["label"]: (each["examples"], each["strictness"]) for each in self.ask("list")["symbols"]}
        assert listed == {label: (len(each.inks), each.strictness) for label, each in self.model.items()}

    @invariant()
    def the_engine_the_pad_and_home_assistant_agree_with_it(self):
        for tablet, page in self.pages.items():
            heard = {
                label
                for label, each in self.model.items()
                if (each.inks or each.shapes) and not each.off and tablet in {"desk", *each.named_by, *each.in_pack_of}
            }
            engine = self.core.library.symbols_for(tablet)
            for label in self.model.keys() & {*OWN, *BUILT_IN}:
                symbol = self.model[label]
                for ink in symbol.inks:
                    assert engine.recognize(INKS[ink]).label == (label if label in heard else None)
                if label in BUILT_IN:
                    assert (engine.recognize(shape(label)).label == label) == (label in heard and symbol.shapes)
            assert set(self.runner.run(page.request("library"))["data"]["listening"]) == heard
            self.runner.run(until(lambda: self.announced(tablet) == heard, explain=lambda: self.announced(tablet)))  # noqa: B023

    def announced(self, tablet):
        configs = self.home.seen(payloads.config_topic("homeassistant", self.core.topics, tablet))
        return configs and set(configs[-1]["components"]["symbol"]["event_types"])


def test_random_changes_leave_no_surprise(mosquitto, monkeypatch):
    monkeypatch.setattr(discovery, "ROUND_S", 0)
    run_state_machine_as_test(lambda: LongLife(mosquitto), settings=settings(max_examples=20, stateful_step_count=30))
