// Examples, each of which can be deleted and brought back; and the sheet of those that are nothing.

import { closeSheet, openSheet } from "../store/navigation.js";
import { examplesOf, library } from "../store/queries.js";
import { button, iconButton, labelText, note, plural, waiting } from "./controls.js";
import { h } from "./dom.js";
import { change } from "./reach.js";
import { thumbnail } from "./thumbnail.js";

export function exampleTile({ id, strokes }, deletable = true) {
  const remove = iconButton("close", "Delete this example", () => change("delete", { example: id }));
  return h("div", { key: id }, thumbnail(strokes), deletable && remove);
}

export function deletedNote({ id, label, examples, whole, merged_into: into }) {
  const name = label !== null && h("strong", {}, labelText(label));
  let what = [plural(examples, "example"), " of ", name];
  if (!name) what = plural(examples, "counter-example");
  else if (whole) what = [name, ` and its ${plural(examples, "example")}`];
  return h(
    "div",
    { key: id },
    note(
      "plain",
      into ? ["Merged ", name, " into ", labelText(into)] : ["Deleted ", what],
      button("Undo", () => change("undo", { id })),
    ),
  );
}

// The latest deletion from one symbol or merge into it, or with null from the counter-examples.
export function undoFor(label) {
  const latest = library()?.deleted.find((deletion) => deletion.label === label || deletion.merged_into === label);
  return latest && deletedNote(latest);
}

export function openCounterExamples() {
  openSheet((sheet) => {
    const shown = examplesOf({ nothing: true });
    return {
      className: "symbol",
      title: "Counter-examples",
      body: [
        h("p", {}, "Ink like this fires nothing. To add one, tap “This was nothing” under a recent result."),
        shown
          ? h(
              "div",
              { class: "examples" },
              shown.examples.map((example) => exampleTile(example)),
            )
          : waiting(),
        undoFor(null),
        h(
          "footer",
          {},
          button("Done", () => closeSheet(sheet), { class: "primary" }),
        ),
      ],
    };
  });
}
