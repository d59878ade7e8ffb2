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
  /** @type {number[]} The box of the mapped land. */
  extent: [],
};

export async function loadRegion() {
  region.item = await request(regionURL());
  const { assets, bbox } = region.item;
  const files = ["metrics.json", "zones.geojson", "extent.json"];
  const [metrics, outlines, extent] = await Promise.all(files.map((file) => (assets[file.split(".")[0]]?.href.endsWith(file) ? request(assetURL(file)) : undefined)));
  Object.assign(region, { metrics: metrics ?? region.metrics, zones: outlines?.features ?? [], extent: extent ?? bbox });
}

/** @param {string} name */
export const scenarioTitle = (name) => region.metrics.scenarios?.find((s) => s.name === name)?.title ?? (titleOf(name) || "Current trend");

export const attribution = () => region.item.properties["landcast:attribution"] ?? "";

/**
 * @param {number[]} bbox West, south, east and north. East is less than west across longitude 180.
 */
export const toBounds = ([west, south, east, north]) => L.latLngBounds([south, west], [north, east < west ? east + 360 : east]);
