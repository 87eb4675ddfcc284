// The page of a sketch. Its strokes stay for good, and a shape covers those that it was found in.

import { set, state } from "./store.js";

// Hours of writing. Beyond it the oldest ink goes, before the browser slows down.
const MAX_STROKES = 5000;

// The page's copy of each stroke that was drawn since the page was loaded.
const kept = new WeakMap();

export const inSketch = () => state.tablet?.mode === "sketch";

function keep(strokes) {
  const page = state.sketch.strokes;
  for (const stroke of strokes.filter((each) => !kept.has(each))) {
    kept.set(stroke, { id: (page.at(-1)?.id ?? 0) + 1, points: stroke.points.map(([x, y]) => [x, y]) });
    page.push(kept.get(stroke));
  }
  page.splice(0, page.length - MAX_STROKES);
  return strokes.map((stroke) => kept.get(stroke).id);
}

// Without a result, the strokes stay as they were drawn.
export function addToSketch(strokes, { id, label = null, geometry, bbox, replaces = [] } = {}) {
  const ids = keep(strokes);
  const oldest = state.sketch.strokes[0]?.id;
  const shapes = state.sketch.shapes.filter((shape) => !replaces.includes(shape.id) && shape.strokes[0] >= oldest);
  if (label !== null && ids.length) shapes.push({ id, label, outline: geometry?.outline, bbox, strokes: ids });
  set(state.sketch, { shapes });
}

export const emptySketch = () => set(state, { sketch: { strokes: [], shapes: [] } });
