// The view and the open sheets, kept in step with the browser's history: Back closes a sheet, or leaves a view.

import { credentialsIn } from "./credentials.js";
import { outdate } from "./queries.js";
import { flash, onChange, set, state } from "./store.js";

const VIEWS = ["draw", "library", "tablets", "kiosk"];
// Long enough to read a sentence.
const TOAST_MS = 6000;

let unwinding = false;

export const goTo = (view) => set(state, { view, sheets: [] });

// `show(sheet)` gives its { title, body }. The sheet holds what is being typed or drawn in it, and may have `leave()`,
// which is called in place of closing when the user tries to leave it.
export function openSheet(show, fields = {}) {
  const sheet = { show, opener: document.activeElement, key: Math.random(), problem: null, ...fields };
  set(state, { sheets: [...state.sheets, sheet] });
  return sheet;
}

// With those above it.
export function closeSheet(sheet) {
  if (state.sheets.includes(sheet)) set(state, { sheets: state.sheets.slice(0, state.sheets.indexOf(sheet)) });
}

export function leaveSheet(sheet) {
  if (sheet.leave) sheet.leave();
  else closeSheet(sheet);
  set();
}

export const toast = (text) => flash("toast", { text }, TOAST_MS);

export function tell(text) {
  if (state.sheets.length) set(state.sheets.at(-1), { problem: text });
  else toast(text);
}

// Runs a step that may fail, and shows a failure where the user is looking.
export async function attempt(step) {
  for (const sheet of state.sheets) set(sheet, { problem: null });
  try {
    await step();
  } catch (error) {
    tell(error.message);
    outdate();
  }
}

// An address that holds a token is never changed: it is all that a kiosk has.
const addressOf = (view) => (credentialsIn(location.hash) ? location.hash : `#${view}`);

function viewInAddress() {
  return history.state?.view ?? VIEWS.find((view) => location.hash === `#${view}`) ?? "draw";
}

function keepInStep() {
  if (state.view !== "kiosk" && document.fullscreenElement) document.exitFullscreen();
  if (unwinding) return;
  const { view, sheets } = state;
  const depth = history.state?.depth ?? 0;
  if (depth > sheets.length) {
    unwinding = true;
    history.go(sheets.length - depth);
    return;
  }
  if (view !== viewInAddress()) history.pushState({ view, depth: 0 }, "", addressOf(view));
  for (let next = depth + 1; next <= sheets.length; next++) history.pushState({ view, depth: next }, "");
}

export function followHistory() {
  state.view = viewInAddress();
  history.replaceState({ view: state.view, depth: 0 }, "");
  addEventListener("popstate", () => {
    if (!unwinding && state.sheets.length) leaveSheet(state.sheets.at(-1));
    else if (!unwinding) state.view = viewInAddress();
    unwinding = false;
    set();
  });
  addEventListener("hashchange", () => credentialsIn(location.hash) && location.reload());
  addEventListener(
    "beforeunload",
    (event) => state.sheets.some((sheet) => sheet.unsaved?.()) && event.preventDefault(),
  );
  // Back on a phone, and Esc, end full screen and no more.
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement && state.view === "kiosk") goTo("draw");
  });
  onChange(keepInStep);
}
