// Where the page keeps its token. A link brings it in the fragment, which browsers send to no server.
//
// The owner's token moves from the address bar to the browser's storage once the daemon has accepted it. A kiosk's
// stays in the address and is never stored: a panel's start page must work with empty storage, and looking at a kiosk's
// link must not cost the owner's browser its own token.

const KEY = "ink2mqtt";

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {}; // The browser forbids storage.
  }
}

export function credentialsIn(link) {
  const fields = new URLSearchParams(link.slice(link.indexOf("#") + 1));
  const token = fields.get("token");
  return token && { token, tablet: fields.get("tablet") ?? stored().tablet };
}

export const currentCredentials = () => credentialsIn(location.hash) || stored();

export function remember(credentials) {
  try {
    localStorage.setItem(KEY, JSON.stringify(credentials));
  } catch {
    return; // Without storage the address has to keep the token.
  }
  if (credentialsIn(location.hash)) history.replaceState(null, "", "#draw");
}
