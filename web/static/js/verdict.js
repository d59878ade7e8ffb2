// How far a layer can be trusted.

/** @import { Layer } from "./layers.js" */
/** @import { Hazard } from "./types.js" */
import { h, table } from "./dom.js";
import { percent, titleOf } from "./format.js";
import { recordOf } from "./layers.js";

/** @param {Layer} layer */
export function verdictView(layer) {
  const hazard = recordOf(layer);
  return layer.verdict && h("div", { class: "verdict" },
    h("h3", {}, "How far can I trust it?"),
    h("p", {}, layer.verdict),
    hazard && h("p", { class: "moved" }, "That record is for the standard cut-offs: the top 5, 10 and 15%."),
    hazard && trackRecord(hazard));
}

/** @param {Hazard} hazard */
function trackRecord({ in_time: inTime, in_space: inSpace, checks, waived }) {
  const test = inTime ?? inSpace;
  return h("details", {},
    h("summary", {}, "Track record and checks"),
    test && table(
      [`${test.from} to ${test.to}`, "Caught of all change", "Of it, changed"],
      test.levels.map(({ name, caught, changed }) => [titleOf(name), percent(100 * caught), percent(100 * changed)])),
    h("ul", { class: "checks" }, checks.map(({ passed, detail }) => h("li", {}, h("b", { class: !passed && "failed" }, passed ? "Passed" : "Failed"), detail))),
    waived && h("p", {}, `Published despite a failed check: ${waived}`));
}
