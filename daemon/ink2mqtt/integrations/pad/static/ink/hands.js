// What hands do on a sketch besides drawing: erase, tap, and move the page. These listeners come before the pen's own,
// and keep from it what they take. Places are [x, y] in CSS pixels of the element.

import { distance } from "./measure.js";
import { PALM_PX } from "./pointer.js";

const ERASER = 5;
const MIDDLE = 1;
const TAP_PX = 8;
// A wheel's notch is about 100.
const WHEEL_ZOOM = 0.004;

// handler: tool(), interrupt(), move(shift, factor, centre), tap(place), rub(points) and erase(points).
export function followHands(element, handler) {
  const fingers = new Map();
  let taken = null; // { id, erasing, points }
  let pinching = false;
  let penIsDown = false;

  function placeOf(event) {
    const box = element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }
  const middle = ([a, b]) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  const between = (from, to) => [to[0] - from[0], to[1] - from[1]];
  const isFinger = (event) => event.pointerType === "touch" && Math.max(event.width, event.height) <= PALM_PX;

  function pointerdown(event) {
    if (event.pointerType === "pen") penIsDown = true;
    if (isFinger(event) && !penIsDown) fingers.set(event.pointerId, { first: placeOf(event), place: placeOf(event) });
    const erasing = event.button === ERASER || (handler.tool() === "eraser" && event.button === 0);
    const wanted = erasing || event.button === MIDDLE || (handler.tool() === "hand" && event.button === 0);
    if (wanted && !taken && (event.pointerType !== "touch" || isFinger(event))) {
      taken = { id: event.pointerId, erasing, points: [placeOf(event)] };
      element.setPointerCapture(event.pointerId);
    }
    return wanted;
  }

  function pointermove(event) {
    const [place, finger] = [placeOf(event), fingers.get(event.pointerId)];
    if (finger) {
      const before = [...fingers.values()].map((each) => each.place);
      finger.place = place;
      // A finger that only rests beside the one that draws is no pinch.
      if (
        !pinching &&
        fingers.size === 2 &&
        [...fingers.values()].every((each) => distance(each.first, each.place) > TAP_PX)
      ) {
        [pinching, taken] = [true, null];
        handler.interrupt();
        handler.rub([]);
      }
      const after = [...fingers.values()].map((each) => each.place);
      if (pinching && after.length === 2)
        handler.move(
          between(middle(before), middle(after)),
          distance(...after) / distance(...before) || 1,
          middle(after),
        );
    }
    if (event.pointerId === taken?.id) {
      const last = taken.points.at(-1);
      taken.points.push(place);
      if (taken.erasing) handler.rub(taken.points);
      else if (hasMoved()) handler.move(between(last, place), 1, place);
    }
    return (pinching && finger) || event.pointerId === taken?.id;
  }

  const hasMoved = () => taken.points.some((point) => distance(point, taken.points[0]) > TAP_PX);

  function pointerup(event) {
    if (event.pointerId === taken?.id) {
      if (taken.erasing) handler.erase(taken.points);
      else if (!hasMoved()) handler.tap(taken.points[0]);
    }
    const pinched = pinching && fingers.has(event.pointerId);
    pointercancel(event);
    return pinched;
  }

  function pointercancel(event) {
    if (event.pointerType === "pen") penIsDown = false;
    if (event.pointerId === taken?.id) taken = null;
    fingers.delete(event.pointerId);
    pinching &&= fingers.size > 0;
    handler.rub([]);
  }

  for (const listener of [pointerdown, pointermove, pointerup, pointercancel])
    element.addEventListener(listener.name, (event) => listener(event) && event.stopImmediatePropagation(), true);

  function wheel(event) {
    event.preventDefault();
    // A touchpad's pinch comes as a wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) handler.move([0, 0], Math.exp(-event.deltaY * WHEEL_ZOOM), placeOf(event));
    else handler.move([-event.deltaX, -event.deltaY], 1, placeOf(event));
  }
  element.addEventListener("wheel", wheel, { passive: false });
}
