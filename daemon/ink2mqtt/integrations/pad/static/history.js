// Recent results. Each offers the next best names: one tap teaches the drawing under that name.

import { button, byId, element, labelText, openDialog, textForm, toast } from "./dom.js";
import { describe } from "./draw.js";
import { thumbnail } from "./thumbnail.js";

const ENTRIES = 30;
// What fits on one line beside "Other…".
const OFFERS = 2;
// Ink that was rejected for any other reason is no example of anything.
const TEACHABLE = [null, "unknown", "ambiguous"];

export function addToHistory(library, result, ink) {
  const [tone, title, detail] = describe(result);
  const sketch = ink.length
    ? ink
    : result.segments.map(([x0, y0, x1, y1]) => [
        [x0, y0],
        [x1, y1],
      ]);
  const time = new Date().toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  const entry = element(
    "li",
    { className: tone },
    thumbnail(sketch),
    element(
      "div",
      { className: "what" },
      element("strong", {}, labelText(title)),
      element("small", { title: detail }, detail),
    ),
    element("time", {}, time),
    TEACHABLE.includes(result.reason) && corrections(library, result, ink),
  );
  const list = byId("history");
  list.prepend(entry);
  list.children[ENTRIES]?.remove();
  list.scrollTo(0, 0);
}

function corrections(library, result, ink) {
  const row = element("div", { className: "corrections" });
  const report = (error) => toast(error.message);

  function offer() {
    const others = result.candidates.filter(({ label }) => label !== result.label).slice(0, OFFERS);
    const chips = others.map(({ label }) => {
      const chip = button(labelText(label), () => teach(label).catch(report), "chip");
      chip.setAttribute("aria-label", `It was ${label}`);
      return chip;
    });
    row.replaceChildren(element("small", {}, "Was it"), ...chips, button("Other…", askForName, "chip other"));
  }

  async function teach(label) {
    // The daemon remembers a result only for a while; the page has its own ink for as long as it shows it.
    const taught = await library.request("teach", ink.length ? { label, strokes: ink } : { label, result: result.id });
    const undo = () => library.request("delete", { example: taught.example }).then(offer, report);
    row.replaceChildren(element("small", { className: "learnt" }, "Learnt as ", labelText(taught.label)));
    if (taught.added) row.append(button("Undo", undo, "chip other"));
    if (taught.warning) toast(taught.warning);
  }

  function askForName() {
    const submit = (label) => attempt(() => teach(label).then(() => dialog.close()));
    const form = textForm(
      { "aria-label": "Name", placeholder: "A symbol, or a new name", autofocus: true },
      "Teach",
      submit,
    );
    form.append(library.suggestionsFor(form.firstChild));
    const { dialog, attempt } = openDialog("naming", "What was it?", form);
  }

  offer();
  return row;
}
