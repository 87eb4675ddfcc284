"""Real people's ink through a real broker and daemon. Takes a labelled file that has writers, such as mmg.

python bench/end_to_end.py replay FILE    20 tablets replay stars and crosses, against the built-in symbols
python bench/end_to_end.py teach FILE     for each symbol: teach three examples, kill -9, restart, recognise
"""

import argparse
import asyncio
import itertools
import random
from pathlib import Path

from rig import listen, rig, until

from ink2mqtt.formats import read_drawings
from ink2mqtt.system import clock
from ink2mqtt.tools.load.scripts import write_script
from inkmatch import InkStream, Recognizer

TABLETS = 20
GAP_MS = 2000


async def replay(drawings, args):
    truth = dict(pair.split("=") for pair in args.builtin)
    drawings = [drawing for drawing in drawings if drawing.label in truth]
    random.Random(0).shuffle(drawings)

    recognizer, shares = Recognizer.starter(), [drawings[n::TABLETS] for n in range(TABLETS)]
    scripts = [write_script(iter(own), _length_ms(own), GAP_MS, InkStream(recognizer)) for own in shares]

    async def play(tablet, own, script):
        """Returns how many drawings came out right, and whether all came out as they do offline."""
        now, right = 0, 0
        topics = [f"ink/{tablet}/{kind}" for kind in ("symbol", "rejected")]
        began = clock.now_ms()
        for at, payload in zip(script.times, script.payloads, strict=True):
            await asyncio.sleep((began + at - clock.now_ms()) / 1000)
            client.send(f"ink/{tablet}/pen", payload)
        await asyncio.sleep(GAP_MS / 1000 + 1)
        got = sorted((tuple(each["strokes"]), each["label"]) for topic in topics for each in client.seen(topic))
        same = got == sorted((each.strokes, each.label) for each in script.expected)
        for drawing in own:
            strokes = tuple(range(now, now := now + len(drawing.strokes)))
            right += (strokes, truth[drawing.label]) in got
        return right, same

    async with rig() as setup, listen(setup.broker.settings, "ink/+/symbol", "ink/+/rejected") as client:
        scores = await asyncio.gather(*(play(f"t{n}", shares[n], scripts[n]) for n in range(TABLETS)))
    right, same = map(sum, zip(*scores, strict=True))
    print(f"{same} of {TABLETS} tablets got the engine's offline results")
    print(f"{right} of {len(drawings)} drawings right: {right / len(drawings):.1%}")


def _length_ms(drawings):
    """A time that `write_script` passes with the last of these drawings."""
    stream = InkStream(Recognizer())
    return sum(write_script(iter([each]), 1, 0, stream).times[-1] + GAP_MS for each in drawings) - 1


async def teach(drawings, args):
    """One writer teaches one new symbol beside the built-in ones. Every other writer's drawings of it are sent."""
    chance, right, total = random.Random(0), 0, 0
    like_builtin = {pair.split("=")[0] for pair in args.builtin}
    async with (
        rig() as setup,
        listen(setup.broker.settings, "ink/+/symbol", "ink/+/rejected", "ink/bridge/#") as client,
    ):
        for label in sorted({drawing.label for drawing in drawings} - like_builtin):
            own = [drawing for drawing in drawings if drawing.label == label]
            writers = sorted({drawing.writer for drawing in own})
            teacher = chance.choice([each for each in writers if sum(drawing.writer == each for drawing in own) >= 3])
            for drawing in chance.sample([drawing for drawing in own if drawing.writer == teacher], 3):
                assert (await client.request("teach", label=label, strokes=drawing.strokes))["status"] == "ok"
            setup.daemon.kill()
            setup.daemon.start()
            await setup.daemon.online()
            others = [drawing for drawing in own if drawing.writer != teacher]
            client.payloads.clear()
            for number, drawing in enumerate(others):
                await client.draw(f"t{number}", drawing.strokes)
                await until(lambda n=number: client.seen(f"ink/t{n}/symbol") or client.seen(f"ink/t{n}/rejected"))
            await client.request("delete", label=label)
            labels = [[each["label"] for each in client.seen(f"ink/t{n}/symbol")] for n in range(len(others))]
            right, total = right + labels.count([label]), total + len(others)
            instead = sorted(set(itertools.chain(*labels)) - {label})
            print(f"{label:20} {labels.count([label]) / len(others):6.1%} of {len(others)}", *instead)
    print(f"{'all':20} {right / total:6.1%} of {total}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["replay", "teach"])
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--builtin", nargs="+", required=True, metavar="LABEL=BUILTIN", help="the file's names for built-in symbols"
    )
    arguments = parser.parse_args()
    asyncio.run({"replay": replay, "teach": teach}[arguments.task](list(read_drawings(arguments.file)), arguments))
