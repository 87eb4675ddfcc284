// This tablet's sheet: its name, its mode, what it listens for, and signing out.

import { reconnectAs, request, signOut } from "../store/connection.js";
import { credentials } from "../store/credentials.js";
import { attempt, closeSheet, openSheet } from "../store/navigation.js";
import { library } from "../store/queries.js";
import { set, state } from "../store/store.js";
import { button, choice, field, form, labelText, setting, waiting } from "./controls.js";
import { h } from "./dom.js";
import { change } from "./reach.js";
import { ask } from "./sheets.js";

const MODES = [
  ["gestures", "Gestures"],
  ["sketch", "Sketch"],
];
const FIXED = "Given in the settings file";

export function openTablet() {
  const sheet = openSheet(tabletSheet, { name: null });
  const close = () => closeSheet(sheet);
  const words = () => ["Discard the new name?"];
  sheet.leave = () =>
    hasNewName(sheet) ? ask(words, { yes: "Discard", no: "Go back", danger: true }, close) : close();
}

const hasNewName = ({ name }) => name !== null && name.trim() !== credentials.tablet;

function tabletSheet(sheet) {
  const listing = library();
  const rename = async () => {
    if (!hasNewName(sheet)) return;
    const { tablet } = await request("check_tablet", { tablet: sheet.name.trim() });
    set(sheet, { name: null });
    reconnectAs(tablet);
  };
  const name = field(sheet, "name", "Tablet", { value: credentials.tablet, required: true });
  return {
    className: "symbol",
    title: "This tablet",
    body: [
      setting(
        "Name",
        "Part of its topics. Give each device its own",
        form("row", () => attempt(rename), name, h("button", {}, "Rename")),
      ),
      listing ? [mode(listing.tablet), sets(listing)] : waiting(),
      h(
        "footer",
        { class: "ruled" },
        // Behind Home Assistant's ingress there is no token to give up.
        credentials.token && button("Sign out", askToSignOut, { class: "quiet danger" }),
        button("Done", () => attempt(() => rename().then(() => closeSheet(sheet))), { class: "primary" }),
      ),
    ],
  };
}

function mode({ mode: current, mode_fixed: fixed }) {
  const choose = (chosen) => change("configure_tablet", { tablet: state.session.tablet, mode: chosen });
  const help = fixed ? FIXED : "A sketch keeps its page, and fires nothing";
  return setting("Mode", help, choice("Mode", MODES, current, choose, fixed));
}

const assign = (name) => request("assign", { tablet: state.session.tablet, set: name });

function sets({ tablet, set_names: names }) {
  const select = h(
    "select",
    {
      "aria-label": "Listens for",
      value: tablet.set ?? "",
      disabled: tablet.set_fixed,
      onchange: ({ target }) => attempt(() => assign(target.value || null)),
    },
    h("option", { value: "" }, "All symbols"),
    names.map((name) => h("option", { key: name, value: name }, name)),
  );
  const add = !tablet.set_fixed && button("New set", () => openSheet(newSetSheet));
  const help = tablet.set_fixed ? FIXED : "A set is a few symbols or packs";
  return setting("Listens for", help, h("div", { class: "row" }, select, add));
}

function newSetSheet(sheet) {
  const create = async () => {
    const wanted = sheet.name.trim();
    if (library().set_names.includes(wanted)) throw new Error("There is already a set of that name.");
    await assign((await request("set", { name: wanted, labels: [] })).name);
    closeSheet(sheet);
  };
  const name = field(sheet, "name", "Set", { placeholder: "Name, such as cooking", required: true, autofocus: true });
  return {
    className: "naming",
    title: "New set",
    body: [
      h("p", {}, labelText(state.session.tablet), " will listen only for what you then add to it in the library."),
      form("row", () => attempt(create), name, h("button", { class: "primary" }, "Create")),
    ],
  };
}

function askToSignOut() {
  const words = () => ["Sign out?", "This browser forgets its token, and needs a link to get in again."];
  ask(words, { yes: "Sign out", danger: true }, signOut);
}
