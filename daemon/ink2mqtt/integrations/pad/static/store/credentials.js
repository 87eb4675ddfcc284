// Where the page keeps its token. A link brings it in the fragment, which browsers send to no server.
//
// The owner's token moves from the address to the browser's storage once the daemon has accepted it. A kiosk's stays in
// the address, so that a panel's start page works with empty storage, and it signs the owner out of that browser.
//
// In a frame the stored token is neither used nor touched: a dashboard's card has the rights of its own link alone.

import { read, write } from "./store.js";

const KEY = "ink2mqtt";
const framed = self !== top;

const stored = () => read("localStorage", KEY);

export function credentialsIn(link) {
  const fields = new URLSearchParams(link.slice(link.indexOf("#") + 1));
  const token = fields.get("token");
  return token && { token, tablet: fields.get("tablet") ?? undefined };
}

export const linked = credentialsIn(location.hash);
const found = stored();

// Without a token the daemon lets the page in only through Home Assistant's ingress.
export const credentials = {
  token: linked?.token ?? (framed ? undefined : found.token) ?? "",
  tablet: linked?.tablet ?? found.tablet,
};

// Only the owner's token is ever stored, so this is known before the daemon answers.
export const storedOwner = !linked && Boolean(credentials.token);

export function acceptRole(role) {
  if (framed) return;
  if (role !== "owner") write("localStorage", KEY, null);
  // Without storage the address has to keep the token.
  else if (credentialsIn(location.hash) && write("localStorage", KEY, credentials))
    history.replaceState(history.state, "", "#draw");
}

// Only a name that was just chosen is stored, never that of a tab which merely reconnects.
export function chooseTablet(tablet) {
  credentials.tablet = tablet;
  write("localStorage", KEY, { ...stored(), tablet });
  if (credentialsIn(location.hash)) history.replaceState(history.state, "", `#${new URLSearchParams(credentials)}`);
}

export function forgetToken() {
  if (!framed) write("localStorage", KEY, { tablet: stored().tablet });
  history.replaceState(null, "", location.pathname + location.search);
}

// Signing out in one tab signs out the others.
export function onSignedOutElsewhere(listener) {
  addEventListener("storage", ({ key }) => {
    const wasStored = credentials.token && !credentialsIn(location.hash);
    if ((key === KEY || key === null) && wasStored && !stored().token) listener();
  });
}

export function openLink(pasted) {
  const fragment = credentialsIn(pasted) ? pasted.split("#").at(-1) : `token=${encodeURIComponent(pasted)}`;
  history.replaceState(null, "", `#${fragment}`);
  location.reload();
}
