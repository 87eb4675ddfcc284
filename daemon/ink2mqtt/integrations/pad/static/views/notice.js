// What an automation has sent to this tablet. It shows wherever the user is looking.

import { state } from "../store/store.js";
import { h } from "./dom.js";

const TONES = { info: "guess", success: "good", warning: "warn", error: "bad" };
// More than this is set in smaller type.
const LONG = 100;

export function notice() {
  const { message, level } = state.notice ?? {};
  const size = message?.length > LONG ? "long" : "";
  return message && h("p", { id: "notice", class: `${TONES[level]} ${size}`, dir: "auto" }, message);
}
