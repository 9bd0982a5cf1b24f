// Test fixtures: a loopback server, Chromium profiles and tabs, and the desktop executable. Environment variables:
// LUAMINO_SITE is the built site, LUAMINO the executable, CHROMIUM the browser if it is not on PATH, and TIMEOUT_MS the
// limit on each wait.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  chromium,
  type LaunchOptions,
  type Page,
} from "playwright-core";

export const REPOSITORY_ROOT = resolve("../../..");
export const SITE_DIRECTORY = process.env.LUAMINO_SITE ?? join(REPOSITORY_ROOT, "target/site");
export const DESKTOP_EXECUTABLE = process.env.LUAMINO ?? join(REPOSITORY_ROOT, "target/debug/luamino");
/** The limit on each wait. No test measures time, so only a failing test reaches it. */
const TIMEOUT_MS = Number(process.env.TIMEOUT_MS ?? 60_000);
const SUB_PATH = "/some/sub-path/";
/** The MIME types of a minimal server, which has none for WebAssembly. */
const MIME_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export const tempDirectory = mkdtempSync(join(tmpdir(), "luamino-page-"));
process.on("exit", () => {
  rmSync(tempDirectory, { recursive: true });
});
export const DESKTOP_ENVIRONMENT = { ...process.env, LUAMINO_HOME: join(tempDirectory, "home") };

export function runDesktop(...args: string[]): string {
  return execFileSync(DESKTOP_EXECUTABLE, args, {
    encoding: "utf8",
    env: DESKTOP_ENVIRONMENT,
    cwd: tempDirectory,
    timeout: TIMEOUT_MS,
  });
}

export interface FinalState {
  placed: number;
  score: number;
  over: boolean;
  board: string[];
  queue: string[];
  options: Record<string, unknown>;
  state: Record<string, unknown>;
  piece: { cells: [number, number][] };
}

/** Plays `replay` on the desktop and returns its final state. Throws if that differs from the recorded one. */
export function verifyReplay(downloadReplay: string): FinalState {
  return JSON.parse(runDesktop("replay", downloadReplay, "--json")) as FinalState;
}

export interface Server {
  url: string;
  close: () => void;
}

export async function startServer(directory = SITE_DIRECTORY, isCompressed = false): Promise<Server> {
  const compressed = new Map<string, Buffer>();
  const server = createServer(({ url = "" }, response) => {
    const file = join(directory, url.slice(SUB_PATH.length) || "index.html");
    if (!url.startsWith(SUB_PATH) || url.includes("..") || !existsSync(file)) {
      response.writeHead(404).end();
      return;
    }
    // Reject a directory's URL, as itch.io does.
    if (statSync(file).isDirectory()) {
      response.writeHead(403).end();
      return;
    }
    response.setHeader("Content-Type", MIME_TYPES[extname(file)] ?? "application/octet-stream");
    if (isCompressed) {
      compressed.set(file, compressed.get(file) ?? gzipSync(readFileSync(file)));
      response.setHeader("Content-Encoding", "gzip");
    }
    response.end(compressed.get(file) ?? readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}${SUB_PATH}`,
    close: () => {
      server.close().closeAllConnections();
    },
  };
}

function getLaunchOptions(): LaunchOptions {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH; set CHROMIUM to its executable");
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch(getLaunchOptions());
}

export interface ProfileOptions extends BrowserContextOptions {
  /** Whether storage is on disk. Otherwise it is in memory, as in a private window, and never shrinks. */
  isOnDisk?: boolean;
}

/** Polls `check` until it does not throw, and returns its result. Rethrows after `TIMEOUT_MS`. */
export async function waitUntil<Value>(check: () => Promise<Value> | Value): Promise<Value> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
    await sleep(50);
  }
}

/** A new browser profile. It accepts every dialog, and records errors, panics and requests to other hosts. */
export class Profile {
  readonly errors: string[] = [];
  readonly context: BrowserContext;

  private constructor(context: BrowserContext) {
    this.context = context;
    context.setDefaultTimeout(TIMEOUT_MS);
    context.on("weberror", (error) => this.errors.push(String(error.error().stack)));
    context.on("console", (message) => {
      if (message.text().includes("panicked at")) {
        this.errors.push(message.text());
      }
    });
    context.on("dialog", (dialog) => void dialog.accept(dialog.type() === "prompt" ? this.promptResponse : undefined));
    context.on("request", (request) => {
      if (!/^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url())) {
        this.errors.push(`a request for ${request.url()}`);
      }
    });
  }

  promptResponse = "";

  static async create(browser: Browser, { isOnDisk, ...contextOptions }: ProfileOptions = {}): Promise<Profile> {
    const options = { viewport: { width: 1280, height: 760 }, locale: "en-GB", ...contextOptions };
    const context = await (isOnDisk
      ? chromium.launchPersistentContext(mkdtempSync(join(tempDirectory, "profile-")), {
          ...getLaunchOptions(),
          ...options,
        })
      : browser.newContext(options));
    return new Profile(context);
  }

  async open(url: string): Promise<Tab> {
    const tab = new Tab(await this.context.newPage());
    await tab.page.goto(url);
    await tab.waitUntilStarted();
    return tab;
  }
}

export class Tab {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  async waitUntilStarted(): Promise<void> {
    await this.page.locator("body:not(.loading)").waitFor();
  }

  /** Opens this URL in a new window. Unlike a new tab, that does not stop this tab's animation frames. */
  async openWindow(): Promise<Tab> {
    const [page] = await Promise.all([
      this.page.context().waitForEvent("page"),
      this.page.evaluate(() => open(location.href, "_blank", "popup,noopener,width=900,height=700")),
    ]);
    const tab = new Tab(page);
    await tab.waitUntilStarted();
    return tab;
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.waitUntilStarted();
  }

  async waitForFrames(count = 2): Promise<void> {
    await this.page.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) {
        await new Promise(requestAnimationFrame);
      }
    }, count);
  }

  /** Emulates hiding or showing the tab, as a headless tab is never hidden. A hidden tab gets no animation frames. */
  async setHidden(isHidden: boolean): Promise<void> {
    await this.page.evaluate(async (isHidden) => {
      const framesStopped = new Promise<void>((resolve) => {
        if (!isHidden) {
          resolve();
          return;
        }
        const request = requestAnimationFrame;
        globalThis.requestAnimationFrame = (callback) => {
          const resumeFrames = (): number => (globalThis.requestAnimationFrame = request)(callback);
          document.addEventListener("visibilitychange", resumeFrames, { once: true });
          resolve();
          return 0;
        };
      });
      Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      await framesStopped;
    }, isHidden);
  }

  async pressKeys(keys: string): Promise<void> {
    for (const key of keys.split(" ")) {
      await this.page.keyboard.press(key);
      await this.waitForFrames();
    }
  }

  async clickButton(name: string): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Waits until the text of the element `selector` matches `expected`, and returns the text. */
  async expectText(selector: string, expected: RegExp): Promise<string> {
    return waitUntil(async () => {
      const text = (await this.page.locator(selector).textContent()) ?? "";
      assert.match(text, expected);
      return text;
    });
  }

  /** Waits until the screen-reader text (the dialog, the selected row and the toast) matches `expected`. */
  async expectAnnouncement(expected: RegExp): Promise<void> {
    await this.expectText("#speech", expected);
  }

  /** Moves down the open menu to `row`, and activates it. */
  async selectMenuItem(row: string): Promise<void> {
    await waitUntil(async () => {
      const speech = await this.page.locator("#speech").textContent();
      if (!speech?.includes(`. ${row}`)) {
        await this.pressKeys("ArrowDown");
        assert.fail(`"${row}" is not in the menu at "${String(speech)}"`);
      }
    });
    await this.pressKeys("Enter");
  }

  /** Refocuses and unpauses the game after a click on the page has paused it. */
  async resumeGame(): Promise<void> {
    await this.page.locator("#game").focus();
    await this.expectAnnouncement(/^Paused/);
    await this.pressKeys("Escape");
  }

  async downloadFile(button: string): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.clickButton(button)]);
    const path = join(mkdtempSync(join(tempDirectory, "download-")), download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  async downloadReplay(): Promise<string> {
    await this.clickButton("Share");
    const path = await this.downloadFile("Download the replay");
    await this.clickButton("Close");
    return path;
  }

  async getShareLink(button = "Link to the rules"): Promise<string> {
    await this.clickButton("Share");
    await this.clickButton(button);
    const link = await this.page.getByLabel("Link", { exact: true }).inputValue();
    await this.clickButton("Close");
    return link;
  }

  async dropFiles(files: Record<string, string | Buffer>): Promise<void> {
    const encoded = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]] as const);
    await this.page.evaluate((encoded) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of encoded) {
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      }
      document.querySelector("#game")?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, encoded);
  }

  /** Drops a ruleset that adds `lines` to the default one, and waits until it is running. */
  async playVariant(name: string, lines: string, files: Record<string, Buffer> = {}): Promise<void> {
    await this.dropFiles({ [`${name}.lua`]: buildVariant(name, lines), ...files });
    await this.expectTitle(name);
  }

  async expectTitle(title: string): Promise<void> {
    await waitUntil(async () => {
      assert.equal(await this.page.title(), `${title} – luamino`);
    });
  }

  async replaceEditorText(text: string): Promise<void> {
    await this.page.locator(".cm-content").click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async openEditor(): Promise<void> {
    await this.clickButton("Edit the rules");
    await this.page.locator(".cm-focused").waitFor();
  }

  /** Waits until the stored file at `path` matches `expected`, and returns all stored files. */
  async waitUntilStored(path: string, expected = /(?:)/): Promise<Record<string, string>> {
    return waitUntil(async () => {
      const files = await this.readStoredFiles();
      assert.match(files[path] ?? assert.fail(`${path} is not among ${Object.keys(files).join(", ")}`), expected);
      return files;
    });
  }

  /** Returns the text of each file in IndexedDB, by path. */
  async readStoredFiles(): Promise<Record<string, string>> {
    return this.page.evaluate(async () => {
      const { id } = (await (await fetch("luamino-site.json")).json()) as { id?: string };
      const name = id === undefined ? `luamino:${new URL(".", location.href).pathname}` : `luamino:id=${id}/`;
      if (!(await indexedDB.databases()).some((database) => database.name === name)) {
        return {};
      }
      const toPromise = <Value>(request: IDBRequest<Value>): Promise<Value> =>
        new Promise(
          (resolve) =>
            (request.onsuccess = () => {
              resolve(request.result);
            }),
        );
      const database = await toPromise(indexedDB.open(name));
      const request = database.transaction("files").objectStore("files").getAll();
      const records = (await toPromise(request)) as { path: string; bytes: Uint8Array | null }[];
      database.close();
      const files = records.flatMap(({ path, bytes }) =>
        bytes ? [[path, new TextDecoder().decode(bytes)] as const] : [],
      );
      return Object.fromEntries(files);
    });
  }
}

/** Returns a Lua script that adds `lines` to the default ruleset, and sets its title to `name`. */
export function buildVariant(name: string, lines: string): string {
  return `local rules = require("default")\nrules.name = ${JSON.stringify(name)}\n${lines}\nreturn rules\n`;
}

/** Lua that ends a game at its first lock, with a score, and counts the games in `game.save`. */
export const ONE_PIECE_RULES = `rules.save.games = 0
  rules:on("lock", function(game) game.score = 100 + game.tick game.save.games = game.save.games + 1 game:finish("won") end)`;

export async function readScores(tab: Tab): Promise<unknown[]> {
  const { tables } = JSON.parse((await tab.readStoredFiles())["scores.json"] ?? "") as {
    tables: { scores: unknown[] }[];
  };
  return tables.flatMap((table) => table.scores);
}

/** Packs a variant of the default ruleset, whose file is `name`.lua, with the desktop program. */
export function buildPack(name: string, title: string, lines = ""): Buffer {
  const directory = join(mkdtempSync(join(tempDirectory, "pack-")), name);
  mkdirSync(directory);
  writeFileSync(join(directory, `${name}.lua`), buildVariant(title, lines));
  runDesktop("pack", directory, "-o", `${directory}.zip`);
  return readFileSync(`${directory}.zip`);
}

interface FrozenRecord {
  path: string;
  /** Base64, or null for a deleted file. */
  bytes: string | null;
}

/** Creates the database of the directory at `address` from the frozen sample, and returns the sample. */
export async function loadFrozenStorage(profile: Profile, url: string): Promise<FrozenRecord[]> {
  const sample = JSON.parse(readFileSync("../frozen/storage-1.json", "utf8")) as FrozenRecord[];
  const page = await profile.context.newPage();
  await page.goto(`${url}docs/tutorial.html`);
  await page.evaluate(
    async ([name, sample]) => {
      const request = indexedDB.open(name, 1);
      request.onupgradeneeded = () => {
        const files = request.result.createObjectStore("files", { keyPath: "path" });
        files.createIndex("change", "change");
        for (const { bytes, ...rest } of sample) {
          files.put({
            ...rest,
            bytes: bytes === null ? null : Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0)),
          });
        }
      };
      await new Promise((resolve) => (request.onsuccess = resolve));
    },
    [`luamino:${new URL(url).pathname}`, sample] as const,
  );
  await page.close();
  return sample;
}
