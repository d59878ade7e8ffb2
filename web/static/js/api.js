// The server's endpoints. Addresses are relative, so that the page works under any path prefix.

/** @import { Readings, Statistics, TileJSON } from "./types.js" */
/** @import { Layer } from "./layers.js" */
import { cuts, state } from "./state.js";

/**
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server did not answer. Check your connection.");
  });
  if (response.ok) return response.json();
  const cause = response.headers.get("Content-Type")?.startsWith("text/plain") ? (await response.text()).trim() : `the server answered ${response.status}`;
  throw new Error(`${cause.charAt(0).toUpperCase()}${cause.slice(1)}.`);
}

/** @type {Map<string, Promise<any>>} */
const answers = new Map();

/**
 * Asks only once for what does not change, unless that failed.
 * @param {string} url
 */
export function remembered(url) {
  const answer = answers.get(url) ?? request(url);
  answers.set(url, answer);
  answer.catch(() => answers.delete(url));
  return answer;
}

export const regionURL = () => `api/regions/${encodeURIComponent(state.region)}`;

/** @param {string} file */
export const assetURL = (file) => `${regionURL()}/assets/${encodeURIComponent(file)}`;

/** @param {Layer} layer */
export const layerURL = (layer) => `tiles/${encodeURIComponent(state.region)}/${encodeURIComponent(layer.id)}`;

/**
 * @param {Layer} layer
 * @returns {Promise<TileJSON>}
 */
export const tileJSON = (layer) => remembered(`${layerURL(layer)}.json`);

/** @param {Layer} layer */
export const legendOf = async (layer) => (await tileJSON(layer))["landcast:legend"];

/**
 * @param {number[]} place Longitude and latitude.
 * @returns {Promise<Readings>}
 */
export const point = ([lon, lat]) => request(`${regionURL()}/point?lon=${lon}&lat=${lat}&cuts=${cuts()}`);

/**
 * @param {Layer} layer
 * @param {string} [geojson] The area to measure, if not the whole layer.
 * @returns {Promise<Statistics>}
 */
export function statistics(layer, geojson) {
  const url = `${regionURL()}/stats?layer=${encodeURIComponent(layer.id)}${layer.kind === "percentile" ? `&cuts=${cuts()}` : ""}`;
  return geojson === undefined ? remembered(url) : request(url, { method: "POST", body: geojson });
}
