from importlib.resources import files

from inkmatch.limits import LONGEST_PAUSE_MS


def test_the_page_and_the_relay_agree_on_the_pause_that_ends_a_symbol():
    script = files("ink2mqtt.integrations.pad").joinpath("static/ink/sender.js").read_text()
    assert f"export const PAUSE_MS = {LONGEST_PAUSE_MS};" in script
