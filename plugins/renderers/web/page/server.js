// Talking to the simulator.
import { isLive } from "./connection.js?token={token}";

const token = new URLSearchParams(location.search).get("token");

export const addressOf = (path, query = {}) => `${path}?${new URLSearchParams({ token, ...query })}`;

export const patience = 4000; // ms, for an answer to begin

export class Refusal extends Error {}

export async function ask(path, query, options = {}) {
  const response = await fetch(addressOf(path, query), options);
  if (!response.ok) throw Object.assign(new Refusal(await response.text()), { status: response.status });
  return response;
}

// Input goes one request at a time, so that it arrives in order.
const outbox = [];
export async function send(input) {
  if (!isLive()) return; // it would be carried out late, on a world that has moved on
  const isOutdated = outbox.length > 1 && input.kind === "seek" && outbox.at(-1).kind === "seek";
  if (isOutdated) outbox.pop();
  outbox.push(input);
  if (outbox.length > 1) return;
  while (outbox.length > 0) {
    const isSent = await ask("input", outbox[0], { method: "POST", signal: AbortSignal.timeout(patience) }).catch(console.warn);
    outbox.splice(0, isSent ? 1 : outbox.length);
  }
}

// The meshes and images of the last frame, by their names. resources.hpp has their formats.
let resources = new Map();

function decodeResource(name, buffer) {
  if (name.startsWith("i")) {
    const [width, height] = new Uint32Array(buffer, 0, 2);
    const image = Object.assign(document.createElement("canvas"), { width: width || 1, height: height || 1 });
    if (width > 0) image.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(buffer, 8), width), 0, 0);
    return image;
  }
  const [corners] = new Uint32Array(buffer, 0, 1);
  const floats = new Float32Array(buffer, 4);
  return {
    positions: floats.subarray(0, 3 * corners),
    normals: floats.subarray(3 * corners, 6 * corners),
    uv: floats.subarray(6 * corners),
  };
}

// Gives the frame, or null if there is nothing new; the seconds for which the simulator has been busy;
// and whether it is quitting. `request` is aborted with "silent" if no answer begins in time.
export async function fetchNews(query, request) {
  const timer = setTimeout(() => request.abort("silent"), patience);
  const response = await ask("frame", query, { signal: request.signal }).finally(() => clearTimeout(timer));
  return {
    frame: response.status === 204 ? null : await decodeFrame(response),
    busyFor: Number(response.headers.get("Paddock-Busy")),
    hasEnded: response.headers.has("Paddock-Ended"),
  };
}

// frame_encoder.hpp has the format.
async function decodeFrame(response) {
  const buffer = await response.arrayBuffer();
  const [length] = new Uint32Array(buffer, 0, 1);
  const frame = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  frame.numbers = new Float32Array(buffer, 4 + length);
  frame.counts = new Uint32Array(buffer, 4 + length);

  const load = async (name) => decodeResource(name, await (await ask("resource", { name })).arrayBuffer());
  const entryOf = async (name) => [name, resources.get(name) || (await load(name))];
  resources = new Map(await Promise.all(frame.resources.map(entryOf)));
  frame.resources = resources;
  return frame;
}
