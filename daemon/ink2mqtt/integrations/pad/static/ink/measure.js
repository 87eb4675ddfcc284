// Sizes of ink. A point is [x, y, t, pressure], and a box [left, top, right, bottom].

export function bounds(points) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return [left, top, right, bottom];
}

export const extent = ([left, top, right, bottom]) => Math.max(right - left, bottom - top);

export const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

// Longer than most pauses within a drawing, and shorter than one in which the hand starts again.
const BETWEEN_DRAWINGS_MS = 500;
// Few people pause this long within a drawing.
const SURELY_BETWEEN_MS = 1000;
// Two tries at one symbol differ by less than this share of their size.
const ALIKE = 0.4;

// The strokes cut at their longest pauses, if that may give several tries at one symbol; or else null.
export function repeatsIn(strokes) {
  const pauses = strokes.map((stroke, index) => (index ? stroke[0][2] - strokes[index - 1].at(-1)[2] : Infinity));
  function cutAt(least) {
    const starts = pauses.flatMap((pause, index) => (pause >= least ? [index] : []));
    return starts.map((start, index) => strokes.slice(start, starts[index + 1]));
  }
  function areAlike(parts) {
    const [first, ...others] = parts.map(outlineOf);
    return others.every((other) => other.every((value, n) => Math.abs(value - first[n]) < ALIKE * Math.max(1, value)));
  }
  const long = pauses.slice(1).filter((pause) => pause >= BETWEEN_DRAWINGS_MS);
  const alike = long
    .sort((a, b) => a - b)
    .map(cutAt)
    .find(areAlike);
  return alike ?? (long.at(-1) >= SURELY_BETWEEN_MS ? cutAt(SURELY_BETWEEN_MS) : null);
}

// Width, height and length, each as a share of the longer side.
function outlineOf(strokes) {
  const box = bounds(strokes.flat());
  const side = extent(box) || 1;
  const steps = strokes.flatMap((stroke) => stroke.slice(1).map((point, index) => distance(stroke[index], point)));
  return [box[2] - box[0], box[3] - box[1], steps.reduce((sum, step) => sum + step, 0)].map((value) => value / side);
}
