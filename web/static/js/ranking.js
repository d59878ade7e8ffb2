// What the zones are ranked by, which follows the layer on the map.

/** @import { Layer } from "./layers.js" */
/** @import { Zone } from "./types.js" */
import { legendOf } from "./api.js";
import { budgetOf, focusClass, levelsByZone, tabled } from "./figures.js";
import { hectares, percent, signed, sum, titleOf } from "./format.js";
import { current, fullTitle, hazards, isLandMap, landOverTime, nearest, today } from "./layers.js";
import { region, scenarioTitle } from "./region.js";
import { cuts } from "./state.js";

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} key Its heading in the CSV.
 * @property {(value: number) => string} format
 *
 * @typedef {object} Ranking
 * @property {Layer} layer
 * @property {string} caption
 * @property {string} color
 * @property {Column[]} columns The first one ranks, until another is chosen.
 * @property {(zone: Zone) => number[]} values
 * @property {boolean} [byClass]
 */

/** @returns {Promise<Ranking>} */
export async function ranking() {
  const layer = current();
  const budget = budgetOf(layer)?.by_zone;
  if (budget) return byBudget(layer, budget);
  const effect = effectOf(layer)?.by_zone;
  if (effect) return byEffect(layer, effect);
  if (isLandMap(layer)) return byClass(layer);
  const hazard = nearest(layer.series.replace(/^reason-/, "hazard-"), layer);
  const ranked = hazard?.kind === "percentile" ? hazard : hazards(layer.scenario)[0];
  return ranked ? byRisk(ranked) : byClass(landOverTime().slice(-1)[0]);
}

/**
 * @param {number} part
 * @param {Zone} zone
 */
const percentOf = (part, zone) => (100 * part) / (sum(tabled(today(), zone).hectares) || Infinity);

/**
 * @param {Layer} layer
 * @returns {Promise<Ranking>}
 */
async function byRisk(layer) {
  const [levelsIn, { entries }] = await Promise.all([levelsByZone(layer), legendOf(layer)]);
  return {
    layer, color: entries[0].color, caption: `${fullTitle(layer)}: hectares at each level`,
    columns: [
      ...entries.map(({ name, title }, i) => ({ title, key: `${name}_ha_from_percentile_${cuts()[i]}`, format: hectares })),
      { title: "% High", key: "high_percent_of_zone", format: percent },
    ],
    values: (zone) => {
      const levels = levelsIn(zone).map((level) => level.hectares);
      return [...levels, percentOf(levels[0], zone)];
    },
  };
}

/**
 * @param {Layer} layer
 * @param {import("./types.js").Estimate[]} estimates
 * @returns {Ranking}
 */
function byBudget(layer, estimates) {
  const { classes } = region.metrics;
  return {
    layer, color: classes.find(({ role }) => role === "built")?.color ?? "", caption: `Hectares newly built on by ${layer.year}`,
    columns: ["expected", "low", "high"].map((key) => ({ title: titleOf(key), key: `${key}_ha`, format: hectares })),
    values: ({ id }) => [estimates[id].central, estimates[id].low, estimates[id].high],
  };
}

/** @param {Layer} layer */
const effectOf = ({ series, scenario, model, year }) =>
  region.metrics.scenarios?.find(({ name }) => name === scenario && series.endsWith("-difference"))?.effects?.find((e) => e.model === model && e.year === year);

/**
 * @param {Layer} layer
 * @param {import("./types.js").Balance[][]} balances By zone, then class.
 * @returns {Ranking}
 */
function byEffect(layer, balances) {
  const keys = /** @type {const} */ (["saved", "displaced", "lost"]);
  return {
    layer, color: `#${layer.classes[0].color_hint}`, caption: `${scenarioTitle(layer.scenario)}: hectares by ${layer.year}, against the trend`,
    columns: keys.map((key) => ({ title: titleOf(key), key: `${key}_ha`, format: hectares })),
    values: ({ id }) => keys.map((key) => sum(balances[id].map((balance) => balance[key]))),
  };
}

/**
 * A forecast is set beside the newest map, and an observed map beside the first.
 * @param {Layer} layer
 * @returns {Ranking}
 */
function byClass(layer) {
  const [position, start] = [focusClass(), layer.model ? today() : landOverTime()[0]];
  const { name, title, color } = region.metrics.classes[position];
  const first = start === layer ? 1 : 0;
  return {
    layer, color, byClass: true, caption: `${fullTitle(layer)}: hectares of ${title}`,
    columns: [
      { title: `Since ${start.year}`, key: `change_since_${start.year}_ha`, format: signed },
      { title: String(layer.year), key: `${name}_ha`, format: hectares },
      { title: "% of zone", key: "percent_of_zone", format: percent },
    ].slice(first),
    values: (zone) => {
      const [before, after] = [start, layer].map((map) => tabled(map, zone).hectares[position]);
      return [after - before, after, percentOf(after, zone)].slice(first);
    },
  };
}
