// The canvas, and what lies over and under it. Nothing here may change the canvas's size: that would cancel its ink.

import { sendNow, surface, verdict } from "../store/drawing.js";
import { inSketch, surface as sketchSurface } from "../store/sketch.js";
import { state } from "../store/store.js";
import { button, icon, labelText, picture } from "./controls.js";
import { h, remembered } from "./dom.js";
import { notice } from "./notice.js";
import { isBlank, sketchPage, sketchTools } from "./sketch.js";
import { thumbnail } from "./thumbnail.js";

const TROUBLE = {
  "no-broker": "The daemon has lost its MQTT broker. Waiting for it…",
  offline: "Offline. Trying to reconnect…",
};
const ICONS = { good: "check", warn: "question", bad: "warning", guess: "dots" };

surface.canvas.id = sketchSurface.canvas.id = "canvas";

// `inSight` is false while another view or a sheet covers it.
export function stage(corner, inSight) {
  const { link, tablet } = state;
  const canSend = tablet?.takes && surface.pending.length > 0 && !surface.penDown;
  return h(
    "section",
    { id: "stage", class: "paper" },
    inSketch() && sketchPage(),
    (inSketch() ? sketchSurface : surface).canvas,
    hint(inSketch() ? !isBlank() : state.drawn),
    inSketch() && sketchTools(),
    tablet?.guide && h("ul", { id: "guide", "aria-label": "What to draw" }, tablet.guide.map(guideEntry)),
    h(
      "div",
      { id: "notices", role: "alert" },
      TROUBLE[link] && h("p", { id: "offline", class: "bad" }, TROUBLE[link]),
      inSight && notice(),
    ),
    h("div", { role: "status" }, verdictPill(verdict())),
    h("div", { id: "corner" }, canSend && button("Send", sendNow, { class: "primary" }), corner),
    tablet?.takes && h("p", { id: "takes" }, "Write ", labelText(tablet.takes)),
  );
}

function hint(used) {
  const { samples = [], listening = true } = state.tablet ?? {};
  let words = ["Draw a symbol", "with a finger, a pen or the mouse"];
  if (inSketch()) words = ["Sketch", "Shapes snap to their tidy form, and nothing fires"];
  else if (state.tablet?.takes) words = ["Write or draw", "with a finger, a pen or the mouse"];
  else if (!listening) words = ["Not listening", "No symbol is switched on for this tablet"];
  return h(
    "div",
    { id: "hint", class: used && listening ? "used" : null },
    h("h1", {}, words[0]),
    h("p", {}, words[1]),
    h("div", { id: "samples" }, samples.map(thumbnail)),
  );
}

const guideEntry = ({ label, thumbnail: strokes }) => h("li", {}, thumbnail(strokes), labelText(label));

// Each verdict has a ring of its own, so that its time starts to run out anew.
const ring = remembered(({ waitMs }) => {
  const circle = h("circle", { key: Math.random(), cx: 22, cy: 22, r: 20, style: { "--wait": `${waitMs}ms` } });
  return picture("countdown", "0 0 44 44", circle);
});

function verdictPill(shown) {
  if (!shown) return null;
  return h(
    "div",
    { id: "verdict", class: shown.tone },
    h("span", { id: "verdict-icon" }, icon(ICONS[shown.tone]), shown.waitMs > 0 && ring(shown)),
    h("div", {}, h("strong", { id: "verdict-title" }, labelText(shown.title)), h("small", {}, shown.detail)),
  );
}
