// The three ways to look closer.

/** @import { Key } from "./state.js" */
import { areaTab } from "./area.js";
import { button, byId, fill, load } from "./dom.js";
import { placeTab } from "./place.js";
import { region } from "./region.js";
import { state, update, watch } from "./state.js";
import { zonesTab } from "./zones.js";

/** A slider must rest this long before the server is asked to measure again. */
const SETTLE_MS = 120;

export function startTabs() {
  const tabs = [
    { name: "zones", title: "Zones", content: zonesTab },
    { name: "area", title: "Area", content: areaTab },
    { name: "place", title: "Place", content: placeTab },
  ].slice(region.metrics.areas.length > 0 ? 0 : 1);
  const open = () => tabs.find(({ name }) => name === (state.tab || (region.zones.length > 0 ? "zones" : "area"))) ?? tabs[0];
  const [list, panel] = [byId("tabs"), byId("panel")];

  watch(["tab"], () => {
    fill(panel);
    fill(list, tabs.map(({ name, title }) => button(title, () => update({ tab: name }),
      { id: `tab-${name}`, role: "tab", "aria-selected": String(name === open().name), "aria-controls": "panel", tabindex: name === open().name ? 0 : -1 })));
    panel.setAttribute("aria-labelledby", `tab-${open().name}`);
  });
  list.addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (!step) return;
    update({ tab: tabs[(tabs.indexOf(open()) + step + tabs.length) % tabs.length].name });
    byId(`tab-${open().name}`).focus();
  });

  let turn = 0;
  const show = (/** @type {number} */ delay) => load(panel, async () => {
    const mine = ++turn;
    await new Promise((resolve) => setTimeout(resolve, delay));
    return mine === turn ? open().content() : [];
  });
  watch(["cuts"], () => show(open().name === "zones" ? 0 : SETTLE_MS));
  watch(["layer", "future", "class", "sort"], () => show(0));
  let opening = true;
  watch(["tab", "place", "zone", "area"], async () => {
    const asked = !opening;
    opening = false;
    await show(0);
    if (asked) reveal(list, panel);
  });
}

/**
 * Scrolls as little as brings the start of the panel into view, which on a phone would otherwise change unseen.
 * @param {HTMLElement} list
 * @param {HTMLElement} panel
 */
function reveal(list, panel) {
  list.style.scrollMarginBottom = `${Math.min(panel.offsetHeight, innerHeight * 0.6)}px`;
  list.scrollIntoView({ block: "nearest" });
}
