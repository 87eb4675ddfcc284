// The WebSocket to the daemon. It reconnects by itself and queues nothing: what can't be sent now is not sent.
//
// Listen with on(type): for each type of message from the daemon, and "state" for a change of `state`, which is
// "connecting", "online", "no-broker" (the daemon is there, its broker is not), "offline" or "refused".

// The daemon beats every two seconds. A dead Wi-Fi link closes nothing, so silence is the only sign of it.
const SILENCE_MS = 5000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;
const CLOSE_REFUSED = 4401;

export class Connection {
  state = "connecting";
  #listeners = new Map();
  #requests = new Map();
  #lastRequest = 0;
  #retryMs = FIRST_RETRY_MS;
  #clockOffset = 0;
  #maxBytes = 0;
  #socket = null;
  #timer = null;

  constructor(credentials) {
    this.credentials = credentials;
    this.on("welcome", ({ max_bytes }) => {
      this.#maxBytes = max_bytes;
      this.#retryMs = FIRST_RETRY_MS;
    });
    this.on("beat", ({ clock, broker }) => {
      this.#clockOffset = clock - performance.now();
      this.#setState(broker ? "online" : "no-broker");
    });
    this.on("response", (response) => this.#settle(response));
    // A phone that wakes up should not sit out the back-off.
    const hurry = () => this.state === "offline" && !this.#socket && this.open();
    addEventListener("online", hurry);
    document.addEventListener("visibilitychange", hurry);
  }

  // The daemon's clock, as near as the page can tell. Ink is stamped with it, so that late ink can be told.
  get clock() {
    return performance.now() + this.#clockOffset;
  }

  get reachable() {
    return this.state === "online" || this.state === "no-broker";
  }

  on(type, listener) {
    if (!this.#listeners.has(type)) this.#listeners.set(type, new Set());
    this.#listeners.get(type).add(listener);
    return () => this.#listeners.get(type).delete(listener);
  }

  open() {
    this.#drop();
    const url = new URL("ws", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", ...this.credentials }));
    socket.onclose = ({ code }) => (code === CLOSE_REFUSED ? this.#refused() : this.#lost());
    socket.onmessage = ({ data }) => {
      this.#after(SILENCE_MS, () => this.#lost());
      const message = JSON.parse(data);
      this.#emit(message.type, message);
    };
    this.#after(SILENCE_MS, () => this.#lost());
  }

  reopenAs(tablet) {
    this.credentials = { ...this.credentials, tablet };
    this.#setState("connecting");
    this.open();
  }

  send(message) {
    if (this.reachable) this.#socket.send(JSON.stringify(message));
  }

  // Resolves to the answer's data, or rejects with the daemon's reason.
  request(op, data = {}) {
    return new Promise((resolve, reject) => {
      if (!this.reachable) throw new Error("The pad is offline.");
      const message = { type: "request", id: ++this.#lastRequest, op, data };
      if (new Blob([JSON.stringify(message)]).size > this.#maxBytes) throw new Error("That is too much to send.");
      this.#requests.set(message.id, { resolve, reject });
      this.send(message);
    });
  }

  #settle({ id, status, data, error }) {
    const request = this.#requests.get(id);
    this.#requests.delete(id);
    if (status === "ok") request.resolve(data);
    else request.reject(new Error(error));
  }

  #lost() {
    this.#drop();
    this.#setState("offline");
    this.#after(this.#retryMs, () => this.open());
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }

  #refused() {
    this.#drop();
    this.#setState("refused");
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
      this.#socket = null;
    }
    for (const id of this.#requests.keys())
      this.#settle({ id, error: "The connection was lost before the answer came." });
  }

  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #setState(state) {
    if (state === this.state) return;
    this.state = state;
    this.#emit("state", state);
  }

  #emit(type, message) {
    for (const listener of this.#listeners.get(type) ?? []) listener(message);
  }
}
