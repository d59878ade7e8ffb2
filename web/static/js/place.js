// The Place tab: all that the layers say of one cell.

/** @import { Layer } from "./layers.js" */
/** @import { Readings } from "./types.js" */
import { legendOf, point } from "./api.js";
import { button, empty, h, swatch, table } from "./dom.js";
import { brief } from "./format.js";
import { contains, polygonsIn } from "./geometry.js";
import { current, fullTitle, hazards, inSeries, isLandMap, landOverTime, layers, nearest } from "./layers.js";
import { seriesTitle } from "./picker.js";
import { region } from "./region.js";
import { chooseZone } from "./selection.js";
import { numbers } from "./state.js";

export async function placeTab() {
  const place = numbers("place");
  if (place.length !== 2) return [empty("Click a place on the map", "You will see its history, its forecast, its risks and the reasons for them.")];
  const readings = await point(place);
  const { lng: lon, lat } = L.latLng(place[1], place[0]).wrap();
  const zone = region.zones.find((candidate) => contains(polygonsIn(candidate), place))?.properties.name;
  const title = h("h2", { class: "subject" },
    `${Math.abs(lat).toFixed(4)}° ${lat < 0 ? "S" : "N"}, ${Math.abs(lon).toFixed(4)}° ${lon < 0 ? "W" : "E"}`,
    zone && button(zone, () => chooseZone(zone), { class: "plain" }));
  if (Object.values(readings).every(({ value }) => value === null)) return [title, empty("Nothing is mapped here", "Click within the region.")];

  const { scenario } = current();
  const applying = hazards(scenario).filter((hazard) => readings[hazard.id].value !== null);
  const unranked = hazards().length > 0 && applying.length === 0 ? [h("p", { class: "note" }, "Not ranked: none of the changes applies to this kind of land.")] : [];
  const told = (/** @type {Layer} */ layer) => isLandMap(layer) || layer.topic === "risk" || layer.series === "sprawl";
  // Bare GeoTIFFs have no story to tell, so all of them are listed.
  const others = region.metrics.classes.length === 0 ? layers : [current()].filter((layer) => !told(layer));
  return [
    title,
    section("Risk", [...unranked, ...await Promise.all(applying.map((hazard) => risk(hazard, readings)))]),
    section("History and forecast", overTime(landOverTime(), "Land cover", readings)),
    section("Chance of being built on", overTime(inSeries("sprawl", scenario), "Chance", readings)),
    section("On the map", others.map((layer) => h("p", { class: "reading" }, h("span", {}, fullTitle(layer)), h("b", {}, label(layer, readings))))),
  ];
}

/**
 * @param {string} title
 * @param {HTMLElement[]} content
 */
const section = (title, content) => content.length > 0 && h("section", {}, h("h3", {}, title), content);

/**
 * @param {Layer} layer
 * @param {Readings} readings
 */
function label(layer, readings) {
  const { value, label: text } = readings[layer.id];
  const color = layer.classes.find((entry) => entry.value === value)?.color_hint;
  return [color && swatch(`#${color}`), text];
}

/**
 * @param {Layer} hazard
 * @param {Readings} readings
 */
async function risk(hazard, readings) {
  const { value, label: level } = readings[hazard.id];
  const color = (await legendOf(hazard)).entries.find(({ title }) => title === level)?.color;
  const why = nearest(hazard.series.replace(/^hazard-/, "reason-"), hazard);
  const reason = why?.scenario === hazard.scenario ? readings[why.id] : undefined;
  return h("div", { class: "risk" },
    h("p", { class: "reading" }, h("span", {}, seriesTitle(hazard)), h("b", {}, color && swatch(color), level)),
    h("p", { class: "note" },
      `Ranks above ${Math.min(Math.floor(Number(value)), 99)}% of the land that could change this way.`,
      reason && reason.value !== null && [" Main reason: ", h("b", {}, reason.label), "."]));
}

/**
 * @param {Layer[]} frames
 * @param {string} heading
 * @param {Readings} readings
 */
function overTime(frames, heading, readings) {
  if (frames.every((layer) => readings[layer.id].value === null)) return [];
  // Mapped years in a row that have one class share a line.
  const goesOn = (/** @type {number} */ i) => i > 0 && frames[i]?.model === "" && readings[frames[i].id].value === readings[frames[i - 1].id].value;
  const rows = frames.flatMap((layer, i) => {
    if (goesOn(i)) return [];
    const last = frames.find((_, j) => j >= i && !goesOn(j + 1)) ?? layer;
    const doubt = readings[`${layer.series}-${layer.year}-uncertainty${layer.scenario && "."}${layer.scenario}`]?.value;
    const sureness = typeof doubt === "number" ? [h("meter", { value: doubt, "aria-hidden": "true" }), brief(Number(doubt.toFixed(2)))] : !layer.model && "mapped";
    return [[last === layer ? layer.year : `${layer.year}–${last.year}`, label(layer, readings), sureness]];
  });
  return [h("div", { class: "years" }, table(["Year", heading, "Uncertainty, 0 to 1"], rows))];
}
