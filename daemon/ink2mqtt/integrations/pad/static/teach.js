// Teaching: draw a symbol three times and name it. The ink stays in the page until it is saved, so it triggers nothing.

import { confusionNote } from "./confusions.js";
import { button, element, icon, openDialog, plural } from "./dom.js";
import { PAUSE_MS } from "./sender.js";
import { Surface } from "./surface.js";
import { thumbnail } from "./thumbnail.js";

const DRAWINGS = 3;
const PROMPTS = ["Draw it", "Draw it again", "Once more", "That's three. Tap one to redraw it."];

export function openTeacher(library, label = "") {
  const drawings = [];
  let pauseTimer = null;

  const name = element("input", {
    value: label,
    placeholder: "Name, such as lights_off",
    "aria-label": "Name",
    required: true,
    autocomplete: "off",
    autocapitalize: "none",
    oninput: update,
  });
  const existing = element("small");
  const canvas = element("canvas", { "aria-label": "Surface for teaching" });
  const prompt = element("p", { className: "prompt", role: "status" });
  const slots = element("div", { className: "slots" });
  const next = button("Next", keepDrawing);
  const save = element("button", { className: "primary" }, "Save");
  const form = element(
    "form",
    { onsubmit },
    element("div", {}, name, existing, library.suggestionsFor(name)),
    element("div", { className: "paper" }, canvas, prompt),
    element("footer", {}, slots, next, save),
  );
  const { dialog, heading, attempt } = openDialog("teacher", label ? "Add examples" : "Teach a symbol", form);

  const surface = new Surface(canvas, {
    down() {
      clearTimeout(pauseTimer);
      // Safari leaves the keyboard up when the canvas is touched.
      name.blur();
      update();
    },
    move() {},
    up() {
      pauseTimer = setTimeout(keepDrawing, PAUSE_MS);
      // The slot fills while the pause runs, which tells when to start the next drawing.
      const current = slots.children[drawings.length];
      current.classList.add("filling");
      current.style.animationDuration = `${PAUSE_MS}ms`;
    },
    cancel: update,
  });
  update();

  function keepDrawing() {
    clearTimeout(pauseTimer);
    if (surface.pending.length) drawings.push(surface.pending.map((stroke) => stroke.points));
    surface.clear();
    update();
  }

  function update() {
    const inked = surface.pending.length > 0;
    slots.replaceChildren(...Array.from({ length: DRAWINGS }, (_, index) => slot(index)));
    prompt.textContent = inked ? "" : PROMPTS[drawings.length];
    canvas.classList.toggle("full", drawings.length === DRAWINGS);
    next.disabled = !inked;
    save.disabled = !inked && !drawings.length;
    existing.textContent = library.find(name.value.trim()) ? "This symbol exists. The drawings are added to it." : "";
  }

  function slot(index) {
    if (!drawings[index])
      return element("span", { className: index === drawings.length ? "slot current" : "slot" }, `${index + 1}`);
    const discard = () => (drawings.splice(index, 1), update());
    const title = `Discard drawing ${index + 1}`;
    return element(
      "button",
      { type: "button", className: "slot", title, onclick: discard },
      thumbnail(drawings[index]),
      icon("close"),
    );
  }

  async function onsubmit(event) {
    event.preventDefault();
    keepDrawing();
    save.disabled = true;
    await attempt(teach);
    update();
  }

  async function teach() {
    // One request, all or nothing: a refused drawing leaves the library as it was, and the drawings here.
    const taught = await library.request("teach_all", { label: name.value, drawings });
    heading.textContent = `Learnt from ${plural(drawings.length, "drawing")}`;
    form.replaceWith(
      element(
        "div",
        { className: "outcome" },
        element("div", { className: "examples" }, ...drawings.map((strokes) => element("div", {}, thumbnail(strokes)))),
        element("h3", {}, element("bdi", {}, taught.label)),
        confusionNote(library, taught.confused_with),
        element(
          "footer",
          {},
          button("Done", () => dialog.close()),
          button("Try it", tryIt, "primary"),
        ),
      ),
    );
  }

  function tryIt() {
    dialog.close();
    location.hash = "draw";
  }
}
