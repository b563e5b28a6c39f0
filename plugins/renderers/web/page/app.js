const token = new URLSearchParams(location.search).get("token");
const element = (id) => document.getElementById(id);
const view = element("view");
const longestSide = 4096; // pixels, the most that the server draws
const greatestScale = 2; // a denser screen gains too little for the time
const pixelsPerNotch = 100;
const linesPerNotch = 3;
const mostNotches = 10;
let worldName = "paddock";

async function ask(path, query, method = "GET") {
  const response = await fetch(`${path}?${new URLSearchParams({ token, ...query })}`, { method });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

// Input goes one request at a time, so that it arrives in order.
const outbox = [];
async function send(input) {
  const overtaken = outbox.length > 1 && input.kind === "pointermove" && outbox.at(-1).kind === input.kind;
  if (overtaken) outbox.pop();
  outbox.push(input);
  if (outbox.length > 1) return;
  while (outbox.length > 0) {
    await ask("input", outbox[0], "POST").catch(console.warn);
    outbox.shift();
  }
}

function saveScreenshot() {
  const link = document.createElement("a");
  link.download = `${worldName}.png`;
  link.href = view.toDataURL();
  link.click();
}

// Children are kept from frame to frame, or a click could end on another element than it began on.
function fill(parent, items, tag, update) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  while (parent.children.length < items.length) parent.append(document.createElement(tag));
  items.forEach((item, k) => update(parent.children[k], item));
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function showPanel(panel) {
  worldName = panel.name;
  document.title = `${panel.name} - Paddock`;
  setText(element("help"), panel.help);
  setText(element("unlisted"), panel.unlisted > 0 ? `and ${panel.unlisted} more` : "");
  fill(element("notes"), panel.notes, "div", setText);
  fill(element("buttons"), panel.buttons, "button", (button, { name, label }) => {
    setText(button, label);
    button.onclick = () => (name === "screenshot" ? saveScreenshot() : send({ kind: "button", name }));
  });
  fill(element("robots"), panel.robots, "button", (row, robot) => {
    const parts = [["dot", ""], ["name", robot.name], [`status ${robot.status}`, robot.status]];
    fill(row, parts, "span", (span, [style, text]) => {
      span.className = style;
      setText(span, text);
    });
    row.firstChild.style.background = robot.color;
    row.setAttribute("aria-pressed", robot.selected);
    row.onclick = () => send({ kind: "select", id: robot.id });
  });
}

function wantedSize() {
  const scale = Math.min(devicePixelRatio, greatestScale, longestSide / Math.max(view.clientWidth, view.clientHeight));
  const pixels = (length) => Math.max(Math.floor(length * scale), 1);
  return { width: pixels(view.clientWidth), height: pixels(view.clientHeight), scale };
}

async function showPicture(size) {
  const picture = await createImageBitmap(await (await ask("picture", size)).blob());
  Object.assign(view, { width: size.width, height: size.height });
  view.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}

async function follow() {
  let version = 0;
  for (;;) {
    const panel = await (await ask("panel", { after: version })).json();
    const size = wantedSize();
    if (panel.version !== version || size.width !== view.width || size.height !== view.height) {
      await showPicture(size);
      showPanel(panel);
      version = panel.version;
    }
    await new Promise(requestAnimationFrame);
  }
}

function keyName(event) {
  if (event.altKey && event.code.startsWith("Digit")) return `alt+${event.code.at(-1)}`;
  if (event.ctrlKey || event.metaKey || event.altKey) return null;
  if (event.key === " ") return "space";
  if (event.key.length === 1) return event.key;
  return /^(Arrow|Escape$|F5$)/.test(event.key) ? event.key.replace("Arrow", "").toLowerCase() : null;
}

const held = new Map();
function release(code) {
  if (held.has(code)) send({ kind: "keyup", name: held.get(code) });
  held.delete(code);
}

addEventListener("keydown", (event) => {
  const name = keyName(event);
  if (name === null) return;
  event.preventDefault();
  if (event.repeat) return;
  if (name === "v") {
    saveScreenshot();
    return;
  }
  held.set(event.code, name);
  send({ kind: "keydown", name });
});
addEventListener("keyup", (event) => {
  if (held.has(event.code)) event.preventDefault();
  release(event.code);
});
addEventListener("blur", () => [...held.keys()].forEach(release));

function pixelOf(event) {
  const scale = view.width / view.clientWidth;
  return { x: event.offsetX * scale, y: event.offsetY * scale };
}

for (const kind of ["pointerdown", "pointermove", "pointerup"]) {
  view.addEventListener(kind, (event) => {
    if (kind === "pointerdown") view.setPointerCapture(event.pointerId);
    if (kind === "pointermove" && event.buttons === 0) return;
    send({ kind, name: ["left", "middle", "right"][event.button] || "", ...pixelOf(event) });
  });
}
view.addEventListener("contextmenu", (event) => event.preventDefault());
view.addEventListener("wheel", (event) => {
  event.preventDefault();
  const notches = -event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? pixelsPerNotch : linesPerNotch);
  send({ kind: "wheel", notches: Math.max(Math.min(notches, mostNotches), -mostNotches), ...pixelOf(event) });
});

follow().catch(() => fill(element("notes"), ["The run has ended."], "div", setText));
