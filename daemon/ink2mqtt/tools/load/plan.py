"""Which simulated tablets there are, what each draws, and when it starts."""

import random
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from ink2mqtt.formats import Drawing
from ink2mqtt.protocol.topics import TRIAL_PREFIX
from ink2mqtt.tools.load.driver import Tablet
from ink2mqtt.tools.load.scripts import generated, shuffled, write_script
from inkmatch import InkStream

# Of distinct ink, which the engine works through offline before the run. Past it, tablets share their scripts.
SCRIPTED_SECONDS = 3000


@dataclass
class Plan:
    tablets: int
    duration_s: float
    gap_s: float
    # New each time: the daemon remembers a tablet's pace and counts its strokes.
    run: str = field(default_factory=lambda: secrets.token_hex(2))

    def name(self, number: int) -> str:
        return f"{TRIAL_PREFIX}-{self.run}-{number}"

    @property
    def distinct(self) -> int:
        return min(self.tablets, max(1, round(SCRIPTED_SECONDS / max(self.duration_s, self.gap_s))))

    def fleet(
        self, drawings: list[Drawing], seed: int, new_stream: Callable[[], InkStream], advance: Callable[[], object]
    ) -> list[Tablet]:
        """With no drawings, they draw generated symbols. `advance` is called for each distinct script."""
        chance = random.Random(seed)
        ink = shuffled(drawings, chance) if drawings else generated(chance)
        scripts = []
        for _ in range(self.distinct):
            scripts.append(write_script(ink, self.duration_s * 1000, self.gap_s * 1000, new_stream()))
            advance()
        # Over about one symbol and its pause, so that the tablets don't draw in step.
        step_ms = (self.gap_s + 1) * 1000 / self.tablets
        return [Tablet(self.name(n), scripts[n % len(scripts)], step_ms * n) for n in range(self.tablets)]
