import { request } from "./api.js";
import { button, byId, empty, fill, h } from "./dom.js";
import { layers, listLayers } from "./layers.js";
import { loadRegion } from "./region.js";
import { state } from "./state.js";
import { startBackdrop } from "./backdrop.js";
import { startCard } from "./card.js";
import { startPointing } from "./draw.js";
import { startHeader } from "./header.js";
import { startMap } from "./map.js";
import { startPicker } from "./picker.js";
import { startPrint } from "./print.js";
import { startShapes } from "./shapes.js";
import { startSwipe } from "./swipe.js";
import { startTabs } from "./tabs.js";
import { startTimeline } from "./timeline.js";

async function start() {
  const regions = await request("api/regions");
  if (regions.length === 0) return fill(byId("start"), empty("Nothing is published yet", "Make a build with landcast build, and load this page again."));
  state.region ||= regions[0].id;
  await loadRegion();
  listLayers();
  if (layers.length === 0) return fill(byId("start"), empty("This region has no layers", "Build it again with landcast build."));

  document.body.classList.remove("starting");
  byId("start").remove();
  startHeader(regions);
  // The list and the time slider take their room before the map is fitted to what is left.
  for (const part of [startPicker, startTimeline, startMap, startShapes, startBackdrop, startSwipe, startPointing, startCard, startTabs, startPrint]) part();
}

start().catch((/** @type {Error} */ error) =>
  fill(byId("start"), empty("The map could not be opened", error.message),
    h("p", {}, button("Try again", () => location.reload()), " ", h("a", { class: "button", href: "./" }, "Go to the start"))));
