// The whole page: its bar, and the view that the address and the token's role call for.

import { storedOwner } from "../store/credentials.js";
import { goTo } from "../store/navigation.js";
import { state } from "../store/store.js";
import { button, icon, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { libraryView } from "./library.js";
import { lockedView } from "./locked.js";
import { notice } from "./notice.js";
import { openPairing } from "./pairing.js";
import { recentPanel } from "./recent.js";
import { sheets } from "./sheets.js";
import { stage } from "./stage.js";
import { openTablet } from "./tablet.js";
import { tabletsView } from "./tablets.js";

const STATUS = { connecting: "Connecting", online: "Online", "no-broker": "No broker", offline: "Offline" };

// Until the daemon has named a link's role, the page takes it for a kiosk's.
const isOwner = () => (state.session ? state.session.role === "owner" : storedOwner);

export function currentView() {
  if (state.link === "refused") return "locked";
  if (!state.session && state.link === "connecting") return "starting";
  return isOwner() ? state.view : "kiosk";
}

export function frame() {
  const view = currentView();
  const leave = view === "kiosk" && isOwner() && iconButton("close", "Leave the kiosk view", () => goTo("draw"));
  const [listing, uncovered] = [view === "library" || view === "tablets", !state.sheets.length];
  const toast = state.toast && h("div", { class: "toast" }, state.toast.text);
  return [
    (view === "draw" || listing) && bar(view),
    // It stays in the page, since ink may be waiting on it.
    h("main", { id: "draw-view" }, stage(leave, uncovered && !listing), view === "draw" && recentPanel()),
    view === "library" && libraryView(),
    view === "tablets" && tabletsView(),
    view === "locked" && lockedView(),
    h("div", { id: "toasts", role: "status" }, listing && uncovered && notice(), toast),
    sheets(),
  ];
}

function bar(view) {
  function tab(name, picture, text) {
    const onclick = (event) => {
      event.preventDefault();
      goTo(name);
    };
    return h(
      "a",
      { href: `#${name}`, "aria-current": view === name, "aria-label": text, onclick },
      icon(picture),
      h("span", {}, text),
    );
  }
  const status = [
    h("span", { id: "tablet-name" }, state.session?.tablet),
    h("span", { id: "status-text", role: "status" }, STATUS[state.link]),
  ];
  return h(
    "header",
    { id: "bar" },
    h("div", { class: "brand" }, h("img", { src: "static/icon.svg", alt: "" }), h("span", {}, "ink2mqtt")),
    h(
      "nav",
      { "aria-label": "Views" },
      tab("draw", "pen", "Draw"),
      tab("library", "grid", "Library"),
      tab("tablets", "tablet", "Tablets"),
    ),
    h(
      "div",
      { class: "tools" },
      button(status, () => openTablet(), { id: "status", title: "This tablet" }),
      iconButton("phone", "Pair a device", openPairing),
      iconButton("expand", "Canvas alone", enterKiosk),
    ),
  );
}

function enterKiosk() {
  goTo("kiosk");
  // An iPhone has no full screen for pages, and a browser may refuse it: the view works without.
  document.documentElement.requestFullscreen?.().catch(() => {});
}
