// The drawing view: ink goes to the daemon, and its segments, guess and result come back onto the canvas.

import { byId, icon, percent } from "./dom.js";
import { Sender } from "./sender.js";
import { Surface } from "./surface.js";

// Long enough to read; a wall panel is blank again soon after.
const VERDICT_MS = 4000;
// Far beyond any wait for a next stroke: ink that has no result by now will get none.
const ANSWER_MS = 15000;

const REJECTIONS = {
  unknown: ["Not recognised", "Like no known symbol"],
  ambiguous: ["Not sure", "It could be more than one symbol"],
  too_little_ink: ["Too little ink", "Draw it larger"],
  too_much_ink: ["Too much ink", "Draw one symbol, then pause"],
  incomplete: ["Incomplete", "Some of its ink was lost"],
  captured: ["Kept as an example", "It triggers nothing"],
};

// A result as [tone, title, detail].
export function describe({ label, score, reason, candidates }) {
  if (label !== null) return ["good", label, `${percent(score)} match`];
  const [title, detail] = REJECTIONS[reason] ?? ["Rejected", reason];
  const [first, second] = candidates;
  return ["warn", title, reason === "ambiguous" && second ? `It could be ${first.label} or ${second.label}` : detail];
}

// `onResult` gets each result, with this page's strokes of it (none if another page drew it).
export function setUpDrawing(connection, onResult) {
  const sender = new Sender(connection, () => surface.pending.length > 0);
  let verdictTimer = null;
  let answerTimer = null;

  const surface = new Surface(byId("canvas"), {
    down(points) {
      clearTimeout(answerTimer);
      byId("stage").classList.add("used");
      if (surface.pending.length === 1) {
        surface.clearSettled();
        hideVerdict();
      }
      sender.down(points, surface.size);
    },
    move: (points) => sender.move(points),
    up(points) {
      sender.up(points);
      if (sender.lost)
        giveUp("Not sent", connection.state === "online" ? "Pause, then draw it again" : "The pad is offline");
      else answerTimer = setTimeout(() => giveUp("No answer", "The daemon sent no result"), ANSWER_MS);
    },
    cancel() {
      sender.cancel();
      hideVerdict();
    },
  });

  function hideVerdict() {
    byId("verdict").hidden = true;
  }

  function showVerdict(tone, title, detail) {
    Object.assign(byId("verdict"), { className: tone, hidden: false });
    byId("verdict-icon").replaceChildren(
      icon({ good: "check", warn: "question", bad: "warning", guess: "dots" }[tone]),
    );
    byId("verdict-title").textContent = title;
    byId("verdict-detail").textContent = detail;
    clearTimeout(verdictTimer);
    if (tone !== "guess") verdictTimer = setTimeout(hideVerdict, VERDICT_MS);
  }

  function giveUp(title, detail) {
    if (!surface.pending.length) return;
    surface.settle(
      surface.pending.filter((stroke) => stroke.finished),
      "faint",
    );
    showVerdict("bad", title, detail);
  }

  // Results come in the order of drawing, so theirs are the oldest strokes that start inside their box.
  function strokesOf({ bbox, strokes }) {
    const [left, top, right, bottom] = bbox ?? [];
    const startsInside = ({ points: [[x, y]] }) => x >= left - 1 && x <= right + 1 && y >= top - 1 && y <= bottom + 1;
    return surface.pending.filter(startsInside).slice(0, strokes.length);
  }

  connection.on("result", ({ data: result }) => {
    const [tone, title, detail] = describe(result);
    const strokes = strokesOf(result);
    const cutShort = strokes.some((stroke) => !stroke.finished);
    const ink = surface.settle(strokes, tone, strokes.length ? result.segments : []);
    if (cutShort) sender.cancel();
    showVerdict(tone, title, detail);
    onResult(result, ink);
  });

  connection.on("preview", ({ data: { segments, label, score } }) => {
    if (!surface.pending.length || sender.lost) return;
    surface.showSegments(segments);
    if (label === null) hideVerdict();
    else showVerdict("guess", label, `Best guess so far, ${percent(score)}`);
  });

  connection.on("error", ({ data }) => showVerdict("bad", "Refused", data.error));

  connection.on("dropped", ({ burst, reason }) => {
    sender.lose(burst);
    if (sender.lost) giveUp("Not sent", reason);
  });

  connection.on("state", () => giveUp("Not sent", "The connection was lost"));
}
