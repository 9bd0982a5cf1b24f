// Links, packs, copies and simulations include the ruleset's images, sounds and options.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { testPage } from "./harness.ts";
import { buildVariant, type Profile, type Tab, verifyReplay } from "./support.ts";

const PRIZE_RULES = `local prize = rules:option("prize", { min = 1, max = 9 })
  rules:on("lock", function(game) game.score = prize game:finish("won") end)`;
const ASSET_RULES = `rules.theme.background = "sky.png" rules.sounds.clear = "be" .. "ep.wav"
  local function get_frame_path(index) return "art" .. index .. ".png" end`;
const IMAGE = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const SOUND = Buffer.from("UklGRiYAAABXQVZFZm10IBAAAAABAAEARKwAAIhYAQACABAAZGF0YQIAAAAAAA==", "base64");

async function selectThirdValue(tab: Tab): Promise<void> {
  await tab.pressKeys("Escape");
  await tab.selectMenuItem("Options");
  await tab.pressKeys("ArrowDown ArrowRight ArrowRight F4");
}

async function listLinkedFiles(profile: Profile, link: string): Promise<string[]> {
  const tab = await profile.open(link);
  await tab.openEditor();
  const names = await tab.page.locator("#file optgroup:first-child option").allTextContents();
  await tab.page.close();
  return names;
}

async function watchReplay(tab: Tab, path: string): Promise<void> {
  await tab.dropFiles({ "watched.replay": readFileSync(path) });
  await tab.waitUntilStored("replays/watched.replay");
  await tab.waitForFrames();
}

testPage("Share while watching a replay includes the mod's images, sounds and options", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  const files = { "sky.png": IMAGE, "beep.wav": SOUND, "art1.png": IMAGE, "unused.png": IMAGE };
  await tab.playVariant("gift", `${PRIZE_RULES} ${ASSET_RULES}`, files);
  await selectThirdValue(tab);
  await tab.pressKeys("Space");
  const replay = await tab.downloadReplay();
  await watchReplay(tab, replay);
  const link = await tab.getShareLink();
  const recipient = await createProfile();
  const expectedNames = ["gift.lua", "art1.png", "beep.wav", "sky.png"];
  assert.deepEqual(await listLinkedFiles(recipient, link), [...expectedNames, "unused.png"]);
  const recipientTab = await recipient.open(link);
  await recipientTab.pressKeys("Space");
  assert.equal(verifyReplay(await recipientTab.downloadReplay()).score, 3);
  await recipientTab.page.close();
  await tab.clickButton("Share");
  assert.ok(readFileSync(await tab.downloadFile("Download the pack")).includes(IMAGE));

  // After an edit of the mod, the replay's own scripts are shared, with the files that they refer to.
  await tab.reload();
  await tab.openEditor();
  await tab.replaceEditorText(buildVariant("edited", ""));
  await tab.expectTitle("edited");
  await watchReplay(tab, replay);
  await tab.expectTitle("gift");
  assert.deepEqual(await listLinkedFiles(recipient, await tab.getShareLink()), expectedNames);

  const tabWithoutMod = await recipient.open(url);
  await watchReplay(tabWithoutMod, replay);
  await tabWithoutMod.clickButton("Share");
  await tabWithoutMod.expectText("#link-about", /left out: beep\.wav, sky\.png\./);
});

testPage("keeping or editing a link keeps its options", async (url, createProfile) => {
  const author = await (await createProfile()).open(url);
  await author.playVariant("gift", PRIZE_RULES);
  await selectThirdValue(author);
  const link = await author.getShareLink();
  await author.pressKeys("Escape Space");
  const replayLink = await author.getShareLink("Link to this replay");

  for (const [linkUrl, isEdited] of [
    [link, false],
    [link, true],
    [replayLink, false],
  ] as const) {
    const tab = await (await createProfile()).open(linkUrl);
    if (isEdited) {
      await tab.openEditor();
      await tab.replaceEditorText(buildVariant("edited", PRIZE_RULES));
      await tab.page.keyboard.press("Control+s");
      await tab.reload();
    } else {
      await Promise.all([tab.page.waitForURL(url), tab.clickButton("Keep these rules")]);
      await tab.waitUntilStarted();
    }
    await tab.expectTitle(isEdited ? "edited" : "gift");
    await tab.pressKeys("F4 Space");
    assert.equal(verifyReplay(await tab.downloadReplay()).score, 3);
    await tab.page.close();
  }
});

testPage("Simulate plays under the current game's options", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  const report = 'rules:on("lock", function(game) game.score = 7000 + prize game:finish("won") end)';
  const option = 'local prize = rules:option("prize", { min = 1, max = 9 })';
  await tab.playVariant("gift", `${option} ${report}`);
  await selectThirdValue(tab);
  await tab.openEditor();
  await tab.replaceEditorText(buildVariant("edited", `${option} ${report.replace("7000", "8000")}`));
  await tab.clickButton("Simulate");
  await tab.expectText("#verdict", /^Simulate is done/);
  await tab.expectText("#output", /^Options: prize=3\n[^]*7,?003[^]*8,?003/);
});

testPage("Simulate omits an original that lacks an option, and reports that", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await tab.openEditor();
  await tab.replaceEditorText(buildVariant("gift", PRIZE_RULES));
  await tab.expectTitle("gift");
  await tab.resumeGame();
  await selectThirdValue(tab);
  await tab.clickButton("Simulate");
  await tab.expectText("#verdict", /^Simulate is done/);
  await tab.expectText("#output", /The original does not accept prize=3/);
});
