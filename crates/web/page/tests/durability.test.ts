// Edits and scores survive a reload, a concurrent tab and a lost database connection.

import assert from "node:assert/strict";
import { testPage } from "./harness.ts";
import { buildVariant, ONE_PIECE_RULES, type Profile, readScores, type Tab, waitUntil } from "./support.ts";

const MAIN_SCRIPT_PATH = "rules/mine/mine.lua";

async function startEditing(profile: Profile, url: string): Promise<Tab> {
  const tab = await profile.open(url);
  await tab.playVariant("mine", "");
  await tab.waitUntilStored(MAIN_SCRIPT_PATH);
  await tab.openEditor();
  return tab;
}

/** Holds a transaction open, so that no tab's can start. Returns the function that ends it. */
async function blockDatabase(profile: Profile, url: string): Promise<() => Promise<void>> {
  const page = await profile.context.newPage();
  await page.goto(`${url}docs/tutorial.html`);
  await page.evaluate(
    async (name) => {
      const request = indexedDB.open(name);
      await new Promise((resolve) => (request.onsuccess = resolve));
      const store = request.result.transaction("files", "readwrite").objectStore("files");
      await new Promise((resolve) => {
        const poll = (): void => {
          store.count().onsuccess = () => {
            resolve(undefined);
            poll();
          };
        };
        poll();
      });
    },
    `luamino:${new URL(url).pathname}`,
  );
  return () => page.close();
}

testPage("an edit survives a reload at any delay after it", async (url, createProfile) => {
  const tab = await startEditing(await createProfile(), url);
  for (const delay of [0, 340, 355, 370, 390, 420, 450]) {
    await tab.page.evaluate((delay) => {
      const scheduleReload = (): unknown => setTimeout(location.reload.bind(location), delay);
      addEventListener("input", scheduleReload, { once: true });
    }, delay);
    const title = `delay ${String(delay)}`;
    await Promise.all([tab.page.waitForEvent("load"), tab.replaceEditorText(buildVariant(title, ""))]);
    await tab.waitUntilStarted();
    assert.equal(await tab.page.title(), `${title} – luamino`);
    await tab.openEditor();
  }
  assert.deepEqual(
    Object.keys(await tab.readStoredFiles()).filter((path) => /^(rules\/mine\/mine|replaced)/.test(path)),
    [MAIN_SCRIPT_PATH],
  );
});

testPage("an edit survives a reload after Ctrl+S while its transaction is pending", async (url, createProfile) => {
  const profile = await createProfile();
  const tab = await startEditing(profile, url);
  const unblock = await blockDatabase(profile, url);
  await tab.replaceEditorText(buildVariant("saved", ""));
  await tab.page.keyboard.press("Control+s");
  await tab.page.reload();
  await unblock();
  await tab.waitUntilStarted();
  assert.equal(await tab.page.title(), "saved – luamino");
  assert.equal((await tab.readStoredFiles())[MAIN_SCRIPT_PATH], buildVariant("saved", ""));
});

testPage("the edits of two tabs that close before reading each other's are both kept", async (url, createProfile) => {
  const profile = await createProfile();
  const first = await startEditing(profile, url);
  const second = await first.openWindow();
  await second.openEditor();
  const unblock = await blockDatabase(profile, url);
  await first.replaceEditorText(buildVariant("first", ""));
  await first.page.goto("about:blank");
  await second.replaceEditorText(buildVariant("second", ""));
  await second.page.goto("about:blank");
  await unblock();

  const tab = await profile.open(url);
  await tab.expectTitle("second");
  await tab.expectText("#notices", /mine\.lua had two versions/);
  assert.ok(Object.values(await tab.readStoredFiles()).includes(buildVariant("first", "")));
});

testPage("text typed in two windows at once is kept from both, and both report it", async (url, createProfile) => {
  const first = await startEditing(await createProfile(), url);
  const second = await first.openWindow();
  await second.openEditor();
  // The second window's typing timeout never expires, so its text is unsaved when the first's arrives.
  await second.page.evaluate(() => {
    const schedule = setTimeout;
    const scheduleLater = (callback: () => void, delay: number): unknown =>
      schedule(callback, delay === 350 ? 1e9 : delay);
    Object.assign(globalThis, { setTimeout: scheduleLater });
  });
  for (const round of ["1", "2"]) {
    await second.replaceEditorText(buildVariant(`second ${round}`, ""));
    await first.replaceEditorText(buildVariant(`first ${round}`, ""));
    await first.waitUntilStored(MAIN_SCRIPT_PATH, new RegExp(`second ${round}`));
    await first.expectText(".cm-content", new RegExp(`second ${round}`));
  }
  const texts = Object.values(await first.readStoredFiles());
  assert.ok(texts.includes(buildVariant("first 1", "")) && texts.includes(buildVariant("first 2", "")));
  for (const tab of [first, second]) {
    await tab.expectText("#notices", /The earlier is kept as rules\/mine\/mine-\w+\.lua/);
  }
});

testPage("saving continues after the connection is closed", async (url, createProfile) => {
  const profile = await createProfile();
  await profile.context.addInitScript(() => {
    const open = indexedDB.open.bind(indexedDB);
    indexedDB.open = (name, version) => {
      const request = open(name, version);
      addEventListener("close-connections", () => {
        request.result.close();
      });
      return request;
    };
  });
  const tab = await profile.open(url);
  await tab.playVariant("quick", ONE_PIECE_RULES);
  for (const scoreCount of [1, 2]) {
    await tab.page.evaluate(() => dispatchEvent(new Event("close-connections")));
    await tab.pressKeys("F4 Space");
    await waitUntil(async () => {
      assert.equal((await readScores(tab)).length, scoreCount);
    });
  }
  assert.equal(await tab.page.locator("#notices").textContent(), "");
});

testPage("all files are stored again after the browser deletes the database", async (url, createProfile) => {
  const profile = await createProfile();
  const tab = await startEditing(profile, url);
  const session = await profile.context.newCDPSession(tab.page);
  await session.send("Storage.clearDataForOrigin", { origin: new URL(url).origin, storageTypes: "indexeddb" });
  await tab.replaceEditorText(buildVariant("after", ""));
  assert.ok("settings.toml" in (await tab.waitUntilStored(MAIN_SCRIPT_PATH, /after/)));
  await tab.expectText("#notices", /^$/);
});

testPage("a failing connection is reported by its cause until it recovers", async (url, createProfile) => {
  const tab = await startEditing(await createProfile(), url);
  await tab.page.evaluate(() => {
    const descriptor = Object.getOwnPropertyDescriptor(IDBDatabase.prototype, "transaction") ?? {};
    IDBDatabase.prototype.transaction = () => {
      throw new DOMException("Connection to Indexed Database server lost", "UnknownError");
    };
    addEventListener("recover", () => Object.defineProperty(IDBDatabase.prototype, "transaction", descriptor));
  });
  await tab.replaceEditorText(buildVariant("during", ""));
  assert.doesNotMatch(await tab.expectText("#notices", /server lost/), /full/);
  await tab.page.evaluate(() => dispatchEvent(new Event("recover")));
  await tab.waitUntilStored(MAIN_SCRIPT_PATH, /during/);
  await tab.expectText("#notices", /^$/);
});

testPage("persistent storage is requested once, when the player has a ruleset", async (url, createProfile) => {
  const profile = await createProfile();
  let requestCount = 0;
  await profile.context.exposeFunction("countRequest", () => ++requestCount);
  await profile.context.addInitScript("if (isSecureContext) navigator.storage.persist = countRequest");
  const tab = await profile.open(url);
  await tab.waitUntilStored("settings.toml");
  assert.equal(requestCount, 0);
  for (const name of ["one", "two"]) {
    await tab.playVariant(name, "");
    await tab.waitUntilStored(`rules/${name}/${name}.lua`);
  }
  assert.equal(requestCount, 1);
});
