// How often a symbol fired and was nearly missed, day by day: on each tablet, or for each symbol of one tablet.

import { counts } from "../store/history.js";
import { button, labelText } from "./controls.js";
import { h } from "./dom.js";
import { openHistory } from "./recent.js";

// The busiest. The others are in the history all the same.
const ROWS = 12;
const [BAR, GAP, HEIGHT] = [6, 2, 24];

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// `filter` is { label } or { tablet }.
export function usage(filter) {
  const found = counts(filter);
  if (!found) return null;
  const shown = found.counts.slice(0, ROWS);
  const most = Math.max(...shown.flatMap(({ fired, near_misses: missed }) => fired.map((n, day) => n + missed[day])));
  function row(tally) {
    const { tablet, label } = tally;
    const [fired, missed] = [sum(tally.fired), sum(tally.near_misses)];
    const content = [
      h("strong", {}, labelText(filter.label ? tablet : label)),
      chart(tally, most),
      h(
        "small",
        {},
        `${fired} fired`,
        missed > 0 && h("span", { class: "missed" }, `${missed} near ${missed > 1 ? "misses" : "miss"}`),
      ),
    ];
    return button(content, () => openHistory({ tablet, label }), { key: `${tablet}/${label}`, class: "tally" });
  }
  const others = found.counts.length + found.more - shown.length;
  return h(
    "section",
    { class: "usage" },
    h(
      "header",
      {},
      h(
        "div",
        {},
        h("strong", {}, "Use"),
        h("small", {}, shown.length ? "A bar for each day, up to today" : "None lately"),
      ),
      button("History", () => openHistory(filter)),
    ),
    shown.map(row),
    others > 0 && h("small", {}, `and ${others} more`),
  );
}

function chart({ fired, near_misses: missed }, most) {
  // One drawing shows, however busy the other days were.
  const height = (count) => count && Math.max(1.5, (count / most) * (HEIGHT - 2));
  const bars = (heights, below = []) =>
    heights
      .map((up, day) => (up ? `M${day * (BAR + GAP)} ${HEIGHT - (below[day] ?? 0)}h${BAR}v${-up}h${-BAR}z` : ""))
      .join("");
  return h(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${fired.length * (BAR + GAP) - GAP} ${HEIGHT}`,
      preserveAspectRatio: "none",
      "aria-hidden": true,
    },
    h("path", { class: "days", d: bars(fired.map(() => 1)) }),
    h("path", { class: "fired", d: bars(fired.map(height)) }),
    h("path", { class: "missed", d: bars(missed.map(height), fired.map(height)) }),
  );
}
