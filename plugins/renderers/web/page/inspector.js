// What is known of the selected object, and a plot of one of its numbers.
import { element, fill, fillRow, setText } from "./dom.js?token={token}";
import { drawPlot } from "./plot.js?token={token}";

const mostSamples = 2000;
let samples = []; // of the selected object, each with its time and its values by name
let sampled = null; // that object's id
let plotted = "speed";

export function rememberFacts({ selected, time, facts }) {
  if (selected !== sampled) samples = [];
  while (samples.length > 0 && samples.at(-1).time >= time) samples.pop();
  sampled = selected;
  samples.push({ time, values: new Map(facts.map(({ name, value }) => [name, value])) });
  if (samples.length > mostSamples) samples.shift();
}

export function showInspector(panel) {
  element("inspector").hidden = panel.facts.length === 0;
  setText(element("inspected"), panel.selectedName);
  fill(element("facts"), panel.facts, "button", (row, { name, text, unit, value }) => {
    fillRow(row, [["fact", name], ["value", `${text} ${unit}`.trim()]]);
    row.disabled = value === null;
    row.setAttribute("aria-pressed", name === plotted);
    row.onclick = () => {
      plotted = name;
      showInspector(panel);
    };
  });
  const fact = panel.facts.find(({ name }) => name === plotted);
  element("plot").hidden = fact === undefined;
  if (fact === undefined) return;
  const points = samples.map(({ time, values }) => [time, values.get(plotted)]);
  drawPlot(element("plot"), fact.unit ? `${plotted} (${fact.unit})` : plotted, points);
}
