// The page beyond a mouse and a wide screen: other software, paper, phones, keyboards and failures.

import assert from "node:assert/strict";
import { test } from "node:test";

import SwaggerParser from "@apidevtools/swagger-parser";

import { api, assertAccessible, colours, download, HOSTILE, open, PHONE, rows, settled, site } from "./site.js";

test("the addresses, the Leaflet snippet and the downloads work as they are given", async (t) => {
  const page = await open(t, "cuts=90,80,70");
  await page.getByRole("button", { name: "Use in QGIS" }).click();
  const copied = async (title) => {
    await page.getByLabel(`Copy ${title}`).click();
    await page.locator(".snippet", { has: page.getByLabel(`Copy ${title}`) }).getByText("Copied").waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  assert.match(await (await fetch(await copied("WMTS"))).text(), /sample:hazard-built-up-growth/);
  assert.equal((await (await fetch(await copied("TileJSON"))).json())["landcast:legend"].entries[0].value, 90);
  const xyz = await copied("XYZ tiles");
  assert.equal((await fetch(xyz.replace(/\{.\}/g, "0"))).headers.get("Content-Type"), "image/png");
  assert.ok((await copied("OpenLayers")).includes(xyz));
  await assertAccessible(page);

  const [tiff, style] = [await download(page, () => page.getByText("GeoTIFF").click()), await download(page, () => page.getByText("QGIS style").click())];
  assert.deepEqual([tiff.name, style.name], ["sample-hazard-built-up-growth.tif", "sample-hazard-built-up-growth.qml"]);
  assert.equal(tiff.bytes.toString("latin1", 0, 3), "II*");
  assert.match(style.bytes.toString(), /value="89\.99/);

  const snippet = await copied("Leaflet");
  await page.evaluate(() => document.body.prepend(Object.assign(document.createElement("div"), { id: "map" })));
  await page.evaluate(`{ ${snippet} }`);
  await page.waitForFunction(() => [...document.images].every((image) => image.naturalWidth > 0));
  assert.equal(Object.keys(await colours(page, "tile")).length, 3);
  assert.ok((await page.locator(".leaflet-control-attribution").textContent()).endsWith(HOSTILE));
});

test("the OpenAPI document is valid, and its addresses answer", async () => {
  const address = `${site.url}api/openapi.json`;
  const { servers, paths } = await SwaggerParser.validate(await (await fetch(address)).json());
  for (const path of Object.keys(paths).filter((name) => paths[name].get)) {
    const filled = path.replace("{region}", "sample").replace("{file}", "cover-2000.tif");
    const answer = await fetch(new URL(`${servers[0].url}${filled}?lon=0&lat=0&layer=hazard-any-change`, address), { method: "GET" });
    assert.equal(answer.status, 200, path);
    await answer.arrayBuffer();
  }
});

test("it prints on one sheet with its legend, scale, verdict and sources", async (t) => {
  const page = await open(t);
  assert.equal((await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g).length, 1);
  await page.emulateMedia({ media: "print" });
  for (const part of ["h1", ".levels", ".beneath .classes", ".leaflet-control-scale", ".verdict", ".ranking"]) assert.ok(await page.locator(part).isVisible(), part);
  assert.ok((await page.locator("#sources").innerText()).includes(`Source: ${HOSTILE}`));
  assert.equal(await page.locator("#drawer:visible, #actions:visible, input[type=range]:visible").count(), 0);
});

test("it fits a phone", async (t) => {
  const page = await open(t, "", { viewport: PHONE });
  const assertFits = async () => {
    await settled(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  };
  await assertFits();
  await assertAccessible(page);
  await page.getByText("Choose a layer").click();
  await page.getByText("Future land cover").click();
  assert.ok(await page.locator("#picker").isHidden());
  for (const name of ["Area", "Place"]) {
    await page.getByRole("tab", { name }).click();
    await assertFits();
  }
});

test("the keyboard picks a place and draws an area", async (t) => {
  const page = await open(t);
  await page.getByRole("radio", { checked: true }).press("ArrowDown");
  await page.locator("#card").getByRole("heading", { name: "Any change risk" }).waitFor();
  await page.locator("#map").press("Enter");
  await page.getByText("History and forecast").waitFor();
  await page.getByRole("tab", { name: "Place" }).press("ArrowLeft");
  await page.getByRole("button", { name: "Draw an area" }).press("Enter");
  for (const key of ["ArrowRight", "ArrowDown", "ArrowLeft"]) {
    await page.keyboard.press("Enter");
    const before = page.url();
    await page.keyboard.press(key);
    await page.waitForURL((url) => /view=[^&]*/.exec(url)?.[0] !== /view=[^&]*/.exec(before)?.[0]);
  }
  await page.getByRole("button", { name: "Finish" }).press("Enter");
  await page.getByRole("heading", { name: "Your area" }).waitFor();
});

test("the report is one click away, leads with the same hazard, and fits a phone", async (t) => {
  const page = await open(t);
  const [report] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Report" }).click()]);
  assert.ok((await report.locator("h1").textContent()).includes(HOSTILE));
  assert.equal(await report.locator("#summary figcaption").textContent(), await page.locator("#card h2").textContent());
  await report.waitForLoadState();
  await report.setViewportSize(PHONE);
  assert.equal(await report.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  await assertAccessible(report);
});

test("hostile names stay text", async (t) => {
  // A zone is named on the map only where it has room, so the view makes it 450 pixels wide.
  const corners = (await api("/assets/zones.geojson")).features.find(({ properties }) => properties.name === HOSTILE).geometry.coordinates.flat(2);
  const [[west, east], [south, north]] = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...corners.map((corner) => corner[axis]))));
  const view = [Math.log2((450 * 360) / (256 * (east - west))), (south + north) / 2, (west + east) / 2].join("/");
  const page = await open(t, `view=${view}&layer=forecast-2035.new-road&compare=cover-2000&tab=area&zone=${encodeURIComponent(HOSTILE)}`);
  assert.ok((await page.title()).startsWith(HOSTILE));
  for (const part of ["h1", "#card h2", "#card > .classes", ".credit", ".swipe-line", ".subject", "#regions"]) {
    assert.ok((await page.locator(part).textContent()).includes(HOSTILE), part);
  }
  assert.ok((await page.locator(".zone-name").allTextContents()).includes(HOSTILE));
  assert.equal(await page.locator("img[onerror]").count(), 0);
});

test("bare GeoTIFFs can be seen, read and measured", async (t) => {
  const page = await open(t);
  await page.getByLabel("Region", { exact: true }).selectOption("files");
  await page.getByRole("radio", { name: "elevation" }).check();
  assert.ok(Object.keys(await colours(page)).length > 30);
  assert.equal((await rows(page)).length, 4);
  await page.locator("#map").click();
  await page.locator(".reading").first().waitFor();
  assert.match((await page.locator(".reading").allTextContents()).join(), /^cover-2000\d+,elevation[\d.]+$/);
  await assertAccessible(page);
});

test("loading, empty and failed states say what is going on", async (t) => {
  const none = await open(t, site.url, { prepare: (page) => page.route("**/api/regions", (route) => route.fulfill({ json: [] })) });
  assert.ok(await none.getByText("Nothing is published yet").isVisible());
  const lost = await open(t, `${site.url}#region=atlantis`, { expected: /status of 404/ });
  assert.ok(await lost.getByText('There is no region "atlantis"').isVisible());
  await assertAccessible(lost);

  const page = await open(t, "", { expected: /ERR_FAILED/ });
  const held = [];
  await page.route(/stats|tiles.*png/, (route) => held.push(route));
  await Promise.all([page.waitForRequest(/stats/), page.getByRole("tab", { name: "Area" }).click()]);
  await Promise.all([page.waitForRequest(/png/), page.getByLabel("Land that changed").check()]);
  assert.equal(await page.locator("#panel[aria-busy], #frame[aria-busy]").count(), 2);
  await page.route(/stats|tiles.*png/, (route) => route.abort());
  for (const route of held) await route.abort();
  await page.getByText("Part of the map could not be loaded").waitFor();
  await page.getByRole("alert").getByText("The server did not answer").waitFor();
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  assert.ok((await rows(page)).length > 3);
});
