// The strokes that the page has sent, and which of them a result is about.
//
// A result numbers its strokes from when the daemon met the tablet, which the page doesn't know. But the numbers say
// how the strokes are spaced in the order of drawing, and of all groups so spaced one fits the result's box.

import { bounds, extent } from "./measure.js";

// More than a drawing can have.
const STROKES = 400;
// Cleaning takes a little off the ends of the ink. Ink that is further off than this is another page's.
const SLACK = 0.2;
const SLACK_PX = 8;

export class Ledger {
  #strokes = [];
  #corners = new WeakMap();

  add(stroke) {
    this.#strokes = [...this.#strokes.slice(1 - STROKES), stroke];
  }

  // Strokes that are `pending` need not fit well: nobody else can be drawing, and the settings may turn the ink.
  find({ strokes: numbers, bbox }, pending) {
    if (!numbers?.length || !bbox) return [];
    let best = { misfit: Infinity, group: [] };
    for (let first = 0; first < this.#strokes.length; first++) {
      const group = numbers.map((number) => this.#strokes[first + number - numbers[0]]);
      if (group.includes(undefined)) continue;
      const box = bounds(group.flatMap((stroke) => this.#cornersOf(stroke)));
      const awaited = group.every((stroke) => pending.includes(stroke));
      // Of two that fit alike, it is the one that waits.
      const misfit = Math.max(...box.map((side, index) => Math.abs(side - bbox[index]))) + (awaited ? 0 : SLACK_PX / 2);
      if (misfit < best.misfit && (awaited || misfit < SLACK * extent(bbox) + SLACK_PX)) best = { misfit, group };
    }
    return best.group;
  }

  #cornersOf(stroke) {
    if (this.#corners.has(stroke)) return this.#corners.get(stroke);
    const box = bounds(stroke.points);
    const corners = [box.slice(0, 2), box.slice(2)];
    if (stroke.finished) this.#corners.set(stroke, corners);
    return corners;
  }
}
