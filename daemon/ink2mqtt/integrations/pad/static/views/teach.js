// Teaching: draw a symbol three times and name it. The ink stays in the page until it is saved, so it triggers nothing.
// Its steps are drawing, a warning if the drawings are like another symbol, and the outcome.

import { bounds, extent, repeatsIn } from "../ink/measure.js";
import { PAUSE_MS } from "../ink/sender.js";
import { Surface } from "../ink/surface.js";
import { request } from "../store/connection.js";
import { attempt, closeSheet, goTo, openSheet } from "../store/navigation.js";
import { library } from "../store/queries.js";
import { set } from "../store/store.js";
import { confusionNote } from "./confusions.js";
import { button, form, icon, labelText, note, plural } from "./controls.js";
import { h } from "./dom.js";
import { openCounterExamples } from "./examples.js";
import { nameField } from "./names.js";
import { reachNote } from "./reach.js";
import { ask } from "./sheets.js";
import { thumbnail } from "./thumbnail.js";

const DRAWINGS = 3;
const PROMPTS = ["Draw it", "Draw it again", "Once more", "That's three. Tap one to redraw it."];
// Half a fingertip: a tap that slid, and no drawing.
const SLIP_PX = 20;

export function openTeacher(name = "") {
  const sheet = openSheet(teacherSheet, { name, title: name ? "Add examples" : "Teach a symbol", drawings: [] });
  const interrupted = () => {
    if (!sheet.surface.pending.length) return;
    takeInk(sheet);
    set(sheet, { trouble: "That drawing was interrupted. Draw it again." });
  };
  sheet.surface = new Surface("Surface for teaching", {
    down() {
      clearTimeout(sheet.pause);
      // Safari leaves the keyboard up when the canvas is touched.
      sheet.surface.canvas.closest("dialog").focus();
      set(sheet, { pause: null, trouble: null });
    },
    move() {},
    up: () => set(sheet, { pause: setTimeout(() => keepDrawing(sheet), PAUSE_MS) }),
    cancel: interrupted,
    // The canvas keeps its place, so only a stroke that is under way is spoilt.
    resized: () => sheet.surface.penDown && interrupted(),
  });
  const count = () => sheet.drawings.length + Math.sign(sheet.surface.pending.length);
  sheet.unsaved = () => !sheet.taught && count() > 0;
  sheet.leave = () => {
    const words = () => {
      const saving = sheet.busy || sheet.taught;
      return [
        `Discard ${plural(count(), "drawing")}?`,
        saving ? "That takes the Save back." : "Nothing has been saved yet.",
      ];
    };
    if (sheet.unsaved()) ask(words, { yes: "Discard", no: "Keep", danger: true }, () => discard(sheet));
    else closeSheet(sheet);
  };
}

// A Save may be under way, or have ended while the question was open.
function discard(sheet) {
  sheet.discarded = true;
  closeSheet(sheet);
  if (sheet.taught) attempt(() => takeBack(sheet.taught));
}

const takeBack = ({ ids, added }) => added && request("delete", { examples: ids });

function takeInk(sheet) {
  const strokes = sheet.surface.pending.map((stroke) => stroke.points);
  sheet.surface.remove(sheet.surface.pending);
  clearTimeout(sheet.pause);
  set(sheet, { pause: null });
  return strokes;
}

function keepDrawing(sheet) {
  const strokes = takeInk(sheet);
  if (!strokes.length) return;
  if (extent(bounds(strokes.flat())) < SLIP_PX) return set(sheet, { trouble: "That was too small. Draw it larger." });
  sheet.drawings.push(strokes);
  set(sheet, { repeats: sheet.inParts ? null : repeatsIn(strokes), problem: null });
}

function teacherSheet(sheet) {
  if (sheet.taught) return outcomeStep(sheet);
  return sheet.rivals ? warningStep(sheet) : drawingStep(sheet);
}

function drawingStep(sheet) {
  const { drawings, surface, repeats } = sheet;
  const inked = surface.pending.length > 0;
  const full = drawings.length >= DRAWINGS;
  const [name, hints] = nameField(sheet, { placeholder: "Name, such as lights_off" });
  const prompt = !inked && !repeats && (sheet.trouble ?? PROMPTS[Math.min(drawings.length, DRAWINGS)]);
  const body = form(
    "teaching",
    () => save(sheet),
    h("div", { class: "name" }, name, hints),
    h(
      "div",
      { class: full || repeats ? "paper full" : "paper" },
      surface.canvas,
      h("div", { class: "prompt", role: "status" }, prompt, repeats && repeatsQuestion(sheet)),
    ),
    h(
      "footer",
      {},
      h(
        "div",
        { class: "slots" },
        Array.from({ length: Math.max(DRAWINGS, drawings.length) }, (_, n) => slot(sheet, n)),
      ),
      button("Next", () => keepDrawing(sheet), { idle: !inked }),
      h("button", { class: "primary", "aria-disabled": Boolean(sheet.busy) || !sheet.unsaved() }, "Save"),
    ),
  );
  return { className: "teacher", title: sheet.title, body };
}

function repeatsQuestion(sheet) {
  const { drawings, repeats } = sheet;
  const split = () => set(sheet, { drawings: [...drawings.slice(0, -1), ...repeats], repeats: null });
  return note(
    "warn",
    `Was that ${repeats.length} drawings, one after the other?`,
    button("No, one", () => set(sheet, { repeats: null, inParts: true })),
    button("Yes, split it", split, { class: "primary" }),
  );
}

function slot(sheet, index) {
  const { drawings, pause } = sheet;
  if (index >= drawings.length) {
    const current = index === drawings.length;
    // The slot fills while the pause runs, which tells when to start the next drawing.
    const filling = current && pause && h("i", { key: pause, style: { "--wait": `${PAUSE_MS}ms` } });
    return h("span", { class: current ? "slot current" : "slot" }, `${index + 1}`, filling);
  }
  const discard = () => set(sheet, { drawings: drawings.filter((_, n) => n !== index), repeats: null, problem: null });
  const title = `Discard drawing ${index + 1}`;
  return button([thumbnail(drawings[index]), icon("close")], discard, { class: "slot", title, "aria-label": title });
}

function save(sheet) {
  keepDrawing(sheet);
  if (sheet.repeats || !sheet.drawings.length) return;
  work(sheet, async () => {
    const { label, confused_with: rivals, by_drawing: likes } = await request("confusions", inkFor(sheet, sheet.name));
    if (rivals.length) set(sheet, { name: label, rivals, likes });
    else await teach(sheet, label);
  });
}

const inkFor = ({ drawings, surface }, label) => ({ label, drawings, size: surface.size });

// All or nothing: a refused drawing leaves the library as it was, and the drawings here.
async function teach(sheet, label) {
  if (sheet.discarded) return;
  set(sheet, { taught: await request("teach", inkFor(sheet, label)) });
  if (sheet.discarded) await takeBack(sheet.taught);
}

async function work(sheet, step) {
  if (sheet.busy) return;
  set(sheet, { busy: true });
  await attempt(() =>
    step().catch((error) => {
      const { blame, drawing } = error.data ?? {};
      // What is wrong with a name is said beneath its field.
      if (blame === "name") return document.querySelector(".teaching input")?.focus();
      throw blame === "drawing" ? new Error(`Tap drawing ${drawing + 1} and draw it again: ${error.message}`) : error;
    }),
  );
  set(sheet, { busy: false });
}

const tiles = (drawings) =>
  h(
    "div",
    { class: "examples" },
    drawings.map((strokes) => h("div", {}, thumbnail(strokes))),
  );

function warningStep(sheet) {
  const teachAs = (label) => () => work(sheet, () => teach(sheet, label));
  const addTo = (label) => button("Add to it", teachAs(label), { "aria-label": `Add to ${label}` });
  const heading = "Nothing is saved yet. If you keep both, either may be rejected, or fire in the other's place.";
  const { drawings, likes } = sheet;
  const redraw = (unwanted) => () => set(sheet, { rivals: null, drawings: drawings.filter((_, n) => !unwanted(n)) });
  const atFault = (n) => likes[n].length > 0;
  const some = likes.some((each) => !each.length);
  const tile = (strokes, n) =>
    h(
      "figure",
      { class: atFault(n) ? "warn" : null },
      thumbnail(strokes),
      h("figcaption", {}, atFault(n) ? ["Like ", labelText(likes[n][0])] : "Fine"),
      atFault(n) &&
        drawings.length > 1 &&
        button(
          "Redraw",
          redraw((each) => each === n),
          { class: "chip", "aria-label": `Redraw drawing ${n + 1}` },
        ),
    );
  return {
    className: "teacher outcome",
    title: some ? "Some of that is like another symbol" : "That is like another symbol",
    body: [
      h("div", { class: "verdicts" }, drawings.map(tile)),
      confusionNote(heading, sheet.rivals, addTo),
      h(
        "footer",
        {},
        button("Keep both", teachAs(sheet.name)),
        button("Redraw", redraw(atFault), { class: "primary", autofocus: true }),
      ),
    ],
  };
}

function outcomeStep(sheet) {
  const { label, blocked, warning } = sheet.taught;
  const heard = library()?.listening.has(label);
  const remedy = blocked && button("Counter-examples", openCounterExamples);
  return {
    className: "teacher outcome",
    title: blocked ? "Saved, but it won't fire" : `Learnt from ${plural(sheet.drawings.length, "drawing")}`,
    body: [
      tiles(sheet.drawings),
      h("h3", {}, labelText(label)),
      warning && note("warn", `Note: ${warning}.`, remedy),
      reachNote(label),
      h(
        "footer",
        {},
        button("Done", () => closeSheet(sheet), { autofocus: true }),
        button("Try it", () => goTo("draw"), { class: "primary", idle: !heard }),
      ),
    ],
  };
}
