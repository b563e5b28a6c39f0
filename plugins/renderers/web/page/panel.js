// The buttons, the fields, the notes and the list of robots.
import { element, fill, fillRow, setAttribute, setText } from "./dom.js?token={token}";
import { send } from "./server.js?token={token}";

export const showWarnings = (warnings) => fill(element("warnings"), warnings, "div", setText);

function describeRest({ robots, unlisted }) {
  if (unlisted > 0) return `and ${unlisted} more; search for them by name or status`;
  return robots.length === 0 && element("search").value ? "No robot has that in its name or status." : "";
}

// These stand beside the timeline, in this order.
const transport = ["pause", "back", "step", "last_event", "next_event", "go_on"];

function showButtons(parent, buttons, press) {
  fill(parent, buttons, "button", (button, { name, label, isEnabled }) => {
    setText(button, label);
    setAttribute(button, "data-name", name);
    setAttribute(button, "data-has-use", isEnabled);
    button.onclick = () => press(name);
  });
}

function showFields(fields) {
  fill(element("fields"), fields, "input", (input, { name, hint }) => {
    for (const attribute of ["placeholder", "aria-label"]) setAttribute(input, attribute, hint);
    setAttribute(input, "maxlength", 1000);
    input.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      send({ kind: "enter", name, text: input.value });
      input.blur();
    };
  });
}

export function showPanel(panel, press) {
  document.title = `${panel.name} - Paddock`;
  fill(element("notes"), panel.notes, "div", setText);
  setText(element("help"), panel.help);
  setText(element("unlisted"), describeRest(panel));
  showButtons(element("transport"), transport.flatMap((own) => panel.buttons.filter(({ name }) => name === own)), press);
  showButtons(element("buttons"), panel.buttons.filter(({ name }) => !transport.includes(name)), press);
  showFields(panel.fields);
  fill(element("robots"), panel.robots, "button", (row, robot) => {
    fillRow(row, [["dot", ""], ["name", robot.name], [robot.inTrouble ? "status trouble" : "status", robot.status]]);
    row.firstChild.style.background = robot.color;
    setAttribute(row, "title", `${robot.name}: ${robot.status}`);
    setAttribute(row, "aria-pressed", robot.selected);
    row.onclick = () => send({ kind: "select", id: robot.id });
  });
}

// Without the simulator, only the buttons that are named `stillWorking` do anything.
export function enablePanel(isEnabled, stillWorking) {
  for (const control of document.querySelectorAll(".buttons button, #robots button, input")) {
    const works = (isEnabled || stillWorking.includes(control.dataset.name)) && control.dataset.hasUse !== "false";
    if (control.disabled === works) control.disabled = !works;
  }
}
