// The bar at the top: the region, and the ways to take the view elsewhere.

import { assetURL } from "./api.js";
import { button, byId, fill, h, menu, option, toast } from "./dom.js";
import { icon } from "./icons.js";
import { region } from "./region.js";
import { copy, openShare } from "./share.js";
import { address, state } from "./state.js";

/** @param {{id: string, title: string}[]} regions */
export function startHeader(regions) {
  const { properties, assets } = region.item;
  const title = properties.title || state.region;
  document.title = `${title} · Landcast`;
  fill(byId("title"), title);
  fill(byId("regions"), regions.length > 1 &&
    menu("region", "Region", regions.map((other) => option(other.id, other.title || other.id)), state.region,
      (id) => (location.hash = String(new URLSearchParams({ region: id })))));

  const label = (/** @type {Parameters<typeof icon>[0]} */ name, /** @type {string} */ text) => [icon(name), h("span", {}, text)];
  fill(byId("actions"),
    button(label("code", "Use in QGIS, Leaflet or OpenLayers"), openShare),
    button(label("link", "Copy link"), async () => toast((await copy(address())) ? "The link to this view is copied." : "Copy the address bar: it holds this view.")),
    button(label("print", "Print"), () => print()),
    assets.report?.href.endsWith(".html") && h("a", { class: "button report", href: assetURL("report.html"), target: "_blank" }, label("report", "Report")));
}
