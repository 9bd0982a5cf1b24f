// Persistence in IndexedDB: resumable games, concurrent tabs, storage failures, and the desktop's file formats.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { testPage } from "./harness.ts";
import {
  buildVariant,
  loadFrozenStorage,
  ONE_PIECE_RULES,
  readScores,
  REPOSITORY_ROOT,
  runDesktop,
  type Tab,
  verifyReplay,
  waitUntil,
} from "./support.ts";

testPage("a closed tab's game can be resumed, but not while another tab is playing it", async (url, createProfile) => {
  const profile = await createProfile();
  const first = await profile.open(url);
  await first.playVariant("endless", 'rules:on("settle", function(game) game.field:clear() end)');
  await first.pressKeys(`${"Space ".repeat(10)}Escape`);
  await waitUntil(async () => {
    assert.match(Object.keys(await first.readStoredFiles()).join(), /-endless-/);
  });

  const second = await first.openWindow();
  await second.expectTitle("endless");
  await second.expectAnnouncement(/^(?!Welcome back)/);
  await second.page.close();
  await first.pressKeys("Escape Space");
  await first.page.close({ runBeforeUnload: true });

  await waitUntil(async () => {
    const third = await profile.open(url);
    try {
      assert.match((await third.page.locator("#speech").textContent()) ?? "", /^Welcome back/);
      assert.equal(verifyReplay(await third.downloadReplay()).placed, 11);
    } finally {
      await third.page.close();
    }
  });
});

testPage(
  "two tabs that finish games at once keep every score, and each other's rulesets",
  async (url, createProfile) => {
    const profile = await createProfile();
    const first = await profile.open(url);
    await first.playVariant(
      "quick",
      'rules:on("lock", function(game) game.score = 100 + game.tick game:finish("won") end)',
    );
    await waitUntil(async () => {
      assert.ok("rules/quick/quick.lua" in (await first.readStoredFiles()));
    });
    const second = await first.openWindow();
    await second.expectTitle("quick");
    await Promise.all([first, second].map((tab) => tab.pressKeys("Space F4 Space F4 Space F4 Space")));
    await Promise.all([first.playVariant("one", ""), second.playVariant("two", "")]);
    await waitUntil(async () => {
      assert.equal((await readScores(first)).length, 8);
      const paths = Object.keys(await second.readStoredFiles());
      assert.equal(paths.filter((path) => /^scores|^replaced/.test(path)).length, 1);
      assert.equal(paths.filter((path) => path.includes("-quick-") && path.endsWith(".replay")).length, 8);
      assert.deepEqual(
        paths.filter((path) => path.startsWith("rules/")),
        ["one", "quick", "two"].map((name) => `rules/${name}/${name}.lua`),
      );
    });
    await first.clickButton("Files");
    await first.expectText("#file-list", /two/);
  },
);

testPage(
  "full storage is reported, play continues, and saving resumes once space is freed",
  async (url, createProfile) => {
    const profile = await createProfile({ serviceWorkers: "block", isOnDisk: true });
    const blankPage = await profile.context.newPage();
    const cdpSession = await profile.context.newCDPSession(blankPage);
    await cdpSession.send("Storage.overrideQuotaForOrigin", { origin: new URL(url).origin, quotaSize: 300_000 });
    const tab = await profile.open(url);
    // Chromium may accept this write, and reject all later ones.
    await tab.playVariant("large", "", { "noise.png": randomBytes(600_000) });
    await tab.playVariant("quick", ONE_PIECE_RULES);
    await waitUntil(async () => {
      await tab.pressKeys("F4 Space");
      assert.match((await tab.page.locator("#notices").textContent()) ?? "", /storage is full/);
    });
    await tab.pressKeys("F4 Space");
    assert.equal(verifyReplay(await tab.downloadReplay()).over, true);

    await tab.clickButton("Files");
    await tab.clickButton("Delete large");
    await tab.expectText("#notices", /^$/);
    assert.ok((await readScores(tab)).length >= 2);
  },
);

testPage("denied storage is reported, and play continues", async (url, createProfile) => {
  const profile = await createProfile();
  await profile.context.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(globalThis, name, {
        get: () => {
          throw new DOMException("denied", "SecurityError");
        },
      });
    }
  });
  const tab = await profile.open(url);
  await tab.expectText("#notices", /refuses storage/);
  await tab.playVariant("quick", ONE_PIECE_RULES);
  await tab.pressKeys("Space");
  assert.equal(verifyReplay(await tab.downloadReplay()).over, true);
});

testPage("the desktop's files can be imported, and are downloaded in the same formats", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  const readSample = (path: string): Buffer => readFileSync(join(REPOSITORY_ROOT, path));
  await tab.dropFiles({ "pack.zip": readSample("tests/data/pack-1.zip") });
  await tab.expectAnnouncement(/Installed/);
  await tab.dropFiles({ "notes.txt": "hello" });
  await tab.expectText("#notices", /notes\.txt cannot be opened/);
  await tab.dropFiles({ "lib.lua": 'return "Two files"', "main.lua": buildVariant("", 'rules.name = require("lib")') });
  await tab.expectTitle("Two files");
  await tab.dropFiles({ "old.REPLAY": readSample("crates/replay/tests/frozen/retro-game.replay") });
  await tab.expectTitle("Retro");
  await tab.dropFiles({
    "Šach.LUA": '\ufefflocal rules = require("default")\r\nrules.name = "Šach"\r\nreturn rules\r\n',
  });
  await tab.expectTitle("Šach");

  const scores = readSample("crates/storage/tests/frozen/home-2/scores.json");
  await Promise.all([
    tab.page.waitForEvent("load"),
    tab.dropFiles({ "Settings (1).toml": 'language = "ja"\n', "scores.json": scores }),
  ]);
  await tab.waitUntilStarted();
  await tab.pressKeys("Escape");
  await tab.expectAnnouncement(/一時停止|ポーズ/);
  await tab.clickButton("Files");
  assert.deepEqual(readFileSync(await tab.downloadFile("Download scores.json")), scores);
  await tab.expectText("#file-list", /replaced\/settings\.toml/);
  assert.match(runDesktop("check", await tab.downloadFile("Download Šach")), /: ok/);
  await Promise.all([tab.page.waitForEvent("load"), tab.clickButton("Delete Šach")]);
  await tab.waitUntilStarted();
  assert.doesNotMatch(
    `${await tab.page.title()} ${Object.keys(await tab.readStoredFiles()).join()}`,
    /^Šach|rules\/Šach/,
  );
});

testPage("the frozen sample of a browser's storage loads completely", async (url, createProfile) => {
  const profile = await createProfile();
  const sample = await loadFrozenStorage(profile, url);

  const tab = await profile.open(url);
  await tab.clickButton("Files");
  for (const { path, bytes } of sample.filter(({ path }) => !path.startsWith("rules/"))) {
    const name = `Download ${path.replace("replays/", "")}`;
    await tab.expectText("#file-list", /scores/);
    if (bytes === null) {
      assert.equal(await tab.page.getByRole("button", { name }).count(), 0);
    } else {
      assert.equal(readFileSync(await tab.downloadFile(name), "base64"), bytes);
    }
  }
  assert.equal(
    (
      JSON.parse(runDesktop("run", await tab.downloadFile("Download quick"), "--moves", "hard_drop", "--json")) as {
        over: boolean;
      }
    ).over,
    true,
  );
});

testPage("a paused game is still offered after a second tab was open for two seconds", async (url, createProfile) => {
  const profile = await createProfile();
  const first = await profile.open(url);
  await first.playVariant("endless", 'rules:on("settle", function(game) game.field:clear() end)');
  await first.pressKeys(`${"Space ".repeat(13)}Escape`);
  await first.expectAnnouncement(/^Paused/);
  await first.waitUntilStored("rules/endless/endless.lua");
  const second = await first.openWindow();
  await second.expectTitle("endless");
  await second.waitForFrames(120);
  await second.page.goto("about:blank");
  await first.reload();
  await first.expectAnnouncement(/^Welcome back/);
  assert.equal(verifyReplay(await first.downloadReplay()).placed, 13);
});

testPage(
  "a second tab reports that the first holds the progress lock, and acquires it later",
  async (url, createProfile) => {
    const counter = `rules.save.games = 0
    rules:on("lock", function(game) game.save.games = game.save.games + 1 game.score = game.save.games game:finish("won") end)`;
    const waitForScores = (tab: Tab, expected: number[]): Promise<void> =>
      waitUntil(async () => {
        assert.deepEqual(
          (await readScores(tab)).map((entry) => (entry as { score: number }).score),
          expected,
        );
      });
    const first = await (await createProfile()).open(url);
    await first.playVariant("counter", counter);
    await first.pressKeys("Space");
    await waitForScores(first, [1]);
    await first.reload();
    await first.pressKeys("Space");
    await waitForScores(first, [2, 1]);
    await first.pressKeys("F4");

    const second = await first.openWindow();
    await second.expectAnnouncement(/Another window holds/);
    await second.pressKeys("Space");
    await first.pressKeys("Space");
    await waitForScores(second, [3, 2, 1]);

    await first.page.close();
    await waitUntil(async () => {
      await second.pressKeys("F4 Space");
      assert.ok((await readScores(second)).length > 3);
    });
    assert.ok((await readScores(second)).some((entry) => (entry as { score: number }).score === 4));
  },
);
