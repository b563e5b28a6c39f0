// A small line plot over time.
const margins = { left: 44, right: 4, top: 20, bottom: 16 }; // CSS pixels
const short = (number) => String(Number(number.toPrecision(3)));

// A point is a time and a value. Those without a value leave a gap, as does a stretch that was not shown.
export function drawPlot(canvas, title, points) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  canvas.setAttribute("aria-label", `${title} over time`);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { fillStyle: "#a0aab4", strokeStyle: "#56b4e9", lineWidth: 1.5, font: "11px sans-serif" });
  context.fillText(title, margins.left, 12);
  const values = points.map(([, value]) => value).filter(Number.isFinite);
  if (values.length === 0) return;

  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [first, last] = [points[0][0], points.at(-1)[0]];
  const isFlat = short(low) === short(high);
  const [right, bottom] = [width - margins.right, height - margins.bottom];
  const xOf = (time) => margins.left + ((time - first) / (last - first || 1)) * (right - margins.left);
  const yOf = (value) => bottom - (isFlat ? 0.5 : (value - low) / (high - low)) * (bottom - margins.top);
  const intervals = points.slice(1).map(([time], k) => time - points[k][0]).sort((a, b) => a - b);
  const longestJoined = 6 * intervals[(intervals.length - 1) >> 1];
  let joinsUntil = -Infinity;
  context.lineCap = "round"; // so that a lone point shows
  for (const [time, value] of points) {
    if (Number.isFinite(value)) {
      if (!(time <= joinsUntil)) context.moveTo(xOf(time), yOf(value));
      context.lineTo(xOf(time) + 0.01, yOf(value));
    }
    joinsUntil = Number.isFinite(value) ? time + longestJoined : -Infinity;
  }
  context.stroke();
  context.fillText(`${first.toFixed(1)} s`, margins.left, height - 2);
  context.textAlign = "right";
  context.fillText(`${last.toFixed(1)} s`, right, height - 2);
  for (const value of isFlat ? [low] : [low, high]) context.fillText(short(value), margins.left - 4, yOf(value) + 4);
}
