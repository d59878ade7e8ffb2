// The Area tab: hectares by risk level and by class, and how they go over time.

/** @import { Layer } from "./layers.js" */
/** @import { Moment } from "./figures.js" */
import { statistics } from "./api.js";
import { chart } from "./chart.js";
import { button, empty, h, menu, option, swatch, table } from "./dom.js";
import { beginDrawing, openFile } from "./draw.js";
import { budgetOf, chosenLevels, chosenOverTime, focusClass } from "./figures.js";
import { brief, byName, hectares, percent, signed, sum } from "./format.js";
import { icon } from "./icons.js";
import { current, fullTitle, hazards, isLandMap, landOverTime } from "./layers.js";
import { seriesTitle } from "./picker.js";
import { region } from "./region.js";
import { chooseZone, chosenGeoJSON, chosenZone } from "./selection.js";
import { MAX_AREA_IN_URL, state, update } from "./state.js";

export async function areaTab() {
  const layer = current();
  const [moments, risks, own] = await Promise.all([
    chosenOverTime(),
    riskTable(hazards(layer.scenario)),
    isLandMap(layer) || layer.kind === "percentile" ? undefined : statistics(layer, chosenGeoJSON()),
  ]);
  const now = moments.findLast((moment) => !moment.forecast);
  const total = now ? sum(now.hectares) : (own?.hectares ?? 0);
  const name = chosenZone()?.properties.name ?? (chosenGeoJSON() ? "Your area" : "The whole region");
  if (total === 0) return [tools(), empty(`${name} holds no mapped land`, "It lies outside the maps, or is smaller than one of their cells.")];
  return [
    tools(),
    h("h2", { class: "subject" }, name, h("span", {}, `${hectares(total)} ha`)),
    state.area.length > MAX_AREA_IN_URL && h("p", { class: "note" }, "This outline is too detailed for a link to hold. Share its file instead."),
    own && breakdown(layer, own),
    risks,
    now && landCover(moments, now),
  ];
}

function tools() {
  const file = h("input", { type: "file", accept: ".geojson,.json", hidden: true, onchange: () => openFile(file.files?.[0]).then(() => (file.value = "")) });
  const zones = region.zones.map(({ properties }) => properties.name).sort(byName);
  return h("div", { class: "area-tools" },
    button([icon("draw"), "Draw an area"], beginDrawing, { id: "draw" }),
    button([icon("upload"), "Open GeoJSON"], () => file.click(), { id: "open" }),
    state.area && button([icon("close"), "Clear"], () => chooseZone("")),
    file,
    zones.length > 0 && !state.area &&
      menu("zone", "Zone", [option("", "The whole region"), ...zones.map((name) => option(name, name))], chosenZone() ? state.zone : "", chooseZone));
}

/** @param {Layer[]} ranked */
async function riskTable(ranked) {
  const levels = await Promise.all(ranked.map(chosenLevels));
  return ranked.length > 0 && h("section", {},
    h("h3", {}, "Hectares at risk"),
    table(
      ["Risk", ...levels[0].map(({ color, title }) => h("span", {}, swatch(color), title))],
      ranked.map((hazard, i) => [seriesTitle(hazard), ...levels[i].map((level) => hectares(level.hectares))])),
    ranked.length > 1 && h("p", { class: "note" }, "Each risk is ranked on its own, so the rows do not add up."));
}

/**
 * @param {Layer} layer
 * @param {import("./types.js").Statistics} figures
 */
function breakdown(layer, { classes, mean, hectares: total }) {
  const [budget, zone] = [budgetOf(layer), chosenZone()];
  const estimate = zone ? budget?.by_zone?.[zone.id] : !chosenGeoJSON() && budget?.region;
  const headline = estimate ? `About ${hectares(estimate.central)} ha are expected to be built on (range ${hectares(estimate.low)} to ${hectares(estimate.high)}).`
    : mean !== undefined && (layer.kind === "probability" ? `About ${hectares(mean * total)} ha are expected to be built on.` : `The mean is ${brief(mean)}.`);
  const held = classes.filter((share) => share.hectares > 0);
  return h("section", {},
    h("h3", {}, fullTitle(layer)),
    headline && h("p", {}, headline),
    held.length === 0 ? h("p", { class: "note" }, "This layer has nothing here.") : table(["Class", "Hectares", "Share"],
      held.map((share) => [[swatch(share.color), share.title], hectares(share.hectares), percent((100 * share.hectares) / total)])));
}

/**
 * @param {Moment[]} moments
 * @param {Moment} now
 */
function landCover(moments, now) {
  const { classes } = region.metrics;
  const [focus, last] = [focusClass(), moments[moments.length - 1]];
  const [from, to] = last.forecast ? [now, last] : [moments[0], now];
  const rows = classes.flatMap(({ name, title, color }, i) => {
    const pick = button([swatch(color), title], () => update({ class: name }), { id: `class-${i}`, class: "plain", "aria-pressed": String(i === focus) });
    const present = i === focus || moments.some((moment) => moment.hectares[i] > 0);
    return present ? [[pick, hectares(from.hectares[i]), hectares(to.hectares[i]), signed(to.hectares[i] - from.hectares[i])]] : [];
  });
  return h("section", {},
    moments.length > 1 && [
      h("h3", {}, `${classes[focus].title} over time, in hectares`),
      chart(moments, focus, classes[focus]),
      last.forecast && h("p", { class: "note" }, `Dashed: ${fullTitle(landOverTime().slice(-1)[0])}. `, last.ranges && rangeNote(last, focus)),
    ],
    moments.length > 1 ? table(["Hectares", from.year, to.year, "Change"], rows) : table(["Hectares", now.year], rows.map((row) => row.slice(0, 2))));
}

/**
 * @param {Moment} moment
 * @param {number} position
 */
function rangeNote({ ranges = [] }, position) {
  const range = `${ranges[position].map(hectares).join(" to ")} ha`;
  return state.area
    ? `Shaded: this area's share of the region's range, ${range}. The true range of a small area is wider.`
    : `Shaded: where 8 in 10 runs of CA-Markov fell, ${range}.`;
}
