import assert from "node:assert/strict";
import { test } from "node:test";

import { api, assertAccessible, assertNear, colours, HOSTILE, open, rows, settled } from "./site.js";

const legend = async (layer) => (await api(`/stats?layer=${layer}`)).classes;

test("it opens on the main hazard over land cover and relief, with its verdict", async (t) => {
  const page = await open(t);
  const [{ assets }, metrics, levels] = await Promise.all([api(""), api("/assets/metrics.json"), legend("hazard-built-up-growth")]);
  assert.deepEqual(Object.keys(await colours(page)).sort(), levels.slice(0, 3).map(({ color }) => color).sort());
  assert.ok(Object.keys(await colours(page, "cover")).length >= 5);
  assert.ok(Object.keys(await colours(page, "relief")).length >= 30);
  assert.equal(await page.locator(".verdict p").first().textContent(), assets["hazard-built-up-growth"]["landcast:verdict"]);

  const withheld = metrics.hazards.groups.filter((hazard) => hazard.withheld);
  await page.getByText(`${withheld.length} withheld`).click();
  assert.deepEqual(await page.locator(".withheld dd:visible").allTextContents(), withheld.map((hazard) => hazard.withheld));
  await page.getByText("Track record and checks").click();
  await assertAccessible(page);
});

test("every listed layer draws, with a legend and figures", async (t) => {
  const page = await open(t, "tab=area&cover=0&relief=0");
  for (const summary of await page.locator("#picker summary").all()) await summary.click();
  const choices = await page.locator("#picker input").all();
  assert.ok(choices.length > 15);
  for (const choice of choices) {
    await choice.dispatchEvent("click");
    const series = await choice.getAttribute("value");
    assert.ok((await rows(page)).length > 3, series);
    assert.ok(await page.locator(`.leaflet-left-pane img[src*="/${series.split("-")[0]}"]`).count() > 0, series);
    assert.ok(await page.locator("#card > :is(.classes, .levels, .ramp)").isVisible(), series);
  }
});

test("the time slider plays from the first map to the last forecast", async (t) => {
  const page = await open(t, "layer=markov-2035.conservation", { prepare: (fresh) => fresh.clock.install() });
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.getByLabel("Play the years").click();
  const seen = [];
  for (let frame = 0; frame < 8; frame++) {
    await page.locator("#frame:not([aria-busy])").waitFor();
    seen.push(/sample\/([^/]+)/.exec(await page.locator(".leaflet-left-pane img").last().getAttribute("src"))[1]);
    await page.clock.runFor(1100);
  }
  assert.deepEqual(seen, [2000, 2005, 2010, 2015, 2020, 2025].map((year) => `cover-${year}`).concat("markov-2030.conservation", "markov-2035.conservation"));
  assert.ok(await page.getByLabel("Play the years").isVisible());
});

test("the swipe sets two scenarios, models or years side by side", async (t) => {
  const page = await open(t, "layer=markov-2035");
  await page.getByRole("button", { name: "Compare" }).click();
  assert.match(await page.getByLabel("On the right").inputValue(), /^markov-2035\./);
  await page.getByLabel("On the right").selectOption("cover-2000");
  const town = (await legend("cover-2000")).find(({ name }) => name === "town").color;
  assert.ok((await colours(page, "left"))[town] > 1.5 * (await colours(page, "right"))[town]);

  const { x, y, width, height } = await page.locator("#map").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + height / 2);
  await page.mouse.up();
  assertNear((await page.locator(".swipe-line").boundingBox()).x, x + width / 4, 4);
  const paneAt = (left) => page.evaluate((at) => {
    for (const tile of document.querySelectorAll(".leaflet-tile")) tile.style.pointerEvents = "auto";
    return document.elementsFromPoint(...at).flatMap((hit) => hit.closest(".leaflet-left-pane, .leaflet-right-pane")?.classList[1] ?? []);
  }, [left, y + height / 3]);
  assert.deepEqual([await paneAt(x + width / 4 - 9), await paneAt(x + width / 4 + 9)], [["leaflet-left-pane"], ["leaflet-right-pane"]]);
  await assertAccessible(page);
});

test("a moved cut-off redraws the map and the table, and pushes the next level", async (t) => {
  const page = await open(t);
  const [high] = await legend("hazard-built-up-growth");
  const pixels = (await colours(page))[high.color];
  await page.getByLabel("High: cut-off").fill("12");
  assert.deepEqual(await page.locator(".readout").allTextContents(), ["top 12%", "top 12%", "top 15%"]);
  assertNear((await colours(page))[high.color] / pixels, 12 / 5, 0.2);
  const hectares = (await rows(page)).reduce((total, row) => total + row[1], 0);
  assertNear(hectares, (await legend("hazard-built-up-growth&cuts=88,88,85"))[0].hectares, 4);
  assert.ok(await page.getByText("That record is for the standard cut-offs").isVisible());
});

test("classes can be hidden, and stay so in another year", async (t) => {
  const page = await open(t, "layer=cover-2025");
  const hidden = (await legend("cover-2025")).filter(({ title }) => title === "Forest" || title === HOSTILE);
  const all = Object.keys(await colours(page));
  for (const { title } of hidden) await page.getByRole("checkbox", { name: title }).uncheck();
  await page.getByRole("slider", { name: "Year" }).press("ArrowLeft");
  assert.deepEqual(Object.keys(await colours(page)), all.filter((colour) => !hidden.some(({ color }) => color === colour)));
  assert.equal(await page.locator("#card h2").textContent(), "Land cover 2020");
});

test("the address holds the whole view", async (t) => {
  const page = await open(t);
  await page.getByLabel("Future land cover").check();
  await page.getByLabel("Scenario", { exact: true }).selectOption("new-road");
  await settled(page);
  await page.getByRole("button", { name: "Compare" }).click();
  await settled(page);
  await page.getByRole("checkbox", { name: "Forest" }).uncheck();
  await page.getByLabel("Opacity", { exact: true }).fill("70");
  await page.getByRole("checkbox", { name: "Relief" }).uncheck();
  await page.getByRole("button", { name: "Zoom in" }).click();
  await page.locator(".ranking").getByRole("button", { name: HOSTILE }).click();
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByText("The link to this view is copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.waitForURL((url) => url.href === link);

  const look = async (shown) => [await rows(shown), await shown.locator("#side").ariaSnapshot(), await shown.locator("#backdrop").ariaSnapshot(),
    await shown.locator("#swipe").textContent(), await shown.locator(".leaflet-control-scale").textContent()];
  assert.deepEqual(await look(await open(t, link)), await look(page));
});

test("a mistyped address falls back on the first view", async (t) => {
  const page = await open(t, "layer=nothing&compare=nothing&cuts=1,x&view=a/b&sort=9&tab=other&zone=nowhere&area=x&place=1&hide=y");
  assert.equal(await page.locator("#card h2").textContent(), "Built-up growth risk");
  assert.equal((await rows(page)).length, 8);
});

test("the street map is asked for only when it is switched on", async (t) => {
  const page = await open(t, "", { expected: /^https:\/\/tile\.openstreetmap\.org\// });
  await page.route("https://tile.openstreetmap.org/**", (route) => route.fulfill({ contentType: "image/png" }));
  assert.equal(await page.locator(".leaflet-streets-pane img").count(), 0);
  await Promise.all([page.waitForRequest(/openstreetmap/), page.getByRole("checkbox", { name: "Street map" }).check()]);
  assert.ok(await page.getByRole("link", { name: "OpenStreetMap" }).isVisible());
});
