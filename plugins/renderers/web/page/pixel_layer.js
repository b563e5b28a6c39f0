// Draws shapes of a few pixels straight into an image. A canvas takes microseconds for each path,
// however small, which is too long for a crowd. All lengths here are in pixels.

export const largestSide = 14; // of a disc or a polygon

const canvas = document.createElement("canvas");
let image = new ImageData(1, 1);
const areaStride = largestSide + 4;
const areas = new Float32Array(areaStride * areaStride); // how a polygon's cover changes along each row

// Adds what lies to the right of an edge, in each row that it crosses. Places count from the polygon's corner.
function addEdge(x0, y0, x1, y1) {
  const sign = y0 < y1 ? 1 : -1;
  const top = Math.min(y0, y1);
  const bottom = Math.max(y0, y1);
  const slope = (x1 - x0) / (y1 - y0);
  for (let row = top | 0; row < bottom && top < bottom; ++row) {
    const from = Math.max(top, row);
    const to = Math.min(bottom, row + 1);
    // A shallow edge crosses several pixels of a row, so it is taken in pieces of one pixel.
    const pieces = Math.ceil(Math.abs(slope * (to - from))) || 1;
    const rise = (to - from) / pieces;
    for (let piece = 0; piece < pieces; ++piece) {
      const x = x0 + slope * (from + rise * (piece + 0.5) - y0);
      const column = x | 0;
      areas[row * areaStride + column] += sign * rise * (column + 1 - x);
      areas[row * areaStride + column + 1] += sign * rise * (x - column);
    }
  }
}

function areaOf(corners, count) {
  let twice = 0;
  for (let k = 0, last = 2 * count - 2; k < 2 * count; last = k, k += 2) {
    twice += (corners[k] - corners[last]) * (corners[k + 1] + corners[last + 1]);
  }
  return Math.abs(twice) / 2;
}

export class PixelLayer {
  constructor(context) {
    const { width, height } = context.canvas;
    if (image.width !== width || image.height !== height) {
      image = new ImageData(width, height);
      Object.assign(canvas, { width, height });
    }
    Object.assign(this, { context, width, height, pixels: new Int32Array(image.data.buffer), isEmpty: true });
    Object.assign(this, { color: 0, opacity: 1 });
  }

  // `color` is 0xBBGGRR, as the image holds it.
  setColor(color, opacity) {
    this.color = color;
    this.opacity = opacity;
    this.isEmpty = false;
  }

  blend(x, y, cover) {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    const at = y * this.width + x;
    const under = this.pixels[at];
    const alpha = (255 * cover * this.opacity + 0.5) | 0;
    const total = alpha + (((under >>> 24) * (256 - alpha)) >> 8);
    let { color } = this;
    if (under !== 0 && (under & 0xffffff) !== color && total > 0) {
      const share = ((256 * alpha) / total) | 0;
      const redAndBlue = ((color & 0xff00ff) * share + (under & 0xff00ff) * (256 - share)) >>> 8;
      const green = ((color & 0xff00) * share + (under & 0xff00) * (256 - share)) >>> 8;
      color = (redAndBlue & 0xff00ff) | (green & 0xff00);
    }
    this.pixels[at] = color | (total << 24);
  }

  disc(x, y, radius) {
    const reach = radius + 0.5;
    for (let row = Math.ceil(y - reach - 0.5); row < y + radius; ++row) {
      const down = row + 0.5 - y;
      for (let column = Math.ceil(x - reach - 0.5); column < x + radius; ++column) {
        const across = column + 0.5 - x;
        const cover = reach - Math.sqrt(across * across + down * down);
        if (cover > 0) this.blend(column, row, Math.min(cover, 1));
      }
    }
  }

  // Shares an area among the four pixels round its middle.
  speck(x, y, area) {
    const column = Math.floor(x - 0.5);
    const row = Math.floor(y - 0.5);
    const right = x - 0.5 - column;
    const lower = y - 0.5 - row;
    this.blend(column, row, Math.min(area * (1 - right) * (1 - lower), 1));
    this.blend(column + 1, row, Math.min(area * right * (1 - lower), 1));
    this.blend(column, row + 1, Math.min(area * (1 - right) * lower, 1));
    this.blend(column + 1, row + 1, Math.min(area * right * lower, 1));
  }

  // `corners` has `count` pairs of x and y, which lie in `box`.
  polygon(corners, count, box) {
    const largestSpeck = 2.5;
    if (box.right - box.left < largestSpeck && box.bottom - box.top < largestSpeck) {
      this.speck((box.left + box.right) / 2, (box.top + box.bottom) / 2, areaOf(corners, count));
      return;
    }
    const left = Math.floor(box.left) - 1;
    const top = Math.floor(box.top) - 1;
    for (let k = 0, last = 2 * count - 2; k < 2 * count; last = k, k += 2) {
      addEdge(corners[last] - left, corners[last + 1] - top, corners[k] - left, corners[k + 1] - top);
    }
    for (let row = 0; row <= box.bottom - top; ++row) {
      let cover = 0;
      for (let column = 0; column <= box.right - left + 1; ++column) {
        cover += areas[row * areaStride + column];
        areas[row * areaStride + column] = 0;
        if (Math.abs(cover) > 0.01) this.blend(left + column, top + row, Math.min(Math.abs(cover), 1));
      }
    }
  }

  // One pixel wide.
  ray(x, y, across, down) {
    const length = Math.ceil(Math.max(Math.abs(across), Math.abs(down)));
    for (let k = 0; k < length; ++k) this.blend(Math.floor(x + (across * k) / length), Math.floor(y + (down * k) / length), 1);
  }

  // Lays it over the canvas, and empties it.
  flush() {
    if (this.isEmpty) return;
    canvas.getContext("2d").putImageData(image, 0, 0);
    this.context.drawImage(canvas, 0, 0);
    this.pixels.fill(0);
    this.isEmpty = true;
  }
}
