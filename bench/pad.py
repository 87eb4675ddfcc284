"""Times the drawing pad in Chromium, against `ink2mqtt run` and Mosquitto on loopback.

    python bench/pad.py [--drawings 30] [--symbols 500 4900]

Something counts as shown when the browser has rendered the first frame that holds it. A result's delay is taken from
the engine's deadline, which the result itself gives. As a check on that, a tablet with a fixed wait is timed in the
browser alone, from the pen's lifting plus the wait; that also counts the ink's way to the daemon.
"""

import argparse
import asyncio
import random
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from ink2mqtt.integrations.pad.address import link
from ink2mqtt.settings.model import Settings
from ink2mqtt.tools.client import open_library
from support.brokers import Mosquitto
from support.client import listen
from support.daemons import Daemon
from support.ink import shape, timed
from support.pad import Hand, Site, chromium, wait_online

FIXED_WAIT_MS = 300
SHAPES = ["star", "circle", "heart", "triangle", "spiral"]
OPENINGS = 5
# As many as a shelf shows at first.
CARDS = 120

# Runs in the page before its own scripts. A task that is queued from an animation frame runs after that frame's paint.
STOPWATCH = """
window.shown = (selector, count) => new Promise((resolve) => {
  const watcher = new MutationObserver(() => {
    if (document.querySelectorAll(selector).length < count) return;
    watcher.disconnect();
    requestAnimationFrame(() => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve(performance.now());
      channel.port2.postMessage(null);
    });
  });
  watcher.observe(document, { subtree: true, childList: true, attributes: true });
});
addEventListener("pointerup", (event) => (window.lifted = event.timeStamp));
"""


async def open_page(browser, url, script=""):
    page = await browser.new_page(viewport={"width": 1280, "height": 800})
    await page.add_init_script(STOPWATCH + script)
    await page.goto(url)
    await wait_online(page)
    return page


async def result_delays(browser, site, client, tablet, drawings):
    """For each drawing, the ms from the engine's deadline, and from the pen's lifting, until its result shows."""
    page = await open_page(browser, link(site.url, site.tokens.issue(), tablet))
    hand = await Hand.on(page)
    delays = []
    for number in range(drawings):
        [stroke] = shape(SHAPES[number % len(SHAPES)])
        await hand.press(stroke)
        await page.evaluate("void (window.next = shown('#verdict.good', 1))")
        # Input arrives on the beat of the frames; without this, so would every deadline.
        await asyncio.sleep(random.uniform(0, 0.017))
        await hand.pen("up", stroke[-1])
        at, lifted, origin = await page.evaluate("next.then(at => [at, lifted, performance.timeOrigin])")
        result = await client.next(f"ink/{tablet}/symbol")
        delays.append((origin + at - (result["time"] * 1000 - result["late_ms"]), at - lifted))
    await page.close()
    return delays


async def library_delays(browser, site):
    """The ms until the library shows its first screens of cards with their pictures: in a browser with an empty cache,
    and from the drawing view. And the ms that a search takes."""
    pictures = f"shown('.card .start', {CARDS})"
    tap = "document.querySelector('[href=\"#library\"]').click()"
    cold, warm, searches = [], [], []
    for _ in range(OPENINGS):
        page = await open_page(browser, site.link(), f"window.opened = {pictures}; shown('nav', 1).then(() => {tap});")
        cold.append(await page.evaluate("opened"))
        await page.close()

        page = await open_page(browser, site.link())
        await page.wait_for_selector("#samples svg")
        timing = "async () => { const [start, end] = [performance.now(), %s]; %s; return await end - start; }"
        warm.append(await page.evaluate(timing % (pictures, tap)))
        search = "search.value = 'symbol 499'; search.dispatchEvent(new Event('input'))"
        searches.append(await page.evaluate(timing % ("shown('#shelves > :only-child', 1)", search)))
        await page.close()
    return cold, warm, searches


def examples(first, last):
    """Three examples for each of so many symbols of one to three crooked strokes."""
    for number in range(first, last):
        corners = [[(random.uniform(0, 100), random.uniform(0, 100)) for _ in range(4)] for _ in range(1 + number % 3)]
        for scale in (1.8, 2.0, 2.2):
            yield {"label": f"symbol {number}", "strokes": timed(corners, scale)}


def report(what, delays):
    print(f"{what:<66} median {statistics.median(delays):7.1f} ms   worst {max(delays):7.1f} ms", flush=True)


async def main(options, folder):
    random.seed(1)
    with Mosquitto(folder / "mosquitto") as broker:
        toml = f"[pad]\nport = 0\n[tablets.fixed]\nwait_ms = {FIXED_WAIT_MS}"
        daemon = Daemon(folder / "daemon", toml, broker.url)
        try:
            await daemon.online()
            site = Site(daemon.state_dir)
            async with chromium() as browser, listen(broker.settings, "ink/+/symbol") as client:
                delays = await result_delays(browser, site, client, "adaptive", options.drawings)
                report("result shown, after the engine's deadline", [delay for delay, _ in delays])
                delays = await result_delays(browser, site, client, "fixed", options.drawings)
                report("result shown, after pen-up plus a fixed wait", [delay - FIXED_WAIT_MS for _, delay in delays])

                for taught, symbols in zip([0, *options.symbols], options.symbols, strict=False):
                    async with open_library(Settings(broker={"url": broker.url}), direct=False) as library:
                        await library.import_({"examples": list(examples(taught, symbols))})
                    cold, warm, searches = await library_delays(browser, site)
                    report(f"library of {symbols} taught symbols, from opening the link", cold)
                    report(f"library of {symbols} taught symbols, from a tap on Library", warm)
                    report(f"library of {symbols} taught symbols, a search", searches)
        finally:
            daemon.kill()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--drawings", type=int, default=30)
    parser.add_argument("--symbols", type=int, nargs="*", default=[500, 4900], help="library sizes, rising")
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(parser.parse_args(), Path(scratch)))
