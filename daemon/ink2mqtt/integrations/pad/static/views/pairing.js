// Brings the pad to another device: the owner's link, or a kiosk's, as a QR code.

import { request } from "../store/connection.js";
import { attempt, openSheet } from "../store/navigation.js";
import { outdate, query } from "../store/queries.js";
import { set } from "../store/store.js";
import { button, choice, code, field, form, labelText, note, picture, setting, waiting } from "./controls.js";
import { h, remembered } from "./dom.js";
import { ask } from "./sheets.js";

const KINDS = [
  [false, "My own device"],
  [true, "A wall panel"],
];
const GUIDE = [
  [false, "Hidden"],
  [true, "Shown"],
];

export function openPairing() {
  // `ink2mqtt pair` changes the tokens without the daemon hearing of it.
  outdate();
  openSheet(pairingSheet, { forKiosk: false, guide: false });
}

function pairingSheet(sheet) {
  const { value: own } = query("invitation");
  const kinds = choice("Kind of device", KINDS, sheet.forKiosk, (forKiosk) => set(sheet, { forKiosk }));
  const owner = own && invitation(own, "draw and change the library");
  return {
    className: "pairing",
    title: "Pair a device",
    body: own ? [kinds, sheet.forKiosk ? kiosks(sheet) : owner] : waiting(),
  };
}

function kiosks(sheet) {
  const names = query("kiosks").value?.kiosks ?? [];
  // A link stands only beside its own name.
  const made = names.includes(sheet.made?.kiosk) && sheet.made.kiosk === sheet.name.trim() && sheet.made;
  const invite = (kiosk, guide = sheet.guide) =>
    attempt(async () => {
      set(sheet, { made: { kiosk, ...(await request("invitation", { kiosk, guide })) }, name: kiosk, guide });
      outdate();
    });
  const chooseGuide = (guide) => (made ? invite(made.kiosk, guide) : set(sheet, { guide, made: null }));
  const name = field(sheet, "name", "Kiosk", { placeholder: "Its name, such as hall", required: true });
  const row = (kiosk) =>
    note(
      "plain",
      labelText(kiosk),
      button("Link", () => invite(kiosk)),
      button("Revoke", () => askToRevoke(kiosk)),
    );
  return [
    form("row", () => invite(sheet.name.trim()), name, h("button", { class: "primary" }, "Make a link")),
    setting("Its gestures", "Whether it shows what to draw", choice("Its gestures", GUIDE, sheet.guide, chooseGuide)),
    made &&
      invitation(made, ["draw as ", labelText(made.kiosk), made.guide ? ", and see its gestures" : ", and no more"]),
    made && note("warn", "To try it here, use a private window. Opening it signs you out of this browser."),
    names.map((kiosk) => h("div", { key: kiosk }, row(kiosk))),
  ];
}

function askToRevoke(kiosk) {
  const words = () => [["Lock ", labelText(kiosk), " out?"], "It will need a new link."];
  ask(words, { yes: "Revoke", danger: true }, () => attempt(() => request("revoke", { kiosk }).then(outdate)));
}

function invitation({ link, modules }, rights) {
  return [
    modules
      ? qrCode(modules)
      : note("warn", ["This link works on this computer only. For a phone, start with ", code("--pad-host 0.0.0.0")]),
    h("p", {}, modules && "Scan it on the same network. ", "Whoever has this link can ", rights, "."),
    h("input", { value: link, readonly: true, "aria-label": "Link", onfocus: (event) => event.target.select() }),
  ];
}

const qrCode = remembered((rows) => {
  const squares = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return picture("qr", `0 0 ${rows.length} ${rows.length}`, h("path", { d: squares.join("") }));
});
