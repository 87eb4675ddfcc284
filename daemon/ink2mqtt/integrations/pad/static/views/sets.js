// The sheets for making a set, and for choosing what is in one.

import { request } from "../store/connection.js";
import { attempt, closeSheet, openSheet } from "../store/navigation.js";
import { library, query, thumbnailOf } from "../store/queries.js";
import { button, field, form, labelText, note, waiting } from "./controls.js";
import { h } from "./dom.js";
import { matcher } from "./names.js";
import { change, packMember } from "./reach.js";
import { ask } from "./sheets.js";
import { thumbnail } from "./thumbnail.js";

// More are found by searching.
const SYMBOLS = 120;

// With a tablet, that tablet is given the set.
export function openNewSet(tablet) {
  openSheet((sheet) => {
    const create = async () => {
      const wanted = sheet.name.trim();
      if (library().set_names.includes(wanted)) throw new Error("There is already a set of that name.");
      const { name } = await request("set", { name: wanted, labels: [] });
      if (tablet) await request("assign", { tablet, set: name });
      closeSheet(sheet);
      openSet(name);
    };
    const name = field(sheet, "name", "Set", { placeholder: "Name, such as cooking", required: true, autofocus: true });
    return {
      className: "naming",
      title: "New set",
      body: [
        tablet && h("p", {}, labelText(tablet), " will listen only for what you then add to it."),
        form("row", () => attempt(create), name, h("button", { class: "primary" }, "Create")),
      ],
    };
  });
}

export function openSet(name) {
  openSheet((sheet) => {
    const { value: found, error } = query("members", { name });
    const done = button("Done", () => closeSheet(sheet), { class: "primary" });
    const remove =
      found && !found.fixed && button("Delete set", () => askToDelete(sheet, name, found), { class: "quiet danger" });
    let body = error ? note("plain", "This set is no longer in the library.") : waiting();
    if (found && library()) body = members(sheet, name, found);
    return {
      className: "symbol",
      title: ["Set ", labelText(name)],
      body: [body, h("footer", { class: "ruled" }, remove, done)],
    };
  });
}

const listOf = (names) => names.slice(0, 8).map((name, index) => [index > 0 && ", ", labelText(name)]);

function members(sheet, name, { members: named, held, heard, tablets, fixed }) {
  const { symbols, packs } = library();
  const [inside, listening] = [new Set(held), new Set(heard)];
  const toggle = (content, member, pressed) =>
    button(content, () => change("set", { name, [pressed ? "remove" : "add"]: [member] }), {
      key: member,
      class: "chip member",
      "aria-pressed": pressed,
      idle: fixed,
    });
  function symbolToggle(label) {
    const symbol = symbols.get(label);
    let why = symbol ? "its pack is off" : "not taught";
    if (symbol && !symbol.enabled) why = "switched off";
    const unheard = inside.has(label) && !listening.has(label) && h("small", {}, why);
    return toggle(
      [symbol && !symbol.character && thumbnail(thumbnailOf(symbol)), labelText(label), unheard],
      label,
      inside.has(label),
    );
  }
  // In the order of when the sheet was opened, so that nothing moves or goes when it is tapped.
  sheet.labels = new Set([...(sheet.labels ?? held), ...symbols.keys(), ...held]);
  const all = [...sheet.labels].filter((label) => symbols.has(label) || inside.has(label));
  const found = all.filter(matcher(sheet.search ?? ""));
  const users = tablets.length
    ? ["Given to ", listOf(tablets), tablets.length > 8 && " and others", "."]
    : "No tablet has it.";
  const wholePack = ({ name: pack }) => toggle(`All ${pack}`, packMember(pack), named.includes(packMember(pack)));
  return [
    h("p", {}, users, fixed && " It is given in the settings file."),
    h("div", { class: "members", role: "group", "aria-label": "Whole packs" }, packs.map(wholePack)),
    field(sheet, "search", "Search the symbols", { type: "search", placeholder: "Search" }),
    h("div", { class: "members", role: "group", "aria-label": "Symbols" }, found.slice(0, SYMBOLS).map(symbolToggle)),
    found.length > SYMBOLS && h("small", {}, `Search to find the other ${found.length - SYMBOLS}.`),
  ];
}

function askToDelete(sheet, name, { tablets }) {
  const remove = () => attempt(() => request("set", { name, labels: null }).then(() => closeSheet(sheet)));
  // The daemon refuses a set that is in use, and says who has it.
  if (tablets.length) remove();
  else
    ask(
      () => [["Delete the set ", labelText(name), "?"], "Its symbols stay."],
      { yes: "Delete", danger: true },
      remove,
    );
}
