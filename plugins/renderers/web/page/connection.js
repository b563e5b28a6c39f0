// Says when what the page shows may no longer be so.
import { element, setText } from "./dom.js?token={token}";

const texts = {
  live: () => "",
  busy: (seconds) => `The simulator has not finished a step for ${Math.round(seconds)} s. It may be stuck.`,
  silent: () => "The simulator doesn't answer. It may be suspended, or the network may be slow. Trying again…",
  lost: () => "The connection is lost. The network is down, or the simulator was killed. Trying again…",
  replaced: () => "Another run has this address now. Open the link that it has printed.",
  ended: () => "The run has ended, and the simulator has quit. This is its last picture.",
};

// `state` is one of the names above.
export function showConnection(state, seconds = 0) {
  document.body.dataset.connection = state;
  setText(element("connection"), texts[state](seconds));
}

export const isLive = () => document.body.dataset.connection === "live";
