// Small helpers for the parts of the panel.
export const element = (id) => document.getElementById(id);

// Children are kept from frame to frame, or a click could end on another element than it began on.
export function fill(parent, items, tag, update) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  while (parent.children.length < items.length) parent.append(document.createElement(tag));
  items.forEach((item, k) => update(parent.children[k], item));
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Writing even the same value makes the browser work out the styles again.
export function setAttribute(node, name, value) {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

// Each part is a class name and a text.
export function fillRow(row, parts) {
  fill(row, parts, "span", (span, [style, text]) => {
    setAttribute(span, "class", style);
    setText(span, text);
  });
}

// Gives a function that calls `act` at once, or else when `interval` ms have passed since it last did.
// Its member `now` doesn't wait.
export function atMostEvery(interval, act) {
  let [isResting, isWanted] = [false, false];
  function ask() {
    isWanted = isResting;
    if (isResting) return;
    isResting = true;
    setTimeout(() => {
      isResting = false;
      if (isWanted) ask();
    }, interval);
    act();
  }
  return Object.assign(ask, { now: act });
}
