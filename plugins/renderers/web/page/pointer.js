// Turns the mouse and fingers into clicks, drags and zooms. Pixels are the canvas's own.

// `on` has press(pixel, button), drag(from, to, button), drop(), cancel(), click(pixel, button, withShift)
// and zoom(pixel, factor); `notch()` gives the factor for one notch of the wheel.
export function listenToPointer(canvas, on) {
  const scale = () => canvas.width / Math.max(canvas.clientWidth, 1);
  const pixelOf = (event) => [event.offsetX * scale(), event.offsetY * scale()];
  const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const held = new Map(); // by the pointer's id

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    const button = ["left", "middle", "right"][event.button] || "";
    held.set(event.pointerId, { button, at: pixelOf(event), hasMoved: false });
    if (held.size === 1) return on.press(pixelOf(event), button);
    held.forEach((finger) => Object.assign(finger, { hasMoved: true })); // a pinch is no click
    on.cancel();
  });
  canvas.addEventListener("pointermove", (event) => {
    const clickTolerance = event.pointerType === "touch" ? 10 : 4; // CSS pixels
    const [own, pixel] = [held.get(event.pointerId), pixelOf(event)];
    if (!own || (!own.hasMoved && distance(pixel, own.at) <= clickTolerance * scale())) return;
    const other = [...held.values()].find((finger) => finger !== own);
    if (other) on.zoom(other.at, (distance(pixel, other.at) + 1) / (distance(own.at, other.at) + 1));
    else on.drag(own.at, pixel, own.button);
    Object.assign(own, { at: pixel, hasMoved: true });
  });
  canvas.addEventListener("pointerup", (event) => {
    const own = held.get(event.pointerId);
    held.delete(event.pointerId);
    if (own?.hasMoved) on.drop();
    else if (own) on.click(pixelOf(event), own.button, event.shiftKey);
    on.cancel();
  });
  canvas.addEventListener("pointercancel", (event) => {
    held.delete(event.pointerId);
    on.cancel();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    const [pixelsPerNotch, linesPerNotch, mostNotches] = [100, 3, 10];
    event.preventDefault();
    const notches = -event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? pixelsPerNotch : linesPerNotch);
    on.zoom(pixelOf(event), on.notch() ** Math.max(Math.min(notches, mostNotches), -mostNotches));
  });
}
