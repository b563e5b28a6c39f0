// The 2D view: the world from above, with axes.
import { drawShapes } from "./shapes.js?token={token}";

// In typographic points.
const margins = { left: 46, right: 14, top: 28, bottom: 36 };
const tickLength = 3.5;
const tickSpacing = 50;

// Round values between two bounds, about `spacing` apart or more.
function ticksBetween(low, high, spacing) {
  const power = 10 ** Math.floor(Math.log10(spacing));
  const step = power * [1, 2, 5, 10].find((factor) => spacing / power <= factor);
  const decimals = Math.min(Math.max(-Math.floor(Math.log10(step) + 1e-6), 0), 12);
  const first = Math.ceil(low / step);
  const count = Math.min(Math.floor(high / step) - first + 1, 1000);
  return Array.from({ length: count }, (_, k) => (first + k) * step).map((value) => ({
    value,
    text: value.toFixed(decimals).replace("-", "−"),
  }));
}

export class FlatView {
  constructor(canvas, frame, camera, point) {
    const side = (name) => point * (frame.withAxes || name === "top" ? margins[name] : 8);
    const [left, top] = [side("left"), side("top")];
    const width = Math.max(canvas.width - left - side("right"), 1);
    const height = Math.max(canvas.height - top - side("bottom"), 1);
    const scale = (camera.zoom * Math.min(width / frame.half[0], height / frame.half[1])) / 2;
    Object.assign(this, {
      frame,
      point,
      scale,
      plot: { left, top, width, height },
      x: left + width / 2 - scale * (frame.center[0] + camera.pan[0]),
      y: top + height / 2 + scale * (frame.center[1] + camera.pan[1]),
    });
  }

  // Places count from the frame's origin.
  floorAt([x, y]) {
    return [(x - this.x) / this.scale, (this.y - y) / this.scale];
  }

  // Null in the margins, where nothing of the world is shown.
  placeAt([x, y]) {
    const { left, top, width, height } = this.plot;
    return x >= left && x <= left + width && y >= top && y <= top + height ? this.floorAt([x, y]) : null;
  }

  // The least x and y that it shows, and the greatest.
  bounds() {
    const { left, top, width, height } = this.plot;
    return [...this.floorAt([left, top + height]), ...this.floorAt([left + width, top])];
  }

  drawCarried(context, { position, radius }) {
    const [x, y] = position.map((own, axis) => this.scale * (own - this.frame.origin[axis]));
    Object.assign(context, { strokeStyle: this.frame.ink, lineWidth: this.point });
    context.beginPath();
    context.arc(this.x + x, this.y - y, Math.max(this.scale * radius, 4 * this.point), 0, 2 * Math.PI);
    context.stroke();
  }

  draw(context) {
    const { frame, plot, scale } = this;
    context.save();
    context.beginPath();
    context.rect(plot.left, plot.top, plot.width, plot.height);
    context.clip();
    const [x, y] = frame.half.map((half) => scale * half);
    Object.assign(context, { strokeStyle: `${frame.ink.slice(0, 7)}4d`, lineWidth: 0.8 * this.point });
    context.strokeRect(this.x - x, this.y - y, 2 * x, 2 * y);
    drawShapes(context, frame, this);
    context.restore();
    if (frame.withAxes) this.drawAxes(context);
  }

  drawAxes(context) {
    const { frame, point, scale } = this;
    const { left, top, width, height } = this.plot;
    const [originX, originY] = frame.origin;
    const [lowX, lowY, highX, highY] = this.bounds();
    const spacing = (tickSpacing * point) / scale;
    Object.assign(context, { strokeStyle: frame.ink, fillStyle: frame.ink, lineWidth: 0.8 * point });
    context.strokeRect(left, top, width, height);
    Object.assign(context, { font: `${9 * point}px sans-serif`, textAlign: "center" });
    for (const { value, text } of ticksBetween(originX + lowX, originX + highX, spacing)) {
      const x = this.x + scale * (value - originX);
      context.strokeRect(x, top + height, 0, tickLength * point);
      context.fillText(text, x, top + height + 14 * point);
    }
    context.fillText("x [m]", left + width / 2, top + height + 27 * point);
    context.textAlign = "right";
    context.fillText("y [m]", left - 6 * point, top - 8 * point);
    for (const { value, text } of ticksBetween(originY + lowY, originY + highY, spacing)) {
      const y = this.y - scale * (value - originY);
      context.strokeRect(left, y, -tickLength * point, 0);
      context.fillText(text, left - 6 * point, y + 3.2 * point);
    }
  }
}
