// Pointer Events in, one stroke at a time out: handler.down(points, byPen), move(points), up(points) and cancel(why),
// with points as [x, y, t, pressure] in CSS pixels of the element.
//
// A resting palm is kept out in three ways. Touches are ignored while a pen is in use, and a pen that lands cancels a
// touch's stroke. A contact too wide for a finger never draws. And a touch becomes a stroke only once it moves, or
// lifts again as a dot does, so a hand that lies still leaves the surface to the finger that comes after it.
//
// Two fingers that land together, or move together, are a pinch or a scroll, and draw nothing.

import { distance } from "./measure.js";

// The hand comes down before the pen does, so touches stay off through the pauses of someone who is writing.
const PEN_IN_USE_MS = 5000;
// Phones report a fingertip as 20 to 45 px wide, and a thumb as up to 85.
export const PALM_PX = 96;
// A contact wanders by a few pixels as it settles.
const SLOP_PX = 8;
// A decimal point may be pressed with care. A hand that rests stays longer.
const DOT_MS = 1200;
// The fingers of a pinch land within a few frames of each other; a hand that rests comes well before its finger.
const TOGETHER_MS = 80;
// A resting hand shifts by less than this while its finger draws.
const SECOND_FINGER_PX = 24;
const TIP = 1;
// What Pointer Events report for a mouse button; also used for touches, whose pressure is seldom real.
const PLAIN_PRESSURE = 0.5;

export function followPointer(element, handler) {
  const resting = new Map(); // pointerId → the points of a touch that has not moved yet
  const palms = new Set();
  let drawing = null; // the pointer whose stroke is under way
  let lastPenAt = -Infinity;

  const round = (value, steps) => Math.round(value * steps) / steps;
  const isTouch = (event) => event.pointerType === "touch";
  const isPalm = (event) =>
    isTouch(event) && (Math.max(event.width, event.height) > PALM_PX || event.timeStamp - lastPenAt < PEN_IN_USE_MS);

  function pointsOf(event) {
    const box = element.getBoundingClientRect();
    // Browsers offer coalesced events only on HTTPS and loopback, and only for moves.
    const samples = event.getCoalescedEvents?.() ?? [];
    return (samples.length ? samples : [event]).map((sample) => [
      round(sample.clientX - box.left, 10),
      round(sample.clientY - box.top, 10),
      round(sample.timeStamp, 10),
      event.pointerType === "pen" ? round(sample.pressure, 100) : PLAIN_PRESSURE,
    ]);
  }

  function begin(event, points) {
    resting.delete(event.pointerId);
    drawing = { id: event.pointerId, touch: isTouch(event) };
    handler.down(points, event.pointerType === "pen");
  }

  function end(event) {
    drawing = null;
    handler.up(pointsOf(event));
  }

  function cancel(why) {
    drawing = null;
    resting.clear();
    handler.cancel(why);
  }

  function onDown(event) {
    element.setPointerCapture(event.pointerId);
    if (isPalm(event)) {
      palms.add(event.pointerId);
    } else if (isTouch(event)) {
      resting.set(event.pointerId, pointsOf(event));
    } else if (event.button !== 0) {
      // The pen's eraser and barrel, and the mouse's menu. What they would have drawn is missing from the ink.
      if (!drawing) cancel("The eraser or a button was used");
    } else {
      if (drawing?.touch && event.pointerType === "pen") cancel("A pen took over");
      if (!drawing) begin(event, pointsOf(event));
    }
  }

  function onMove(event) {
    if (event.pointerId === drawing?.id) {
      if (isPalm(event)) cancel("That was too wide for a finger");
      // While another button is held, the tip lifts and lands by a move.
      else if (!isTouch(event) && !(event.buttons & TIP)) end(event);
      else handler.move(pointsOf(event));
    } else if (!isTouch(event)) {
      if (!drawing && event.button === 0 && event.buttons & TIP && event.buttons !== TIP) begin(event, pointsOf(event));
    } else if (isPalm(event)) {
      resting.delete(event.pointerId);
      palms.add(event.pointerId);
    } else if (resting.has(event.pointerId)) {
      onRestingMove(event);
    }
  }

  function onRestingMove(event) {
    const [first] = resting.get(event.pointerId);
    const points = pointsOf(event);
    if (distance(first, points.at(-1)) <= (drawing ? SECOND_FINGER_PX : SLOP_PX)) return;
    const landedWith = ([other]) => other !== first && Math.abs(other[2] - first[2]) < TOGETHER_MS;
    if (drawing || (!palms.size && [...resting.values()].some(landedWith))) cancel("Draw with one finger");
    else begin(event, [first, ...points]);
  }

  function onUp(event) {
    const still = resting.get(event.pointerId);
    if (still && !drawing && !isPalm(event) && event.timeStamp - still[0][2] < DOT_MS) begin(event, still);
    if (event.pointerId === drawing?.id) end(event);
    forget(event);
  }

  function onCancel(event) {
    if (event.pointerId === drawing?.id) cancel("The system took the pointer");
    forget(event);
  }

  function forget({ pointerId }) {
    resting.delete(pointerId);
    palms.delete(pointerId);
  }

  const listeners = {
    pointerdown: onDown,
    pointermove: onMove,
    pointerup: onUp,
    pointercancel: onCancel,
    lostpointercapture: onCancel,
  };
  for (const [type, listener] of Object.entries(listeners)) {
    element.addEventListener(type, (event) => {
      if (event.pointerType === "pen") lastPenAt = event.timeStamp;
      listener(event);
    });
  }
  // A long press must not open a menu, nor iPadOS's magnifier and Scribble take the stroke.
  for (const type of ["contextmenu", "touchstart"]) {
    element.addEventListener(type, (event) => event.preventDefault(), { passive: false });
  }

  // Forgets the stroke under way, without telling the handler.
  return () => {
    drawing = null;
    resting.clear();
  };
}
