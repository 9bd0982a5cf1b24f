// Benchmarks the page's download size, startup, frame time and edit latency: `npm run bench`. Each visit uses a new
// profile, so the cache is cold.

import { buildVariant, launchBrowser, Profile, SITE_DIRECTORY, startServer, type Tab } from "./support.ts";

const VISIT_COUNT = 7;
const EDIT_COUNT = 20;

function formatSummary(times: number[]): string {
  const sorted = times.toSorted((first, second) => first - second);
  const formatQuantile = (quantile: number): string =>
    (sorted[Math.floor(quantile * (sorted.length - 1))] ?? NaN).toFixed(1);
  return `median ${formatQuantile(0.5)} ms, 99th percentile ${formatQuantile(0.99)}, worst ${formatQuantile(1)}, of ${String(times.length)}`;
}

/** Returns the duration of each frame drawn during `play`, from its callback's start until `putImageData` returns. */
async function measureFrameTimes(tab: Tab, play: () => Promise<void>): Promise<number[]> {
  const times = await tab.page.evaluateHandle(() => {
    const times: number[] = [];
    const context = document.querySelector("canvas")?.getContext("2d");
    const request = requestAnimationFrame;
    let startTime = 0;
    globalThis.requestAnimationFrame = (callback) =>
      request((time) => {
        startTime = performance.now();
        callback(time);
      });
    if (context) {
      context.putImageData = (image: ImageData) => {
        CanvasRenderingContext2D.prototype.putImageData.call(context, image, 0, 0, 0, 0, image.width, image.height);
        times.push(performance.now() - startTime);
      };
    }
    return times;
  });
  await tab.waitForFrames();
  await play();
  return (await times.jsonValue()).slice(2);
}

const [browser, server] = await Promise.all([launchBrowser(), startServer(SITE_DIRECTORY, true)]);

const startupTimes: number[] = [];
let bytes = 0;
// The first visit only fills the server's compression cache, and its time is discarded.
for (let visit = 0; visit <= VISIT_COUNT; visit++) {
  const profile = await Profile.create(browser);
  const { page } = await profile.open(server.url);
  const measurement = await page.evaluate(() => {
    const time = performance.getEntriesByName("first frame")[0]?.startTime ?? NaN;
    const resources = ["navigation", "resource"].flatMap(
      (kind) => performance.getEntriesByType(kind) as PerformanceResourceTiming[],
    );
    return {
      time,
      bytes: resources.filter(({ startTime }) => startTime < time).reduce((sum, file) => sum + file.encodedBodySize, 0),
    };
  });
  startupTimes.push(measurement.time);
  bytes = measurement.bytes;
  await page.evaluate(async () => (await navigator.serviceWorker.ready).scope);
  await profile.context.close();
}
console.log(`before the first piece: ${(bytes / 1e6).toFixed(2)} MB, gzipped`);
console.log(`the first piece: ${formatSummary(startupTimes.slice(1))}`);

const profile = await Profile.create(browser, { serviceWorkers: "block" });
const tab = await profile.open(server.url);
await tab.clickButton("Just play");
const headerHeight = (await tab.page.locator("#game").boundingBox())?.y ?? 0;
await tab.page.setViewportSize({ width: 800, height: 720 + Math.floor(headerHeight) });
await tab.dropFiles({
  "fast.lua": 'local rules = require("modern") rules.fall_delay = 5 rules.name = "fast" return rules',
});
await tab.expectTitle("fast");
await tab.pressKeys("F2");
console.log(
  `an 800×720 frame, as the bot plays at its best: ${formatSummary(await measureFrameTimes(tab, () => tab.waitForFrames(1200)))}`,
);

await tab.page.setViewportSize({ width: 1440, height: 760 });
await tab.playVariant("edited", "");
await tab.pressKeys("Space Space Space");
await tab.clickButton("Edit the rules");
for (let edit = 0; edit < EDIT_COUNT; edit++) {
  await tab.replaceEditorText(buildVariant(`edit ${String(edit)}`, `rules.previews = ${String(edit % 4)}`));
  await tab.expectTitle(`edit ${String(edit)}`);
}
const editTimes = await tab.page.evaluate(() => performance.getEntriesByName("edit").map(({ duration }) => duration));
console.log(`an edit, from the end of the pause in typing to its frame: ${formatSummary(editTimes)}`);

server.close();
await browser.close();
