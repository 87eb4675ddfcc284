// Sends strokes to the daemon as pen events, about one message a frame.
//
// Half a drawing must never arrive: the second bar of a plus would be a swipe. So strokes are numbered by burst, a run
// of strokes with no long pause in it, and once any part of a burst is lost or cancelled, so is the rest.

import { clockOffset, on, ping, send } from "../store/connection.js";
import { state } from "../store/store.js";

// The pause that ends any symbol: inkmatch.limits.LONGEST_PAUSE_MS, to which a test holds it.
export const PAUSE_MS = 2000;
// Just under a frame at 60 Hz: faster screens are batched, and the others don't wait.
const BATCH_MS = 14;
// A pen that rests says so, well within the three seconds after which the daemon gives its stroke up.
const STILL_DOWN_MS = 500;
// After pen-up only the page's pulses end the daemon's wait, which a stalled network then can't. This is how much
// later than the wait a result can be.
const PULSE_MS = 50;

export class Sender {
  #isWaiting;
  #burst = 0;
  #lostBurst = -1;
  #byPen = false;
  #lastAt = -Infinity;
  #offset = 0;
  #points = [];
  #timer = null;

  // `isWaiting` tells whether any ink is still without a result.
  constructor(isWaiting) {
    this.#isWaiting = isWaiting;
    on("link", () => this.lose());
  }

  // Whether the present burst has been given up.
  get lost() {
    return this.#lostBurst === this.#burst;
  }

  lose(burst = this.#burst) {
    this.#lostBurst = Math.max(burst, this.#lostBurst);
  }

  down(points, size, byPen) {
    const pause = performance.now() - this.#lastAt;
    // What came before a pen was the hand that holds it, and no part of its drawing.
    const afterHand = byPen && !this.#byPen;
    // A text may have longer pauses than a symbol, so the daemon is told that this may be the rest of one.
    const afterLoss = this.lost && !afterHand && Number.isFinite(pause);
    if (pause > PAUSE_MS || afterHand) {
      this.#burst += 1;
      // The daemon reads pauses from the stamps, so they must not jump within a burst.
      this.#offset = clockOffset;
    }
    this.#byPen = byPen;
    this.#points = points;
    this.#send("down", { size, lost_ms: afterLoss ? pause : null });
  }

  move(points) {
    this.#points = this.#points.concat(points);
    this.#moveAfter(this.#lastAt + BATCH_MS - performance.now());
  }

  up(points) {
    this.#points = this.#points.concat(points);
    this.#send("up");
    this.#pulse();
    ping();
  }

  // Has the pending ink read now.
  commit() {
    this.#send("commit");
  }

  // Discards the pending ink.
  cancel() {
    this.#points = [];
    this.#send("cancel");
  }

  #stamps() {
    return { burst: this.#burst, at: performance.now() + this.#offset };
  }

  #pulse() {
    if (this.lost) return;
    const waiting = this.#isWaiting();
    send({ type: "pulse", ...this.#stamps(), waiting });
    if (waiting) this.#timer = setTimeout(() => this.#pulse(), PULSE_MS);
  }

  #moveAfter(ms) {
    clearTimeout(this.#timer);
    if (ms > 0) this.#timer = setTimeout(() => this.#send("move"), ms);
    else this.#send("move");
  }

  #send(type, extra) {
    if (state.link !== "online") this.lose();
    if (!this.lost) send({ type: "pen", ...this.#stamps(), event: { type, points: this.#points, ...extra } });
    this.#points = [];
    this.#lastAt = performance.now();
    clearTimeout(this.#timer);
    if (type === "down" || type === "move") this.#moveAfter(STILL_DOWN_MS);
  }
}
