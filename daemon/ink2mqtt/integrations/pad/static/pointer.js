// Pointer Events in, one stroke at a time out: handler.down(points), move(points), up(points) and cancel(), with
// points as [x, y, t, pressure] in CSS pixels of the element.
//
// A resting palm is kept out in three ways. Touches are ignored while a pen is in use, and a pen that lands cancels a
// touch's stroke. A contact too wide for a finger never draws. And a touch becomes a stroke only once it moves, or
// lifts as quickly as a dot does, so a hand that lies still leaves the surface to the finger that comes after it.

// The hand comes down before the pen does, so touches stay off through the pauses of someone who is writing.
const PEN_IN_USE_MS = 5000;
// Phones report a fingertip as 20 to 45 px wide, and a thumb as up to 85.
const PALM_PX = 96;
// A contact wanders by a few pixels as it settles.
const SLOP_PX = 8;
const DOT_MS = 250;
// What Pointer Events report for a mouse button; also used for touches, whose pressure is seldom real.
const PLAIN_PRESSURE = 0.5;

export function followPointer(element, handler) {
  const resting = new Map(); // pointerId → the points of a touch that has not moved yet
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
    resting.clear();
    drawing = { id: event.pointerId, touch: isTouch(event) };
    handler.down(points);
  }

  function cancel() {
    drawing = null;
    handler.cancel();
  }

  function onDown(event) {
    // Other buttons are the pen's eraser and barrel, and the mouse's menu.
    if (event.button !== 0 || isPalm(event)) return;
    if (drawing?.touch && event.pointerType === "pen") cancel();
    if (drawing) return;
    element.setPointerCapture(event.pointerId);
    if (isTouch(event)) resting.set(event.pointerId, pointsOf(event));
    else begin(event, pointsOf(event));
  }

  function onMove(event) {
    if (event.pointerId === drawing?.id) {
      if (isPalm(event)) cancel();
      else handler.move(pointsOf(event));
    } else if (isPalm(event)) {
      resting.delete(event.pointerId);
    } else if (resting.has(event.pointerId)) {
      const [first] = resting.get(event.pointerId);
      const points = pointsOf(event);
      const [x, y] = points.at(-1);
      if (Math.hypot(x - first[0], y - first[1]) > SLOP_PX) begin(event, [first, ...points]);
    }
  }

  function onUp(event) {
    const still = resting.get(event.pointerId);
    resting.delete(event.pointerId);
    if (still && !isPalm(event) && event.timeStamp - still[0][2] < DOT_MS) begin(event, still);
    if (event.pointerId !== drawing?.id) return;
    drawing = null;
    handler.up(pointsOf(event));
  }

  function onCancel(event) {
    resting.delete(event.pointerId);
    if (event.pointerId === drawing?.id) cancel();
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
