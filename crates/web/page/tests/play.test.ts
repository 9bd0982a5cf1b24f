// Gameplay in the page: determinism against the desktop, the bot, pausing, lazy loading and offline play.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { WorkerResponse } from "../src/workers/worker-client.ts";
import { testPage } from "./harness.ts";
import { REPOSITORY_ROOT, runDesktop, startServer, verifyReplay, waitUntil } from "./support.ts";

testPage(
  "a game that is played in the page verifies on the desktop, and its keys do not scroll the page",
  async (url, createProfile) => {
    const tab = await (await createProfile()).open(url);
    await tab.page.evaluate(() => {
      addEventListener("keydown", (event) => {
        document.body.dataset.unhandled =
          (document.body.dataset.unhandled ?? "") + (event.defaultPrevented ? "" : event.key);
      });
    });
    await tab.pressKeys("ArrowLeft ArrowDown ArrowUp Space d d w b Space Tab");
    assert.equal(await tab.page.locator("body").getAttribute("data-unhandled"), "Tab");
    const { placed, state } = verifyReplay(await tab.downloadReplay());
    assert.deepEqual([placed, state.bombs], [3, 2]);
  },
);

testPage("every frozen replay and match ends as on the desktop", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  const files = ["replay", "storage", "versus"].flatMap((crate) => {
    const directory = join(REPOSITORY_ROOT, "crates", crate, "tests/frozen");
    const names = readdirSync(directory, { recursive: true, encoding: "utf8" });
    return names.filter((name) => /\.(replay|match)$/.test(name)).map((name) => join(directory, name));
  });
  assert.ok(files.length > 50);
  for (const file of files) {
    const responses = await tab.page.evaluate(
      async (bytes) => {
        const worker = new Worker("worker.js", { type: "module" });
        const files = new Map([["/game.replay", new Uint8Array(bytes)]]);
        worker.postMessage({ kind: "command", files, folder: "/", words: ["replay", "game.replay"] });
        const responses: WorkerResponse[] = [];
        await new Promise((resolve) => {
          worker.onmessage = ({ data }: MessageEvent<WorkerResponse>) => {
            responses.push(data);
            if (data.kind !== "line") {
              resolve(data);
            }
          };
        });
        worker.terminate();
        return responses;
      },
      [...readFileSync(file)],
    );
    const finalStateLine = { kind: "line", text: runDesktop("replay", file, "--json").trimEnd() };
    assert.deepEqual(responses, [finalStateLine, { kind: "exit", status: 0, output: undefined }], file);
  }
});

const RULESETS = readdirSync(join(REPOSITORY_ROOT, "scripts")).flatMap((name) => /^(.*)\.lua$/.exec(name)?.[1] ?? []);

testPage("the Rulesets menu lists every built-in ruleset, and filters by a typed name", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await tab.pressKeys("Escape");
  await tab.selectMenuItem("Rulesets");
  const rows = new Set<string>();
  await waitUntil(async () => {
    rows.add((await tab.expectText("#speech", /^Rulesets\. /)).split(". ")[1] ?? "");
    await tab.pressKeys("ArrowDown");
    assert.equal(rows.size, RULESETS.length);
  });
  await tab.page.keyboard.type("zen");
  await tab.pressKeys("Enter Enter");
  await tab.expectTitle("Zen");
});

testPage("the bot plays every built-in ruleset, and the desktop verifies each game", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await Promise.all([tab.page.waitForEvent("load"), tab.dropFiles({ "settings.toml": "countdown = 0" })]);
  await tab.waitUntilStarted();
  const titles = new Set<string>();
  for (const ruleset of RULESETS) {
    await tab.page.evaluate((ruleset) => {
      sessionStorage.setItem(`luamino:${location.pathname}ruleset`, ruleset);
    }, ruleset);
    await tab.reload();
    titles.add(await tab.page.title());
    const storedPaths = new Set(Object.keys(await tab.readStoredFiles()));
    await tab.pressKeys("F2");
    // A game has no replay until its first input.
    await waitUntil(async () => {
      const newPaths = Object.keys(await tab.readStoredFiles()).filter((path) => !storedPaths.has(path));
      assert.match(newPaths.join(), new RegExp(`-${ruleset}-`));
    });
    await waitUntil(async () => {
      await tab.waitForFrames(30);
      const { placed } = verifyReplay(await tab.downloadReplay());
      await tab.page.locator("#game").focus();
      await tab.waitForFrames();
      if ((await tab.expectText("#speech", /^(?!Error)/)).startsWith("Paused")) {
        await tab.pressKeys("Escape");
      }
      assert.ok(placed > 0, ruleset);
    });
  }
  assert.equal(titles.size, RULESETS.length);
});

testPage("a hint is drawn in the field", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await tab.clickButton("Just play");
  await tab.playVariant("still", "rules.fall_delay = false");
  const readBottomRow = (): Promise<string> =>
    tab.page.locator("#game").evaluate((canvas: HTMLCanvasElement) => {
      const row = canvas.getContext("2d")?.getImageData(canvas.width / 2 - 190, canvas.height - 70, 380, 1);
      return String(row?.data);
    });
  await tab.waitForFrames(60);
  const before = await readBottomRow();
  await tab.waitForFrames(10);
  assert.equal(await readBottomRow(), before);
  await tab.pressKeys("F3");
  await waitUntil(async () => {
    assert.notEqual(await readBottomRow(), before);
  });
});

testPage("the bot plays a match, and the desktop verifies its replay", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  // Without gravity only a hard drop locks a piece, and the first to lock two wins.
  await tab.playVariant(
    "race",
    'rules.fall_delay = false rules:on("lock", function(game) if game.placed >= 2 then game:finish("won") end end) -- :send(',
  );
  await tab.pressKeys("Escape");
  await tab.selectMenuItem("Versus");
  await tab.selectMenuItem("Start");
  await tab.expectAnnouncement(/wins/);
  const { winner } = JSON.parse(runDesktop("replay", await tab.downloadReplay(), "--json")) as { winner: number };
  assert.equal(winner, 2);
});

testPage("a hidden or stalled tab pauses, and a stall within a script is not an error", async (url, createProfile) => {
  const tab = await (await createProfile({ hasRealClock: true })).open(url);
  await tab.playVariant("busy", 'rules:on("tick", function() for _ = 1, 100000 do end end)');
  await tab.setHidden(true);
  await tab.setHidden(false);
  await tab.expectAnnouncement(/^Paused/);
  await tab.pressKeys("Escape");
  await tab.expectAnnouncement(/^(?!Paused)/);

  await tab.page.evaluate(() => {
    const now = performance.now.bind(performance);
    // Only a running script reads the clock this often in one frame.
    let [callCount, offsetMs] = [0, 0];
    setInterval(() => (callCount = offsetMs ? callCount : 0), 0);
    performance.now = () => {
      callCount += 1;
      offsetMs += callCount === 100 ? 30 : callCount === 200 ? 60_000 : 0;
      document.body.dataset.offsetMs = String(offsetMs);
      return now() + offsetMs;
    };
  });
  await tab.page.locator('[data-offset-ms="60030"]').waitFor();
  await tab.waitForFrames(5);
  await tab.expectAnnouncement(/^(?!Error)/);

  await tab.page.evaluate(() => {
    const endTime = Date.now() + 1500;
    while (Date.now() < endTime);
  });
  await tab.expectAnnouncement(/^Paused/);
});

testPage("the fallback font and the editor are lazy-loaded", async (url, createProfile) => {
  const profile = await createProfile({ serviceWorkers: "block" });
  const requestedUrls: string[] = [];
  profile.context.on("request", (request) => requestedUrls.push(request.url()));
  const tab = await profile.open(url);
  await tab.pressKeys("Space Escape");
  assert.doesNotMatch(requestedUrls.join(), /glyphs|editor-panel/);

  const renderTitle = async (name: string): Promise<string> => {
    await tab.dropFiles({
      "a.lua": `local rules = require("default") rules.name = "${name}" rules.fall_delay = false return rules`,
    });
    await tab.expectTitle(name);
    await tab.waitForFrames(3);
    return tab.page.evaluate(() =>
      String(document.querySelector("canvas")?.getContext("2d")?.getImageData(0, 40, 250, 60).data),
    );
  };
  // Without the font, both would be the same empty box.
  await waitUntil(async () => {
    assert.notEqual(await renderTitle("山"), await renderTitle("川"));
  });
  assert.match(requestedUrls.join(), /glyphs/);
});

testPage("the game and the editor work offline after one visit", async (_, createProfile) => {
  const server = await startServer();
  const profile = await createProfile();
  const first = await profile.open(server.url);
  await first.page.evaluate(async () => (await navigator.serviceWorker.ready).scope);
  await first.page.close();
  server.close();

  const tab = await profile.open(server.url);
  await tab.pressKeys("Space");
  await tab.clickButton("Edit the rules");
  await tab.clickButton("Check");
  await tab.expectText("#output", /my_default\.lua: ok/);
  assert.equal(verifyReplay(await tab.downloadReplay()).placed, 1);
});
