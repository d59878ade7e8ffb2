// The region's layers, and how they relate. A series is the layers that differ only in year and scenario.

import { region, scenarioTitle } from "./region.js";
import { state, update } from "./state.js";

/**
 * @typedef {object} Layer
 * @property {string} id
 * @property {string} series
 * @property {string} title
 * @property {string} description
 * @property {string} kind
 * @property {string} topic
 * @property {number} year 0 for none.
 * @property {number} since
 * @property {string} model
 * @property {string} scenario
 * @property {string} verdict
 * @property {string} file Its name among the downloads.
 * @property {number[]} bbox
 * @property {{value: number, color_hint: string}[]} classes
 */

/** @type {Layer[]} Oldest first. */
export const layers = [];

export const questions = {
  cover: "What is there?",
  change: "What changed?",
  risk: "What is at risk?",
  forecast: "What is forecast?",
  trust: "How sure is it?",
  context: "More maps",
};

/** The series that forecast the whole land cover. */
const FORECASTS = ["forecast", "boosted", "markov"];

export function listLayers() {
  for (const [id, asset] of Object.entries(region.item.assets)) {
    const field = (/** @type {string} */ name) => asset[`landcast:${name}`];
    if (!field("kind")) continue;
    const [year, scenario] = [field("year") ?? 0, field("scenario") ?? ""];
    const stem = scenario ? id.slice(0, -scenario.length - 1) : id;
    layers.push({
      id, year, scenario, series: year && !/^(hazard|reason)-/.test(id) ? stem.replace(/-\d{4}(?=-|$)/g, "") : stem,
      title: asset.title ?? id, description: asset.description ?? "", kind: field("kind"), topic: field("topic") ?? "context",
      since: field("since") ?? 0, model: field("model") ?? "", verdict: field("verdict") ?? "", bbox: field("bbox") ?? region.extent,
      file: decodeURIComponent(asset.href.slice(asset.href.lastIndexOf("/") + 1)), classes: asset["classification:classes"] ?? [],
    });
  }
  layers.sort((a, b) => a.year - b.year);
}

/** @param {string} id */
export const find = (id) => layers.find((layer) => layer.id === id);

/**
 * A series under a scenario or, where it does not have that one, under its first.
 * @param {string} series
 */
export function inSeries(series, scenario = "") {
  const all = layers.filter((layer) => layer.series === series);
  const chosen = all.some((layer) => layer.scenario === scenario) ? scenario : all.map((layer) => layer.scenario).sort()[0];
  return all.filter((layer) => layer.scenario === chosen);
}

/**
 * The layer of a series that is most like another in year and scenario.
 * @param {string} series
 * @param {{year: number, scenario: string}} like
 */
export function nearest(series, like) {
  const frames = inSeries(series, like.scenario);
  return frames.find((layer) => layer.year === like.year) ?? frames[frames.length - 1];
}

/** @param {Layer} layer */
export const recordOf = (layer) => region.metrics.hazards?.groups.find(({ name }) => layer.series === `hazard-${name}`);

/** The hazards in the build's order, which has the main one first. */
export const hazards = (scenario = "") => region.metrics.hazards?.groups.flatMap(({ name }) => inSeries(`hazard-${name}`, scenario).slice(0, 1)) ?? [];

/** @param {Layer} layer */
export const isLandMap = (layer) => layer.year > 0 && (layer.series === "cover" || FORECASTS.includes(layer.series));

/** The newest map. A region with no forecast may have none. */
export const today = () => inSeries("cover").filter(isLandMap).slice(-1)[0];

/** The observed maps, and then the forecast that was last looked at. */
export function landOverTime() {
  const future = [current(), find(state.future)].find((layer) => layer && FORECASTS.includes(layer.series));
  return [...inSeries("cover"), ...inSeries(future?.series ?? "forecast", future?.scenario)].filter(isLandMap);
}

/** The layer on the map. Until one is chosen, that is the one that says most. */
export const current = () =>
  find(state.layer) ?? hazards()[0] ?? inSeries("sprawl").at(-1) ?? inSeries("forecast").at(-1) ?? today() ?? layers[0];

/** @param {Layer} layer */
export const hasCurrentLegend = (layer) => layer.series === current().series || (isLandMap(layer) && isLandMap(current()));

/**
 * Puts a layer on the map. Hidden classes stay hidden if it has the same legend.
 * @param {Layer} layer
 */
export function choose(layer) {
  const future = [layer, current()].find(({ series }) => FORECASTS.includes(series));
  update({ layer: layer.id, hide: hasCurrentLegend(layer) ? state.hide : "", future: future?.id ?? state.future });
}

/** @param {Layer} layer */
export const fullTitle = ({ title, scenario }) =>
  scenario && !title.includes(scenarioTitle(scenario)) ? `${title} (${scenarioTitle(scenario)})` : title;
