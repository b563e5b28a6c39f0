// For frames with thousands of shapes: leaves out those that are out of view, and draws the small ones quickly.
import { largestSide, PixelLayer } from "./pixel_layer.js?token={token}";
import { Form, longestBeam, opacityOf } from "./records.js?token={token}";

const mostCorners = 32;
const corners = new Float64Array(2 * mostCorners);
const longestRay = 60; // pixels

const asPixel = (color) => parseInt(color.slice(5, 7) + color.slice(3, 5) + color.slice(1, 3), 16);

export class CrowdDrawer {
  // `view` is as shapes.js has it.
  constructor(context, frame, view) {
    Object.assign(this, { numbers: frame.numbers, view, pixels: new PixelLayer(context), layer: Infinity });
    this.box = { left: 0.5, top: 0.5, right: 0.5, bottom: 0.5 };
    for (const style of frame.styles) {
      const color = style.fill || style.line || "#00000000";
      const edge = style.line ? style.width * (style.inMetres ? view.scale : view.point) : 0;
      Object.assign(style, { pixel: asPixel(color), opacity: opacityOf(color), edge });
    }
  }

  // Sets `box` round the points up to `end`, with a margin. It is NaN if the pen is lifted among them.
  measure(first, end, margin) {
    const { numbers, view, box } = this;
    let left = Infinity;
    let right = -Infinity;
    let low = Infinity;
    let high = -Infinity;
    for (let k = first; k < end; k += 2) {
      left = Math.min(left, numbers[k]);
      right = Math.max(right, numbers[k]);
      low = Math.min(low, numbers[k + 1]);
      high = Math.max(high, numbers[k + 1]);
    }
    box.left = view.x + view.scale * left - margin;
    box.right = view.x + view.scale * right + margin;
    box.top = view.y - view.scale * high - margin;
    box.bottom = view.y - view.scale * low + margin;
  }

  isOutOfView() {
    const { box, pixels } = this;
    return box.right < 0 || box.bottom < 0 || box.left > pixels.width || box.top > pixels.height;
  }

  use(style, fading = 1) {
    this.pixels.setColor(style.pixel, style.opacity * fading);
    this.layer = Math.min(this.layer, style.layer);
  }

  takeDiscs({ style, first, end }, radius) {
    const { numbers, view } = this;
    const outer = radius + style.edge / 2;
    this.measure(first, end, outer);
    if (this.isOutOfView()) return true;
    if (!style.fill || 2 * outer > largestSide) return false;
    this.use(style);
    for (let k = first; k < end; k += 2) this.pixels.disc(view.x + view.scale * numbers[k], view.y - view.scale * numbers[k + 1], outer);
    return true;
  }

  // Its edge is too fine to see, so the polygon only grows by it.
  takePath({ form, style, first, end }) {
    const { numbers, view, box } = this;
    this.measure(first, end, style.edge / 2);
    if (this.isOutOfView()) return true;
    const width = box.right - box.left;
    const height = box.bottom - box.top;
    if (form !== Form.polygon || !style.fill || end - first > corners.length || !(Math.max(width, height) <= largestSide)) return false;
    const middleX = box.left + width / 2;
    const middleY = box.top + height / 2;
    const growthX = width / Math.max(width - style.edge, 1e-3);
    const growthY = height / Math.max(height - style.edge, 1e-3);
    for (let k = first; k < end; k += 2) {
      corners[k - first] = middleX + growthX * (view.x + view.scale * numbers[k] - middleX);
      corners[k - first + 1] = middleY + growthY * (view.y - view.scale * numbers[k + 1] - middleY);
    }
    this.use(style);
    this.pixels.polygon(corners, (end - first) / 2, box);
    return true;
  }

  takeFan(fan, stride, fading) {
    const { numbers, view } = this;
    const { first, end } = fan;
    const reach = view.scale * longestBeam(numbers, fan);
    this.measure(first, first + 2, reach);
    if (this.isOutOfView()) return true;
    if (!(reach <= longestRay)) return false;
    const x = view.x + view.scale * numbers[first];
    const y = view.y - view.scale * numbers[first + 1];
    const firstAngle = Math.atan2(numbers[first + 3] - numbers[first + 1], numbers[first + 2] - numbers[first]);
    this.use(fan.style, fading);
    for (let k = first + 4; k < end; k += stride) {
      const angle = firstAngle + (k - first - 4) * fan.size;
      const length = view.scale * numbers[k];
      this.pixels.ray(x, y, length * Math.cos(angle), -length * Math.sin(angle));
    }
    return true;
  }

  takeText({ first, size }) {
    const mostLetters = 40;
    this.measure(first, first + 2, mostLetters * size * this.view.point);
    return this.isOutOfView();
  }

  // Before the canvas draws on this layer. Within one layer, the small shapes come out on top.
  flushBelow(layer) {
    if (layer <= this.layer) return;
    this.pixels.flush();
    this.layer = Infinity;
  }
}
