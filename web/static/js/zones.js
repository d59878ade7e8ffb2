// The Zones tab: a table that ranks them.

/** @import { Ranking } from "./ranking.js" */
/** @import { Zone } from "./types.js" */
import { downloadCSV } from "./csv.js";
import { button, empty, fill, h, menu, option } from "./dom.js";
import { focusClass } from "./figures.js";
import { byName } from "./format.js";
import { icon } from "./icons.js";
import { ranking } from "./ranking.js";
import { region } from "./region.js";
import { chooseZone } from "./selection.js";
import { highlight } from "./shapes.js";
import { state, update } from "./state.js";

/** @typedef {{zone: Zone, name: string, values: number[]}} Row */

const PAGE = 50;

export async function zonesTab() {
  if (region.zones.length === 0) {
    return [empty("This region has no zones", "Its analyst can add districts with zones in the region file. Until then, draw an area in the Area tab.")];
  }
  const ranked = await ranking();
  const { column, rising } = order(ranked);
  const rows = region.zones.map((zone) => ({ zone, name: zone.properties.name, values: ranked.values(zone) }));
  rows.sort((a, b) => (rising ? 1 : -1) * (column === 0 ? byName(a.name, b.name) : a.values[column - 1] - b.values[column - 1]));
  const { classes } = region.metrics;
  const save = () => downloadCSV(`${state.region}-${ranked.layer.id}-zones.csv`,
    [["zone", ...ranked.columns.map(({ key }) => key)], ...rows.map(({ name, values }) => [name, ...values])]);
  return [
    h("div", { class: "heading" }, h("h2", {}, ranked.caption), button([icon("download"), "CSV"], save, { "aria-label": "Download as CSV" })),
    ranked.byClass && menu("class", "Class", classes.map(({ name, title }) => option(name, title)), classes[focusClass()].name, (name) => update({ class: name })),
    ...pagedTable(ranked, rows),
  ];
}

/**
 * The address holds the column's position, with a minus for falling order. Column 0 is the name.
 * @param {Ranking} ranked
 */
function order({ columns }) {
  const column = Math.abs(parseInt(state.sort));
  return column <= columns.length ? { column, rising: !state.sort.startsWith("-") } : { column: 1, rising: false };
}

/**
 * @param {Ranking} ranked
 * @param {Row[]} rows
 */
function pagedTable(ranked, rows) {
  const barred = Math.max(order(ranked).column - 1, 0);
  const longest = rows.reduce((most, row) => Math.max(most, Math.abs(row.values[barred])), 0);
  let limit = PAGE;
  const body = h("tbody");
  const search = h("input", { type: "search", id: "find", placeholder: "Find a zone", "aria-label": "Find a zone", oninput: () => draw() });
  const more = button(null, () => {
    limit *= 4;
    draw();
  }, { class: "more" });
  const draw = () => {
    const found = rows.filter(({ name }) => name.toLowerCase().includes(search.value.trim().toLowerCase()));
    fill(body, found.slice(0, limit).map((row) => rowView(ranked, row, Math.abs(row.values[barred]) / (longest || 1))),
      found.length === 0 && h("tr", {}, h("td", { colspan: ranked.columns.length + 1 }, "No zone has that name.")));
    more.hidden = found.length <= limit;
    more.textContent = `Show more (${found.length - limit} left)`;
  };
  draw();
  return [rows.length > 15 && search, h("table", { class: "ranking" }, h("thead", {}, headings(ranked)), body), more];
}

/** @param {Ranking} ranked */
function headings(ranked) {
  const { column, rising } = order(ranked);
  return h("tr", {}, ["Zone", ...ranked.columns.map(({ title }) => title)].map((title, i) => {
    const risingNext = i === column ? !rising : i === 0;
    return h("th", { scope: "col", "aria-sort": i === column && (rising ? "ascending" : "descending") },
      button(title, () => update({ sort: `${risingNext ? "" : "-"}${i}` }), { id: `sort-${i}`, class: "plain" }));
  }));
}

/**
 * @param {Ranking} ranked
 * @param {Row} row
 * @param {number} length Its bar's, from 0 to 1.
 */
const rowView = ({ columns, color }, { zone, name, values }, length) =>
  h("tr", { onpointerenter: () => highlight(zone), onpointerleave: () => highlight() },
    h("th", { scope: "row" },
      button(name, () => chooseZone(name), { class: "plain" }),
      h("span", { class: "bar", style: { width: `${100 * length}%`, background: color } })),
    values.map((value, i) => h("td", {}, columns[i].format(value))));
