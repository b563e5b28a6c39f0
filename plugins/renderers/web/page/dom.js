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

// Each part is a class name and a text.
export function fillRow(row, parts) {
  fill(row, parts, "span", (span, [style, text]) => {
    span.className = style;
    setText(span, text);
  });
}
