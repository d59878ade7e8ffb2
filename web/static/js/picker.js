// The list of layers, grouped by the question that each answers.

/** @import { Layer } from "./layers.js" */
import { byId, fill, h } from "./dom.js";
import { choose, current, hazards, inSeries, layers, nearest, questions } from "./layers.js";
import { region, scenarioTitle } from "./region.js";
import { watch } from "./state.js";

/** @type {Record<string, string>} The series that are always in view, in this order. The others are one click away. */
const PLAIN = {
  cover: "Land cover",
  change: "Land that changed",
  "growth-type": "How the town grew",
  forecast: "Future land cover",
  sprawl: "Chance of being built on",
  "forecast-difference": "What a scenario changes",
  "forecast-uncertainty": "Uncertainty of the forecast",
  "sprawl-uncertainty": "Uncertainty of building",
};

/** @param {Layer} layer */
export const seriesTitle = ({ series, title, year, scenario }) =>
  (year ? (PLAIN[series] ?? title.replace(`, ${scenarioTitle(scenario)}`, "").replace(/,? (by |in )?\d{4}( to \d{4})?/, "")) : title);

/** @param {Layer} layer */
const isMain = (layer) => layer.series in PLAIN || layer.kind === "percentile" || layer.series.startsWith("backtest-") || !layer.year;

/** One layer of each series, the main ones first. */
function entries() {
  const order = [...hazards().map((layer) => layer.series), ...Object.keys(PLAIN), ...layers.map((layer) => layer.series).sort()];
  return [...new Set(order)].flatMap((series) => inSeries(series).slice(0, 1));
}

export function startPicker() {
  const narrow = matchMedia("(max-width: 1080px)");
  const fold = () => byId("drawer").toggleAttribute("open", !narrow.matches);
  narrow.addEventListener("change", fold);
  fold();

  const all = entries();
  fill(byId("picker"), Object.entries(questions).map(([topic, question]) => {
    const listed = all.filter((layer) => layer.topic === topic && (layer.id !== "hillshade" || all.length === 1));
    const more = listed.filter((layer) => !isMain(layer) && topic !== "context");
    const withheld = topic === "risk" && withheldList();
    return (listed.length > 0 || withheld) && h("fieldset", {},
      h("legend", {}, listed.length === all.length ? "Layers" : question),
      listed.filter((layer) => !more.includes(layer)).map(radio),
      more.length > 0 && h("details", {}, h("summary", {}, topic === "risk" ? "Why it is at risk" : "Each model"), more.map(radio)),
      withheld);
  }));
  watch(["layer"], () => {
    for (const input of byId("picker").querySelectorAll("input")) {
      input.checked = input.value === current().series;
      if (input.checked) input.closest("#picker details")?.toggleAttribute("open", true);
    }
  });
  // Arrow keys also click, but with no pointer, and must not fold the list that they move through.
  byId("picker").addEventListener("click", (event) => event.detail > 0 && /** @type {Element} */ (event.target).closest(".choice") && fold());
}

/** @param {Layer} layer */
const radio = (layer) =>
  h("label", { class: "choice" },
    h("input", { type: "radio", name: "layer", value: layer.series, onchange: () => choose(nearest(layer.series, current())) }),
    seriesTitle(layer));

function withheldList() {
  const withheld = region.metrics.hazards?.groups.filter((hazard) => hazard.withheld) ?? [];
  return withheld.length > 0 && h("details", { class: "withheld" },
    h("summary", {}, `${withheld.length} withheld`),
    h("dl", {}, withheld.flatMap((hazard) => [h("dt", {}, hazard.title), h("dd", {}, hazard.withheld)])));
}
