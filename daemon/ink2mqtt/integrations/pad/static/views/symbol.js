// One symbol's sheet: its examples, what it is confused with, its name and its options. Each change is saved at once.

import { request } from "../store/connection.js";
import { attempt, closeSheet, openSheet, tell } from "../store/navigation.js";
import { examplesOf, library, query, thumbnailOf } from "../store/queries.js";
import { set } from "../store/store.js";
import { confusionNote } from "./confusions.js";
import {
  ANSWERS,
  ON_OFF,
  button,
  choice,
  form,
  iconButton,
  labelText,
  note,
  plural,
  setting,
  waiting,
} from "./controls.js";
import { h } from "./dom.js";
import { exampleTile, undoFor } from "./examples.js";
import { nameField } from "./names.js";
import { change, changeSet, editableSet, reachNote } from "./reach.js";
import { ask } from "./sheets.js";
import { openTeacher } from "./teach.js";
import { thumbnail } from "./thumbnail.js";
import { usage } from "./usage.js";

const SHAPE = [
  [true, "Counts"],
  [false, "Mine only"],
];
const OPTIONS = {
  eager: ANSWERS,
  rotation: {
    title: "Rotation",
    help: "Upright keeps + apart from ×",
    values: [
      ["upright", "Upright"],
      ["any", "Any angle"],
    ],
  },
  direction: {
    title: "Direction",
    help: "Whether the way the pen moves matters",
    values: [
      ["auto", "Auto"],
      ["always", "Always"],
      ["never", "Never"],
    ],
  },
  strictness: {
    title: "Strictness",
    help: "How close a drawing must be",
    values: [
      [0.25, "Lenient"],
      [null, "Default"],
      [0.75, "Strict"],
    ],
  },
};

export function openSymbol(label) {
  const sheet = openSheet(symbolSheet, { label, name: null, unsaved: () => hasNewName(sheet) });
  const words = () => ["Discard the new name?", ["It is still called ", labelText(sheet.label), "."]];
  const close = () => closeSheet(sheet);
  sheet.leave = () =>
    hasNewName(sheet) ? ask(words, { yes: "Discard", no: "Go back", danger: true }, close) : close();
}

const hasNewName = ({ name, label }) => name !== null && name.trim() !== label;

// A symbol that was renamed elsewhere is found again by one of its examples.
function follow(sheet) {
  const { symbols } = library();
  if (!symbols.has(sheet.label) && sheet.example) {
    const { value } = query("example", { example: sheet.example });
    if (symbols.has(value?.label)) sheet.label = value.label;
  }
  return symbols.get(sheet.label);
}

function symbolSheet(sheet) {
  const symbol = follow(sheet);
  const done = () => (symbol && hasNewName(sheet) ? rename(sheet, () => closeSheet(sheet)) : closeSheet(sheet));
  const use = symbol && !symbol.character && usage({ label: symbol.label });
  const gone = undoFor(sheet.label) ?? note("plain", "This symbol is no longer in the library.");
  return {
    className: "symbol",
    title: labelText(sheet.label),
    body: [
      symbol ? [examples(sheet, symbol), undoFor(symbol.label), confusions(symbol), options(sheet, symbol), use] : gone,
      h(
        "footer",
        { class: "ruled" },
        symbol && !symbol.builtin && button("Delete symbol", () => askToDelete(sheet), { class: "quiet danger" }),
        button("Done", done, { class: "primary" }),
      ),
    ],
  };
}

const hasShape = ({ label, builtin }) => builtin && !library().builtin_off.includes(label);

function examples(sheet, symbol) {
  const shown = examplesOf({ label: symbol.label });
  sheet.example = shown?.examples[0]?.id ?? sheet.example;
  const last = symbol.examples === 1 && !symbol.builtin;
  const ideal = (!symbol.examples || hasShape(symbol)) && (shown?.builtin_examples[0] ?? thumbnailOf(symbol));
  return [
    h(
      "div",
      { class: "examples" },
      ideal && h("div", { title: "Built in" }, thumbnail(ideal)),
      shown?.examples.map((example) => exampleTile(example, !last)),
      iconButton("plus", "Add examples", () => openTeacher(symbol.label), { class: "more" }),
    ),
    !shown && symbol.examples > 0 && waiting(),
  ];
}

function confusions({ label, enabled }) {
  const rivals = enabled && query("confusions", { label }).value?.confused_with;
  if (!rivals) return null;
  if (!rivals.length) return note("good", "No other symbol is easily confused with it.");
  return confusionNote("It might be confused with", rivals);
}

function options(sheet, symbol) {
  const { label, enabled } = symbol;
  const { tablet } = library();
  const option = ([name, { title, help, values }]) => {
    const current = symbol[name];
    // A strictness set from the command line may be none of those on offer.
    const offered = values.some(([value]) => value === current) ? values : [...values, [current, `${current}`]];
    return setting(
      title,
      help,
      choice(title, offered, current, (value) => change("configure", { label, [name]: value })),
    );
  };
  const enable = (on) => change("enable", { labels: [label], enabled: on });
  const listed = tablet.held.includes(label);
  const [name, hints] = nameField(sheet, { current: label });
  return [
    enabled && reachNote(label),
    setting("Switch", "Off never fires, on any tablet", choice("Switch", ON_OFF, enabled, enable)),
    symbol.builtin &&
      symbol.examples > 0 &&
      setting(
        "Built-in shape",
        "Whether it counts beside your examples",
        choice("Built-in shape", SHAPE, hasShape(symbol), (on) => change("builtin", { labels: [label], enabled: on })),
      ),
    listed &&
      editableSet() &&
      setting(
        "Set",
        ["It is in ", labelText(tablet.set)],
        button("Take it out", () => changeSet(label, false)),
      ),
    !symbol.character && [
      setting(
        "Name",
        "Automations listen for this",
        form("row", () => rename(sheet), name, h("button", {}, "Rename")),
      ),
      hints,
      Object.entries(OPTIONS).map(option),
    ],
  ];
}

function rename(sheet, then, merge = false) {
  const to = (sheet.name ?? sheet.label).trim();
  return attempt(async () => {
    try {
      const { label, warning } = await request("rename", { label: sheet.label, to, merge });
      set(sheet, { label, name: null });
      then?.();
      if (warning) tell(`Renamed, but ${warning}`);
    } catch (error) {
      if (error.code !== "exists") throw error;
      const words = () => [
        ["Merge it into ", labelText(to), "?"],
        [
          "Its examples move there, and ",
          labelText(sheet.label),
          " fires no more and leaves its sets. You can undo this.",
        ],
      ];
      ask(words, { yes: "Merge" }, () => rename(sheet, then, true));
    }
  });
}

function askToDelete(sheet) {
  const words = () => {
    const count = plural(library().symbols.get(sheet.label)?.examples ?? 0, "example");
    return [
      ["Delete ", labelText(sheet.label), ` and its ${count}?`],
      "It leaves its sets too. You can undo this from the library.",
    ];
  };
  const remove = () => attempt(() => request("delete", { label: sheet.label }).then(() => closeSheet(sheet)));
  ask(words, { yes: "Delete", no: "Keep", danger: true }, remove);
}
