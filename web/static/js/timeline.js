// The time slider. It steps through the chosen layer's years or, if it has only one, through the land cover's.

/** @import { Layer } from "./layers.js" */
import { button, byId, fill, h, slider } from "./dom.js";
import { icon } from "./icons.js";
import { choose, current, inSeries, isLandMap, landOverTime, today } from "./layers.js";
import { watch } from "./state.js";

const FRAME_MS = 1100;
const LABEL_PIXELS = 44;

function frames() {
  const own = inSeries(current().series, current().scenario);
  return own.length > 1 && !isLandMap(current()) ? own : landOverTime();
}

/** @param {Layer} layer */
const isFuture = (layer) => layer.year > (today()?.year ?? Infinity);

export function startTimeline() {
  let timer = 0;
  const play = button(null, () => (timer ? stop() : start()), { class: "play" });
  const thumb = slider({ "aria-label": "Year" }, (index) => {
    stop();
    choose(frames()[Number(index)]);
  });
  const [caption, marks] = [h("div", { class: "now" }), h("div", { class: "marks", "aria-hidden": "true" })];
  fill(byId("timeline"), play, caption, h("div", { class: "track" }, thumb, marks));

  function stop() {
    clearInterval(timer);
    timer = 0;
    fill(play, icon("play"));
    play.ariaLabel = "Play the years";
  }
  function start() {
    if (frames().slice(0, -1).includes(current())) step();
    else choose(frames()[0]);
    fill(play, icon("pause"));
    play.ariaLabel = "Pause";
    timer = setInterval(() => byId("frame").ariaBusy || step(), FRAME_MS);
  }
  function step() {
    const [, next, afterNext] = frames().includes(current()) ? frames().slice(frames().indexOf(current())) : [];
    if (next) choose(next);
    if (!afterNext) stop();
  }

  stop();
  watch(["layer", "future"], draw);
  addEventListener("resize", draw);

  function draw() {
    const all = frames();
    byId("timeline").hidden = all.length < 2;
    if (all.length < 2) return;
    const onIt = all.includes(current());
    const at = onIt ? all.indexOf(current()) : all.findLastIndex((layer) => !isFuture(layer));
    const status = onIt ? (isFuture(all[at]) ? "Forecast" : "Observed") : "Land cover";
    Object.assign(thumb, { max: all.length - 1, value: at, ariaValueText: `${all[at].year}, ${status.toLowerCase()}` });
    thumb.style.setProperty("--past", `${(100 * Math.max(all.findLastIndex((layer) => !isFuture(layer)), 0)) / (all.length - 1)}%`);
    fill(caption, h("strong", {}, all[at].year), h("span", {}, status));
    const every = Math.ceil((all.length * LABEL_PIXELS) / (marks.offsetWidth + LABEL_PIXELS));
    fill(marks, all.map((layer, i) => h("span", { class: isFuture(layer) && "future" }, (all.length - 1 - i) % every === 0 && layer.year)));
  }
}
