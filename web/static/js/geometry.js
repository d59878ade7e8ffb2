// Polygons in GeoJSON's terms.

/** @typedef {GeoJSON.Position[][][]} Polygons */

/**
 * Every polygon within a GeoJSON object.
 * @param {any} object
 * @returns {Polygons}
 */
export function polygonsIn(object) {
  if (object?.type === "Polygon") return [object.coordinates];
  if (object?.type === "MultiPolygon") return object.coordinates;
  return object ? (object.features ?? object.geometries ?? [object.geometry]).flatMap(polygonsIn) : [];
}

/**
 * Whether a place lies in one of the polygons, by counting the edges east of it.
 * @param {Polygons} polygons
 * @param {number[]} place
 */
export const contains = (polygons, [x, y]) =>
  polygons.some((rings) => rings.flatMap((ring) => ring.filter(([x1, y1], i) => {
    const [x0, y0] = ring[(i + 1) % ring.length];
    return y0 > y !== y1 > y && x < x0 + ((x1 - x0) * (y - y0)) / (y1 - y0);
  })).length % 2 === 1);
