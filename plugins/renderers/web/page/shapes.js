// Draws a frame's flat shapes on a canvas, as seen from above.
import { CrowdDrawer } from "./crowd.js?token={token}";
import { forEachShape, Form, opacityOf, strideOf } from "./records.js?token={token}";

// `view` has the place of the world's origin in pixels as x and y, its `scale` in pixels for a metre, and
// `point`, the pixels in a typographic point.
class ShapeDrawer {
  constructor(context, frame, view) {
    Object.assign(this, { context, frame, view, thinning: 1, fading: 1 });
  }

  x(metres) {
    return this.view.x + this.view.scale * metres;
  }

  y(metres) {
    return this.view.y - this.view.scale * metres;
  }

  strideOf(fan) {
    return Math.floor(this.thinning * strideOf(this.frame.numbers, fan, this.view.scale));
  }

  radiusOf({ form, size }) {
    const leastRadius = 0.7; // pixels, so that a body stays in sight however far one zooms out
    return Math.max(size * (form === Form.discs ? this.view.scale : this.view.point), leastRadius);
  }

  // Makes beams paler, and then fewer, where so many overlap that they would hide all else.
  balanceFans() {
    const [mostCover, mostFading, mostThinning] = [0.25, 5, 8];
    const { width, height } = this.context.canvas;
    const longestCounted = Math.hypot(width, height) / 4; // pixels; the rest is likely out of view
    let ink = 0;
    forEachShape(this.frame, (fan) => {
      if (fan.form !== Form.fan || !fan.style.line) return;
      const weight = opacityOf(fan.style.line) * fan.style.width * this.view.point;
      const stride = this.strideOf(fan);
      for (let k = fan.first + 4; k < fan.end; k += stride) {
        ink += weight * Math.min(this.frame.numbers[k] * this.view.scale, longestCounted);
      }
    });
    const excess = Math.max(ink / (mostCover * width * height), 1);
    this.thinning = Math.min(Math.max(Math.floor(excess / mostFading), 1), mostThinning);
    this.fading = this.thinning / excess;
  }

  setStyle(style) {
    if (style === this.style) return;
    const { context, view } = this;
    this.style = style;
    context.fillStyle = style.fill;
    context.strokeStyle = style.line;
    context.lineWidth = style.width * (style.inMetres ? view.scale : view.point);
    context.setLineDash(style.dashes.map((length) => length * Math.max(context.lineWidth, 1)));
  }

  finishPath(fills) {
    if (fills && this.style.fill) this.context.fill("evenodd");
    if (this.style.line) this.context.stroke();
  }

  drawDiscs(shape) {
    const { numbers } = shape;
    const radius = this.radiusOf(shape);
    for (let k = 0; k < numbers.length; k += 2) {
      this.context.beginPath();
      this.context.arc(this.x(numbers[k]), this.y(numbers[k + 1]), radius, 0, 2 * Math.PI);
      this.finishPath(true);
    }
  }

  drawPath({ form, numbers }) {
    const { context } = this;
    const closed = form === Form.polygon;
    let isDown = false;
    context.beginPath();
    for (let k = 0; k <= numbers.length; k += 2) {
      if (k === numbers.length || Number.isNaN(numbers[k])) {
        if (closed) context.closePath();
        isDown = false;
        continue;
      }
      context[isDown ? "lineTo" : "moveTo"](this.x(numbers[k]), this.y(numbers[k + 1]));
      isDown = form !== Form.segments || !isDown;
    }
    this.finishPath(closed);
  }

  drawFan(fan) {
    const { context } = this;
    const [x, y, throughX, throughY] = fan.numbers;
    const ranges = fan.numbers.subarray(4);
    const first = Math.atan2(throughY - y, throughX - x);
    const stride = this.strideOf(fan);
    context.beginPath();
    for (let k = 0; k < ranges.length; k += stride) {
      const angle = first + k * fan.size;
      context.moveTo(this.x(x), this.y(y));
      context.lineTo(this.x(x + ranges[k] * Math.cos(angle)), this.y(y + ranges[k] * Math.sin(angle)));
    }
    context.globalAlpha = this.fading;
    this.finishPath(false);
    context.globalAlpha = 1;
  }

  // Its rows run from `corner` along `across`, and follow each other along `up`.
  drawImage({ form, numbers, style }, corner, across, up) {
    const { context } = this;
    const { scale } = this.view;
    context.save();
    context.imageSmoothingEnabled = form === Form.sprite;
    if (form === Form.sprite && style.fill) context.globalAlpha = opacityOf(style.fill);
    context.transform(scale * across[0], -scale * across[1], scale * up[0], -scale * up[1], this.x(corner[0]), this.y(corner[1]));
    context.drawImage(this.frame.resources.get(this.frame.texts[numbers.at(-1)]), 0, 0, 1, 1);
    context.restore();
  }

  drawCloud({ size, numbers }) {
    const radius = size * this.view.point;
    for (let k = 0; k < numbers.length; k += 4) {
      this.context.fillStyle = `#${numbers[k + 3].toString(16).padStart(6, "0")}`;
      this.context.fillRect(this.x(numbers[k]) - radius, this.y(numbers[k + 1]) - radius, 2 * radius, 2 * radius);
    }
    this.style = null;
  }

  // Gives whether `crowd` has dealt with the shape.
  offerTo(crowd, shape) {
    const { form } = shape;
    if (form === Form.discs || form === Form.markers) return crowd.takeDiscs(shape, this.radiusOf(shape));
    if (form === Form.fan) return crowd.takeFan(shape, this.strideOf(shape), this.fading);
    if (form === Form.text) return crowd.takeText(shape);
    return (form === Form.polygon || form === Form.polyline || form === Form.segments) && crowd.takePath(shape);
  }

  draw(record) {
    const shape = { ...record, numbers: this.frame.numbers.subarray(record.first, record.end) };
    const { form, numbers: n } = shape;
    this.setStyle(shape.style);
    if (form === Form.discs || form === Form.markers) this.drawDiscs(shape);
    else if (form === Form.fan) this.drawFan(shape);
    else if (form === Form.image) this.drawImage(shape, n, [n[2] - n[0], 0], [0, n[3] - n[1]]);
    else if (form === Form.sprite) this.drawImage(shape, n, [n[2] - n[0], n[3] - n[1]], [n[6] - n[0], n[7] - n[1]]);
    else if (form === Form.cloud) this.drawCloud(shape);
    else if (form !== Form.text) this.drawPath(shape);
    else this.drawText(shape);
  }

  drawText({ size, style, numbers: n }) {
    const [text, x, y] = [this.frame.texts[n.at(-1)], this.x(n[0]), this.y(n[1])];
    this.context.font = `${size * this.view.point}px sans-serif`;
    if (style.line) this.context.strokeText(text, x, y);
    if (style.fill) this.context.fillText(text, x, y);
  }
}

export function drawShapes(context, frame, view) {
  const drawer = new ShapeDrawer(context, frame, view);
  context.save();
  Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "left" });
  drawer.balanceFans();
  const leastCrowd = 1000; // shapes
  const crowd = frame.shapeCount >= leastCrowd ? new CrowdDrawer(context, frame, view) : null;
  forEachShape(frame, (shape) => {
    if (crowd && drawer.offerTo(crowd, shape)) return;
    crowd?.flushBelow(shape.style.layer);
    drawer.draw(shape);
  });
  crowd?.flushBelow(Infinity);
  context.restore();
}
