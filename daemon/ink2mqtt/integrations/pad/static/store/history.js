// What the daemon remembers: earlier results with their ink, how often each symbol fired, and the tablets.

import { on, request } from "./connection.js";
import { library, query } from "./queries.js";
import { set, state } from "./store.js";

// About three screens.
const PAGE = 30;
// "2 min ago" needs no quicker clock.
const AGEING_MS = 20000;

const news = { own: 0, any: 0, ticks: 0 };
// How many results each list shows, where more were asked for.
const wanted = new Map();

on("activity", ({ own }) => set(news, { own: news.own + own, any: news.any + 1 }));
setInterval(() => set(news, { ticks: news.ticks + 1 }), AGEING_MS);

const newsOf = ({ tablet }) => (tablet === state.session.tablet ? news.own : news.any);

// `filter` is { tablet, label, near_misses }. Gives { entries, more, error }, and `more()` shows older ones too.
export function results(filter) {
  const key = JSON.stringify(filter);
  const count = wanted.get(key) ?? PAGE;
  const { value, error } = query("results", filter, (op) => load(op, filter, count), `${newsOf(filter)} ${count}`);
  const more = () => set(wanted.set(key, count + 2 * PAGE));
  return { entries: value?.entries, more: value?.next != null && more, error };
}

async function load(op, filter, count) {
  const entries = [];
  let next = null;
  do {
    const page = await request(op, { ...filter, before: next, limit: Math.min(count - entries.length, 2 * PAGE) });
    entries.push(
      ...page.results.map((result) => ({ id: result.id, time: result.time * 1000, result, ink: result.ink })),
    );
    next = page.next;
  } while (next !== null && entries.length < count);
  const kept = new Set(entries.flatMap(({ id, result }) => [id, ...(result.replaces ?? [])]));
  // Not by set(): until this answer is stored these would be in neither list, and their buttons would be made anew.
  state.recent = state.recent.filter(({ id }) => !kept.has(id));
  return { entries, next };
}

// This tablet's results: the daemon's, and those that only the page knows of as yet.
export function recent() {
  const tablet = state.session?.tablet;
  const { entries = [], more } = tablet && library()?.history ? results({ tablet }) : {};
  const own = state.recent.filter(({ result }) => !result || result.tablet === tablet);
  const known = new Set(own.flatMap(({ id, result }) => [id, ...(result?.replaces ?? [])]));
  const all = [...own, ...entries.filter(({ id }) => !known.has(id))];
  return { entries: all.sort((a, b) => b.time - a.time), more };
}

export const counts = (filter) => library()?.history && query("history_counts", filter, request, newsOf(filter)).value;

const ofTablets = (op, data) => query(op, data, request, `${news.any} ${news.ticks}`).value;

export const tablets = (search) => ofTablets("tablets", { search });

export const tabletNamed = (tablet) => ofTablets("tablet", { tablet });
