// The controls and scraps of text that the views share.

import { reachable } from "../store/connection.js";
import { set } from "../store/store.js";
import { h } from "./dom.js";

const ICONS = {
  pen: "M4 20l1-4L16.5 4.5a2.1 2.1 0 013 3L8 19zM14.5 6.5l3 3",
  grid: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  phone: "M9 3h6a2 2 0 012 2v14a2 2 0 01-2 2H9a2 2 0 01-2-2V5a2 2 0 012-2zM11 18h2",
  tablet: "M5 5h14a2 2 0 012 2v10a2 2 0 01-2 2H5a2 2 0 01-2-2V7a2 2 0 012-2zM7.5 14c2-5 3.5-5 4.5-2s2.5 2 4.5-2",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  eraser: "M9 19l-4.5-4.5a1.5 1.5 0 010-2l8-8a1.5 1.5 0 012 0l5 5a1.5 1.5 0 010 2L12 19zM8 9l7 7M9 19h11",
  hand: "M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 000 10h3",
  fit: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M9 9h6v6H9z",
  page: "M6 3h8l4 4v14H6zM12 10v7M8.5 13.5h7",
  export: "M12 4v11M8 11l4 4 4-4M5 20h14",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  check: "M5 12.5l4.5 4.5L19 7.5",
  question: "M8.5 9a3.5 3.5 0 115.5 2.9c-1.2.8-2 1.4-2 2.8M12 18.5v.1",
  dots: "M6 12h.1M12 12h.1M18 12h.1",
  warning: "M12 6v8M12 18v.1",
};

export const picture = (className, viewBox, ...content) =>
  h("svg", { class: className, viewBox, "aria-hidden": true }, content);

export const icon = (name) => picture("icon", "0 0 24 24", h("path", { d: ICONS[name] }));

// One that is `idle` does nothing but, unlike a disabled one, keeps the keyboard's focus.
export function button(content, onclick, { idle = false, ...properties } = {}) {
  return h("button", { type: "button", onclick: idle ? null : onclick, "aria-disabled": idle, ...properties }, content);
}

export const iconButton = (name, title, onclick, properties) =>
  button(icon(name), onclick, { class: "quiet round", title, "aria-label": title, ...properties });

// <bdi> keeps a right-to-left label from reordering the words around it. A long one wraps at its underscores.
export const labelText = (label) =>
  h(
    "bdi",
    {},
    label.match(/[^_]*_+|[^_]+/g)?.map((part, index) => [index > 0 && h("wbr"), part]),
  );

export const code = (text) => h("code", {}, text);

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const note = (tone, text, ...actions) => h("div", { class: `note ${tone}` }, h("span", {}, text), actions);

// In place of something that the daemon has not told yet.
export const waiting = () =>
  h("p", { class: "empty" }, reachable() ? "Loading…" : "This will show when the pad is online again.");

export const setting = (title, help, control) =>
  h("div", { class: "setting" }, h("div", {}, h("strong", {}, title), h("small", {}, help)), control);

// Buttons, not radios, which would show a choice that the daemon never took.
export function choice(title, values, current, choose, idle = false) {
  const option = ([value, text]) => button(text, () => choose(value), { "aria-pressed": value === current, idle });
  return h(
    "div",
    { class: current === false && values === ON_OFF ? "choice off" : "choice", role: "group", "aria-label": title },
    values.map(option),
  );
}

export const ON_OFF = [
  [true, "On"],
  [false, "Off"],
];

// The option `eager`, which a symbol and a tablet both have.
export const ANSWERS = {
  title: "Answer",
  help: "At once suits turning pages, but a doodle may fire it",
  values: [
    [false, "When sure"],
    [true, "At once"],
  ],
};

// Lengthens a list. The keyboard's focus goes on to the first of the new `items`, which are found within `list`.
export function moreButton(text, more, list, items) {
  function onclick({ currentTarget: control }) {
    const parent = control.closest(list);
    const all = () => [...parent.querySelectorAll(items)].filter((item) => !item.contains(control));
    const count = all().length;
    const observer = new MutationObserver(() => {
      const first = all()[count];
      if (!first) return;
      observer.disconnect();
      if (first.tabIndex < 0) first.tabIndex = -1;
      first.focus({ preventScroll: true });
    });
    observer.observe(parent, { childList: true, subtree: true });
    more();
  }
  return button(text, onclick, { class: "more" });
}

// What is typed goes to `owner[name]`, and `value` shows until something is.
export function field(owner, name, label, { value = "", ...properties } = {}) {
  return h("input", {
    value: owner[name] ?? value,
    oninput: (event) => set(owner, { [name]: event.target.value, problem: null }),
    "aria-label": label,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    ...properties,
  });
}

export function form(className, submit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { class: className, onsubmit }, content);
}
