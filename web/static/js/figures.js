// Hectares for the region, a zone or a drawn area. The build's tables give them where they can, and the server measures the rest.

/** @import { Layer } from "./layers.js" */
/** @import { Share, Zone } from "./types.js" */
import { assetURL, legendOf, remembered, statistics } from "./api.js";
import { sum } from "./format.js";
import { landOverTime, today } from "./layers.js";
import { region } from "./region.js";
import { chosenGeoJSON, chosenZone } from "./selection.js";
import { cuts, state } from "./state.js";

/** @typedef {{year: number, forecast: boolean, hectares: number[], ranges?: number[][]}} Moment Its lists are by class. */

/**
 * @param {Layer} layer A map of the land cover.
 * @param {string} model
 */
const areasOf = (layer, model = layer.model) =>
  region.metrics.areas.find((a) => a.year === layer.year && (a.model ?? "") === model && (a.scenario ?? "") === layer.scenario);

/**
 * Only CA-Markov runs an ensemble, so its ranges stand beside either model's forecast.
 * @param {Layer} layer A map of the land cover.
 * @param {Zone} [zone]
 * @returns {Moment}
 */
export function tabled(layer, zone) {
  const areas = areasOf(layer);
  const ranges = areas?.ranges ?? areasOf(layer, "markov")?.ranges;
  return {
    year: layer.year, forecast: layer.model !== "",
    hectares: (zone ? areas?.by_zone?.[zone.id] : areas?.hectares) ?? [], ranges: zone ? ranges?.by_zone?.[zone.id] : ranges?.hectares,
  };
}

/** @returns {Promise<Moment[]>} */
export async function chosenOverTime() {
  const [frames, geojson] = [landOverTime(), chosenGeoJSON()];
  if (!geojson || chosenZone()) return frames.map((layer) => tabled(layer, chosenZone()));
  const measured = await Promise.all(frames.map(async (layer) => (await statistics(layer, geojson)).classes.map((share) => share.hectares)));
  const movedSince = (/** @type {number[]} */ start, /** @type {number[]} */ end) => sum(end.map((hectares, i) => Math.abs(hectares - start[i])));
  return frames.map((layer, frame) => {
    const [whole, hectares] = [tabled(layer), measured[frame]];
    // The ensemble's runs are not kept, so a drawn area takes its share of the region's range.
    const share = movedSince(measured[frames.indexOf(today())], hectares) / (movedSince(tabled(today()).hectares, whole.hectares) || Infinity);
    const ranges = whole.ranges?.map((range, i) => range.map((end) => Math.max(hectares[i] + share * (end - whole.hectares[i]), 0)));
    return { ...whole, hectares, ranges };
  });
}

/**
 * A hazard's levels in any zone, under the current cut-offs.
 * @param {Layer} hazard
 * @returns {Promise<(zone: Zone) => Share[]>}
 */
export async function levelsByZone(hazard) {
  const [{ entries }, byPercentile] = await Promise.all([legendOf(hazard), remembered(assetURL(`zones-${hazard.id}.json`))]);
  const edges = [Infinity, ...cuts()];
  return (zone) => entries.map((entry, i) => ({ ...entry, hectares: sum(byPercentile[zone.id].slice(edges[i + 1], edges[i])) }));
}

/**
 * @param {Layer} hazard
 * @returns {Promise<Share[]>}
 */
export async function chosenLevels(hazard) {
  const zone = chosenZone();
  return zone ? (await levelsByZone(hazard))(zone) : (await statistics(hazard, chosenGeoJSON())).classes.slice(0, cuts().length);
}

/** @param {Layer} layer */
export const budgetOf = (layer) =>
  layer.series === "sprawl" ? region.metrics.sprawl?.budgets?.find((b) => b.year === layer.year && (b.scenario ?? "") === layer.scenario) : undefined;

/**
 * The position of the class that charts and tables dwell on.
 * Until one is chosen, it is the built one if that grows much, else the one that changes most.
 */
export function focusClass() {
  const { classes } = region.metrics;
  const [first, last] = [landOverTime()[0], landOverTime().slice(-1)[0]].map((layer) => tabled(layer).hectares);
  const changes = first.map((hectares, i) => Math.abs(last[i] - hectares));
  const most = Math.max(...changes);
  const choices = [classes.findIndex(({ name }) => name === state.class), classes.findIndex(({ role }, i) => role === "built" && changes[i] > most / 10)];
  return choices.find((position) => position >= 0) ?? changes.indexOf(most);
}
