// Fetches frames and shows them. Each tab has its own camera.
import { isLive, showConnection } from "./connection.js?token={token}";
import { atMostEvery, element } from "./dom.js?token={token}";
import { FlatView } from "./flat_view.js?token={token}";
import { rememberFacts, showInspector } from "./inspector.js?token={token}";
import { listenToKeys } from "./keyboard.js?token={token}";
import { enablePanel, showPanel, showWarnings } from "./panel.js?token={token}";
import { listenToPointer } from "./pointer.js?token={token}";
import { addressOf, ask, fetchNews, Refusal, send } from "./server.js?token={token}";
import { showTimeline } from "./timeline.js?token={token}";

const canvas = element("view");
const greatestScale = 2; // a denser screen gains too little for the time
const pixelsPerPoint = 100 / 72;

const fitted = () => ({ pan: [0, 0], zoom: 1, turn: 0, tilt: 0 });
let camera = fitted();
const wishes = {}; // what this tab wants of its frames; the rest is as the world says
let request = new AbortController();
let frame = null;
let SolidView = null; // loaded when it is first needed
let problem = "";
let askedBounds = {}; // of the last request
let carried = null; // the handle that is being dragged

const pixelScale = () => Math.min(devicePixelRatio, greatestScale);
const currentView = () => new (frame.space ? SolidView : FlatView)(canvas, frame, camera, pixelsPerPoint * pixelScale());

function draw() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(Math.floor(side * pixelScale()), 1));
  if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  const point = pixelsPerPoint * pixelScale();
  context.fillStyle = frame.background;
  context.fillRect(0, 0, width, height);
  currentView().draw(context);
  if (carried && !frame.space) currentView().drawCarried(context, carried);
  Object.assign(context, { fillStyle: frame.ink, font: `${12 * point}px sans-serif`, textAlign: "center" });
  context.fillText(frame.title, width / 2, 20 * point);
}

let willDraw = false;
function drawSoon() {
  if (willDraw || frame === null) return;
  willDraw = true;
  requestAnimationFrame(() => {
    willDraw = false;
    draw();
  });
}

// Asks for the present frame again.
function wish(changes) {
  Object.assign(wishes, changes);
  request.abort();
}

function saveScreenshot() {
  Object.assign(document.createElement("a"), { download: `${frame.name}.png`, href: canvas.toDataURL() }).click();
}

const ownButtons = {
  view: () => wish({ in3d: Number(!frame.space), through: -1 }),
  fit() {
    camera = fitted();
    wish({ follows: 0, through: -1 });
  },
  follow() {
    camera.pan = [0, 0];
    wish({ follows: Number(!wishes.follows) });
  },
  camera: () => wish(frame.nextCamera < 0 ? { through: -1 } : { through: frame.nextCamera, in3d: 1 }),
  points: () => wish({ points: Number(wishes.points === 0) }),
  contacts: () => wish({ contacts: Number(!frame.withContacts) }),
  screenshot: saveScreenshot,
};
const press = (name) => (Object.hasOwn(ownButtons, name) ? ownButtons[name]() : send({ kind: "button", name }));

async function loadSolidView() {
  try {
    await ask("three.js"); // for its message, if the library is missing
    ({ SolidView } = await import(addressOf("./solid_view.js")));
  } catch (error) {
    problem = error instanceof Refusal ? error.message : `This browser can't show the 3D view: ${error.message}`;
    wish({ in3d: 0 });
  }
}

// Laying out text takes as long as drawing a crowd, and nobody reads it thirty times a second.
const showTextsSoon = atMostEvery(150, () => {
  showPanel(frame, press);
  showInspector(frame);
  showTimeline(frame.scrubber);
  showWarnings(problem ? [...frame.warnings, problem] : frame.warnings);
  enablePanel(isLive(), ["screenshot"]);
});

async function show(next) {
  if (next.space && SolidView === null) await loadSolidView();
  if (next.space && SolidView === null) return;
  if (frame === null) listenToPointer(canvas, pointerActions);
  frame = next;
  rememberFacts(frame);
  showTextsSoon();
  drawSoon();
}

// Gives the state of the connection after it, as connection.js names them, and for how long it has been busy.
async function takeNews(after) {
  const aspect = Math.max(canvas.clientWidth, 1) / Math.max(canvas.clientHeight, 1);
  try {
    const news = await fetchNews({ after, aspect, ...wishes, ...askedBounds }, request);
    if (news.frame !== null) await show(news.frame);
    if (news.hasEnded) return ["ended"];
    return news.busyFor > 0 ? ["busy", news.busyFor] : ["live"];
  } catch (error) {
    if (request.signal.aborted) return request.signal.reason === "silent" ? ["silent"] : [];
    if (error.status === 404) return []; // a mesh may have gone while other tabs had their frames
    return error.status === 403 ? ["replaced"] : ["lost"];
  }
}

// A crowded frame has only what can be seen, and so must be fetched again when the camera moves.
function boundsInView() {
  if (frame === null || frame.space || !frame.isCrowded) return {};
  const view = currentView();
  const [left, bottom, right, top] = view.bounds();
  return { left, bottom, right, top, pixel: pixelScale() / view.scale };
}

async function follow() {
  const retryInterval = 500; // ms
  // A hidden tab has no animation frames, and must still hear of the end.
  const nextPaint = () => new Promise((resume) => {
    setTimeout(resume, retryInterval);
    requestAnimationFrame(resume);
  });
  let lastPaint = null;
  for (;;) {
    const hasMoved = JSON.stringify(boundsInView()) !== JSON.stringify(askedBounds);
    const after = request.signal.aborted || frame === null || hasMoved ? 0 : frame.version;
    askedBounds = boundsInView();
    request = new AbortController();
    const [state, seconds] = await takeNews(after);
    if (state === undefined) continue;
    const wasLive = isLive();
    showConnection(state, seconds);
    if (isLive() !== wasLive) enablePanel(isLive(), ["screenshot"]);
    if (state === "ended" && frame !== null) showTextsSoon.now();
    if (state === "ended" || state === "replaced") return;
    // The next frame is fetched while this one is drawn, but no further ahead.
    await (state === "lost" ? new Promise((resume) => setTimeout(resume, retryInterval)) : lastPaint);
    lastPaint = nextPaint();
  }
}

// Moves the camera so that the floor that was at one pixel comes to another.
function drag(from, to) {
  if (from && to) camera.pan = camera.pan.map((pan, axis) => pan + from[axis] - to[axis]);
}

function zoom(pixel, factor) {
  const [leastZoom, greatestZoom] = [0.01, 2000];
  const before = currentView().floorAt(pixel);
  camera.zoom = Math.min(Math.max(camera.zoom * factor, leastZoom), greatestZoom);
  if (!wishes.follows) drag(before, currentView().floorAt(pixel));
  drawSoon();
}

const ownKeys = { p: "view", f: "fit", v: "screenshot" };
const sharedKeys = { o: "follow", k: "camera", i: "points", t: "contacts" }; // plugins get these too
listenToKeys((name) => {
  const notchesPerKey = { "[": -3, "]": 3 };
  if (frame === null) return true;
  if (name === "/") element("search").focus();
  if (name in notchesPerKey) zoom([canvas.width / 2, canvas.height / 2], frame.zoomFactor ** notchesPerKey[name]);
  if (name in ownKeys || name in sharedKeys) press(ownKeys[name] || sharedKeys[name]);
  return name === "/" || name in ownKeys || name in notchesPerKey;
});

// The handle under a pixel, such as the selected robot or one of its goals.
function handleAt(pixel) {
  const reach = 10 * pixelScale(); // pixels
  const [place, beside] = [pixel, [pixel[0] + reach, pixel[1]]].map((own) => currentView().floorAt(own));
  if (!place || !beside || frame.space) return null;
  const distanceTo = ([x, y]) => Math.hypot(x - frame.origin[0] - place[0], y - frame.origin[1] - place[1]);
  return frame.handles.find(({ position, radius }) => distanceTo(position) <= Math.max(radius, beside[0] - place[0])) || null;
}

function turn([fromX, fromY], [toX, toY]) {
  const turnPerPixel = 4 / canvas.width; // rad
  const usual = frame.space.elevation;
  camera.turn += turnPerPixel * (toX - fromX);
  camera.tilt = Math.min(Math.max(camera.tilt + turnPerPixel * (toY - fromY), 0.03 - usual), Math.PI / 2 - usual);
}

const pointerActions = {
  press(pixel, button) {
    const handle = button === "left" && isLive() ? handleAt(pixel) : null;
    carried = handle && { ...handle, position: [...handle.position] };
  },
  drag(from, to, button) {
    const [before, after] = [from, to].map((pixel) => currentView().floorAt(pixel));
    if (carried) carried.position = carried.position.map((own, axis) => own + after[axis] - before[axis]);
    else if (frame.space && button === "left") turn(from, to);
    else drag(before, after);
    drawSoon();
  },
  drop: () => carried && send({ kind: "drag", name: carried.name, x: carried.position[0], y: carried.position[1] }),
  cancel() {
    carried = null;
    drawSoon();
  },
  click(pixel, name, withShift) {
    const place = currentView().placeAt(pixel);
    if (place) send({ kind: "click", name, shift: Number(withShift), x: frame.origin[0] + place[0], y: frame.origin[1] + place[1] });
  },
  zoom,
  notch: () => frame.zoomFactor,
};

element("search").addEventListener("input", (event) => wish({ search: event.target.value }));
addEventListener("resize", () => {
  drawSoon();
  wish({});
});

follow();
