import time
from collections import deque
from types import SimpleNamespace

import pytest

from ink2mqtt.core.counters import Counters
from ink2mqtt.core.throttle import Throttle
from ink2mqtt.system import clock


@pytest.mark.parametrize(("cpu_s", "must_wait"), [(0.001, False), (0.03, True)])
def test_a_tablet_pays_for_its_own_work_and_not_for_a_busy_machine(monkeypatch, cpu_s, must_wait):
    spent = SimpleNamespace(wall=100.0, cpu=7.0)
    monkeypatch.setattr(clock, "seconds", lambda: spent.wall)
    monkeypatch.setattr(time, "thread_time", lambda: spent.cpu)

    def take(payload, now):
        spent.wall += 0.03
        spent.cpu += cpu_s

    throttle = Throttle(2000, Counters(), print)
    tablet = SimpleNamespace(take=take, backlog=deque(), points=0, allowance=throttle.new_allowance())
    for _ in range(3):
        spent.wall += 1
        spent.cpu += 0.5  # other tablets' work
        throttle.offer(tablet, b"")
        assert (tablet.allowance.ready_ms > clock.now_ms()) == must_wait
