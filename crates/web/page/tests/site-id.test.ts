// A site's id names its storage, whatever directory it is uploaded to.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { testPage } from "./harness.ts";
import {
  buildVariant,
  loadFrozenStorage,
  ONE_PIECE_RULES,
  type Profile,
  readScores,
  runDesktop,
  type Server,
  SITE_DIRECTORY,
  startServer,
  type Tab,
  tempDirectory,
  waitUntil,
} from "./support.ts";

/** A server that has each upload in a subdirectory. */
interface Host extends Server {
  root: string;
  /** Copies the build to `directory`, with this `id` in its manifest, and returns the URL of its page. */
  upload: (directory: string, id?: unknown) => string;
}

function testWithHost(name: string, body: (host: Host, profile: Profile) => Promise<void>): void {
  testPage(name, async (_, createProfile) => {
    const root = mkdtempSync(join(tempDirectory, "host-"));
    const server = await startServer(root);
    const upload = (directory: string, id?: unknown): string => {
      cpSync(SITE_DIRECTORY, join(root, directory), { recursive: true });
      const path = join(root, directory, "luamino-site.json");
      writeFileSync(path, JSON.stringify({ ...(JSON.parse(readFileSync(path, "utf8")) as object), id }));
      return `${server.url}${directory}/index.html`;
    };
    try {
      await body({ ...server, root, upload }, await createProfile());
    } finally {
      server.close();
    }
  });
}

async function finishGame(tab: Tab, expectedScoreCount: number): Promise<Record<string, string>> {
  await tab.pressKeys("F4 Space");
  await waitUntil(async () => {
    assert.equal((await readScores(tab)).length, expectedScoreCount);
  });
  return tab.readStoredFiles();
}

testWithHost("an export's progress follows it to a new directory", async (host, profile) => {
  const countGames = `rules.save.games = 0
    rules:on("lock", function(game) game.save.games = game.save.games + 1 game.score = game.save.games game:finish("won") end)`;
  writeFileSync(join(tempDirectory, "counter.lua"), buildVariant("counter", countGames));
  for (const count of [1, 2]) {
    const directory = `upload-${String(count)}`;
    runDesktop("export", "counter.lua", "--web", SITE_DIRECTORY, "-o", join(host.root, directory));
    const tab = await profile.open(`${host.url}${directory}/index.html`);
    await finishGame(tab, count);
    assert.equal(((await readScores(tab))[0] as { score: number }).score, count);
    await tab.page.close();
  }
});

testWithHost("sites share files and locks by id, and only by id", async (host, profile) => {
  const first = await profile.open(host.upload("1", "game"));
  await first.playVariant("mine", 'rules:on("settle", function(game) game.field:clear() end)');
  await first.pressKeys(`${"Space ".repeat(10)}Escape`);
  await waitUntil(async () => {
    assert.match(Object.keys(await first.readStoredFiles()).join(), /-mine-/);
  });
  const second = await profile.open(host.upload("2", "game"));
  await second.expectTitle("mine");
  assert.doesNotMatch((await second.page.locator("#speech").textContent()) ?? "", /^Welcome back/);
  await second.clickButton("Files");
  await second.page
    .getByRole("button", { name: /^Delete .*-mine-/ })
    .last()
    .click();
  await second.expectText("#file-error", /open in a tab/);

  for (const url of [host.upload("3", "game2"), host.upload("4")]) {
    const otherSiteTab = await profile.open(url);
    await otherSiteTab.expectTitle("Default");
    assert.ok(!("rules/mine/mine.lua" in (await otherSiteTab.readStoredFiles())));
    await otherSiteTab.page.close();
  }
});

testWithHost("the directory's storage migrates once to the id", async (host, profile) => {
  const tab = await profile.open(host.upload("1"));
  await tab.playVariant("spare", "");
  await tab.playVariant("quick", ONE_PIECE_RULES);
  const before = await finishGame(tab, 1);
  await tab.page.close();

  const migrated = await profile.open(host.upload("1", "game"));
  await migrated.expectTitle("quick");
  const after = await migrated.readStoredFiles();
  for (const path of Object.keys(before)) {
    assert.equal(after[path], before[path], path);
  }
  await migrated.clickButton("Files");
  await migrated.clickButton("Delete spare");
  await waitUntil(async () => {
    assert.ok(!("rules/spare/spare.lua" in (await migrated.readStoredFiles())));
  });
  await migrated.reload();
  assert.ok(!("rules/spare/spare.lua" in (await finishGame(migrated, 2))));
  assert.equal(await migrated.page.locator("#notices").textContent(), "");
  await migrated.page.close();
  assert.equal((await readScores(await profile.open(host.upload("2", "game")))).length, 2);
});

testWithHost("migration loses nothing when both databases hold data", async (host, profile) => {
  const playGames = async (url: string, comment: string, gameCount: number): Promise<Record<string, string>> => {
    const tab = await profile.open(url);
    await tab.playVariant("mine", comment);
    await tab.playVariant("quick", ONE_PIECE_RULES);
    let files: Record<string, string> = {};
    for (let count = 1; count <= gameCount; count++) {
      files = await finishGame(tab, count);
    }
    await tab.page.close();
    return files;
  };
  const byDirectory = await playGames(host.upload("1"), "-- by directory", 1);
  const byId = await playGames(host.upload("2", "game"), "-- by id", 2);

  const tab = await profile.open(host.upload("1", "game"));
  await tab.expectText("#notices", /\.progress had two versions\. The earlier is kept as replaced\/\w+\/progress\//);
  assert.equal((await readScores(tab)).length, 3);
  const merged = await tab.readStoredFiles();
  assert.deepEqual(
    Object.entries(merged).filter(([path]) => path.startsWith("rules/")),
    [
      ["rules/mine-2/mine.lua", buildVariant("mine", "-- by directory")],
      ["rules/mine/mine.lua", buildVariant("mine", "-- by id")],
      ["rules/quick/quick.lua", buildVariant("quick", ONE_PIECE_RULES)],
    ],
  );
  for (const [path, text] of [...Object.entries(byDirectory), ...Object.entries(byId)]) {
    assert.ok(path === "scores.json" || Object.values(merged).includes(text), path);
  }
  await tab.page.close();

  // What a tab of the earlier upload writes after the migration is copied at the next start.
  const earlier = await profile.open(host.upload("1"));
  await finishGame(earlier, 2);
  await earlier.page.close();
  assert.equal((await readScores(await profile.open(host.upload("1", "game")))).length, 4);
});

testWithHost("the frozen sample of a browser's storage migrates completely", async (host, profile) => {
  const url = host.upload("1", "game");
  const sample = await loadFrozenStorage(profile, url.replace("index.html", ""));
  const files = await (await profile.open(url)).readStoredFiles();
  for (const { path, bytes } of sample) {
    assert.equal(files[path], bytes === null ? undefined : new TextDecoder().decode(Buffer.from(bytes, "base64")));
  }
});

testWithHost("an invalid id is reported", async (host, profile) => {
  const tab = await profile.open(host.upload("1", "my game"));
  await tab.expectText("#notices", /the id "my game" is not a string of 1 to 64 characters/);
});

testWithHost("the offline copy keeps the id, and replaces that of a removed upload", async (host, profile) => {
  const openAndCache = async (url: string): Promise<Tab> => {
    const tab = await profile.open(url);
    await waitUntil(async () => {
      assert.equal(await tab.page.evaluate(() => navigator.serviceWorker.controller?.state), "activated");
    });
    return tab;
  };
  const first = await openAndCache(host.upload("1", "game"));
  await first.playVariant("mine", "");
  await first.page.close();
  await (await openAndCache(host.upload("2", "game"))).page.close();
  rmSync(join(host.root, "1"), { recursive: true });
  const url = host.upload("3", "game");
  const last = await openAndCache(url);
  const cacheNames = await last.page.evaluate(() => caches.keys());
  assert.deepEqual(
    cacheNames.map((name) => /\/(\d)\/ /.exec(name)?.[1]),
    ["2", "3"],
  );
  await last.page.close();
  host.close();
  await (await profile.open(url)).expectTitle("mine");
});
