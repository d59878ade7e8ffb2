// What lies beneath the chosen layer: muted land cover, relief, the zones' outlines and an optional street map.

import { legendOf } from "./api.js";
import { byId, checkbox, fill, h, load, slider } from "./dom.js";
import { current, find, isLandMap, today } from "./layers.js";
import { legendView } from "./legend.js";
import { map } from "./map.js";
import { Overlay } from "./overlay.js";
import { region } from "./region.js";
import { defaults, state, update, watch } from "./state.js";

/** @typedef {"cover" | "relief" | "outlines" | "streets"} Part */

/** The land cover that shows beneath the chosen layer, if any does. */
function coverBeneath() {
  const covered = isLandMap(current()) && isLandMap(find(state.compare) ?? current());
  return Number(state.cover) > 0 && !covered ? today() : undefined;
}

export function startBackdrop() {
  const [cover, relief] = [new Overlay("cover"), new Overlay("relief")];
  const [hillshade, newest] = [find("hillshade"), today()];
  watch(["layer", "compare", "cover"], () => cover.show(coverBeneath(), async () => new URLSearchParams()));
  watch(["layer", "relief"], () => {
    relief.pane.classList.toggle("above", isLandMap(current()));
    // Level ground is white within this range, and so leaves the colours beneath it as they are.
    relief.show(Number(state.relief) > 0 && current() !== hillshade ? hillshade : undefined, async () => new URLSearchParams("range=0,0.72"));
  });
  startStreets();
  fill(byId("backdrop"), h("fieldset", {}, h("legend", {}, "Background"),
    newest && control("cover", newest.title),
    hillshade && control("relief", "Relief"),
    region.zones.length > 0 && control("outlines", "Zones"),
    control("streets", "Street map (online)")));
}

function startStreets() {
  map.createPane("streets");
  const credit = L.control.attribution({ prefix: false }).addAttribution('© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors');
  const tiles = L.tileLayer("https://tile.openstreetmap.org/{z}/{x}/{y}.png", { pane: "streets", maxNativeZoom: 19, maxZoom: map.getMaxZoom() });
  watch(["streets"], () => [tiles, credit].forEach((part) => (Number(state.streets) > 0 ? part.addTo(map) : part.remove())));
}

/**
 * @param {Part} part
 * @param {string} title
 */
function control(part, title) {
  const toggle = checkbox({}, (on) => update({ [part]: on ? String(Number(defaults[part]) || 100) : "0" }));
  const opacity = slider({ "aria-label": `${title}: opacity`, step: 5, min: 5 }, (value) => update({ [part]: value }));
  watch([part], () => {
    toggle.checked = Number(state[part]) > 0;
    opacity.value = state[part];
    opacity.hidden = !toggle.checked;
    map.getPane(part)?.style.setProperty("opacity", `${state[part]}%`);
  });
  return h("div", { class: "backdrop-part" }, h("label", {}, toggle, title), opacity);
}

/** The key to the muted land cover, in its muted colours. */
export function backdropLegend() {
  const box = h("div");
  const content = async () => {
    const cover = coverBeneath();
    if (!cover) return [];
    box.style.setProperty("--muted", `${state.cover}%`);
    return [h("details", { class: "beneath" }, h("summary", {}, `Beneath it: ${cover.title.toLowerCase()}`), legendView(await legendOf(cover), false))];
  };
  watch(["layer", "compare", "cover"], () => load(box, content));
  return box;
}
