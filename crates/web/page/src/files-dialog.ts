// The Files dialog, which lists the player's data directory for download and deletion.

import { createButton, createElement, downloadFile, getElement, onClick } from "./dom.ts";
import type { Game } from "./game.ts";
import { basename, DATA_DIRECTORY, extname, RULES_DIRECTORY, splitExtension } from "./paths.ts";

function createRow(name: string, size: number, ...actions: [string, () => void][]): HTMLElement {
  const buttons = actions.map(([label, action]) =>
    Object.assign(createButton(label, action), { ariaLabel: `${label} ${name}` }),
  );
  return createElement(
    "li",
    {},
    createElement("span", {}, name),
    createElement("small", {}, `${String(Math.ceil(size / 1000))} kB`),
    ...buttons,
  );
}

function createSection(title: string, rows: HTMLElement[]): HTMLElement[] {
  return rows.length === 0 ? [] : [createElement("h3", {}, title), createElement("ul", {}, ...rows)];
}

/** Returns whether the file at `path` may be deleted. If it may not, the dialog shows the reason. */
async function checkDeletable(game: Game, path: string): Promise<boolean> {
  let error = "";
  if (extname(path) === ".replay") {
    // Another tab may have marked the replay as kept since the list was rendered.
    await game.storage.sync();
    if (await game.isRecording(path)) {
      error = `${basename(path)} cannot be deleted: its game is open in a tab.`;
    } else if (game.wasm.fs.exists(`${splitExtension(path)[0]}.keep`)) {
      error = `${basename(path)} cannot be deleted: it is kept. Stop keeping it in the Replays menu first.`;
    }
  }
  showError(error);
  return error === "";
}

function showError(text: string): void {
  getElement("file-error", HTMLElement).textContent = text;
}

function renderFileList(game: Game): void {
  const { wasm } = game;
  const { fs } = wasm;
  const deleteFile = async (path: string): Promise<void> => {
    // The confirmation can stay open indefinitely, so repeat the check after it.
    const isConfirmed = (await checkDeletable(game, path)) && confirm(`Delete ${basename(path)} for good?`);
    if (isConfirmed && (await checkDeletable(game, path))) {
      fs.remove(path);
      if (extname(path) === ".replay") {
        fs.remove(`${splitExtension(path)[0]}.resume`);
      }
      if (game.status?.ruleset.startsWith(`${path}/`)) {
        void game.close().then(() => {
          location.reload();
        });
      }
      renderFileList(game);
      getElement("open-files", HTMLElement).focus();
    }
  };
  const createDeleteAction = (path: string): [string, () => void] => ["Delete", () => void deleteFile(path)];
  const modSizes = new Map<string, number>();
  const [replayRows, otherRows]: [HTMLElement[], HTMLElement[]] = [[], []];
  const newestFirst = [...fs.listFiles(DATA_DIRECTORY)].sort(
    ([, first], [, second]) => second.modified - first.modified,
  );
  for (const [relativePath, { size }] of newestFirst) {
    const path = `${DATA_DIRECTORY}/${relativePath}`;
    const modName = /^rules\/([^/]+)\//.exec(relativePath)?.[1];
    const handleDownload = (): void => {
      downloadFile(basename(path), fs.read(path));
    };
    if (modName !== undefined) {
      modSizes.set(modName, (modSizes.get(modName) ?? 0) + size);
    } else if (extname(relativePath) === ".replay") {
      replayRows.push(createRow(basename(path), size, ["Download", handleDownload], createDeleteAction(path)));
    } else if (size > 0 && !relativePath.startsWith("locations/")) {
      otherRows.push(createRow(relativePath, size, ["Download", handleDownload], createDeleteAction(path)));
    }
  }
  const modRows = [...modSizes].map(([name, size]) => {
    const directory = `${RULES_DIRECTORY}/${name}`;
    const handleDownload = (): void => {
      downloadFile(`${name}.zip`, wasm.callForBytes("pack", { folder: directory }));
    };
    return createRow(name, size, ["Download", handleDownload], createDeleteAction(directory));
  });
  getElement("file-list", HTMLElement).replaceChildren(
    ...createSection("Your rulesets", modRows),
    ...createSection("Settings, scores and progress", otherRows),
    ...createSection("Replays", replayRows),
  );
}

export function setUpFilesDialog(game: Game): void {
  onClick("files", async () => {
    getElement("folder", HTMLDialogElement).showModal();
    showError("");
    await game.storage.sync();
    renderFileList(game);
  });
}
