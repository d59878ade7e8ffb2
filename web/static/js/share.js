// The dialog that takes the layer on the map, as it is styled now, to other software.

import { assetURL, layerURL, tileJSON } from "./api.js";
import { button, byId, h, load } from "./dom.js";
import { icon } from "./icons.js";
import { current, fullTitle } from "./layers.js";
import { lonLat, map } from "./map.js";
import { styleOf } from "./overlay.js";
import { state } from "./state.js";

/**
 * Copies a text. Browsers allow that only over HTTPS and on localhost.
 * @param {string} text
 */
export const copy = (text) => navigator.clipboard?.writeText(text).then(() => true, () => false);

export function openShare() {
  const dialog = /** @type {HTMLDialogElement} */ (byId("share"));
  load(dialog, content).then(() => dialog.showModal());
}

async function content() {
  const layer = current();
  const options = String((await styleOf(layer)) ?? "");
  const [root, query] = [new URL(".", location.href).href, options && `?${options}`];
  const xyz = `${root}${layerURL(layer)}/{z}/{x}/{y}.png${query}`;
  const credit = JSON.stringify((await tileJSON(layer)).attribution ?? "");
  const [[lon, lat], zoom] = [lonLat(map.getCenter()), Math.round(map.getZoom())];
  const download = (/** @type {string} */ href, /** @type {string} */ title) => h("a", { class: "button", href, download: true }, icon("download"), title);
  return [
    h("form", { class: "heading", method: "dialog" },
      h("h2", { id: "share-title" }, "Use in QGIS, Leaflet or OpenLayers"),
      h("button", { class: "plain", "aria-label": "Close" }, icon("close"))),
    h("p", { class: "about" }, fullTitle(layer)),
    h("h3", {}, "The data"),
    h("p", { class: "downloads" }, download(assetURL(layer.file), "GeoTIFF"), download(assetURL(`${layer.id}.qml`) + query, "QGIS style"),
      h("span", { class: "note" }, "Keep both in one folder, and QGIS applies the style.")),
    h("h3", {}, "QGIS and ArcGIS"),
    snippet("XYZ tiles", "Layer › Add Layer › Add XYZ Layer", xyz),
    snippet("WMTS", "every layer of the region; Add WMS/WMTS Layer", `${root}wmts/1.0.0/WMTSCapabilities.xml?region=${encodeURIComponent(state.region)}`),
    h("h3", {}, "Web maps"),
    snippet("Leaflet", "", `const map = L.map("map").setView([${lat}, ${lon}], ${zoom});
L.tileLayer(${JSON.stringify(xyz)}, {
  attribution: ${credit},
}).addTo(map);`),
    snippet("OpenLayers", "", `const source = new ol.source.XYZ({
  url: ${JSON.stringify(xyz)},
  attributions: ${credit},
});
const map = new ol.Map({
  target: "map",
  layers: [new ol.layer.Tile({ source })],
  view: new ol.View({ center: ol.proj.fromLonLat([${lon}, ${lat}]), zoom: ${zoom} }),
});`),
    snippet("TileJSON", "with the legend", `${root}${layerURL(layer)}.json${query}`),
    h("p", { class: "note" }, "Values at a point and hectares in an area come from the ", h("a", { href: "api/openapi.json" }, "API"), "."),
  ];
}

/**
 * @param {string} title
 * @param {string} hint
 * @param {string} text
 */
function snippet(title, hint, text) {
  const code = h("pre", {}, text);
  const outcome = h("span", { role: "status" });
  const action = button("Copy", async () => {
    getSelection()?.selectAllChildren(code);
    outcome.textContent = (await copy(text)) ? "Copied" : "Press Ctrl+C";
  }, { "aria-label": `Copy ${title}` });
  return h("div", { class: "snippet" }, h("p", {}, h("b", {}, title), hint && h("span", { class: "note" }, hint), outcome, action), code);
}
