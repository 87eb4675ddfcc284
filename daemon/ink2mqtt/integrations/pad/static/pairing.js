// The two sheets about devices: this tablet's name, and a QR code that brings the pad to a phone.

import { element, openDialog, picture, textForm } from "./dom.js";

export function openNaming(connection, tablet) {
  const rename = (name) =>
    attempt(async () => {
      const checked = await connection.request("check_tablet", { tablet: name });
      connection.reopenAs(checked.tablet);
      dialog.close();
    });
  const help = element(
    "p",
    {},
    "The name is part of the topics. Give each device its own, and automations can tell them apart.",
  );
  const form = textForm({ value: tablet, "aria-label": "Tablet", autofocus: true }, "Save", rename);
  const { dialog, attempt } = openDialog("naming", "This tablet's name", help, form);
}

export function openPairing(connection) {
  const code = (text) => element("code", {}, text);
  const body = element("div");
  const { attempt } = openDialog("pairing", "Pair a device", body);
  attempt(async () => {
    const { link, modules } = await connection.request("invitation");
    if (!link) {
      body.append(
        element(
          "p",
          {},
          "The pad listens on this computer only. To reach it from a phone on the same network, start it with",
        ),
        element("pre", {}, code("ink2mqtt run --pad-host 0.0.0.0")),
        element("p", {}, "or, from a checkout, ", code('make run ARGS="--pad-host 0.0.0.0"')),
      );
      return;
    }
    body.append(
      qrCode(modules),
      element(
        "p",
        {},
        "Scan it with a phone on the same network. Whoever has this link can draw and change the library.",
      ),
      element("input", {
        value: link,
        readOnly: true,
        "aria-label": "Link",
        onfocus: (event) => event.target.select(),
      }),
      element("p", {}, "For a wall panel that can only draw: ", code("ink2mqtt pair --kiosk NAME")),
    );
  });
}

function qrCode(rows) {
  const squares = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return picture("qr", `0 0 ${rows.length} ${rows.length}`, squares.join(""));
}
