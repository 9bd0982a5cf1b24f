// Starts one browser and one server for each test file, and defines `testPage`.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Browser } from "playwright-core";
import { launchBrowser, Profile, type ProfileOptions, type Server, startServer } from "./support.ts";

let browser: Browser;
let server: Server;

before(async () => {
  [browser, server] = await Promise.all([launchBrowser(), startServer()]);
});
after(async () => {
  server.close();
  await browser.close();
});

type CreateProfile = (options?: ProfileOptions & { hasRealClock?: boolean }) => Promise<Profile>;

/**
 * Runs in the page, and caps each step of `performance.now()` at 250 ms. On a loaded machine a stall would otherwise
 * pause the game, and a test's keys would go to the pause menu.
 */
function skipStalls(): void {
  const now = performance.now.bind(performance);
  let [last, skipped] = [now(), 0];
  performance.now = () => {
    const time = now();
    skipped += Math.max(0, time - last - 250);
    last = time;
    return time - skipped;
  };
}

/** Defines a browser test. It also fails if one of its pages throws, or sends a request to another host. */
export function testPage(name: string, body: (url: string, createProfile: CreateProfile) => Promise<void>): void {
  test(name, async () => {
    const profiles: Profile[] = [];
    try {
      await body(server.url, async ({ hasRealClock, ...options } = {}) => {
        const profile = await Profile.create(browser, options);
        profiles.push(profile);
        if (!hasRealClock) {
          await profile.context.addInitScript(skipStalls);
        }
        return profile;
      });
    } finally {
      await Promise.all(profiles.map((profile) => profile.context.close()));
    }
    assert.deepEqual(
      profiles.flatMap((profile) => profile.errors),
      [],
    );
  });
}
