// Imports files that are dropped on the page or selected in the file picker. They have the desktop's formats, and are
// stored at the same paths as on the desktop.

import type { Game } from "./game.ts";
import { setStoredValue } from "./local-storage.ts";
import type { FileKind } from "./messages.ts";
import { ERROR_TOPIC, removeNotification, saveNotifications, showNotification } from "./notifications.ts";
import { DATA_DIRECTORY, extname, RULES_DIRECTORY, splitExtension } from "./paths.ts";
import { areBytesEqual } from "./storage/conflicts.ts";
import type { Bytes, VirtualFs } from "./virtual-fs.ts";
import { WasmCallError, type WasmModule } from "./wasm-module.ts";

/** The limit on one import. It equals the size limit of a pack, the largest file that the game accepts. */
const MAX_IMPORT_BYTES = 128 << 20;
const MAX_IMPORT_FILES = 1000;
const USER_DATA_FILES = new Map<string, FileKind>([
  ["settings.toml", "settings"],
  ["scores.json", "scores"],
  ["gamecontrollerdb.txt", "pad_layouts"],
]);
/** A pack is written here while it is installed. The directory is not stored. */
const INCOMING_DIRECTORY = "incoming";
/** The topics of the notifications that report an import. */
const NOTIFICATION_TOPICS = ["unreadable", "import-errors", "imported"];

/** The contents of imported files, by file name. */
export type ImportedFiles = Map<string, Bytes>;

export function isScript(name: string): boolean {
  return extname(name) === ".lua";
}

export function isAsset(name: string): boolean {
  return [".png", ".wav", ".ogg"].includes(extname(name));
}

/** Reads `files` and reports those that are unreadable. Returns an empty map if they exceed the limits. */
export async function readImportedFiles(files: File[]): Promise<ImportedFiles> {
  if (files.length > MAX_IMPORT_FILES || files.reduce((sum, file) => sum + file.size, 0) > MAX_IMPORT_BYTES) {
    showNotification(
      ERROR_TOPIC,
      `That is too much at once: the limit is ${String(MAX_IMPORT_FILES)} files and ${String(MAX_IMPORT_BYTES >> 20)} MB.`,
    );
    return new Map();
  }
  const importedFiles: ImportedFiles = new Map();
  const errors: string[] = [];
  for (const file of files) {
    const [stem, extension] = splitExtension(file.name.normalize());
    let name = stem + extension;
    // Files from two directories can share a name. The name of a pack or a replay is not significant, so number it.
    for (let number = 1; importedFiles.has(name) && [".zip", ".replay"].includes(extname(name)); number++) {
      name = `${stem} (${String(number)})${extension}`;
    }
    if (importedFiles.has(name)) {
      errors.push(`Two files are named ${name}, and only the first is opened.`);
      continue;
    }
    try {
      importedFiles.set(name, new Uint8Array(await file.arrayBuffer()));
    } catch {
      errors.push(`${file.name} cannot be read. If it is a folder, zip it first.`);
    }
  }
  showLines("unreadable", errors);
  return importedFiles;
}

function showLines(topic: string, lines: string[]): void {
  if (lines.length > 0) {
    showNotification(topic, lines.join("\n"));
  } else {
    removeNotification(topic);
  }
}

/** Removes the " (1)" that a browser adds to the name of a second download. */
function stripDownloadSuffix(name: string): string {
  return name.replace(/(?<=.) ?\(\d+\)(?=\.\w+$)/, "");
}

/** Returns the kind of a data file and its path in the player's directory, or `undefined` for any other file. */
function classifyDataFile(originalName: string): { kind: FileKind; path: string } | undefined {
  const name = stripDownloadSuffix(originalName);
  const [stem] = splitExtension(name);
  if (extname(name) === ".progress") {
    return { kind: "progress", path: `progress/${stem}.progress` };
  }
  if (extname(name) === ".replay") {
    return { kind: "replay", path: `replays/${stem}.replay` };
  }
  const kind = USER_DATA_FILES.get(name.toLowerCase());
  return kind && { kind, path: name.toLowerCase() };
}

/** Returns the message of a `WasmCallError`, and rethrows any other error. */
function getCallErrorMessage(error: unknown): string {
  if (error instanceof WasmCallError) {
    return error.message;
  }
  throw error;
}

/** Stores a replay at `path`, or at a numbered path if a different file is there. Returns its path. */
function storeReplay(fs: VirtualFs, path: string, bytes: Bytes): string {
  if (fs.exists(path) && areBytesEqual(fs.read(path), bytes)) {
    return path;
  }
  const freePath = fs.findUnusedPath(...splitExtension(path));
  fs.write(freePath, bytes);
  return freePath;
}

function writeIncomingPack(fs: VirtualFs, name: string, bytes: Bytes): string {
  const path = `${INCOMING_DIRECTORY}/${stripDownloadSuffix(name)}`;
  fs.write(path, bytes);
  return path;
}

interface InstalledPack {
  title: string;
  main: string;
}

/** Returns `undefined` if the player declines to replace a mod of the same name. */
function installPack(wasm: WasmModule, name: string, bytes: Bytes): InstalledPack | undefined {
  const zip = writeIncomingPack(wasm.fs, name, bytes);
  let result = wasm.call("install", { zip, may_replace: false });
  if (result.kind === "conflict" && confirm(`You have ${result.old_title}. Replace it with ${result.new_title}?`)) {
    result = wasm.call("install", { zip, may_replace: true });
  }
  return result.kind === "installed" ? result : undefined;
}

/** Installs every pack that loads, and appends the errors of the others to `errors`. */
function installPacks(wasm: WasmModule, packs: ImportedFiles, errors: string[]): InstalledPack[] {
  const installed: InstalledPack[] = [];
  const failed: ImportedFiles = new Map();
  const messages: string[] = [];
  for (const [name, bytes] of packs) {
    try {
      const pack = installPack(wasm, name, bytes);
      installed.push(...(pack ? [pack] : []));
    } catch (error) {
      failed.set(name, bytes);
      messages.push(`Not installed: ${getCallErrorMessage(error).replaceAll(`${INCOMING_DIRECTORY}/`, "")}`);
    }
  }
  // Retry the failed packs, since one may require a mod that was installed after it.
  if (installed.length > 0 && failed.size > 0) {
    return [...installed, ...installPacks(wasm, failed, errors)];
  }
  errors.push(...messages);
  return installed;
}

/**
 * Writes `files` to the data directory, and moves the previous versions to `replaced/`. It then reloads the page,
 * because the game reads them only at startup.
 */
async function replaceUserDataFiles(game: Game, files: [string, Bytes][]): Promise<void> {
  const { fs } = game.wasm;
  await game.close();
  for (const [relativePath, bytes] of files) {
    const path = `${DATA_DIRECTORY}/${relativePath}`;
    if (fs.exists(path)) {
      fs.write(fs.findUnusedPath(...splitExtension(`${DATA_DIRECTORY}/replaced/${relativePath}`)), fs.read(path));
    }
    fs.write(path, bytes);
  }
  await game.storage.sync();
  saveNotifications(NOTIFICATION_TOPICS);
  location.reload();
}

/** Returns the name of the first script that is not a test and that no other script requires. */
function findMainScript(files: ImportedFiles): string | undefined {
  const scripts = [...files].filter(([name]) => isScript(name) && !/_test\.lua$/i.test(name));
  const required = new Set<string>();
  for (const [name, bytes] of scripts) {
    for (const [, module] of new TextDecoder().decode(bytes).matchAll(/require[ (]{0,9}["']([^"'\n]{1,200})/g)) {
      // A script may build on the built-in ruleset of its own name.
      if (module !== splitExtension(name)[0]) {
        required.add(module ?? "");
      }
    }
  }
  return (scripts.find(([name]) => !required.has(splitExtension(name)[0])) ?? scripts[0])?.[0];
}

/**
 * Imports `files` by type. Scripts become a new ruleset, together with any images and sounds. Images and sounds without
 * a script are passed to `addToRules`.
 */
export async function importFiles(
  game: Game,
  files: ImportedFiles,
  addToRules: (assets: ImportedFiles) => unknown,
): Promise<void> {
  const { wasm } = game;
  const { fs } = wasm;
  const errors: string[] = [];
  const modFiles: ImportedFiles = new Map();
  const packs: ImportedFiles = new Map();
  const userDataFiles: [string, Bytes][] = [];
  const replayPaths: string[] = [];
  for (const [name, bytes] of files) {
    const dataFile = classifyDataFile(name);
    if (dataFile) {
      try {
        wasm.call("validate_file", { kind: dataFile.kind, name }, bytes);
      } catch (error) {
        errors.push(`Not imported: ${getCallErrorMessage(error)}`);
        continue;
      }
      if (dataFile.kind === "replay") {
        replayPaths.push(storeReplay(fs, `${DATA_DIRECTORY}/${dataFile.path}`, bytes));
      } else {
        userDataFiles.push([dataFile.path, bytes]);
      }
    } else if (isScript(name) || isAsset(name)) {
      modFiles.set(name, bytes);
    } else if (extname(name) === ".zip") {
      packs.set(name, bytes);
    } else {
      const kinds = ".lua, .png, .wav, .ogg, .zip, .replay and .progress files";
      errors.push(`${name} cannot be opened: luamino takes ${kinds}, ${[...USER_DATA_FILES.keys()].join(", ")}.`);
    }
  }

  // The game installs a single pack itself, with its own dialog.
  const singlePack = files.size === 1 ? [...packs][0] : undefined;
  const installed = singlePack ? [] : installPacks(wasm, packs, errors);
  let rulesetPath = installed.at(-1)?.main;
  const main = findMainScript(modFiles);
  if (main !== undefined) {
    const directory = fs.findUnusedPath(`${RULES_DIRECTORY}/${splitExtension(main)[0]}`);
    modFiles.forEach((bytes, name) => {
      fs.write(`${directory}/${name}`, bytes);
    });
    rulesetPath = `${directory}/${main}`;
  } else if (modFiles.size > 0) {
    await addToRules(modFiles);
  }

  const summary = installed.length > 0 ? [`Installed ${installed.map(({ title }) => title).join(", ")}.`] : [];
  if (replayPaths.length > 0 && files.size > 1) {
    summary.push(`Added ${String(replayPaths.length)} ${replayPaths.length === 1 ? "replay" : "replays"}.`);
  }
  showLines("imported", summary);
  showLines("import-errors", errors);
  void game.storage.sync();

  const openedPath = singlePack ? writeIncomingPack(fs, ...singlePack) : (rulesetPath ?? replayPaths.at(-1));
  const names = userDataFiles.map(([path]) => path).join(", ");
  if (userDataFiles.length > 0 && confirm(`Use this ${names}? What you have now is set aside, under Files.`)) {
    if (rulesetPath !== undefined) {
      setStoredValue("ruleset", rulesetPath);
    }
    await replaceUserDataFiles(game, userDataFiles);
  } else if (openedPath !== undefined) {
    game.focus();
    game.sendInput({ kind: "open", path: openedPath });
  }
}
