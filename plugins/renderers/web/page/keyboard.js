// Passes keys on to the simulator.
import { send } from "./server.js?token={token}";

function keyName(event) {
  if (event.altKey && event.code.startsWith("Digit")) return `alt+${event.code.at(-1)}`;
  if (event.ctrlKey || event.metaKey || event.altKey) return null;
  if (event.key === " ") return "space";
  if (event.key.length === 1) return event.key;
  return /^(Arrow|Escape$|Delete$|F5$)/.test(event.key) ? event.key.replace("Arrow", "").toLowerCase() : null;
}

const isForFocused = ({ target, key }) => target.matches("input") || (key === " " && target.matches("button, summary"));

const held = new Map();
function release(code) {
  if (held.has(code)) send({ kind: "keyup", name: held.get(code) });
  held.delete(code);
}

// `take(name)` sees each key first, and gives true to keep it from the simulator.
export function listenToKeys(take) {
  addEventListener("keydown", (event) => {
    const name = keyName(event);
    if (name === "escape" && event.target.matches("input")) event.target.blur();
    if (name === null || isForFocused(event)) return;
    event.preventDefault();
    if (event.repeat || take(name)) return;
    held.set(event.code, name);
    send({ kind: "keydown", name, lapses: 1 });
  });
  addEventListener("keyup", (event) => {
    if (held.has(event.code)) event.preventDefault();
    release(event.code);
  });
  addEventListener("blur", () => [...held.keys()].forEach(release));
  // A button that the pointer has pressed gives up the focus, so that Space still pauses.
  addEventListener("click", (event) => event.detail > 0 && event.target.closest("button, summary")?.blur());
  // The simulator lets go of a key that it hears no more of, as when this page has gone.
  const renewalInterval = 300; // ms
  setInterval(() => held.forEach((name) => send({ kind: "hold", name })), renewalInterval);
}
