// Recent results. Each offers the next best names: one tap teaches the drawing under that name, or as nothing.

import { request } from "../store/connection.js";
import { attempt, closeSheet, openSheet, toast } from "../store/navigation.js";
import { isTeachable, outcomeOf } from "../store/outcomes.js";
import { query } from "../store/queries.js";
import { set, state } from "../store/store.js";
import { button, code, form, labelText } from "./controls.js";
import { h, remembered } from "./dom.js";
import { nameField } from "./names.js";
import { reachNote } from "./reach.js";
import { thumbnail } from "./thumbnail.js";

// What fits on one line.
const OFFERS = 2;
const CLOCK = new Intl.DateTimeFormat([], { hour: "numeric", minute: "2-digit" });

export function recentPanel() {
  const newest = state.recent[0]?.id;
  const shown = (list) => {
    if (list.dataset.newest !== newest) list.scrollTo(0, 0);
    list.dataset.newest = newest;
  };
  return h(
    "aside",
    { id: "recent", class: "panel" },
    h("h2", {}, "Recent"),
    newest
      ? h("ol", { id: "history", shown }, state.recent.map(entryView))
      : h("p", { class: "empty" }, "What you draw shows up here. If a result is wrong, tap the right name."),
    state.session && h("footer", {}, "Publishes on ", code(state.session.topic)),
  );
}

// Another page's drawing is known here only by its segments.
const pictureOf = remembered(({ ink, result }) =>
  thumbnail(ink.length ? ink : result.segments?.map((segment) => [segment.slice(0, 2), segment.slice(2, 4)])),
);

function entryView(entry) {
  const { tone, title, detail } = entry.outcome ?? outcomeOf(entry.result);
  const teachable = entry.result && isTeachable(entry.result);
  return h(
    "li",
    { key: entry.id, class: tone },
    pictureOf(entry),
    h("div", { class: "what" }, h("strong", {}, labelText(title)), h("small", {}, detail)),
    h("time", {}, CLOCK.format(entry.time)),
    teachable && h("div", { class: "corrections" }, entry.parts ? characters(entry) : corrections(entry)),
  );
}

const chip = (content, onclick, properties) => button(content, onclick, { class: "chip", ...properties });
const link = (content, onclick) => button(content, onclick, { class: "chip link" });

function corrections(drawing) {
  const lesson = lessonOf(drawing);
  if (lesson) return learnt(drawing, lesson);
  return [
    h("small", {}, "Was it"),
    offers(drawing, OFFERS, (label) => attempt(() => teach(drawing, { label }))),
    h(
      "span",
      { class: "links" },
      link("Other…", () => openSheet(naming, { drawing })),
      drawing.result.label !== null && link("This was nothing", () => attempt(() => teach(drawing, { nothing: true }))),
    ),
  ];
}

function offers({ result }, count, choose) {
  const others = result.candidates.filter(({ label }) => label !== result.label).slice(0, count);
  return others.map(({ label }) => chip(labelText(label), () => choose(label), { "aria-label": `It was ${label}` }));
}

// A text is corrected one character at a time.
function characters({ parts }) {
  const partChip = (drawing, index) => {
    // A point is known by its size and place, and can't be taught.
    if (drawing.result.label === ".") return ".";
    const lesson = lessonOf(drawing);
    const label = lesson ? (lesson.label ?? "∅") : (drawing.result.label ?? "?");
    return chip([drawing.ink.length > 0 && pictureOf(drawing), label], () => openSheet(naming, { drawing }), {
      class: `chip character ${lesson ? "good" : ""}`,
      "aria-label": `Correct character ${index + 1}, ${label}`,
    });
  };
  return [h("small", {}, "Correct"), parts.map(partChip)];
}

// What the drawing is an example of now, which may have been renamed or deleted since it was taught here.
function lessonOf({ lesson }) {
  if (!lesson) return null;
  const { value } = query("example", { example: lesson.example });
  return value ? value.found && { ...lesson, label: value.label } : lesson;
}

function learnt(drawing, { label, example, added }) {
  const undo = async () => {
    await request("delete", { example });
    set(drawing, { lesson: null });
  };
  return [
    h("small", { class: "learnt" }, "Learnt as ", label === null ? "nothing" : labelText(label)),
    added &&
      h(
        "span",
        { class: "links" },
        link("Undo", () => attempt(undo)),
      ),
    label !== null && reachNote(label),
  ];
}

async function teach(drawing, as) {
  // The daemon remembers a result only for a while; the page has its own ink for as long as it shows it.
  const ink = drawing.ink.length ? { strokes: drawing.ink } : { result: drawing.result.id };
  const { label, example, added, warning } = await request("teach", { ...as, ...ink });
  set(drawing, { lesson: { label, example, added } });
  if (warning) toast(`Learnt, but ${warning}`);
}

function naming(sheet) {
  const { drawing } = sheet;
  const lesson = lessonOf(drawing);
  const choose = (label) => attempt(() => teach(drawing, { label }).then(() => closeSheet(sheet)));
  const [name, hints] = nameField(sheet, { placeholder: "Old or new name", autofocus: true });
  return {
    className: "naming",
    title: "What was it?",
    body: [
      h("div", { class: "examples" }, h("div", {}, pictureOf(drawing))),
      h("div", { class: "corrections" }, lesson ? learnt(drawing, lesson) : offers(drawing, Infinity, choose)),
      !lesson && form("row", () => choose(sheet.name), name, h("button", { class: "primary" }, "Teach")),
      !lesson && hints,
    ],
  };
}
