// Strokes as a small picture: centred, with their proportions kept.

import { picture } from "./dom.js";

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

export function thumbnail(strokes) {
  const [left, top, right, bottom] = bounds(strokes.flat());
  const scale = 76 / (Math.max(right - left, bottom - top) || 1);
  const place = ([x, y]) =>
    `${(50 + (x - (left + right) / 2) * scale).toFixed(1)} ${(50 + (y - (top + bottom) / 2) * scale).toFixed(1)}`;
  // The closing "h0" makes a stroke of one point a dot.
  const svg = picture(
    "thumbnail",
    "0 0 100 100",
    strokes.map((stroke) => `M${stroke.map(place).join(" ")}h0`).join(""),
  );
  // A spot where the pen starts: nothing else tells a swipe to the left from one to the right.
  if (strokes.length) {
    const start = svg.appendChild(svg.firstChild.cloneNode());
    start.setAttribute("class", "start");
    start.setAttribute("d", `M${place(strokes[0][0])}h0`);
  }
  return svg;
}
