// The daemon's page of a sketch as this browser shows it, and what was done here that the daemon has not yet taken.
//
// A sketch fires nothing, so no ink is too late for it: each stroke is sent whole, again and again until its id comes
// back.

import { bounds, distance, extent } from "../ink/measure.js";
import { followHands } from "../ink/hands.js";
import { Surface } from "../ink/surface.js";
import { on, send } from "./connection.js";
import { set, state } from "./store.js";

// messages.MAX_POINTS
const MAX_POINTS = 2000;
const UNDER_WAY = 40;
const RESEND_MS = 2000;
const MARGIN_PX = 24;
const TOOLS_PX = 48;
// How near to ink a tap has to be.
const TAP_PX = 22;
// From the zoom at which the drawing fits.
const ZOOM = 16;

export const board = {
  // Replaced by each change. Strokes are by number as { points, box }, and shapes by the number of their first stroke.
  page: { id: null, strokes: new Map(), shapes: new Map(), canUndo: false, canRedo: false },
  // A place on the page shows at place * zoom + [x, y]. Until the user moves it, it keeps the whole drawing in sight.
  view: { x: 0, y: 0, zoom: 1, moved: false },
  tool: "pen",
  rubbed: null,
  onTap: null,
};

// The maps that updates go into. They are shown when the last part has come.
let arriving = null;
const sentAt = new WeakMap();

export const inSketch = () => state.tablet?.mode === "sketch";

export const surface = new Surface("Drawing surface", {
  down() {},
  move() {},
  up() {
    const [stroke] = surface.pending;
    surface.remove([stroke]);
    mendWith("stroke", stroke.points);
  },
  // Two fingers, or a hand.
  cancel: () => surface.remove(surface.pending),
  resized() {
    surface.remove(surface.pending);
    fit();
  },
});

followHands(surface.canvas, {
  tool: () => board.tool,
  interrupt: () => surface.remove(surface.pending),
  move: moveView,
  tap: (place) => board.onTap?.(strokeAt(onPage(place))),
  rub: (points) => set(board, { rubbed: points.map(onPage) }),
  erase(points) {
    set(board, { rubbed: null });
    mendWith("erase", points);
  },
});

export function mend(kind, details = {}) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  set(state, {
    unsent: [...state.unsent, { tablet: state.session.tablet, message: { type: "mend", kind, id, ...details } }],
  });
  flush();
}

export const unsent = () =>
  state.unsent.filter(({ tablet }) => tablet === state.session?.tablet).map(({ message }) => message);

function mendWith(kind, onScreen) {
  const [points, size] = [onScreen.map(onPage), surface.size.map((side) => side / board.view.zoom)];
  for (let start = 0; start === 0 || start < points.length - 1; start += MAX_POINTS - 1)
    mend(kind, { points: points.slice(start, start + MAX_POINTS), size });
}

function flush() {
  if (state.link !== "online" || !inSketch()) return;
  const [messages, now] = [unsent().slice(0, UNDER_WAY), performance.now()];
  // All of them, so that they keep their order.
  const again = now - sentAt.get(messages[0]) > RESEND_MS;
  for (const message of messages.filter((each) => again || !sentAt.has(each))) {
    sentAt.set(message, now);
    send(message);
  }
}

function onPage([x, y, ...rest]) {
  const { view } = board;
  const round = (value) => Number((value / view.zoom).toPrecision(7));
  return [round(x - view.x), round(y - view.y), ...rest];
}

function strokeAt(place) {
  let best = { gap: TAP_PX / board.view.zoom };
  for (const [number, { points }] of board.page.strokes)
    points.forEach((point, index) => {
      const gap = gapTo(place, point, points[index + 1] ?? point);
      if (gap < best.gap) best = { gap, number };
    });
  const holds = ({ bbox: [left, top, right, bottom] }) =>
    place[0] > left && place[0] < right && place[1] > top && place[1] < bottom;
  const around = [...board.page.shapes.values()].filter(holds).sort((a, b) => extent(a.bbox) - extent(b.bbox));
  return best.number ?? around[0]?.strokes[0];
}

function gapTo([x, y], [x0, y0], [x1, y1]) {
  const along = ((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 || 1);
  const share = Math.max(0, Math.min(1, along));
  return distance([x, y], [x0 + share * (x1 - x0), y0 + share * (y1 - y0)]);
}

const drawingBox = () => bounds([...board.page.strokes.values()].flatMap(({ box }) => [box.slice(0, 2), box.slice(2)]));

function shows([left, top, right, bottom], { x, y, zoom }) {
  const [width, height] = surface.size;
  const inside = (low, high, shift, side) => low * zoom + shift >= 0 && high * zoom + shift <= side;
  return inside(left, right, x, width) && inside(top, bottom, y, height);
}

// With `asDrawn`, a drawing that is all in sight at its own size stays where it is.
function fitting(asDrawn) {
  const [box, plain] = [drawingBox(), { x: 0, y: 0, zoom: 1, moved: false }];
  // Some tablets count from 0 to 1.
  const tiny = Math.max(...box.map(Math.abs)) < 2 && extent(box) > 0;
  if (!board.page.strokes.size || !surface.size[0] || (asDrawn && shows(box, plain) && !tiny)) return plain;
  const free = [surface.size[0], surface.size[1] - TOOLS_PX];
  const room = free.map((side, axis) => Math.max(side - 2 * MARGIN_PX, side / 2) / (box[axis + 2] - box[axis]));
  const zoom = Math.min(...room, tiny ? Math.min(...surface.size) : 1);
  const [x, y] = free.map((side, axis) => (side - zoom * (box[axis] + box[axis + 2])) / 2);
  return { x, y: y + TOOLS_PX, zoom, moved: false };
}

export const fit = (asDrawn = true) => set(board, { view: fitting(asDrawn) });

// By `shift`, and larger by `factor` around `centre`.
function moveView(shift, factor, centre) {
  const { x, y, zoom } = board.view;
  const fitted = fitting(true).zoom;
  const grown = Math.max(fitted / ZOOM, Math.min(zoom * factor, ZOOM * Math.max(fitted, 1))) / zoom;
  const [left, top] = [x, y].map((value, axis) => centre[axis] + (value + shift[axis] - centre[axis]) * grown);
  set(board, { view: { x: left, y: top, zoom: zoom * grown, moved: true } });
}

on("page", (update) => {
  const turned = update.page !== board.page.id;
  const { strokes, shapes } = update.anew ? (arriving = { strokes: new Map(), shapes: new Map() }) : arriving;
  for (const [number, points] of update.strokes)
    if (points) strokes.set(number, { number, points, box: bounds(points) });
    else strokes.delete(number);
  for (const [first, shape] of update.shapes)
    if (shape) shapes.set(first, { ...shape, fresh: !update.anew });
    else shapes.delete(first);
  if (update.more) return;
  set(board, { page: { id: update.page, strokes, shapes, canUndo: update.can_undo, canRedo: update.can_redo } });
  // The page never moves under the hand that is drawing on it.
  const fromElsewhere = update.strokes.length && !unsent().length;
  set(state, { unsent: state.unsent.filter(({ message }) => !update.received.includes(message.id)) });
  const outOfSight = fromElsewhere && !board.view.moved && strokes.size && !shows(drawingBox(), board.view);
  if (!surface.penDown && (turned || outOfSight)) fit();
  flush();
});

on("link", () => {
  for (const { message } of state.unsent) sentAt.delete(message);
  flush();
});
on("beat", flush);

addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  const drawing = inSketch() && !state.sheets.length && ["draw", "kiosk"].includes(state.view);
  if (!drawing || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  mend(key === "y" || event.shiftKey ? "redo" : "undo");
});
