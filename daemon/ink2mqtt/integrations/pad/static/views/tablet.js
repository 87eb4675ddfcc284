// One tablet's sheet: what it listens for and how it has been used. For this page's tablet, also its name.

import { reconnectAs, request, signOut } from "../store/connection.js";
import { credentials } from "../store/credentials.js";
import { tabletNamed } from "../store/history.js";
import { attempt, closeSheet, openSheet, tell } from "../store/navigation.js";
import { library } from "../store/queries.js";
import { set } from "../store/store.js";
import { ANSWERS, button, choice, field, form, labelText, note, setting, waiting } from "./controls.js";
import { h } from "./dom.js";
import { change } from "./reach.js";
import { openNewSet, openSet } from "./sets.js";
import { ask } from "./sheets.js";
import { usage } from "./usage.js";

const MODES = [
  ["gestures", "Gestures"],
  ["sketch", "Sketch"],
];
const FIXED = "Given in the settings file";
const RANGE = /^([-+]?\d*\.?\d+)\s*(?:\.{2,}|…|to|[-–])\s*([-+]?\d*\.?\d+)$/;

export function openTablet(tablet = credentials.tablet) {
  const sheet = openSheet(tabletSheet, { tablet, name: null, expect: null });
  const close = () => closeSheet(sheet);
  const words = () => [hasNewName(sheet) ? "Discard the new name?" : "Discard what it is to expect?"];
  sheet.leave = () =>
    hasNewName(sheet) || sheet.expect !== null
      ? ask(words, { yes: "Discard", no: "Go back", danger: true }, close)
      : close();
}

export const expectText = (expect) =>
  (Array.isArray(expect) ? expect : [`${expect.min}..${expect.max}`, ...(expect.words ?? [])]).join(", ");

function expectation(text) {
  const parts = text
    .split(",")
    .map((part) => part.trim())
    .filter(Boolean);
  const [range, min, max] = parts.map((part) => part.match(RANGE)).find(Boolean) ?? [];
  const words = parts.filter((part) => part !== range);
  if (range) return { min: Number(min), max: Number(max), ...(words.length && { words }) };
  return words.length ? words : null;
}

const hasNewName = ({ name, tablet }) => name !== null && name.trim() !== tablet;

// A name that has been typed is taken first, so that a change is never made to the tablet that is being left.
function named(sheet, step) {
  return attempt(async () => {
    if (!hasNewName(sheet)) return step(sheet.tablet);
    const { tablet, differs } = await request("take_name", { tablet: sheet.name.trim() });
    const go = async () => {
      set(sheet, { tablet, name: null });
      try {
        await step(tablet);
      } finally {
        reconnectAs(tablet);
      }
    };
    const words = () => [
      ["Draw as ", labelText(tablet), "?"],
      "There is a tablet of that name already, with another set or other options. This device would get those.",
    ];
    return differs ? ask(words, { yes: "Use that name" }, () => attempt(go)) : go();
  });
}

async function configure(tablet, options) {
  const { warning } = await request("configure_tablet", { tablet, ...options });
  if (warning) tell(`Done. Note: ${warning}`);
}

async function saveExpected(sheet, tablet) {
  if (sheet.expect !== null) await configure(tablet, { expect: expectation(sheet.expect) });
  set(sheet, { expect: null });
}

function tabletSheet(sheet) {
  const own = sheet.tablet === credentials.tablet;
  const found = library() && tabletNamed(sheet.tablet);
  const name = field(sheet, "name", "Tablet", { value: sheet.tablet, required: true });
  const rename = form("row", () => named(sheet, () => {}), name, h("button", {}, "Rename"));
  const done = () => named(sheet, (tablet) => saveExpected(sheet, tablet).then(() => closeSheet(sheet)));
  return {
    className: "symbol",
    title: own ? "This tablet" : labelText(sheet.tablet),
    body: [
      own && setting("Name", "Part of its topics. Give each device its own", rename),
      found ? [sets(sheet, found), options(sheet, found), usage({ tablet: sheet.tablet })] : waiting(),
      found?.error && note("warn", `Its last error: ${found.error.text}`),
      h(
        "footer",
        { class: "ruled" },
        button("Forget", () => askToForget(sheet), { class: "quiet danger" }),
        // Behind Home Assistant's ingress there is no token to give up.
        own && credentials.token && button("Sign out", askToSignOut, { class: "quiet" }),
        button("Done", done, { class: "primary" }),
      ),
    ],
  };
}

function options(sheet, { mode, eager, expect, fixed, reads_text: readsText }) {
  const option = (key, title, help, values, current) => {
    const choose = (value) => named(sheet, (tablet) => configure(tablet, { [key]: value }));
    return setting(
      title,
      fixed.includes(key) ? FIXED : help,
      choice(title, values, current, choose, fixed.includes(key)),
    );
  };
  const locked = fixed.includes("expect");
  const expected = field(sheet, "expect", "Expects", {
    value: expect ? expectText(expect) : "",
    placeholder: "5..30, on, off",
    disabled: locked,
  });
  const save = () => named(sheet, (tablet) => saveExpected(sheet, tablet));
  const help = readsText ? "Any other number or word is rejected" : "For a tablet that reads digits, letters or words";
  return [
    option("mode", "Mode", "A sketch keeps its page, and fires nothing", MODES, mode),
    option("eager", "Answer", ANSWERS.help, ANSWERS.values, eager),
    setting("Expects", locked ? FIXED : help, form("row", save, expected, !locked && h("button", {}, "Save"))),
  ];
}

function sets(sheet, { set: current, fixed }) {
  const locked = fixed.includes("set");
  const assign = (name) => named(sheet, (tablet) => request("assign", { tablet, set: name || null }));
  const select = h(
    "select",
    {
      "aria-label": "Listens for",
      value: current ?? "",
      disabled: locked,
      onchange: ({ target }) => assign(target.value),
    },
    h("option", { value: "" }, "All symbols"),
    library().set_names.map((name) => h("option", { key: name, value: name }, name)),
  );
  const add = !locked && button("New set", () => named(sheet, openNewSet));
  // The last of the names is that of the set which is always empty.
  const edit =
    library().set_names.slice(0, -1).includes(current) &&
    button("Edit the set", () => openSet(current), { class: "chip link" });
  const help = [locked ? FIXED : "A set is a few symbols or packs", edit];
  return setting("Listens for", help, h("div", { class: "row" }, select, add));
}

function askToForget(sheet) {
  const words = () => [
    ["Forget ", labelText(sheet.tablet), "?"],
    "Its history is erased, and it loses its set and options. If it draws again, it listens for all symbols.",
  ];
  const forget = () => {
    closeSheet(sheet);
    change("forget", { tablet: sheet.tablet });
  };
  ask(words, { yes: "Forget", danger: true }, forget);
}

function askToSignOut() {
  const words = () => ["Sign out?", "This browser forgets its token, and needs a link to get in again."];
  ask(words, { yes: "Sign out", danger: true }, signOut);
}
