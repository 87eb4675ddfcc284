// Every tablet in one table, and the sets beneath it.

import { tablets } from "../store/history.js";
import { query } from "../store/queries.js";
import { state } from "../store/store.js";
import { button, field, icon, labelText, note, plural, waiting } from "./controls.js";
import { h } from "./dom.js";
import { openHistory } from "./recent.js";
import { openNewSet, openSet } from "./sets.js";
import { expectText, openTablet } from "./tablet.js";

const COLUMNS = ["Tablet", "Last heard", "Last result", "Listens for", "Mode", "Expects", "Answers"];
const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const AGO = new Intl.RelativeTimeFormat("en", { style: "short" });

// The last answer stands while a search is typed.
let status = null;

export function tabletsView() {
  status = tablets(state.tabletSearch.trim()) ?? status;
  const { history } = status ?? {};
  return h(
    "main",
    { id: "tablets-view" },
    h(
      "div",
      { class: "heading" },
      h("div", {}, h("h1", {}, "Tablets"), h("p", {}, "Tap one to change what it listens for.")),
      field(state, "tabletSearch", "Search the tablets", {
        id: "search",
        type: "search",
        placeholder: "Search",
        maxlength: 64,
      }),
      history?.enabled && button("History", () => openHistory({})),
    ),
    history?.trouble && note("bad", history.trouble),
    status ? [table(status), sets()] : waiting(),
  );
}

function ago(seconds) {
  const [unit, size] = UNITS.find(([, each]) => seconds >= each) ?? [];
  return unit ? AGO.format(-Math.floor(seconds / size), unit) : "just now";
}

function table({ tablets: all, more_tablets: more }) {
  if (!all.length) return h("p", { class: "empty" }, "No match.");
  return [
    h(
      "table",
      { id: "tablets", class: "panel" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          COLUMNS.map((title) => h("th", { scope: "col" }, title)),
        ),
      ),
      // By name, so that a row doesn't move from under the finger when its tablet is heard.
      h("tbody", {}, [...all].sort((a, b) => a.name.localeCompare(b.name, [], { numeric: true })).map(row)),
    ),
    more > 0 && h("p", { class: "empty" }, `Search to find the other ${plural(more, "tablet")}.`),
  ];
}

function row({ name, heard_s: heard, result, set, listens_for: count, mode, expect, eager }) {
  const cells = [
    heard === null ? "never" : ago(heard),
    result && labelText(result.text),
    [labelText(set ?? "All symbols"), h("small", {}, ` (${count})`)],
    mode === "sketch" ? "Sketch" : "Gestures",
    expect && labelText(expectText(expect)),
    eager ? "At once" : "When sure",
  ];
  const here = name === state.session.tablet && h("small", {}, " this one");
  return h(
    "tr",
    { key: name, onclick: () => openTablet(name) },
    h("th", { scope: "row" }, button(labelText(name), null, { class: "chip link" }), here),
    cells.map((content, index) => h("td", { "data-title": COLUMNS[index + 1] }, content)),
  );
}

function sets() {
  const all = query("sets").value ?? [];
  const card = ({ name, symbols, tablets: users }) =>
    button(
      [h("strong", {}, labelText(name)), h("small", {}, `${plural(symbols, "symbol")}, ${plural(users, "tablet")}`)],
      () => openSet(name),
      { key: name, class: "card" },
    );
  return h(
    "section",
    { id: "sets", "aria-label": "Sets" },
    h(
      "header",
      {},
      h("div", {}, h("h2", {}, "Sets"), h("small", {}, "A tablet with a set listens for nothing else")),
      button([icon("plus"), "New set"], () => openNewSet()),
    ),
    h("div", { class: "cards" }, all.map(card)),
  );
}
