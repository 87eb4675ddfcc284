// What the views show of the daemon's library. A view gets the last answer at once, and an answer that is missing or
// out of date is asked for; so whatever is on the screen follows the daemon, and the rest costs nothing.

import { on, reachable, request } from "./connection.js";
import { set } from "./store.js";

// Far more than one screen asks for.
const MAX_ANSWERS = 300;
// answers.MAX_THUMBNAILS
const THUMBNAILS_AT_ONCE = 64;

const answers = new Map();
const thumbnails = new Map();
const wantedThumbnails = new Map();
let fetchingThumbnails = false;
// Counts the moments after which any answer may be wrong.
let epoch = 0;

export function outdate() {
  epoch += 1;
  set();
}
on("library", outdate);
on("welcome", outdate);

// { value, error }. Changes that come while an answer is on its way cost one more request, however many they are.
// An answer that depends on more than the library is asked for again when its `version` changes.
export function query(op, data = {}, ask = request, version = 0) {
  const key = JSON.stringify([op, data]);
  const answer = answers.get(key) ?? {};
  answers.delete(key);
  answers.set(key, answer);
  if (answers.size > MAX_ANSWERS) answers.delete(answers.keys().next().value);
  if ((answer.epoch !== epoch || answer.version !== version) && !answer.loading && reachable()) {
    Object.assign(answer, { epoch, version, loading: true });
    ask(op, data).then(
      (value) => set(answer, { value, error: null, loading: false }),
      // A lost connection has no code, and leaves the last answer standing.
      (error) => set(answer, { ...(error.code && { value: null, error }), loading: false }),
    );
  }
  return answer;
}

export const library = () => query("library", {}, loadLibrary).value;

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

async function loadLibrary(op) {
  const listing = await request(op);
  const symbols = new Map(listing.symbols.map((symbol) => [symbol.label, symbol]));
  const taught = listing.symbols.filter(({ packs }) => !packs.length).sort((a, b) => byName(a.label, b.label));
  return { ...listing, symbols, taught, listening: new Set(listing.listening) };
}

// A symbol's examples, or with { nothing: true } the counter-examples.
export const examplesOf = (which) => query("show", which, loadPages).value;

async function loadPages(op, which) {
  const whole = await request(op, which);
  for (let page = whole; page.next !== null;) {
    page = await request(op, { ...which, after: page.next });
    whole.examples.push(...page.examples);
  }
  return whole;
}

export function thumbnailOf({ label, revision }) {
  const known = thumbnails.get(label);
  if (known?.revision !== revision && reachable()) {
    wantedThumbnails.set(label, revision);
    if (!fetchingThumbnails) queueMicrotask(fetchThumbnails);
    fetchingThumbnails = true;
  }
  return known?.strokes;
}

async function fetchThumbnails() {
  const batch = [...wantedThumbnails].slice(0, THUMBNAILS_AT_ONCE);
  const found = await request("thumbnails", { labels: batch.map(([label]) => label) }).catch(() => null);
  if (found) batch.forEach(([label, revision], n) => thumbnails.set(label, { revision, strokes: found.thumbnails[n] }));
  // The views say again what they still lack.
  wantedThumbnails.clear();
  fetchingThumbnails = false;
  if (found) set();
}
