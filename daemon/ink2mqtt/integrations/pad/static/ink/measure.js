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
// Two tries at one symbol differ by less than this share of their size.
const ALIKE = 0.4;

// The strokes cut at their pauses, if that gives several drawings of about one shape; or else null.
export function repeatsIn(strokes) {
  const parts = [];
  strokes.forEach((stroke, index) => {
    if (index && stroke[0][2] - strokes[index - 1].at(-1)[2] < BETWEEN_DRAWINGS_MS) parts.at(-1).push(stroke);
    else parts.push([stroke]);
  });
  const [first, ...others] = parts.map(outlineOf);
  const alike = (other) => other.every((value, index) => Math.abs(value - first[index]) < ALIKE * Math.max(1, value));
  return others.length && others.every(alike) ? parts : null;
}

// Width, height and length, each as a share of the longer side.
function outlineOf(strokes) {
  const box = bounds(strokes.flat());
  const side = extent(box) || 1;
  const steps = strokes.flatMap((stroke) => stroke.slice(1).map((point, index) => distance(stroke[index], point)));
  return [box[2] - box[0], box[3] - box[1], steps.reduce((sum, step) => sum + step, 0)].map((value) => value / side);
}
