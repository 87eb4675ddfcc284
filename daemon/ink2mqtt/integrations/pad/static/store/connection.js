// The WebSocket to the daemon. It reconnects by itself and queues nothing: what can't be sent now is not sent.
//
// Listen with on(type) for each type of message from the daemon (messages.py), and "link" for a change of state.link.

import { acceptRole, chooseTablet, credentials, forgetToken, onSignedOutElsewhere } from "./credentials.js";
import { flash, set, state } from "./store.js";

// A dead Wi-Fi link closes nothing, and may be dead in one direction only. An unanswered ping shows both.
const PING_MS = 1000;
// A hundred times what a home network takes.
const STALLED_MS = 1000;
const LOST_MS = 4000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
// Time to read it from across a hall, and a little more for each character.
const NOTICE_MS = 5000;
const NOTICE_MS_PER_CHARACTER = 50;

// Lets the daemon end this page's last connection, which it may still take for alive.
const page = crypto.getRandomValues(new Uint32Array(2)).join("-");
const listeners = new Map();
const requests = new Map();
let socket = null;
let timer = null;
let pinged = false;
let lastRequest = 0;
let retryMs = FIRST_RETRY_MS;
// How far this page has heard its tablet's results, so that the daemon can send those that it missed.
let heard = null;

export const reachable = () => state.link === "online" || state.link === "no-broker";

// From the page's clock to the daemon's, as near as it can tell. Ink is stamped so, and late ink can then be told.
export let clockOffset = 0;

export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

function emit(type, message) {
  for (const listener of listeners.get(type) ?? []) listener(message);
}

export function connect() {
  drop();
  // Relative, so that the page works under any prefix.
  const url = new URL("ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  socket = new WebSocket(url);
  socket.onopen = () => socket.send(JSON.stringify({ type: "hello", ...credentials, page, heard }));
  socket.onclose = lose;
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    emit(message.type, message);
  };
  after(LOST_MS, lose);
}

export function reconnectAs(tablet) {
  chooseTablet(tablet);
  heard = null;
  setLink("connecting");
  connect();
}

export function signOut() {
  forgetToken();
  credentials.token = "";
  refuse({ cause: "signed_out" });
}

export function send(message) {
  if (reachable()) socket.send(JSON.stringify(message));
}

// Finds out now whether all that was sent has arrived.
export function ping() {
  if (pinged || !reachable()) return;
  pinged = true;
  send({ type: "ping" });
  after(STALLED_MS, () => {
    set(state, { stalled: true });
    after(LOST_MS - STALLED_MS, lose);
  });
}

// Resolves to the answer's data, or rejects with the daemon's `code` and `data` on the error.
export function request(op, data = {}) {
  return new Promise((resolve, reject) => {
    if (!reachable()) throw new Error("The pad was offline, so nothing was changed.");
    const message = { type: "request", id: ++lastRequest, op, data };
    if (new Blob([JSON.stringify(message)]).size > state.session.max_bytes)
      throw new Error("That is too much to send.");
    requests.set(message.id, { resolve, reject });
    send(message);
  });
}

function settle({ id, status, data, error, code }) {
  const { resolve, reject } = requests.get(id);
  requests.delete(id);
  if (status === "ok") resolve(data);
  else reject(Object.assign(new Error(error), { code, data }));
}

function lose() {
  drop();
  setLink("offline");
  after(retryMs, connect);
  retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
}

function refuse(refusal) {
  drop();
  set(state, { refusal, sheets: [] });
  setLink("refused");
}

function drop() {
  clearTimeout(timer);
  if (socket) {
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
  }
  socket = null;
  pinged = false;
  set(state, { stalled: false });
  for (const id of requests.keys())
    settle({ id, error: "The connection was lost before the answer came, so this may or may not be done." });
}

function after(ms, action) {
  clearTimeout(timer);
  timer = setTimeout(action, ms);
}

function setLink(link) {
  if (link === state.link) return;
  set(state, { link });
  emit("link");
}

function pingLater() {
  pinged = false;
  if (state.stalled) set(state, { stalled: false });
  after(PING_MS, ping);
}

on("welcome", (session) => {
  // Nobody reloads a wall panel, and after an upgrade the daemon may no longer understand it.
  if (state.session && state.session.build !== session.build) location.reload();
  retryMs = FIRST_RETRY_MS;
  heard = session.heard;
  // A tab's name is its own from now on, whatever other tabs store.
  acceptRole(session.role);
  credentials.tablet = session.tablet;
  set(state, { session });
  pingLater();
});
on("beat", (beat) => {
  clockOffset = beat.clock - performance.now();
  setLink(beat.broker ? "online" : "no-broker");
});
on("result", (result) => (heard = result.heard));
on("tablet", (tablet) => set(state, { tablet }));
on("notice", (notice) => flash("notice", notice, NOTICE_MS + NOTICE_MS_PER_CHARACTER * notice.message.length));
on("download", (download) => flash("download", download, LOST_MS));
on("pong", pingLater);
on("response", settle);
on("refused", refuse);
onSignedOutElsewhere(signOut);

// A phone that wakes up should not sit out the back-off.
const hurry = () => state.link === "offline" && !socket && connect();
addEventListener("online", hurry);
document.addEventListener("visibilitychange", hurry);
