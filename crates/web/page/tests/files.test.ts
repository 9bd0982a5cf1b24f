// Importing, replacing and deleting the player's files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { testPage } from "./harness.ts";
import { buildPack, buildVariant, ONE_PIECE_RULES, REPOSITORY_ROOT, type Tab, waitUntil } from "./support.ts";

function readFrozen(crate: string, path: string): Buffer {
  return readFileSync(join(REPOSITORY_ROOT, "crates", crate, "tests/frozen", path));
}

function filterPaths(files: Record<string, string>, pattern: RegExp): string[] {
  return Object.keys(files).filter((path) => pattern.test(path));
}

async function waitForReplayName(tab: Tab, ruleset: string): Promise<string> {
  return waitUntil(async () => {
    const [path] = filterPaths(await tab.readStoredFiles(), new RegExp(`-${ruleset}-.*replay$`));
    assert.ok(path);
    return basename(path);
  });
}

testPage("every pack of a drop is installed, and each invalid one is named", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  const packs = Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.zip`, buildPack(name, name)]));
  await tab.dropFiles({ "bad.zip": "hello", ...packs, "worse.zip": "" });
  await tab.expectTitle("c");
  await tab.expectText("#notices", /Installed a, b, c\..*Not installed: bad\.zip.*\nNot installed: worse\.zip/);
  assert.deepEqual(filterPaths(await tab.waitUntilStored("rules/c/c.lua"), /^rules\//), [
    "rules/a/a.lua",
    "rules/b/b.lua",
    "rules/c/c.lua",
  ]);

  await tab.dropFiles({ "a (1).zip": buildPack("a", "new a"), "d.zip": buildPack("d", "d") });
  const files = await tab.waitUntilStored("rules/d/d.lua");
  assert.deepEqual(
    [files["rules/a/a.lua"], files["replaced/a-1/a/a.lua"]],
    [buildVariant("new a", ""), buildVariant("a", "")],
  );
});

testPage("a pack, replays and scores in one drop are all imported", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  const scores = readFrozen("storage", "home-2/scores.json");
  await Promise.all([
    tab.page.waitForEvent("load"),
    tab.dropFiles({
      "gift.zip": buildPack("gift", "gift"),
      "one.replay": readFrozen("replay", "retro-game.replay"),
      "two.replay": readFrozen("versus", "format-1.match"),
      "scores.json": scores,
    }),
  ]);
  await tab.waitUntilStarted();
  await tab.expectTitle("gift");
  await tab.expectText("#notices", /^Installed gift\.\nAdded 2 replays\./);
  const files = await tab.readStoredFiles();
  assert.equal(files["scores.json"], scores.toString());
  assert.deepEqual(filterPaths(files, /^(rules|replays\/(one|two))/), [
    "replays/one.replay",
    "replays/two.replay",
    "rules/gift/gift.lua",
  ]);
});

testPage("a file that does not parse is refused, and replaces nothing", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await tab.playVariant("quick", ONE_PIECE_RULES);
  await tab.pressKeys("Space");
  await tab.waitUntilStored("scores.json");
  const before = await tab.readStoredFiles();
  const [progressPath = ""] = filterPaths(before, /^progress/);
  const names = ["scores.json", "settings.toml", "gamecontrollerdb.txt", basename(progressPath), "bad.replay"];
  await tab.dropFiles(Object.fromEntries(names.map((name) => [name, "hello"])));
  const notification = await tab.expectText("#notices", /settings\.toml:1: /);
  assert.deepEqual(
    [...notification.matchAll(/Not imported: ([^:]+)/g)].map(([, name]) => name),
    names,
  );
  await tab.dropFiles({ "scores.json": '{"version":99}' });
  await tab.expectText("#notices", /Not imported: scores\.json: .*newer version/);
  await tab.reload();
  const after = await tab.readStoredFiles();
  assert.deepEqual(filterPaths(after, /^replaced|^gamecontroller|bad\.replay/), []);
  for (const path of ["scores.json", "settings.toml", progressPath]) {
    assert.equal(after[path], before[path]);
  }
});

testPage("Files refuses to delete the replay of a game that is open in any tab", async (url, createProfile) => {
  const first = await (await createProfile()).open(url);
  await first.playVariant("mine", "");
  await first.pressKeys("Space Space Escape");
  const name = await waitForReplayName(first, "mine");
  const second = await first.openWindow();
  for (const tab of [first, second]) {
    await tab.clickButton("Files");
    await tab.clickButton(`Delete ${name}`);
    await tab.expectText("#file-error", /cannot be deleted: its game is open in a tab/);
  }
  assert.ok(`replays/${name}` in (await second.readStoredFiles()));

  await first.clickButton("Close");
  await first.playVariant("other", "");
  await waitUntil(async () => {
    if (await second.page.getByRole("button", { name: `Delete ${name}` }).count()) {
      await second.clickButton(`Delete ${name}`);
    }
    assert.ok(!(`replays/${name}` in (await second.readStoredFiles())));
  });
});

testPage("Files refuses to delete a kept replay", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await tab.playVariant("quick", ONE_PIECE_RULES);
  await tab.pressKeys("Space");
  const name = await waitForReplayName(tab, "quick");
  await tab.playVariant("other", "");
  await tab.clickButton("Files");
  await tab.expectText("#file-list", /-quick-/);
  // Another tab keeps the replay after this one has listed it.
  await tab.page.evaluate(
    async (path) => {
      const request = indexedDB.open(`luamino:${location.pathname}`);
      await new Promise((resolve) => (request.onsuccess = resolve));
      const transaction = request.result.transaction("files", "readwrite");
      const now = Date.now();
      transaction
        .objectStore("files")
        .put({ path, bytes: new Uint8Array(), modified: now, change: now, writer: "other" });
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    },
    `replays/${name.replace(".replay", ".keep")}`,
  );
  await tab.clickButton(`Delete ${name}`);
  await tab.expectText("#file-error", /cannot be deleted: it is kept/);
  assert.ok(`replays/${name}` in (await tab.readStoredFiles()));
});

testPage("two kept links of one name are listed apart, and a pack replaces only one", async (url, createProfile) => {
  const author = await (await createProfile()).open(url);
  await author.openEditor();
  const profile = await createProfile();
  for (const title of ["first", "second"]) {
    await author.replaceEditorText(buildVariant(title, ""));
    await author.expectTitle(title);
    const recipientTab = await profile.open(await author.getShareLink());
    await Promise.all([recipientTab.page.waitForURL(url), recipientTab.clickButton("Keep these rules")]);
    await recipientTab.page.close();
  }

  const tab = await profile.open(url);
  const replaceMod = async (zipName: string, title: string): Promise<string[]> => {
    await tab.dropFiles({ [`${zipName}.zip`]: buildPack("my_default", title) });
    await tab.expectAnnouncement(/^Already installed/);
    await tab.selectMenuItem("Replace");
    await tab.expectTitle(title);
    const files = await tab.waitUntilStored(`rules/${zipName}/my_default.lua`, new RegExp(title));
    return filterPaths(files, /^rules\//).map((path) => files[path] ?? "");
  };
  assert.deepEqual(await replaceMod("my_default", "third"), [buildVariant("second", ""), buildVariant("third", "")]);
  await tab.pressKeys("Escape");
  await tab.selectMenuItem("Rulesets");
  await tab.selectMenuItem("my_default-2");
  await tab.pressKeys("Enter");
  await tab.expectTitle("second");
  assert.deepEqual(await replaceMod("my_default-2", "fourth"), [buildVariant("fourth", ""), buildVariant("third", "")]);
});
