// Strokes as a small picture: centred, with their proportions kept.

import { bounds, extent } from "../ink/measure.js";
import { picture } from "./controls.js";
import { h, remembered } from "./dom.js";

// The closing "h0" makes a stroke of one point a dot.
export const pathOf = (points) => `M${points.map(([x, y]) => `${x} ${y}`).join(" ")}h0`;

const BLANK = picture("thumbnail", "0 0 100 100");

const drawn = remembered((strokes) => {
  const box = bounds(strokes.flat());
  const scale = 76 / (extent(box) || 1);
  const place = ([x, y]) => [50 + (x - (box[0] + box[2]) / 2) * scale, 50 + (y - (box[1] + box[3]) / 2) * scale];
  return picture(
    "thumbnail",
    "0 0 100 100",
    h("path", { d: strokes.map((stroke) => pathOf(stroke.map(place))).join("") }),
    // A spot where the pen starts: nothing else tells a swipe to the left from one to the right.
    h("path", { class: "start", d: pathOf([place(strokes[0][0])]) }),
  );
});

export const thumbnail = (strokes) => (strokes?.length ? drawn(strokes) : BLANK);
