// All that the page knows. Change it, or anything in it, with set().

// What lasts over a reload, in this tab alone.
const KEPT = ["recent", "lessons", "unsent"];
const KEY = "ink2mqtt-tab";

export const state = {
  // "connecting", "online", "no-broker" (the daemon is there, its broker is not), "offline" or "refused".
  link: "connecting",
  // The daemon is late with an answer, but has not been given up yet.
  stalled: false,
  // Why the daemon refused this page.
  refusal: null,
  // The daemon's `welcome`, and its latest `tablet`, `notice` and `download` (messages.py).
  session: null,
  tablet: null,
  notice: null,
  download: null,

  view: "draw",
  sheets: [],
  toast: null,
  search: "",
  tabletSearch: "",
  // How many cards each shelf of the library shows, where more were asked for.
  shelves: {},

  drawn: false,
  verdict: null,
  // What the daemon's history doesn't have, newest first: { id, time, result } or, for ink that got no result,
  // { id, time, ink, outcome }.
  recent: [],
  // What was taught from this page, by the result's id.
  lessons: {},
  // Changes to a sketch that the daemon has not yet taken, oldest first: { tablet, message }.
  unsent: [],
  ...read("sessionStorage", KEY),
};

const listeners = [];
let due = false;

export function set(part = state, changes = {}) {
  Object.assign(part, changes);
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    for (const listener of listeners) listener();
  });
}

// Shows something for a while, unless something else has taken its place by then.
export function flash(name, value, ms) {
  set(state, { [name]: value });
  setTimeout(() => state[name] === value && set(state, { [name]: null }), ms);
}

export function onChange(listener) {
  listeners.push(listener);
  set();
}

// A browser may forbid storage, as many do in a frame, or it may be full. The page works without.
export function read(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key)) ?? {};
  } catch {
    return {};
  }
}

export function write(storage, key, value) {
  try {
    if (value) window[storage].setItem(key, JSON.stringify(value));
    else window[storage].removeItem(key);
    return true;
  } catch {
    return false;
  }
}

function keep() {
  if (state.link === "connecting") return;
  const kept = state.session?.role === "owner" && state.link !== "refused";
  write("sessionStorage", KEY, kept && Object.fromEntries(KEPT.map((name) => [name, state[name]])));
}

// A phone ends a hidden tab without a word.
document.addEventListener("visibilitychange", keep);
addEventListener("pagehide", keep);
