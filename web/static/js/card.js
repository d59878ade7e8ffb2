// The card of the layer on the map: what it is, its legend, its verdict and its controls.

/** @import { Layer } from "./layers.js" */
import { legendOf } from "./api.js";
import { backdropLegend } from "./backdrop.js";
import { button, byId, h, load, menu, option, slider } from "./dom.js";
import { icon } from "./icons.js";
import { choose, current, find, fullTitle, inSeries, isLandMap, landOverTime, layers, nearest, questions } from "./layers.js";
import { legendView } from "./legend.js";
import { attribution, scenarioTitle } from "./region.js";
import { cuts, defaults, state, update, watch } from "./state.js";
import { verdictView } from "./verdict.js";

export function startCard() {
  const beneath = backdropLegend();
  watch(["layer", "compare"], () => load(byId("card"), async () => {
    const [layer, other] = [current(), find(state.compare)];
    return [
      h("h2", {}, fullTitle(layer)),
      layer.description && h("p", { class: "about" }, layer.description),
      scenarioMenu(layer),
      legendView(await legendOf(layer), true),
      beneath,
      verdictView(layer),
      h("div", { class: "tools" },
        h("label", {}, "Opacity", slider({ id: "opacity", step: 5, value: state.opacity }, (opacity) => update({ opacity }))),
        layers.length > 1 && button([icon(other ? "close" : "compare"), other ? "Stop comparing" : "Compare"],
          () => update({ compare: other ? "" : counterpart(layer).id }), { id: "comparing" })),
      other && await comparison(layer, other),
      attribution() && h("p", { class: "credit" }, `Source: ${attribution()}`),
    ];
  }));
  watch(["cuts"], () => byId("card").classList.toggle("cuts-moved", String(cuts()) !== defaults.cuts));
}

/** @param {Layer} layer */
function scenarioMenu(layer) {
  const names = [...new Set(layers.filter(({ series }) => series === layer.series).map(({ scenario }) => scenario).sort())];
  return names.length > 1 && menu("scenario", "Scenario", names.map((name) => option(name, scenarioTitle(name))), layer.scenario,
    (scenario) => choose(nearest(layer.series, { year: layer.year, scenario })));
}

/**
 * The layer that one would most likely set beside another: a different scenario, else a different year.
 * @param {Layer} layer
 */
function counterpart(layer) {
  const otherScenarios = layers.filter(({ series, year }) => series === layer.series && year === layer.year);
  const otherYears = isLandMap(layer) ? landOverTime() : inSeries(layer.series, layer.scenario);
  return [...otherScenarios, ...otherYears, ...inSeries("change").reverse(), ...layers].find((other) => other !== layer) ?? layer;
}

/**
 * @param {Layer} layer
 * @param {Layer} other
 */
async function comparison(layer, other) {
  const groups = Object.entries(questions).map(([topic, label]) => {
    const listed = layers.filter((candidate) => candidate.topic === topic).sort((a, b) => a.id.localeCompare(b.id));
    return listed.length > 0 && h("optgroup", { label }, listed.map((candidate) => option(candidate.id, fullTitle(candidate))));
  });
  const [own, legend] = await Promise.all([legendOf(layer), legendOf(other)]);
  return h("div", { class: "comparison" },
    menu("compare", "On the right", groups, other.id, (compare) => update({ compare })),
    JSON.stringify(own) !== JSON.stringify(legend) && legendView(legend, false),
    other.verdict !== layer.verdict && verdictView(other));
}
