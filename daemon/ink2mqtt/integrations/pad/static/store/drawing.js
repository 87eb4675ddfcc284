// Follows each stroke of the main canvas to its outcome. The page says only what it knows:
//
//     ink that never left the page, or that the daemon says it dropped      Not sent
//     ink that has a result                                                  that result, however late it comes
//     ink that was on its way when the connection went                       Not sure, until the daemon can tell

import { Ledger } from "../ink/ledger.js";
import { PAUSE_MS, Sender } from "../ink/sender.js";
import { Surface } from "../ink/surface.js";
import { on } from "./connection.js";
import { IN_DOUBT, forecastOf, notSent, notSure, outcomeOf } from "./outcomes.js";
import { flash, set, state } from "./store.js";

// Long enough to read; a wall panel is blank again soon after.
const VERDICT_MS = 4000;
// Counted from the end of the wait that the daemon announces. It gives up on a missing pulse in a third of this.
const ANSWER_MS = 6000;
// After reconnecting: time for a result that was on its way through the broker.
const CATCH_UP_MS = 700;
const ENTRIES = 30;

const ledger = new Ledger();
const sender = new Sender(() => surface.pending.length > 0);
// Entries of Recent whose ink may or may not have fired, each with its strokes.
const doubts = new Map();
let answerTimer = null;
let doubtTimer = null;
let fired = { at: -Infinity };
// No result can have gone out unheard: the daemon has neither restarted nor lost its broker since the doubts began.
let traceable = true;

export const surface = new Surface("Drawing surface", {
  down(points, byPen) {
    clearTimeout(answerTimer);
    if (surface.pending.length === 1) surface.clearSettled();
    // The wait has stopped, and an earlier verdict is no longer the last word.
    set(state, { drawn: true, verdict: null });
    sender.down(points, surface.size, byPen);
    if (!sender.lost) ledger.add(surface.pending.at(-1));
  },
  move: (points) => sender.move(points),
  up(points) {
    sender.up(points);
    if (!sender.lost) expectAnswer(0);
    else if (state.link === "online") refuseUntilPause("It came too soon after ink that was lost");
    else giveUp(notSent(state.link === "no-broker" ? "The broker is out of reach" : "The pad is offline"));
  },
  cancel,
  resized: () => cancel("The screen turned or changed size"),
});

export function verdict() {
  const unanswered = doubts.size || (state.stalled && surface.pending.length && !surface.penDown);
  return unanswered && state.verdict?.tone !== "bad" && state.verdict?.tone !== "good" ? IN_DOUBT : state.verdict;
}

export const sendNow = () => !surface.penDown && sender.commit();

function expectAnswer(waitMs) {
  clearTimeout(answerTimer);
  answerTimer = setTimeout(() => giveUp(notSure("The daemon sent no result")), waitMs + ANSWER_MS);
}

function cancel(why) {
  if (!surface.pending.length) return;
  sender.cancel();
  sender.lose();
  refuseUntilPause(why);
}

function refuseUntilPause(why) {
  giveUp({ ...notSent(`${why}. Pause, then draw it all again.`), waitMs: PAUSE_MS });
}

function giveUp(outcome, strokes = surface.pending) {
  if (!strokes.length) return;
  surface.settle(strokes, "faint");
  flash("verdict", outcome, VERDICT_MS);
}

function addToRecent(entry, replaced) {
  const others = state.recent.filter(({ id }) => !replaced.includes(id));
  set(state, { recent: [entry, ...others].filter(Boolean).slice(0, ENTRIES) });
}

const inkOf = (strokes) => strokes.map((stroke) => stroke.points);

on("result", ({ data: result }) => {
  const strokes = ledger.find(result, surface.pending);
  const outcome = outcomeOf(result);
  // The rest of a stroke that was given up would pass for a drawing of its own.
  if (strokes.some((stroke) => !stroke.finished)) cancel(outcome.title);

  const answered = [...doubts.keys()].filter((entry) => doubts.get(entry).some((each) => strokes.includes(each)));
  for (const entry of answered) doubts.delete(entry);
  const replaced = [...answered.map(({ id }) => id), ...(result.replaces ?? [])];
  const entry = { id: result.id, time: result.time * 1000, result };

  if (result.mode === "sketch") {
    surface.remove(strokes);
    // Most of a sketch is wires and writing, which are no mistake.
    addToRecent(result.label === null ? null : entry, replaced);
    return;
  }
  // Results come in the order of drawing, so ink from before this one's was a stray touch.
  surface.remove(surface.pending.slice(0, Math.max(0, surface.pending.indexOf(strokes[0]))));
  surface.settle(strokes, outcome.tone, strokes.length ? result.segments : []);
  if (result.reason === null) fired = { title: outcome.title, at: performance.now() };
  // A stray touch must not hide that a symbol has just fired, or it would be drawn again.
  const stray = result.reason === "too_little_ink" && performance.now() - fired.at < PAUSE_MS;
  const shown = stray ? { ...outcome, detail: `It was ignored. Just before it, ${fired.title} was sent` } : outcome;
  flash("verdict", shown, VERDICT_MS);
  addToRecent(entry, replaced);
});

on("preview", ({ data: preview }) => {
  if (!surface.pending.length || sender.lost) return;
  if (!surface.penDown) expectAnswer(preview.wait_ms ?? 0);
  surface.showSegments(preview.segments);
  // A preview from pen-up can arrive after the pen has landed again.
  if (preview.wait_ms === null || !surface.penDown) set(state, { verdict: forecastOf(preview) });
});

on("error", ({ data }) => flash("verdict", { tone: "bad", title: "Refused", detail: data.error }, VERDICT_MS));

on("dropped", ({ burst, reason }) => {
  sender.lose(burst);
  if (sender.lost) refuseUntilPause(reason);
});

on("link", () => {
  clearTimeout(doubtTimer);
  const sent = surface.pending.filter((stroke) => stroke.finished);
  giveUp(null, sent);
  if (sent.length) {
    const entry = { id: `doubt ${Date.now()}`, time: Date.now(), ink: inkOf(sent), outcome: IN_DOUBT };
    if (!doubts.size) traceable = true;
    doubts.set(entry, sent);
    addToRecent(entry, []);
  }
  if (state.link === "no-broker") traceable = false;
  if (state.link === "online") doubtTimer = setTimeout(endDoubts, CATCH_UP_MS);
});

on("welcome", ({ resumed }) => {
  traceable &&= resumed;
  // Another's ink, and its corrections, are not for a kiosk to keep.
  if (state.session.role !== "owner") set(state, { recent: [], lessons: {} });
});

function endDoubts() {
  const outcome = traceable ? notSent("The connection was lost") : notSure("The daemon can't tell whether it was sent");
  if (doubts.size) flash("verdict", outcome, VERDICT_MS);
  for (const entry of doubts.keys()) set(entry, { outcome });
  doubts.clear();
}

// Doubts don't outlast the page that had them.
for (const entry of state.recent.filter(({ outcome }) => outcome?.detail === IN_DOUBT.detail))
  entry.outcome = notSure("The page was closed before the daemon could tell");
