// Touch screens, gamepads, audio, full screen and keyboard navigation.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { testPage } from "./harness.ts";
import { REPOSITORY_ROOT, verifyReplay, waitUntil } from "./support.ts";

for (const [orientation, width, height] of [
  ["portrait", 360, 640],
  ["landscape", 740, 340],
] as const) {
  testPage(
    `a phone in ${orientation} orientation has a full-resolution canvas and a button for each action`,
    async (url, createProfile) => {
      const profile = await createProfile({
        viewport: { width, height },
        deviceScaleFactor: 3,
        hasTouch: true,
        isMobile: true,
      });
      const tab = await profile.open(url);
      await tab.playVariant(
        "taps",
        `rules.fall_delay = false
      rules.actions.cheat = { keys = { "k" }, label = "<b>Cheat</b>", run = function(game) game.score = 77 end }`,
      );
      const canvas = await tab.page.locator("#game").boundingBox();
      assert.ok(canvas && canvas.height > height * 0.6);
      assert.equal(await tab.page.locator("#game").getAttribute("width"), String(Math.ceil(3 * canvas.width)));
      for (const button of await tab.page.locator(".hand button, nav button").all()) {
        const box = await button.boundingBox();
        assert.ok(box && box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height);
      }

      const tapButton = (name: string): Promise<void> => tab.page.getByRole("button", { name, exact: true }).tap();
      for (const name of ["Rotate", "Hard drop", "Bomb", "<b>Cheat</b>"]) {
        await tapButton(name);
      }
      // A held button auto-repeats (DAS), as a key does.
      const left = await tab.page.getByRole("button", { name: "Left", exact: true }).boundingBox();
      const cdpSession = await profile.context.newCDPSession(tab.page);
      await cdpSession.send("Input.dispatchTouchEvent", {
        type: "touchStart",
        touchPoints: [{ x: (left?.x ?? 0) + 9, y: (left?.y ?? 0) + 9 }],
      });
      await tab.waitForFrames(90);
      await cdpSession.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await tapButton("Menu (Esc)");
      await tab.expectAnnouncement(/^Paused\. Continue/);

      const { placed, score, state, piece } = verifyReplay(await tab.downloadReplay());
      assert.deepEqual([placed, score, state.bombs, Math.min(...piece.cells.map(([x]) => x))], [1, 77, 2, 1]);
      await tab.page.locator("#game").tap();
      await tab.expectAnnouncement(/^(?!Paused\. Continue)/);
    },
  );
}

testPage("a gamepad drops a piece and opens the menu", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  const holdButton = async (pressed: number): Promise<void> => {
    await tab.page.evaluate((pressed) => {
      const buttons = Array.from({ length: 17 }, (_, index) => ({ value: Number(index === pressed) }));
      navigator.getGamepads = () => [
        { id: "Pad", mapping: "standard", axes: [0, 0, 0, 0], buttons } as unknown as Gamepad,
      ];
    }, pressed);
    await tab.waitForFrames(10);
  };
  for (const pressed of [-1, 12, -1, 9, -1]) {
    await holdButton(pressed);
  }
  await tab.expectAnnouncement(/^Paused/);
  assert.equal(verifyReplay(await tab.downloadReplay()).placed, 1);
});

testPage("a hard drop plays a sound, and a ruleset's music keeps playing", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await tab.page.evaluate(() => {
    let audibleSeconds = 0;
    AudioBufferSourceNode.prototype.start = function () {
      audibleSeconds += this.buffer?.getChannelData(0).some((sample) => Math.abs(sample) > 0.005)
        ? this.buffer.duration
        : 0;
      document.body.dataset.audibleSeconds = String(audibleSeconds);
    };
  });
  const getAudibleSeconds = async (): Promise<number> =>
    Number(await tab.page.locator("body").getAttribute("data-audible-seconds"));
  await waitUntil(async () => {
    await tab.pressKeys("F4 Space");
    assert.ok((await getAudibleSeconds()) > 0);
  });
  const tone = readFileSync(join(REPOSITORY_ROOT, "crates/app/src/tests/tone.ogg"));
  await tab.playVariant("tuneful", 'rules.fall_delay = false rules.music = "tone.ogg"', { "tone.ogg": tone });
  const before = await getAudibleSeconds();
  await waitUntil(async () => {
    assert.ok((await getAudibleSeconds()) > before + 2);
  });
});

testPage("the page's button enters full screen, and the game's settings leave it", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await tab.clickButton("Full screen");
  await tab.page.locator("#stage:fullscreen").waitFor();
  await tab.selectMenuItem("Menu");
  await tab.selectMenuItem("Settings");
  await tab.selectMenuItem("Full screen On");
  await tab.page.locator("#stage:not(:fullscreen)").waitFor();
});

testPage("Tab reaches every control of the page, and each has a name", async (url, createProfile) => {
  const tab = await (await createProfile()).open(url);
  await tab.page.getByRole("button", { name: "Edit the rules" }).press("Enter");
  await tab.page.locator(".cm-focused").waitFor();
  await tab.page.keyboard.press("Escape");
  const focusedNames = new Set<string>();
  for (let press = 0; press < 40; press++) {
    await tab.page.keyboard.press("Tab");
    const name = await tab.page.evaluate(() => {
      const focused = document.activeElement;
      return focused === document.body ? "the browser" : (focused?.ariaLabel ?? focused?.textContent ?? "");
    });
    focusedNames.add(name);
    if (name.startsWith("The text of")) {
      break;
    }
  }
  assert.ok(!focusedNames.has(""));
  for (const name of [
    "Check",
    "Simulate",
    "Tutorial",
    "Share",
    "Files",
    "File",
    "New script",
    "The text of my_default.lua",
  ]) {
    assert.ok(focusedNames.has(name), name);
  }
});
