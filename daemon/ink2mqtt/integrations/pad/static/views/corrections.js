// Each result offers the next best names: one tap teaches the daemon's ink of it under that name, or as nothing.

import { request } from "../store/connection.js";
import { attempt, closeSheet, openSheet, tell } from "../store/navigation.js";
import { isText } from "../store/outcomes.js";
import { query } from "../store/queries.js";
import { set, state } from "../store/store.js";
import { button, field, form, labelText, note } from "./controls.js";
import { h, remembered } from "./dom.js";
import { nameField } from "./names.js";
import { reachNote } from "./reach.js";
import { thumbnail } from "./thumbnail.js";

// What fits on one line.
const OFFERS = 2;
// Below this, a symbol is only the least unlike.
const LEAST_SCORE = 0.01;

// Until the history has a result, it is known here only by its segments.
export const pictureOf = remembered(({ ink, result }) =>
  thumbnail(ink ?? result.segments?.map((segment) => [segment.slice(0, 2), segment.slice(2, 4)])),
);

export const correctionsOf = (entry) =>
  isText(entry.result) && !lessonOf(entry) ? retyping(entry) : corrections(entry);

const chip = (content, onclick, properties) => button(content, onclick, { class: "chip", ...properties });
const link = (content, onclick) => button(content, onclick, { class: "chip link" });

function corrections(drawing) {
  const lesson = lessonOf(drawing);
  if (lesson) return learnt(drawing, lesson);
  if (state.lessons[drawing.id]?.text) return retyping(drawing);
  const { label, suggestion } = drawing.result;
  const choose = (chosen) => attempt(() => teach(drawing, { label: chosen }));
  const others = offers(drawing, OFFERS, choose);
  const otherwise = suggestion || others.length ? "Other…" : label === null ? "Teach it…" : "Correct it…";
  return [
    suggestion
      ? note(
          "guess",
          ["It was drawn again as ", h("strong", {}, labelText(suggestion))],
          chip("Learn it", () => choose(suggestion), { "aria-label": `Learn it as ${suggestion}` }),
        )
      : others.length > 0 && [h("small", {}, "Was it"), others],
    h(
      "span",
      { class: "links" },
      link(otherwise, () => openSheet(naming, { drawing })),
      label !== null && link("This was nothing", () => attempt(() => teach(drawing, { nothing: true }))),
      label === null &&
        state.tablet?.takes &&
        link("It was writing…", () => openSheet(retypingSheet, { entry: drawing })),
    ),
  ];
}

function offers({ result }, count, choose) {
  const others = result.candidates.filter(({ label, score }) => label !== result.label && score >= LEAST_SCORE);
  const offer = ({ label }) => chip(labelText(label), () => choose(label), { "aria-label": `It was ${label}` });
  return others.slice(0, count).map(offer);
}

// A text is corrected by typing all of it.
function retyping(entry) {
  const lesson = state.lessons[entry.id];
  if (!lesson?.text)
    return h(
      "span",
      { class: "links" },
      link("Retype…", () => openSheet(retypingSheet, { entry })),
    );
  async function undo() {
    for (const example of lesson.ids) await request("delete", { example });
    await request("words", { remove: lesson.words });
    set(state.lessons, { [entry.id]: null });
  }
  return [
    h("small", { class: "learnt" }, "Learnt as ", labelText(lesson.text)),
    h(
      "span",
      { class: "links" },
      link("Undo", () => attempt(undo)),
    ),
  ];
}

function retypingSheet(sheet) {
  const { entry } = sheet;
  const value = entry.result.text ?? entry.result.guess;
  async function correct() {
    const lesson = await request("correct", { result: entry.id, text: sheet.text ?? value });
    set(state.lessons, { [entry.id]: lesson });
    closeSheet(sheet);
    if (lesson.warning) tell(`Note: ${lesson.warning}.`);
  }
  const text = field(sheet, "text", "Text", { value, required: true, autofocus: true });
  return {
    className: "naming",
    title: "What does it say?",
    body: [
      h("div", { class: "examples" }, h("div", {}, pictureOf(entry))),
      form("row", () => attempt(correct), text, h("button", { class: "primary" }, "Learn")),
      h("small", {}, "This helps next time. Nothing is sent now."),
      link("It was a symbol…", () => openSheet(naming, { drawing: entry })),
    ],
  };
}

// What the drawing is an example of now, which may have been renamed or deleted since it was taught.
function lessonOf({ result }) {
  const lesson = state.lessons[result.id] ?? (result.taught && { ...result.taught, added: true });
  if (!lesson?.example) return null;
  const { value } = query("example", { example: lesson.example });
  return value ? value.found && { ...lesson, label: value.label } : lesson;
}

function learnt({ result }, { label, example, added }) {
  const undo = link("Undo", () => attempt(() => request("delete", { example })));
  return [
    h("small", { class: "learnt" }, "Learnt as ", label === null ? "nothing" : labelText(label)),
    added && h("span", { class: "links" }, undo),
    label !== null && result.tablet === state.session.tablet && reachNote(label),
  ];
}

async function teach({ result }, as, then) {
  const { label, example, added, warning } = await request("teach", { ...as, result: result.id });
  set(state.lessons, { [result.id]: { label, example, added } });
  then?.();
  if (warning) tell(`Learnt, but ${warning}`);
}

function naming(sheet) {
  const { drawing } = sheet;
  const lesson = lessonOf(drawing);
  const choose = (label) => attempt(() => teach(drawing, { label }, () => closeSheet(sheet)));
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
