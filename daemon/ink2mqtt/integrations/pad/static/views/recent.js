// Lists of results: this tablet's beside the canvas, and any other choice of them in a sheet.

import { recent, results } from "../store/history.js";
import { closeSheet, openSheet } from "../store/navigation.js";
import { isTeachable, outcomeOf } from "../store/outcomes.js";
import { state } from "../store/store.js";
import { button, code, labelText, moreButton, note, waiting } from "./controls.js";
import { correctionsOf, pictureOf } from "./corrections.js";
import { h } from "./dom.js";
import { openReshaping, shapeWith } from "./sketch.js";

const CLOCK = new Intl.DateTimeFormat([], { hour: "numeric", minute: "2-digit" });
const DAY = new Intl.DateTimeFormat([], { day: "numeric", month: "short" });

export function recentPanel() {
  const { entries, more } = recent();
  const newest = entries[0]?.id;
  const shown = (list) => {
    if (list.dataset.newest !== newest) list.scrollTo(0, 0);
    list.dataset.newest = newest;
  };
  return h(
    "aside",
    { id: "recent", class: "panel" },
    h("h2", {}, "Recent"),
    newest
      ? h("ol", { id: "history", class: "results", shown }, rows(entries, more, false))
      : h("p", { class: "empty" }, "What you draw shows up here. If a result is wrong, tap the right name."),
    state.session && h("footer", {}, "Publishes on ", code(state.session.topic)),
  );
}

// `filter` may name a tablet, a label or both.
export function openHistory(filter) {
  const { tablet, label } = filter;
  openSheet((sheet) => {
    const { entries, more, error } = results({ ...filter, near_misses: true });
    let list = error ? note("bad", error.message) : waiting();
    if (entries?.length) list = h("ol", { class: "results" }, rows(entries, more, !tablet));
    else if (entries) list = h("p", { class: "empty" }, "Nothing yet.");
    const done = button("Done", () => closeSheet(sheet), { class: "primary" });
    return {
      className: "symbol",
      title: ["History", label && [" of ", labelText(label)], tablet && [label ? " on " : " of ", labelText(tablet)]],
      body: [list, h("footer", {}, done)],
    };
  });
}

function rows(entries, more, named) {
  const older = more && h("li", { key: "more", class: "older" }, moreButton("Show older", more, ".results", "li"));
  return [entries.map((entry) => row(entry, named)), older];
}

function row(entry, named) {
  const { result, time } = entry;
  const { tone, title, detail } = entry.outcome ?? outcomeOf(result);
  const corrections =
    result?.mode === "sketch" ? reshaping(result) : result && isTeachable(result) && correctionsOf(entry);
  const today = new Date(time).toDateString() === new Date().toDateString();
  return h(
    "li",
    { key: entry.id, class: tone },
    pictureOf(entry),
    h(
      "div",
      { class: "what" },
      h("strong", {}, labelText(title)),
      h("small", {}, detail, named && [", on ", labelText(result.tablet)]),
    ),
    h("time", {}, !today && [DAY.format(time), h("br")], CLOCK.format(time)),
    corrections && h("div", { class: "corrections" }, corrections),
  );
}

// A shape of a sketch is changed on its page, which teaches nothing.
function reshaping({ tablet, strokes, bbox }) {
  const shown = tablet === state.session.tablet && String(shapeWith(strokes[0])?.bbox) === String(bbox);
  return shown && button("Change it…", () => openReshaping(strokes[0]));
}
