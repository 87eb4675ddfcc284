// Starts the page: finds the token, connects, and shows the view that the address and the token's role call for.

import { Connection } from "./connection.js";
import { credentialsIn, currentCredentials, remember } from "./credentials.js";
import { byId, icon } from "./dom.js";
import { setUpDrawing } from "./draw.js";
import { addToHistory } from "./history.js";
import { Library } from "./library.js";
import { openNaming, openPairing } from "./pairing.js";

const STATES = {
  connecting: ["Connecting", ""],
  online: ["Online", ""],
  "no-broker": ["No broker", "The daemon has lost its MQTT broker. Waiting for it…"],
  offline: ["Offline", "Offline. Trying to reconnect…"],
};

const connection = new Connection(currentCredentials());
const library = new Library(connection);
let session = null; // the daemon's welcome

function showView() {
  const asked = location.hash.slice(1);
  let view = ["library", "kiosk"].includes(asked) ? asked : "draw";
  if (session?.role === "kiosk") view = "kiosk";
  if (connection.state === "refused" || !connection.credentials.token) view = "locked";
  // Until the daemon has named the token's role, a kiosk would flash the owner's controls.
  else if (!session && connection.state === "connecting") view = "starting";
  if (view === document.body.dataset.view) return;

  document.body.dataset.view = view;
  for (const tab of document.querySelectorAll("nav a")) tab.setAttribute("aria-current", tab.hash === `#${view}`);
  byId("locked-title").textContent = connection.credentials.token ? "This link isn't valid" : "Pair this device";
  if (view === "locked") for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (view === "library") library.open();
}

connection.on("welcome", (welcome) => {
  session = welcome;
  document.body.dataset.role = welcome.role;
  document.title = `${welcome.tablet} · ink2mqtt`;
  byId("tablet-name").textContent = welcome.tablet;
  byId("topic").textContent = welcome.topic;
  if (welcome.role === "owner") remember({ token: connection.credentials.token, tablet: welcome.tablet });
});

connection.on("state", (state) => {
  const [status, notice] = STATES[state] ?? STATES.offline;
  document.body.dataset.state = state;
  byId("status-text").textContent = status;
  Object.assign(byId("offline"), { textContent: notice, hidden: !notice });
  showView();
  if (connection.reachable && session.role === "owner") library.changed();
});

setUpDrawing(connection, (result, ink) => session.role === "owner" && addToHistory(library, result, ink));

addEventListener("hashchange", () => (credentialsIn(location.hash) ? location.reload() : showView()));
byId("status").onclick = () => session && openNaming(connection, session.tablet);
byId("pair").onclick = () => openPairing(connection);
// An iPhone has no full screen for pages, and a browser may refuse it: the view works without.
byId("enter-kiosk").onclick = () => document.documentElement.requestFullscreen?.().catch(() => {});
byId("leave-kiosk").onclick = () => document.fullscreenElement && document.exitFullscreen();
byId("unlock").onsubmit = (event) => {
  event.preventDefault();
  const pasted = byId("link").value.trim();
  history.replaceState(
    null,
    "",
    credentialsIn(pasted) ? `#${pasted.split("#").at(-1)}` : `#token=${encodeURIComponent(pasted)}`,
  );
  location.reload();
};
for (const control of document.querySelectorAll("[data-icon]")) control.prepend(icon(control.dataset.icon));

showView();
if (connection.credentials.token) connection.open();
