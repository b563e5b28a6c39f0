// The buttons, the notes and the list of robots.
import { element, fill, fillRow, setText } from "./dom.js?token={token}";
import { send } from "./server.js?token={token}";

export const showWarnings = (warnings) => fill(element("warnings"), warnings, "div", setText);

function describeRest({ robots, unlisted }) {
  if (unlisted > 0) return `and ${unlisted} more; search for them by name or status`;
  return robots.length === 0 && element("search").value ? "No robot has that in its name or status." : "";
}

export function showPanel(panel, press) {
  document.title = `${panel.name} - Paddock`;
  fill(element("notes"), panel.notes, "div", setText);
  setText(element("help"), panel.help);
  setText(element("unlisted"), describeRest(panel));
  fill(element("buttons"), panel.buttons, "button", (button, { name, label }) => {
    setText(button, label);
    button.dataset.name = name;
    button.onclick = () => press(name);
  });
  fill(element("robots"), panel.robots, "button", (row, robot) => {
    fillRow(row, [["dot", ""], ["name", robot.name], [robot.inTrouble ? "status trouble" : "status", robot.status]]);
    row.firstChild.style.background = robot.color;
    row.title = `${robot.name}: ${robot.status}`;
    row.setAttribute("aria-pressed", robot.selected);
    row.onclick = () => send({ kind: "select", id: robot.id });
  });
}

// Without the simulator, only the buttons that are named `stillWorking` do anything.
export function enablePanel(isEnabled, stillWorking) {
  for (const control of document.querySelectorAll("#buttons button, #robots button, #search")) {
    control.disabled = !isEnabled && !stillWorking.includes(control.dataset.name);
  }
}
