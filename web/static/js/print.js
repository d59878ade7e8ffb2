// Readies the page for paper, where the map keeps its view and shrinks to fit.

import { byId, fill, h } from "./dom.js";
import { map } from "./map.js";
import { attribution, region } from "./region.js";
import { address, state } from "./state.js";

const PAPER = { width: 700, height: 480 };
const MAX_PRINTED_URL = 400;

export function startPrint() {
  // Paper lays the page out anew, and there is no time to load more tiles, so the map's size is pinned.
  const pin = () => {
    const { x, y } = map.getSize();
    const sizes = { "--map-width": `${x}px`, "--map-height": `${y}px`, "--map-zoom": Math.min(PAPER.width / x, PAPER.height / y) };
    for (const [name, value] of Object.entries(sizes)) byId("frame").style.setProperty(name, String(value));
  };
  map.on("resize", pin);
  pin();

  addEventListener("beforeprint", () => {
    document.querySelector(".beneath")?.toggleAttribute("open", true);
    const { gsd, created } = region.item.properties;
    const day = (/** @type {Date} */ date) => date.toLocaleDateString("en-GB", { dateStyle: "long" });
    fill(byId("sources"),
      h("p", {}, [
        attribution() && `Source: ${attribution()}.`,
        Number(state.streets) > 0 && "Street map: © OpenStreetMap contributors.",
        gsd && `Cells of ${Math.round(gsd)} m; north is up.`,
        created && `Modelled with Landcast on ${day(new Date(created))}.`,
        `Printed on ${day(new Date())}.`,
      ].filter(Boolean).join(" ")),
      address().length <= MAX_PRINTED_URL && h("p", {}, address()));
  });
}
