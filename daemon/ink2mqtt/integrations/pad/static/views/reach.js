// Whether a symbol can fire on this tablet, and what to do if it can't.

import { request } from "../store/connection.js";
import { attempt, tell } from "../store/navigation.js";
import { library } from "../store/queries.js";
import { state } from "../store/store.js";
import { button, labelText, note } from "./controls.js";
import { h } from "./dom.js";

export const change = (op, data) =>
  attempt(async () => {
    const { warning } = await request(op, data);
    if (warning) tell(`Done. Note: ${warning}`);
  });

export const packMember = (pack) => `pack:${pack}`;

// The tablet's set, if it is one that the page may change.
export function editableSet() {
  const { tablet } = library() ?? {};
  return tablet?.members && !tablet.members_fixed ? tablet.set : null;
}

export const changeSet = (member, inside) =>
  change("set", { name: editableSet(), [inside ? "add" : "remove"]: [member] });

export const setName = (name) => h("strong", {}, labelText(name));

export function reachNote(label) {
  const { symbols, listening, tablet } = library() ?? {};
  const symbol = symbols?.get(label);
  if (!symbol || listening.has(label)) return null;
  if (!symbol.enabled) {
    const switchOn = button("Switch on", () => change("enable", { labels: [label], enabled: true }));
    return note("warn", "It is switched off, so it never fires.", switchOn);
  }
  const name = labelText(state.session.tablet);
  if (!tablet.set) return note("warn", [name, " doesn't listen for it in this mode, or with these packs."]);
  const words = [
    name,
    " listens only for the set ",
    setName(tablet.set),
    tablet.held.includes(label) ? ", which names it without its pack." : ", which lacks it.",
  ];
  if (!editableSet()) return note("warn", [words, tablet.members_fixed && " That set is in the settings file."]);
  return note(
    "warn",
    words,
    button("Add to the set", () => changeSet(label, true)),
  );
}
