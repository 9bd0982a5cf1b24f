// The editor: hot reload, error display, completion, a mod's files, and Check, Test and Simulate.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { testPage } from "./harness.ts";
import { buildVariant, REPOSITORY_ROOT, type Tab, verifyReplay, waitUntil } from "./support.ts";

async function withEditorOpen(tab: Tab): Promise<Tab> {
  await tab.clickButton("Edit the rules");
  await tab.page.locator(".cm-focused").waitFor();
  return tab;
}

testPage(
  "an example edit applies to the running game, survives a reload, and can be reverted",
  async (url, createProfile) => {
    const tab = await (await createProfile()).open(url);
    await tab.pressKeys("Space Space Space b Space Space Space b Space Space Space");
    await tab.page.getByRole("button", { name: /See three pieces ahead/ }).click();
    await tab.expectAnnouncement(/Rules reloaded/);
    await tab.resumeGame();
    await tab.pressKeys("b Space");
    const edited = verifyReplay(await tab.downloadReplay());
    assert.deepEqual([edited.placed, edited.queue.length], [10, 3]);

    await tab.reload();
    await tab.expectAnnouncement(/^Welcome back/);
    await withEditorOpen(tab);
    await tab.page.keyboard.press("Control+End");
    await tab.expectText(".cm-content", /rules\.previews = 3return rules/);
    await tab.clickButton("Take back");
    await tab.expectAnnouncement(/Rules reloaded/);
    assert.equal(
      readFileSync(await tab.downloadFile("Download this file"), "utf8"),
      readFileSync(join(REPOSITORY_ROOT, "scripts/default.lua"), "utf8"),
    );

    const [tutorial] = await Promise.all([
      tab.page.waitForEvent("popup"),
      tab.page.getByRole("link", { name: "Tutorial", exact: true }).click(),
    ]);
    assert.equal(await tutorial.locator("h1").textContent(), "Your first ruleset");
  },
);

testPage(
  "a syntax error is marked while the previous rules keep running, and typing moves no piece",
  async (url, createProfile) => {
    const tab = await (await createProfile()).open(url);
    await tab.playVariant("mine", "rules.fall_delay = false");
    await tab.pressKeys("a");
    const before = verifyReplay(await tab.downloadReplay());
    await withEditorOpen(tab);
    await tab.page.keyboard.press("ArrowDown");
    await tab.page.keyboard.type("was a <b>bad</b> word q ");
    await tab.expectText("#faults", /^mine\.lua:2 /);
    await tab.expectText(".cm-line:has(.cm-lintRange-error)", /^was a <b>bad/);
    assert.deepEqual(verifyReplay(await tab.downloadReplay()).piece, before.piece);
    await tab.resumeGame();
    await tab.pressKeys("Space");

    await tab.replaceEditorText(buildVariant("fixed", 'rules:on("lock", function(game) game.score = 5 end)'));
    await tab.expectTitle("fixed");
    await tab.expectText("#faults", /^$/);
    assert.equal(await tab.page.locator(".cm-lintRange-error").count(), 0);
    await tab.resumeGame();
    await tab.pressKeys("Space");
    const { placed, score } = verifyReplay(await tab.downloadReplay());
    assert.deepEqual([placed, score], [2, 5]);
  },
);

testPage(
  "a script that exceeds a resource limit is stopped and located, at load time and in play",
  async (url, createProfile) => {
    const tab = await withEditorOpen(await (await createProfile()).open(url));
    for (const [line, cause] of [
      ["while true do end", "endless loop"],
      ["local function f() return f() + 1 end f()", "stack overflow"],
      ['local function f() return (("a"):gsub(".", f)) end f()', "stack overflow"],
      ['local text = "x" while true do text = text .. text end', "out of memory"],
      ['local a, b = ("x"):rep(8e6), ("x"):rep(8e6) while a == b do end', "runs too long"],
      [`return ${"(".repeat(5000)}`, "stack overflow"],
    ] as const) {
      await tab.replaceEditorText(buildVariant("fine", ""));
      await tab.expectText("#faults", /^$/);
      await tab.replaceEditorText(buildVariant("runaway", line));
      await tab.expectText("#faults", new RegExp(`^my_default\\.lua(:[34])? .*(${cause})`));
    }

    await tab.replaceEditorText(buildVariant("looping", 'rules:on("lock", function() while true do end end)'));
    await tab.expectTitle("looping");
    await tab.resumeGame();
    await tab.pressKeys("Space");
    await tab.expectAnnouncement(/^Error in the rules/);
    await tab.expectText("#faults", /^my_default\.lua:3 .*endless loop/);
    await tab.replaceEditorText(buildVariant("fixed", ""));
    await tab.expectTitle("fixed");
    await tab.resumeGame();
    await tab.pressKeys("Space");
    assert.equal(verifyReplay(await tab.downloadReplay()).placed, 1);
  },
);

testPage("rules saved with an error show it after a reload, and run once it is fixed", async (url, createProfile) => {
  const tab = await withEditorOpen(await (await createProfile()).open(url));
  await tab.replaceEditorText("-- mine\nlocal rules = =");
  await tab.expectText("#faults", /:2 /);
  await tab.reload();
  await tab.expectAnnouncement(/^These rules cannot start/);
  await withEditorOpen(tab);
  await tab.expectText(".cm-content", /^-- mine/);
  await tab.expectText("#faults", /^my_default\.lua:2 /);
  await tab.replaceEditorText(buildVariant("fixed", ""));
  await tab.expectTitle("fixed");
});

testPage("completion and hover documentation come from the LuaLS definitions", async (url, createProfile) => {
  const tab = await withEditorOpen(await (await createProfile()).open(url));
  for (const [typed, expectedCompletion] of [
    ["rules.fall", "fall_delay"],
    ["game.field:col", "collapse"],
    ['rules:on("sett', "settle"],
    ['require("parts.bom', "parts.bomb"],
    ['rules:on("lock", function(game, e) x = e.piece.rot', "rotation"],
  ] as const) {
    await tab.replaceEditorText(" ");
    await tab.page.keyboard.type(typed);
    await tab.expectText('.cm-tooltip-autocomplete [aria-selected="true"]', new RegExp(`^${expectedCompletion}$`));
  }
  await tab.expectText(".cm-completionInfo", /rotation: integer0 to 3, clockwise/);
  await tab.replaceEditorText("rules.lock_resets = 1");
  await tab.page.locator(".cm-line").hover({ position: { x: 100, y: 8 } });
  await tab.expectText(".cm-tooltip-hover", /Moves and turns that may restart the lock delay/);
});

testPage("scripts and images can be added to a mod, and built-in parts are read-only", async (url, createProfile) => {
  const profile = await createProfile();
  const tab = await withEditorOpen(await profile.open(url));
  profile.promptResponse = "lib/名前";
  await tab.clickButton("New script");
  await tab.replaceEditorText('return "From a file"');
  await tab.dropFiles({ "sky.png": readFileSync(join(REPOSITORY_ROOT, "docs/images/default.png")) });
  await waitUntil(async () => {
    assert.ok(await tab.page.getByAltText("sky.png").evaluate((image: HTMLImageElement) => image.naturalWidth > 0));
  });
  await tab.page.getByLabel("File", { exact: true }).selectOption("my_default.lua");
  await tab.replaceEditorText(buildVariant("", 'rules.name = require("lib.名前") rules.theme.background = "sky.png"'));
  await tab.expectTitle("From a file");
  await tab.clickButton("Check");
  await tab.expectText("#output", /^my_default\.lua: ok/m);

  await tab.page.getByLabel("File", { exact: true }).selectOption("(built in) parts/bomb.lua");
  await tab.replaceEditorText("gone");
  await tab.expectText(".cm-content", /^-- .*bomb/i);

  profile.promptResponse = "My_Default";
  await tab.clickButton("New script");
  await tab.expectText("#notices", /letter case/);
  profile.promptResponse = "../escape";
  await tab.clickButton("New script");
  await tab.expectText("#notices", /cannot be added/);
  await tab.clickButton("Take back");
  await tab.expectText("#file optgroup:first-child", /^my_default\.lua$/);
});

testPage("Check, Test and Simulate run in the page, and can be stopped", async (url, createProfile) => {
  const tab = await withEditorOpen(await (await createProfile()).open(url));
  await tab.replaceEditorText(buildVariant("faulty", 'rules:on("lock", function(game) return game.scroe end)'));
  await tab.clickButton("Check");
  await tab.expectText("#verdict", /^Check found a fault/);
  await tab.expectText("#output", /my_default\.lua:3: .*scroe/);

  await tab.replaceEditorText(buildVariant("<img src=x>", "rules.previews = 1"));
  await tab.clickButton("Test");
  await tab.expectText("#output", /ok +my_default_test\.lua: a new game is not over/);
  await tab.replaceEditorText('local t = require("luamino.test")\nt.case("<i>sum</i>", function() t.equal(1, 2) end)');
  await tab.clickButton("Test");
  await tab.expectText("#output", /FAILED +my_default_test\.lua: <i>sum<\/i>/);

  await tab.clickButton("Simulate");
  await tab.expectText("#output", /my_default\.lua compared with \(original\)/);
  await waitUntil(async () => {
    assert.ok(await tab.page.locator("#chart").evaluate((image: HTMLImageElement) => image.naturalWidth > 0));
  });
  assert.equal(await tab.page.locator("#progress").getAttribute("value"), "60");

  await tab.page.getByLabel("File", { exact: true }).selectOption("my_default.lua");
  await tab.replaceEditorText(buildVariant("slow", 'rules:on("lock", function() for _ = 1, 2e6 do end end)'));
  await tab.clickButton("Simulate");
  await tab.page.locator('#progress[value="30"]').waitFor();
  await tab.clickButton("Stop");
  await tab.expectText("#verdict", /^Stopped/);
  await waitUntil(() => {
    assert.equal(tab.page.workers().length, 1);
  });
});

testPage("retyping the height with a pause after its first digit keeps the game", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await tab.pressKeys("Space Space Space");
  await withEditorOpen(tab);
  const offset = readFileSync(join(REPOSITORY_ROOT, "scripts/default.lua"), "utf8").indexOf("height = 16");
  await tab.page.keyboard.press("Control+Home");
  for (let index = 0; index < offset + "height = 16".length; index++) {
    await tab.page.keyboard.press("ArrowRight");
  }
  await tab.pressKeys("Shift+ArrowLeft Shift+ArrowLeft 4");
  await tab.expectAnnouncement(/The stack does not fit/);
  const before = verifyReplay(await tab.downloadReplay());
  await tab.page.locator(".cm-content").focus();
  await tab.pressKeys("0");
  await tab.expectAnnouncement(/Rules reloaded$/);
  const { placed, board } = verifyReplay(await tab.downloadReplay());
  assert.deepEqual([before.placed, placed, board], [3, 3, before.board]);
  await tab.expectText(".cm-content", /height = 40 /);
});

testPage("a paused game is offered again after a first edit and a reload", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await tab.pressKeys("Space Space Space b Space Space Space b Space Space Space b Space");
  await tab.page.getByRole("button", { name: /See three pieces ahead/ }).click();
  await tab.expectAnnouncement(/Rules reloaded/);
  await tab.reload();
  await tab.expectAnnouncement(/^Welcome back/);
  const { placed, queue } = verifyReplay(await tab.downloadReplay());
  assert.deepEqual([placed, queue.length], [10, 3]);
});
