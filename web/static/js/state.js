// The whole view, which lives in the address after the #.

export const defaults = {
  region: "",
  layer: "",
  // The forecast that the time slider ends on, which is remembered while it shows the past.
  future: "",
  compare: "",
  split: "50",
  view: "",
  cuts: "95,90,85",
  // The positions in the legend of the classes that are hidden.
  hide: "",
  // Opacities, in percent.
  opacity: "100",
  cover: "35",
  relief: "60",
  outlines: "70",
  streets: "0",
  tab: "",
  place: "",
  zone: "",
  area: "",
  class: "",
  sort: "",
};

/** @typedef {keyof typeof defaults} Key */

/** An area of more characters stays out of the address, which browsers and mail would cut short. */
export const MAX_AREA_IN_URL = 30_000;

export const state = parse();
const keys = /** @type {Key[]} */ (Object.keys(defaults));

/** @type {{keys: Key[], run: () => unknown}[]} */
const watchers = [];
let saving = 0;

function parse() {
  const given = [...new URLSearchParams(location.hash.slice(1))].filter(([key]) => Object.hasOwn(defaults, key));
  return { ...defaults, ...Object.fromEntries(given) };
}

/** The address of the view as it is now. */
export function address() {
  const kept = keys.filter((key) => state[key] !== defaults[key] && state[key].length <= MAX_AREA_IN_URL);
  const hash = String(new URLSearchParams(kept.map((key) => [key, state[key]]))).replace(/%2C|%2F/g, decodeURIComponent);
  return new URL(`#${hash}`, location.href).href;
}

/** @param {Partial<typeof defaults>} changes */
export function update(changes) {
  const changed = keys.filter((key) => key in changes && changes[key] !== state[key]);
  Object.assign(state, changes);
  // Browsers refuse a page that rewrites its address at every step of a slider.
  clearTimeout(saving);
  saving = setTimeout(() => history.replaceState(null, "", address()), 150);
  for (const watcher of watchers) if (watcher.keys.some((key) => changed.includes(key))) watcher.run();
}

/**
 * Runs a function now, and whenever one of the keys changes.
 * @param {Key[]} watched
 * @param {() => unknown} run
 */
export function watch(watched, run) {
  watchers.push({ keys: watched, run });
  run();
}

/**
 * A key's list of numbers. One that was mistyped in the address gives none.
 * @param {Key} key
 */
export function numbers(key) {
  const list = state[key] ? state[key].split(/[,/]/).map(Number) : [];
  return list.every(Number.isFinite) ? list : [];
}

/** The percentiles at which High, Elevated and Moderate begin. */
export function cuts() {
  const given = numbers("cuts");
  const sound = given.length === 3 && given.every((cut, i) => Number.isInteger(cut) && cut >= 50 && cut <= (given[i - 1] ?? 99));
  return sound ? given : defaults.cuts.split(",").map(Number);
}

addEventListener("hashchange", () => location.reload());
