// The second tap of a double tap would act on whatever the first has put under the finger, so it does nothing.
// Nor does Enter, held down, go on to press whatever gets the focus next.

// The systems' own limits for a double click and a double tap.
const DOUBLE_MS = 500;
const DOUBLE_PX = 24;

export function ignoreDoubleTaps() {
  let last = null;
  function onClick(event) {
    // A click that the keyboard made has no place.
    if (!event.detail) return;
    const soon = last && event.timeStamp - last.timeStamp < DOUBLE_MS;
    if (soon && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_PX) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = event;
    }
  }
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", (event) => event.key === "Enter" && event.repeat && event.preventDefault());
}
