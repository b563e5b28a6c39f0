// The records of a frame's flat shapes. frame_encoder.hpp has their format.

// As in the SDK's Primitive::Form.
export const Form = { discs: 0, markers: 1, polygon: 2, polyline: 3, segments: 4, fan: 5, text: 6, image: 7, sprite: 8, cloud: 10 };

export const opacityOf = (color) => parseInt(color.slice(7), 16) / 255;

// Calls `visit` with each shape, whose own numbers are those of the frame from `first` up to `end`.
// It is always the same object, as there may be 100,000 in a frame.
export function forEachShape({ numbers, counts, flatCount, styles }, visit) {
  const shape = { form: 0, style: styles[0], size: 0.5, first: 0, end: 0 };
  for (let at = 0; at < flatCount; at = shape.end) {
    shape.form = numbers[at] | 0;
    shape.style = styles[numbers[at + 1] | 0];
    shape.size = numbers[at + 2];
    shape.first = at + 4;
    shape.end = shape.first + counts[at + 3];
    visit(shape);
  }
}

export function longestBeam(numbers, fan) {
  let longest = 0;
  for (let k = fan.first + 4; k < fan.end; ++k) longest = Math.max(longest, numbers[k]);
  return longest;
}

// Every how many beams to draw, so that they don't merge. `scale` is in pixels for a metre.
export function strideOf(numbers, fan, scale) {
  const finest = 1.5; // pixels
  const stride = finest / Math.abs(fan.size * longestBeam(numbers, fan) * scale);
  return Math.min(Math.max(stride || 1, 1), 64);
}
