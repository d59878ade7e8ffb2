// The region on the page, which is loaded once.

/** @import { Item, Metrics, Zone } from "./types.js" */
import { assetURL, regionURL, request } from "./api.js";
import { titleOf } from "./format.js";

export const region = {
  item: /** @type {Item} */ ({}),
  /** @type {Metrics} Bare GeoTIFFs have none. */
  metrics: { classes: [], areas: [] },
  /** @type {Zone[]} */
  zones: [],
};

export async function loadRegion() {
  region.item = await request(regionURL());
  const { metrics, zones } = region.item.assets;
  const [figures, outlines] = await Promise.all([
    metrics?.href.endsWith(".json") && request(assetURL("metrics.json")),
    zones?.href.endsWith(".geojson") && request(assetURL("zones.geojson")),
  ]);
  region.metrics = figures || region.metrics;
  region.zones = outlines?.features ?? [];
}

/** @param {string} name */
export const scenarioTitle = (name) => region.metrics.scenarios?.find((s) => s.name === name)?.title ?? (titleOf(name) || "Current trend");

export const attribution = () => region.item.properties["landcast:attribution"] ?? "";

/**
 * @param {number[]} bbox West, south, east and north. East is less than west across longitude 180.
 */
export const toBounds = ([west, south, east, north]) => L.latLngBounds([south, west], [north, east < west ? east + 360 : east]);
