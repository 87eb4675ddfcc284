// A canvas to draw on. It follows the pointer, paints the ink at the screen's own density, and tells its handler of
// down(points, byPen), move(points), up(points), cancel(why) and resized(). Ink is `pending` until settle() gives it a
// colour and lets it fade, or remove() takes it away.

import { followPointer } from "./pointer.js";

// Settled ink stays long enough to be compared with its result.
const LINGER_MS = 1800;
const FADE_MS = 400;

class Stroke {
  points = [];
  finished = false;
  // A disc at each point and a band between neighbours, all wound the same way, so that one fill paints it evenly.
  outline = new Path2D();
  #radius = 0;

  extend(points) {
    for (const point of points) {
      const [x, y, , pressure] = point;
      const wanted = 0.9 + 3 * pressure;
      const previous = this.points.at(-1);
      const radius = previous ? (2 * this.#radius + wanted) / 3 : wanted;
      if (previous) this.#band(previous, this.#radius, point, radius);
      this.outline.moveTo(x + radius, y);
      this.outline.arc(x, y, radius, 0, 2 * Math.PI);
      this.points.push(point);
      this.#radius = radius;
    }
  }

  #band([x0, y0], r0, [x1, y1], r1) {
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (!length) return;
    const [nx, ny] = [(y1 - y0) / length, (x0 - x1) / length];
    this.outline.moveTo(x0 + nx * r0, y0 + ny * r0);
    this.outline.lineTo(x1 + nx * r1, y1 + ny * r1);
    this.outline.lineTo(x1 - nx * r1, y1 - ny * r1);
    this.outline.lineTo(x0 - nx * r0, y0 - ny * r0);
  }
}

export class Surface {
  canvas = document.createElement("canvas");
  pending = [];
  size = [0, 0];
  #segments = [];
  #settled = [];
  #frame = null;
  #timer = null;
  #handler;
  #releasePointer;

  constructor(name, handler) {
    const { canvas } = this;
    canvas.setAttribute("aria-label", name);
    this.#handler = handler;
    const extend = (step) => (points, byPen) => {
      if (step === "down") {
        // The pen can land on a canvas that has just been shown, before the observer has reported its size.
        if (!this.pending.length) this.#measure();
        this.pending.push(new Stroke());
      }
      const stroke = this.pending.at(-1);
      stroke.extend(points);
      stroke.finished = step === "up";
      handler[step](points, byPen);
      this.#repaint();
    };
    this.#releasePointer = followPointer(canvas, {
      down: extend("down"),
      move: extend("move"),
      up: extend("up"),
      cancel: handler.cancel,
    });
    new ResizeObserver(() => this.#measure()).observe(canvas);
  }

  get penDown() {
    return this.pending.at(-1)?.finished === false;
  }

  showSegments(segments) {
    this.#segments = segments;
    this.#repaint();
  }

  // `tone` names a colour of the style sheet.
  settle(strokes, tone, segments = []) {
    this.#settled.push({ strokes, tone, segments, at: performance.now() });
    this.remove(strokes);
  }

  remove(strokes) {
    if (this.penDown && strokes.includes(this.pending.at(-1))) this.#releasePointer();
    this.pending = this.pending.filter((stroke) => !strokes.includes(stroke));
    this.showSegments([]);
  }

  clearSettled() {
    this.#settled = [];
    this.#repaint();
  }

  // Turning the device moves the coordinates under the pen, so ink from before can't be joined to ink from after.
  #measure() {
    const size = [this.canvas.clientWidth, this.canvas.clientHeight];
    const hidden = size.includes(0);
    if (hidden || size.every((side, axis) => side === this.size[axis])) return;
    this.size = size;
    this.clearSettled();
    this.#handler.resized();
  }

  #repaint() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      this.#paint(performance.now());
    });
  }

  #paint(now) {
    const { canvas } = this;
    // Read at each frame: the density changes when a window is zoomed or moved to another screen.
    const [width, height] = this.size.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, ...this.size);

    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    this.#settled = this.#settled.filter(({ at }) => now - at < LINGER_MS + FADE_MS);
    for (const { strokes, tone, segments, at } of this.#settled) {
      const opacity = Math.min(1, (LINGER_MS + FADE_MS - (now - at)) / FADE_MS);
      paintInk(context, colour, { strokes, tone, segments, opacity });
    }
    paintInk(context, colour, { strokes: this.pending, tone: "text", segments: this.#segments, opacity: 1 });

    clearTimeout(this.#timer);
    if (this.#settled.length) this.#timer = setTimeout(() => this.#repaint(), this.#settled[0].at + LINGER_MS - now);
  }
}

// Segments lie under the ink as pale bands, with a ring at each end.
function paintInk(context, colour, { strokes, tone, segments, opacity }) {
  const bands = new Path2D();
  const rings = new Path2D();
  for (const [x0, y0, x1, y1] of segments) {
    bands.moveTo(x0, y0);
    bands.lineTo(x1, y1);
    for (const [x, y] of [
      [x0, y0],
      [x1, y1],
    ]) {
      rings.moveTo(x + 4.5, y);
      rings.arc(x, y, 4.5, 0, 2 * Math.PI);
    }
  }
  const strokeStyle = colour(tone === "text" ? "accent" : tone);
  Object.assign(context, { globalAlpha: 0.15 * opacity, strokeStyle, lineWidth: 18, lineCap: "round" });
  context.stroke(bands);

  Object.assign(context, { globalAlpha: opacity, fillStyle: colour(tone) });
  for (const stroke of strokes) context.fill(stroke.outline);

  Object.assign(context, { fillStyle: colour("card"), lineWidth: 2 });
  context.fill(rings);
  context.stroke(rings);
}
