// Finding a symbol by its name, and typing one.

import { library, query } from "../store/queries.js";
import { set } from "../store/store.js";
import { button, field, labelText, note } from "./controls.js";
import { h } from "./dom.js";

// As many as a phone shows above its keyboard.
const SUGGESTIONS = 8;

// Without case and accents. English, whatever the user's language, because in Turkish I and i are different letters.
const { compare } = new Intl.Collator("en", { usage: "search", sensitivity: "base" });
const folded = new Map();

// A collator can't search within a text, so each letter is replaced by the plain ones that it takes for the same.
function fold(letter) {
  const plain = [..."abcdefghijklmnopqrstuvwxyz", "ss", "ae", "oe"].find((each) => compare(each, letter) === 0);
  return plain ?? letter.toUpperCase().toLowerCase();
}

function plain(text) {
  const letters = [...text.normalize("NFKD").replace(/\p{Mn}/gu, "")];
  return letters.map((letter) => folded.get(letter) ?? folded.set(letter, fold(letter)).get(letter)).join("");
}

// Tells whether a label has all the words that were typed.
export function matcher(typed) {
  const words = plain(typed)
    .split(/[\s_-]+/)
    .filter(Boolean);
  // Punctuation alone is the name of a character.
  if (!words.length) return (label) => label.includes(typed.trim());
  return (label) => words.every((word) => plain(label).includes(word));
}

// A field for `sheet.name`, and what to show beneath it. A symbol that is being renamed gives its `current` name.
export function nameField(sheet, { current, ...properties } = {}) {
  const typed = (sheet.name ?? current ?? "").trim();
  const { value: found, error } = typed && typed !== current ? query("check_name", { label: typed }) : {};
  // The last answer stands until the next has come, or the hint would flicker with each key.
  if (found || error || !typed || typed === current) sheet.named = { found, error };
  const known = [...(library()?.symbols.keys() ?? [])].filter(matcher(typed)).slice(0, SUGGESTIONS);
  const list = `names-${sheet.key}`;
  return [
    field(sheet, "name", "Name", {
      value: current,
      required: true,
      list: current ? null : list,
      "aria-invalid": Boolean(sheet.named?.error),
      ...properties,
    }),
    h(
      "div",
      { class: "hints", role: "status" },
      h("datalist", { id: list }, typed && known.map((label) => h("option", { key: label }, label))),
      hint(sheet, current),
    ),
  ];
}

function hint(sheet, current) {
  const { found, error } = sheet.named ?? {};
  if (error) return note("bad", `That can't be a name: ${error.message.replace(/^label: /, "")}`);
  if (found?.exists) return h("small", {}, current ? "That symbol exists." : "This symbol exists, and is added to.");
  const twin = found?.similar.find((label) => label !== current);
  const use = button("Use that", () => set(sheet, { name: twin }));
  return twin && note("warn", ["There is already ", h("strong", {}, labelText(twin))], use);
}
