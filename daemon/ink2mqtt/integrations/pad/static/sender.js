// Sends strokes to the daemon as pen events, about one message a frame.
//
// Half a drawing must never arrive: the second bar of a plus would be a swipe. So strokes are numbered by burst, a run
// of strokes with no long pause in it, and once any part of a burst is lost, here or in the daemon, so is the rest.

// The pause that ends any symbol: inkmatch.limits.LONGEST_PAUSE_MS, to which a test holds it.
export const PAUSE_MS = 2000;
// Just under a frame at 60 Hz: faster screens are batched, and the others don't wait.
const BATCH_MS = 14;
// A pen that rests says so, well within the three seconds after which the daemon gives its stroke up.
const STILL_DOWN_MS = 500;
// Between strokes the page says that it is still there, so that the daemon can tell a pause from a stalled network.
const PULSE_MS = 200;

export class Sender {
  #connection;
  #isWaiting;
  #burst = 0;
  #lostBurst = -1;
  #lastAt = -Infinity;
  #points = [];
  #timer = null;

  // `isWaiting` tells whether any ink is still without a result.
  constructor(connection, isWaiting) {
    this.#connection = connection;
    this.#isWaiting = isWaiting;
    connection.on("state", () => this.lose());
  }

  // Whether the present burst has been given up.
  get lost() {
    return this.#lostBurst === this.#burst;
  }

  lose(burst = this.#burst) {
    this.#lostBurst = Math.max(burst, this.#lostBurst);
  }

  down(points, size) {
    if (performance.now() - this.#lastAt > PAUSE_MS) this.#burst += 1;
    this.#points = points;
    this.#send("down", { size });
  }

  move(points) {
    this.#points = this.#points.concat(points);
    this.#moveAfter(this.#lastAt + BATCH_MS - performance.now());
  }

  up(points) {
    this.#points = this.#points.concat(points);
    this.#send("up");
    this.#pulse();
  }

  cancel() {
    this.#points = [];
    this.#send("cancel");
  }

  #pulse() {
    if (this.lost) return;
    const waiting = this.#isWaiting();
    this.#connection.send({ type: "pulse", burst: this.#burst, waiting });
    if (waiting) this.#timer = setTimeout(() => this.#pulse(), PULSE_MS);
  }

  #moveAfter(ms) {
    clearTimeout(this.#timer);
    if (ms > 0) this.#timer = setTimeout(() => this.#send("move"), ms);
    else this.#send("move");
  }

  #send(type, extra) {
    const connection = this.#connection;
    if (connection.state !== "online") this.lose();
    const event = { type, points: this.#points, ...extra };
    if (!this.lost) connection.send({ type: "pen", burst: this.#burst, at: connection.clock, event });
    this.#points = [];
    this.#lastAt = performance.now();
    clearTimeout(this.#timer);
    if (type === "down" || type === "move") this.#moveAfter(STILL_DOWN_MS);
  }
}
