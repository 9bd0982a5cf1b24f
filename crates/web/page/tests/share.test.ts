// Share links, exported sites, and joining a desktop host's room.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { WorkerResponse } from "../src/workers/worker-client.ts";
import { testPage } from "./harness.ts";
import {
  buildVariant,
  DESKTOP_ENVIRONMENT,
  DESKTOP_EXECUTABLE,
  REPOSITORY_ROOT,
  runDesktop,
  SITE_DIRECTORY,
  startServer,
  tempDirectory,
  verifyReplay,
  waitUntil,
} from "./support.ts";

const PRIZE_RULES = `local prize = rules:option("prize", { min = 1, max = 9 }) rules.save.won = false
  rules:on("lock", function(game) game.score = prize game.save.won = true game:finish("won") end)`;

/** Runs in the page. Counts the ticks of the worker timer that drives a hidden tab, in the body's `data-timer-ticks`. */
function countTimerTicks(): void {
  let tickCount = 0;
  globalThis.Worker = class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      super(url, options);
      this.addEventListener("message", ({ data }: MessageEvent<WorkerResponse>) => {
        if (data.kind === "tick") {
          document.body.dataset.timerTicks = String(++tickCount);
        }
      });
    }
  };
}

testPage(
  "a link starts in another profile with its options, and does not change that profile's files",
  async (url, createProfile) => {
    const author = await (await createProfile()).open(url);
    await author.playVariant("gift", PRIZE_RULES);
    await author.pressKeys("Escape");
    await author.selectMenuItem("Options");
    await author.pressKeys("ArrowDown ArrowRight ArrowRight F4");
    const link = await author.getShareLink();

    const profile = await createProfile();
    const ownTab = await profile.open(url);
    await ownTab.playVariant("gift", `${PRIZE_RULES} -- the visitor's own`);
    await ownTab.pressKeys("Space");
    const before = await waitUntil(async () => {
      const stored = await ownTab.readStoredFiles();
      assert.ok("scores.json" in stored);
      return stored;
    });
    await ownTab.page.close();

    const tab = await profile.open(link);
    await tab.expectTitle("gift");
    await tab.pressKeys("Space");
    assert.equal(verifyReplay(await tab.downloadReplay()).score, 3);
    await tab.clickButton("See the source");
    await tab.expectText(".cm-content", /end\)return rules/);
    await tab.reload();
    assert.deepEqual(await tab.readStoredFiles(), before);

    await Promise.all([tab.page.waitForURL(url), tab.clickButton("Keep these rules")]);
    await tab.waitUntilStarted();
    await tab.expectTitle("gift");
    const after = await tab.readStoredFiles();
    assert.deepEqual(
      [after["rules/gift/gift.lua"], after["rules/gift-2/gift.lua"]],
      [before["rules/gift/gift.lua"], buildVariant("gift", PRIZE_RULES)],
    );
  },
);

testPage("a short replay is shared as a link, and oversized rules as a pack", async (url, createProfile) => {
  const author = await (await createProfile()).open(url);
  await author.pressKeys("Space a Space");
  const viewer = await (await createProfile()).open(await author.getShareLink("Link to this replay"));
  assert.equal(verifyReplay(await viewer.downloadReplay()).placed, 2);

  await author.playVariant("large", "", { "noise.png": randomBytes(100_000) });
  await author.clickButton("Share");
  await author.expectText("#link-about", /too large for a link/);
  assert.match(runDesktop("check", await author.downloadFile("Download the pack")), /large\.zip: ok/);
});

testPage("the frozen links open, and a damaged or oversized one is reported", async (url, createProfile) => {
  const profile = await createProfile();
  const [builtIn = "", mod = "", replay = ""] = readFileSync("../frozen/links-1.txt", "utf8").split(/\r?\n/);
  for (const [text, title, notification] of [
    [builtIn, "Retro", /shared link/],
    [mod, "Šťastný 七", /shared link/],
    [replay, "Default", /shared link/],
    [mod.slice(0, -9), "Default", /damaged or cut short/],
    ["<b>what</b>", "Default", /damaged or cut short/],
    [`v1.${"A".repeat(500_000)}`, "Default", /too long/],
  ] as const) {
    const tab = await profile.open(`${url}#${text}`);
    await tab.expectTitle(title);
    await tab.expectText("#notices", notification);
    await tab.page.close();
  }
});

testPage("an exported site opens on its mod, with its image and options", async (_, createProfile) => {
  writeFileSync(join(tempDirectory, "sky.png"), readFileSync(join(REPOSITORY_ROOT, "docs/images/default.png")));
  writeFileSync(
    join(tempDirectory, "prize.lua"),
    buildVariant("prize", `${PRIZE_RULES} rules.theme.background = "sky.png"`),
  );
  runDesktop("export", "prize.lua", "--set", "prize=7", "--web", SITE_DIRECTORY, "-o", "site");
  const server = await startServer(join(tempDirectory, "site"));
  try {
    const tab = await (await createProfile()).open(server.url);
    await tab.expectTitle("prize");
    await tab.pressKeys("Space");
    assert.equal(verifyReplay(await tab.downloadReplay()).score, 7);
    await tab.clickButton("Edit the rules");
    await tab.expectText("#file optgroup:first-child", /^prize\.luasky\.png$/);

    await tab.replaceEditorText(buildVariant("my prize", ""));
    await tab.expectTitle("my prize");
    await waitUntil(async () => {
      assert.ok("rules/prize/prize.lua" in (await tab.readStoredFiles()));
    });
    await tab.reload();
    await tab.expectTitle("my prize");
    await tab.pressKeys("Escape");
    await tab.selectMenuItem("Rulesets");
    await tab.selectMenuItem("prize (shared)");
    await tab.pressKeys("Enter");
    await tab.expectTitle("prize");
  } finally {
    server.close();
  }
});

testPage("a browser joins a desktop host's match, and keeps playing while it is hidden", async (_, createProfile) => {
  const race =
    'rules.fall_delay = false rules:on("lock", function(game) if game.seat == 2 and game.placed >= 3 then game:finish("won") end end)';
  writeFileSync(join(tempDirectory, "race.lua"), buildVariant("race", race));
  const args = ["host", "race.lua", "--as", "bot:3", "--web", SITE_DIRECTORY, "--listen", "127.0.0.1:0", "--json"];
  const host = spawn(DESKTOP_EXECUTABLE, args, { cwd: tempDirectory, env: DESKTOP_ENVIRONMENT, timeout: 120_000 });
  const exited = once(host, "exit");
  const lines = createInterface(host.stdout)[Symbol.asyncIterator]();
  const readLine = async (): Promise<string> => String((await lines.next()).value);
  try {
    assert.match(await readLine(), /^ws:\/\/127\.0\.0\.1:/);
    // A hidden tab's clock is performance.now(), so skipped stalls would put it out of step with the host's.
    const tab = await (await createProfile({ hasRealClock: true })).open(await readLine());
    await tab.expectTitle("race");
    await tab.selectMenuItem("I am ready");
    await tab.expectAnnouncement(/^$/);
    await tab.page.evaluate(countTimerTicks);
    await tab.setHidden(true);
    // 300 timer ticks of 30 ms exceed the countdown (3 s) plus the lag at which the host drops a board (4 s).
    await waitUntil(async () => {
      const tickCount = Number(await tab.page.locator("body").getAttribute("data-timer-ticks"));
      assert.ok(tickCount >= 300, `the hidden tab's timer has ticked ${String(tickCount)} times`);
    });
    await tab.setHidden(false);
    await waitUntil(async () => {
      await tab.pressKeys("Space");
      assert.match((await tab.page.locator("#speech").textContent()) ?? "", /You win/);
    });
    const resultLine = await readLine();
    assert.equal((JSON.parse(resultLine) as { winner: number }).winner, 2);
    assert.equal(runDesktop("replay", await tab.downloadReplay(), "--json").trimEnd(), resultLine);
    assert.deepEqual(await exited, [0, null]);
  } finally {
    host.kill();
  }
});
