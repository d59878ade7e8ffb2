// The shapes of what the server sends, as far as the page reads them.

/**
 * @typedef {object} Asset
 * @property {string} href
 * @property {string} [title]
 * @property {string} [description]
 *
 * @typedef {object} Item
 * @property {string} id
 * @property {number[]} bbox
 * @property {{title: string, gsd?: number, created?: string, "landcast:attribution"?: string}} properties
 * @property {Record<string, Asset & Record<string, any>>} assets
 *
 * @typedef {{name: string, title: string, color: string, value: number}} Entry
 * @typedef {{type: "classes" | "levels" | "ramp", entries: Entry[], ticks?: {at: number, title: string}[]}} Legend
 * @typedef {{tiles: string[], attribution?: string, "landcast:legend": Legend}} TileJSON
 * @typedef {Entry & {hectares: number}} Share
 * @typedef {{hectares: number, classes: Share[], mean?: number}} Statistics
 * @typedef {Record<string, {value: number | null, label: string}>} Readings
 * @typedef {GeoJSON.Feature<GeoJSON.MultiPolygon | GeoJSON.Polygon, {name: string}> & {id: number}} Zone
 */

/**
 * @typedef {object} Areas
 * @property {number} year
 * @property {string} [model]
 * @property {string} [scenario]
 * @property {number[]} hectares
 * @property {number[][]} [by_zone]
 * @property {{hectares: number[][], by_zone?: number[][][]}} [ranges]
 *
 * @typedef {{from: number, to: number, changed: number, levels: {name: string, caught: number, changed: number}[]}} RankTest
 *
 * @typedef {object} Hazard
 * @property {string} name
 * @property {string} title
 * @property {string} [withheld]
 * @property {string} [waived]
 * @property {{name: string, passed: boolean, detail: string}[]} checks
 * @property {RankTest} [in_time]
 * @property {RankTest} [in_space]
 *
 * @typedef {{low: number, central: number, high: number}} Estimate
 * @typedef {{year: number, scenario?: string, region: Estimate, by_zone?: Estimate[]}} Budget
 * @typedef {{saved: number, displaced: number, lost: number}} Balance
 * @typedef {{model: string, year: number, by_zone?: Balance[][]}} Effect
 *
 * @typedef {object} Metrics
 * @property {{name: string, title: string, color: string, role?: string}[]} classes
 * @property {Areas[]} areas
 * @property {string[]} [notes]
 * @property {{groups: Hazard[]}} [hazards]
 * @property {{name: string, title: string, effects?: Effect[]}[]} [scenarios]
 * @property {{budgets?: Budget[]}} [sprawl]
 */

export {};
