// The modal sheets, one above the other, and the plainest of them: a question.

import { reachable } from "../store/connection.js";
import { closeSheet, leaveSheet, openSheet } from "../store/navigation.js";
import { set, state } from "../store/store.js";
import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { notice } from "./notice.js";

let shownBefore = [];

export function sheets() {
  const closed = shownBefore.find((sheet) => !state.sheets.includes(sheet));
  shownBefore = state.sheets;
  if (closed) queueMicrotask(() => closed.opener?.focus({ preventScroll: true }));
  return state.sheets.map(dialog);
}

function dialog(sheet) {
  const { className, title, body } = sheet.show(sheet);
  const leave = (event) => {
    event.preventDefault();
    leaveSheet(sheet);
  };
  const properties = {
    key: sheet.key,
    class: className,
    tabindex: -1,
    "aria-labelledby": `title-${sheet.key}`,
    oncancel: leave,
    // A phone's Back can close it whatever the page says. If it is still wanted, it opens again.
    onclose: () => set(),
    shown,
  };
  return h(
    "dialog",
    properties,
    h("header", {}, h("h2", { id: `title-${sheet.key}` }, title), iconButton("close", "Close", leave)),
    h(
      "div",
      { class: "problems", role: "alert" },
      !reachable() && h("p", { class: "offline" }, "Offline. What shows here may be out of date."),
      sheet === state.sheets.at(-1) && notice(),
      sheet.problem && h("p", { class: "problem" }, sheet.problem),
    ),
    body,
  );
}

function shown(node) {
  if (node.open) return;
  node.showModal();
  if (!node.querySelector("[autofocus]")) node.focus();
}

// Esc would close a sheet that has asked to stay, if it is pressed twice.
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.isComposing || !state.sheets.length) return;
  event.preventDefault();
  leaveSheet(state.sheets.at(-1));
});

// `words()` gives [question, explanation], and is asked again after every change, so that a count in it stays true.
export function ask(words, { yes, no = "Cancel", danger = false }, run) {
  openSheet((sheet) => {
    const [title, explanation] = words();
    const agree = () => {
      closeSheet(sheet);
      run();
    };
    const buttons = [
      button(no, () => closeSheet(sheet), { autofocus: true }),
      button(yes, agree, { class: danger ? "primary danger" : "primary" }),
    ];
    return { className: "question", title, body: [explanation && h("p", {}, explanation), h("footer", {}, buttons)] };
  });
}
