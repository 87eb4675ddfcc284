// What a page shows when the daemon won't have it, with the command that gives it the rights that it had, and no more.

import { reconnectAs } from "../store/connection.js";
import { credentials, linked, openLink } from "../store/credentials.js";
import { state } from "../store/store.js";
import { button, code, field, form } from "./controls.js";
import { h } from "./dom.js";

const draft = {};

const quoted = (name) => (/^[\p{L}\p{N}_.][\p{L}\p{N}_.-]*$/u.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`);

function advice() {
  const { cause, message } = state.refusal;
  const forKiosk = (name) => code(`ink2mqtt pair --kiosk ${name}`);
  const forAnyone = [
    h("p", {}, "For a wall panel, which can only draw: ", forKiosk("NAME")),
    h("p", {}, "For your own device, with all rights: ", code("ink2mqtt pair")),
  ];
  const plainName = button("Draw as pad", () => reconnectAs("pad"));
  if (cause === "signed_out") return ["Signed out", forAnyone];
  if (cause === "name")
    return ["This tablet needs another name", h("p", {}, message), linked?.tablet ? forAnyone : plainName];
  if (!credentials.token) return ["Pair this device", forAnyone];
  const wasKiosk = state.session ? state.session.role !== "owner" : linked?.tablet;
  const forThis = wasKiosk && h("p", {}, "To let this panel draw again: ", forKiosk(quoted(credentials.tablet)));
  return ["This link isn't valid", forThis || forAnyone];
}

export function lockedView() {
  const [title, ...lines] = advice();
  return h(
    "main",
    { id: "locked" },
    form(
      "panel",
      () => openLink(draft.link.trim()),
      h("img", { src: "static/icon.svg", alt: "" }),
      h("h1", {}, title),
      lines,
      h("p", {}, "Scan the code that it shows, or paste its link here."),
      field(draft, "link", "Link", { placeholder: "http://…/#token=…", required: true }),
      h("button", { class: "primary" }, "Connect"),
    ),
  );
}
