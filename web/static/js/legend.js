// A layer's legend, in the colours of its tiles, with the controls that filter it.

/** @import { Entry, Legend } from "./types.js" */
import { checkbox, h, slider, swatch } from "./dom.js";
import { cuts, numbers, update } from "./state.js";

/** A longer legend keeps two columns, even if its titles must wrap. */
const MANY_CLASSES = 8;

/**
 * @param {Legend} legend
 * @param {boolean} live Whether it has controls.
 */
export function legendView({ type, entries, ticks = [] }, live) {
  if (type === "ramp") {
    return h("div", { class: "ramp" },
      h("div", { style: { background: `linear-gradient(to right, ${entries.map((entry) => entry.color)})` } }),
      ticks.map(({ at, title }) => h("span", { style: { left: `${100 * at}%`, translate: `${-100 * at}%` } }, title)));
  }
  if (type === "levels" && live) return levels(entries);
  const letters = Math.min(Math.max(...entries.map(({ title }) => title.length)), entries.length > MANY_CLASSES ? 15 : 40);
  return h("ul", { class: "classes", style: { gridTemplateColumns: `repeat(auto-fill, minmax(min(${letters + 4}ch, 100%), 1fr))` } },
    entries.map((entry, i) => h("li", {}, live ? filter(entry, i) : [swatch(entry.color), entry.title])));
}

/**
 * @param {Entry} entry
 * @param {number} position
 */
function filter({ color, title }, position) {
  const box = checkbox({ id: `show-${position}`, class: "swatch", checked: !numbers("hide").includes(position) }, (shown) => {
    const others = numbers("hide").filter((hidden) => hidden !== position);
    update({ hide: String(shown ? others : [...others, position]) });
  });
  box.style.color = color;
  return h("label", { title: "Show or hide" }, box, h("span", {}, title));
}

/**
 * Each level has a slider for the share of the land that it reaches down to. Moving one pushes the others along.
 * @param {Entry[]} entries
 */
function levels(entries) {
  const sliders = entries.map(({ title, color }, moved) =>
    slider({ id: `cut-${moved}`, min: 1, max: 50, "aria-label": `${title}: cut-off`, style: { color } }, (top) => {
      const cut = 100 - Number(top);
      update({ cuts: String(cuts().map((other, i) => (i === moved ? cut : i < moved ? Math.max(other, cut) : Math.min(other, cut)))) });
      refresh();
    }));
  const readouts = entries.map(() => h("span", { class: "readout" }));
  const refresh = () => cuts().forEach((cut, i) => {
    sliders[i].value = String(100 - cut);
    sliders[i].ariaValueText = readouts[i].textContent = `top ${100 - cut}%`;
  });
  refresh();
  return h("ul", { class: "levels" }, entries.map((entry, i) => h("li", {}, filter(entry, i), sliders[i], readouts[i])));
}
