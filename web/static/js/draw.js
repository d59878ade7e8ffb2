// The ways to point at land: a click picks a place, unless an area is being drawn. A GeoJSON file gives an area too.

import { statistics } from "./api.js";
import { button, byId, fill, h, toast } from "./dom.js";
import { polygonsIn } from "./geometry.js";
import { current } from "./layers.js";
import { lonLat, map } from "./map.js";
import { chooseArea } from "./selection.js";
import { INK } from "./shapes.js";
import { update } from "./state.js";

const CLOSING_PIXELS = 10;

/** @type {L.LatLng[] | undefined} */
let corners;
const sketch = L.layerGroup();

export function startPointing() {
  sketch.addTo(map);
  map.on("click", ({ latlng }) => (corners ? addCorner(corners, latlng) : update({ place: String(lonLat(latlng)), tab: "place" })));
  map.on("mousemove", ({ latlng }) => corners && redraw(latlng));
  addEventListener("keydown", (event) => event.key === "Escape" && corners && setCorners(undefined));

  addEventListener("dragover", (event) => {
    event.preventDefault();
    byId("frame").classList.add("dropping");
  });
  for (const type of ["dragleave", "drop"]) addEventListener(type, () => byId("frame").classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFile(event.dataTransfer?.files[0]);
  });
}

export function beginDrawing() {
  setCorners([]);
  byId("map").focus();
}

/**
 * A click on the first or the last corner closes the outline, and so a double click does.
 * @param {L.LatLng[]} drawn
 * @param {L.LatLng} position
 */
function addCorner(drawn, position) {
  const isNear = (/** @type {L.LatLng} */ corner) => map.project(corner).distanceTo(map.project(position)) < CLOSING_PIXELS;
  if (![...drawn.slice(0, 1), ...drawn.slice(-1)].some(isNear)) setCorners([...drawn, position]);
  else if (drawn.length >= 3) finish(drawn);
}

/** @param {L.LatLng[]} drawn */
function finish(drawn) {
  setCorners(undefined);
  chooseArea([[[...drawn, drawn[0]].map(lonLat)]]);
}

/** @param {L.LatLng[] | undefined} drawn */
function setCorners(drawn) {
  corners = drawn;
  // The double click that ends a drawing must not zoom, and it comes after its clicks.
  if (drawn) map.doubleClickZoom.disable();
  else setTimeout(() => corners || map.doubleClickZoom.enable(), 500);
  byId("drawing").hidden = !drawn;
  fill(byId("drawing"), drawn && [
    h("p", { role: "status" }, drawn.length < 3 ? "Click the corners of your area." : "Click the first corner to finish."),
    button("Finish", () => finish(drawn), { class: "primary", disabled: drawn.length < 3 }),
    button("Cancel", () => setCorners(undefined)),
  ]);
  redraw();
}

/** @param {L.LatLng} [pointer] */
function redraw(pointer) {
  sketch.clearLayers();
  if (!corners) return;
  const style = { color: INK, weight: 2, interactive: false };
  L.polygon(pointer ? [...corners, pointer] : corners, { ...style, dashArray: "5 5", fillOpacity: 0.1 }).addTo(sketch);
  for (const corner of corners) L.circleMarker(corner, { ...style, radius: 4, fillColor: "#fff", fillOpacity: 1 }).addTo(sketch);
}

/**
 * The server judges the file first, since it can say what is wrong with it.
 * @param {File | undefined} file
 */
export async function openFile(file) {
  if (!file) return;
  try {
    const text = await file.text();
    await statistics(current(), text);
    chooseArea(polygonsIn(JSON.parse(text)));
  } catch (error) {
    toast(`${file.name}: ${/** @type {Error} */ (error).message}`);
  }
}
