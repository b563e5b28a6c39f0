// The bar on which a person picks a moment of the run.
import { element } from "./dom.js?token={token}";
import { send } from "./server.js?token={token}";

const slider = element("moment");
let isHeld = false;

slider.addEventListener("input", () => send({ kind: "seek", x: slider.value }));
slider.addEventListener("pointerdown", () => (isHeld = true));
for (const release of ["pointerup", "pointercancel"]) {
  slider.addEventListener(release, () => {
    isHeld = false;
    slider.blur(); // so that keys go to the run again
  });
}

function drawTrack({ first, present, last, ticks }) {
  const canvas = element("track");
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const xOf = (moment) => ((width - 2) * (moment - first)) / Math.max(last - first, 1);
  Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  for (const [end, color] of [[last, "#3d4754"], [present, "#56b4e9"]]) {
    context.fillStyle = color;
    context.fillRect(0, height / 2 - 2, xOf(end), 4);
  }
  for (const [moment, isTrouble] of ticks) {
    context.fillStyle = isTrouble ? "#ff8c6e" : "#a0aab4";
    context.fillRect(xOf(moment), isTrouble ? 0 : height - 8, 2, 8); // above the bar, or below
  }
}

// `scrubber` is null for a run without a timeline.
export function showTimeline(scrubber) {
  element("scrubber").hidden = scrubber === null;
  if (scrubber === null) return;
  drawTrack(scrubber);
  if (!isHeld) Object.assign(slider, { min: scrubber.first, max: scrubber.last, value: scrubber.shown });
}
