// Draws one of the region's layers in a pane of the map.

/** @import { Layer } from "./layers.js" */
import { layerURL, legendOf, tileJSON } from "./api.js";
import { byId, toast } from "./dom.js";
import { hasCurrentLegend } from "./layers.js";
import { map } from "./map.js";
import { toBounds } from "./region.js";
import { cuts, defaults, numbers } from "./state.js";

/**
 * The style options that the view asks of a layer, or undefined if it hides all of it.
 * @param {Layer} layer
 */
export async function styleOf(layer) {
  const options = new URLSearchParams();
  if (layer.kind === "percentile" && String(cuts()) !== defaults.cuts) options.set("cuts", String(cuts()));
  const { type, entries } = await legendOf(layer);
  const hidden = hasCurrentLegend(layer) && type !== "ramp" ? numbers("hide") : [];
  const shown = entries.filter((_, i) => !hidden.includes(i));
  if (shown.length < entries.length) options.set("classes", shown.map((entry) => entry.name).join());
  return shown.length > 0 ? options : undefined;
}

/** @type {Set<Overlay>} */
const loading = new Set();

export class Overlay {
  #url = "";
  #turn = 0;
  /** @type {L.TileLayer[]} The newest comes last. Older ones stay until it has loaded, so that nothing flickers. */
  #tiles = [];

  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.pane = map.createPane(name);
  }

  /**
   * @param {Layer | undefined} layer
   * @param {(layer: Layer) => Promise<URLSearchParams | undefined>} [style]
   */
  async show(layer, style = styleOf) {
    const turn = ++this.#turn;
    this.#setLoading(true);
    const url = layer ? await tileURL(layer, style).catch((error) => (toast(error.message), "")) : "";
    if (turn !== this.#turn) return;
    if (url !== this.#url && layer && url) this.#add(url, layer);
    if (!url) this.#keep(0);
    this.#url = url;
    this.#setLoading(this.#tiles.some((tiles) => tiles.isLoading()));
  }

  /**
   * @param {string} url
   * @param {Layer} layer
   */
  #add(url, layer) {
    const bounds = toBounds(layer.bbox).pad(0.05);
    const tiles = L.tileLayer(url, { pane: this.name, maxZoom: map.getMaxZoom(), bounds: bounds.getEast() > 180 ? undefined : bounds });
    const settle = () => {
      if (tiles !== this.#tiles.at(-1)) return;
      this.#keep(1);
      this.#setLoading(false);
      tiles.setOpacity(1);
    };
    tiles.on({ load: settle, loading: () => this.#setLoading(true), tileerror: () => toast("Part of the map could not be loaded.") });
    for (const unseen of this.#tiles.splice(1)) unseen.remove();
    this.#tiles.push(tiles.setOpacity(this.#tiles.length > 0 ? 0 : 1));
    if (!tiles.addTo(map).isLoading()) settle();
  }

  /** @param {number} count */
  #keep(count) {
    for (const old of this.#tiles.splice(0, this.#tiles.length - count)) old.remove();
  }

  /** @param {boolean} busy */
  #setLoading(busy) {
    loading[busy ? "add" : "delete"](this);
    byId("frame").ariaBusy = loading.size > 0 ? "true" : null;
  }
}

/**
 * @param {Layer} layer
 * @param {(layer: Layer) => Promise<URLSearchParams | undefined>} style
 */
async function tileURL(layer, style) {
  const [options, { tiles }] = await Promise.all([style(layer), tileJSON(layer)]);
  const version = new URL(tiles[0]).searchParams;
  return options ? `${layerURL(layer)}/{z}/{x}/{y}{r}.png?${new URLSearchParams([...options, ...version])}` : "";
}
