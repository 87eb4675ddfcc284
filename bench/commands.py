"""Every command that takes ink, from its start to its end, on an input and on ten times as much.

python bench/commands.py [FILE...] [--examples 500]
"""

import argparse
import asyncio
import os
import subprocess
import time

from library import labelled_ink
from rig import INK2MQTT, rig

from ink2mqtt.formats import Drawing, write_drawings
from ink2mqtt.formats.svg_writer import fit

# In this order: the import fills the library that the rest use. {0} is a folder.
COMMANDS = [
    "convert {0}/ink.jsonl",
    "convert {0}/ink.jsonl -o {0}/ink.inkml",
    "convert {0}/ink.jsonl -o {0}/ink.svg",
    "convert {0}/ink.inkml",
    "convert {0}/ink.svg",
    "symbols import {0}/ink.jsonl --state-dir {0}/stopped",
    "symbols list --state-dir {0}/stopped",
    "recognize {0}/one.jsonl --state-dir {0}/stopped",
    "symbols import {0}/ink.jsonl",
    "symbols list",
    "symbols show -o {0}/page.html",
    "symbols export",
    "teach new {0}/one.jsonl",
    "symbols rename new newer",
    "symbols confusions newer",
    "symbols delete newer",
    "symbols undo",
    "teach --nothing {0}/one.jsonl",
    "symbols disable newer",
    "tablet hall --eager",
    "forget hall",
    "backup {0}/ink.zip --state-dir {0}/stopped",
    "restore {0}/ink.zip --state-dir {0}/restored",
    "recognize {0}/one.jsonl",
    "recognize {0}/ink.jsonl",
    "eval {0}/ink.jsonl -o {0}/page.html",
    "eval",
    "recognize {0}/page.jsonl --mode sketch -o {0}/page.svg --state-dir {0}/empty",
    "symbols pack digits on --state-dir {0}/empty",
    "recognize {0}/ink.jsonl --state-dir {0}/empty",
    "replay {0}/ink.jsonl --speed 1000 --gap 0 --commit",
]


def page_of(drawings):
    """Side by side, in rows of twenty."""
    strokes = []
    for place, drawing in enumerate(drawings):
        scale, dx, dy = fit(drawing.strokes, 100)
        dx, dy = dx + 150 * (place % 20), dy + 150 * (place // 20)
        strokes += [[[x * scale + dx, y * scale + dy] for x, y, *_ in stroke] for stroke in drawing.strokes]
    return Drawing(None, strokes)


async def seconds(drawings):
    async with rig() as setup:
        folder = setup.broker.folder
        write_drawings(folder / "ink.jsonl", drawings)
        write_drawings(folder / "one.jsonl", drawings[:1])
        write_drawings(folder / "page.jsonl", [page_of(drawings[::10])])
        (folder / "cli.toml").write_text(f'[broker]\nurl = "{setup.broker.url}"\n')
        return [
            await asyncio.to_thread(run, command.format(folder).split(), folder / "cli.toml") for command in COMMANDS
        ]


def run(words, config):
    began, before = time.perf_counter(), os.times()
    done = subprocess.run([*INK2MQTT, *words], env={"INK2MQTT_CONFIG": str(config)}, input=b"", capture_output=True)
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--examples", type=int, default=500)
    arguments = parser.parse_args()
    ink = labelled_ink(arguments.files, 10 * arguments.examples)
    small, large = asyncio.run(seconds(ink[::10])), asyncio.run(seconds(ink))
    print(
        f"{'seconds (and its own on the processor), with this many drawings':75}{arguments.examples:16,}{len(ink):16,}"
    )
    for command, *times in zip(COMMANDS, small, large, strict=True):
        print(f"{command.replace('{0}/', ''):75}" + "".join(f"{wall:8.2f} ({cpu:5.2f})" for wall, cpu in times))
