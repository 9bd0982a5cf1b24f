// The page's entry point: loads the WebAssembly module and the stored files, starts the game, and sets up the UI.

import { createButton, createElement, getElement, onClick, onFilesPicked } from "./dom.ts";
import { importFiles, readImportedFiles } from "./file-import.ts";
import { setUpFilesDialog } from "./files-dialog.ts";
import { Game } from "./game.ts";
import { getBaseUrl, loadDefaultTarget, parseUrlTarget } from "./launch-target.ts";
import { setStoredValue } from "./local-storage.ts";
import type { Manifest } from "./manifest.ts";
import { ERROR_TOPIC, getErrorMessage, restoreNotifications, showNotification } from "./notifications.ts";
import { fetchBytes, RULES_DIRECTORY } from "./paths.ts";
import { setUpShareDialog } from "./share-dialog.ts";
import { Sidebar } from "./sidebar.ts";
import { selectNamespace } from "./site.ts";
import { WasmCallError, WasmModule } from "./wasm-module.ts";

function reloadPage(): void {
  location.reload();
}

function reportError(error: unknown): void {
  if (error instanceof WasmCallError) {
    // The modal Files dialog would cover the notification.
    getElement("folder", HTMLDialogElement).close();
    showNotification(ERROR_TOPIC, error.message);
  } else {
    showNotification(
      ERROR_TOPIC,
      `Something has gone wrong in luamino: ${getErrorMessage(error)}.`,
      createButton("Reload", reloadPage),
    );
  }
}

/**
 * Starts the URL's target, or else the default one, or else the built-in default. Returns whether it is a share link.
 */
async function startGame(game: Game, manifest: Manifest): Promise<boolean> {
  const urlTarget = parseUrlTarget();
  const defaultTarget = await loadDefaultTarget(manifest, game.wasm.fs);
  for (const target of urlTarget ? [urlTarget, defaultTarget] : [defaultTarget]) {
    try {
      await game.start(target);
      return target.kind === "link";
    } catch (error) {
      reportError(error);
    }
  }
  await game.start({ kind: "ruleset", ruleset: "", options: {} });
  return false;
}

/** Keeps the page title, the screen-reader text and the last-played ruleset up to date. */
function trackStatus(game: Game, isSharedLink: boolean): void {
  let previousRuleset = "";
  const handleStatus = (): void => {
    if (!game.status) {
      return;
    }
    const { title, speech, ruleset, is_carried } = game.status;
    document.title = `${title} – luamino`;
    getElement("speech", HTMLElement).textContent = speech;
    const isUserRuleset = ruleset.startsWith(`${RULES_DIRECTORY}/`);
    if (ruleset !== previousRuleset && !is_carried && (isUserRuleset || !isSharedLink)) {
      setStoredValue("ruleset", ruleset);
      // Remove the link from the URL, so that a reload opens the user's copy.
      if (isSharedLink) {
        history.replaceState(null, "", getBaseUrl());
      }
    }
    previousRuleset = ruleset;
  };
  game.wasm.on("status", handleStatus);
  handleStatus();
}

function showSharedLinkNotification(game: Game, sidebar: Sidebar): void {
  const keepButton = createButton("Keep these rules", async () => {
    setStoredValue("ruleset", game.wasm.call("edited", { main: sidebar.getEditablePath() }));
    await game.close();
    location.assign(getBaseUrl());
  });
  const sourceButton = createButton("See the source", async () => {
    (await sidebar.open()).focus();
  });
  const homeLink = createElement("a", { href: getBaseUrl() }, "Your own games");
  showNotification(
    "visit",
    "This is a shared link. Games in this tab are not kept.",
    sourceButton,
    keepButton,
    homeLink,
  );
}

function setUpFileImport(game: Game, sidebar: Sidebar): void {
  const handleFiles = async (files: File[]): Promise<void> => {
    getElement("folder", HTMLDialogElement).close();
    await importFiles(game, await readImportedFiles(files), async (assets) => {
      (await sidebar.open()).addFiles(assets);
    });
  };
  onFilesPicked("open-files", "", handleFiles);
  addEventListener("dragover", (event) => {
    event.preventDefault();
  });
  addEventListener("drop", (event) => {
    if (event.dataTransfer?.files.length) {
      event.preventDefault();
      void handleFiles([...event.dataTransfer.files]);
    }
  });
}

function setUpQuitDialog(game: Game): void {
  game.wasm.on("quit", () => {
    // Defer closing until the frame that issued the command has ended.
    setTimeout(() => {
      void game.close();
      getElement("farewell", HTMLDialogElement).showModal();
    });
  });
  getElement("farewell", HTMLDialogElement).onclose = () => void game.storage.sync().then(reloadPage);
}

async function main(): Promise<void> {
  const [wasm, manifest] = await Promise.all([
    WasmModule.load("page.wasm", console.log),
    fetchBytes("luamino-site.json").then((bytes) => JSON.parse(new TextDecoder().decode(bytes)) as Manifest),
  ]);
  selectNamespace(manifest);
  const game = new Game(wasm);
  const sidebar = new Sidebar(game, location.hash === "" && !manifest.opening);
  await game.storage.open();
  const isSharedLink = await startGame(game, manifest);
  performance.mark("first frame");

  restoreNotifications();
  trackStatus(game, isSharedLink);
  if (isSharedLink) {
    showSharedLinkNotification(game, sidebar);
  }
  setUpShareDialog(game, () => sidebar.getEditablePath());
  setUpFilesDialog(game);
  setUpQuitDialog(game);
  setUpFileImport(game, sidebar);
  getElement("full-screen", HTMLElement).hidden = !document.fullscreenEnabled;
  onClick("full-screen", () => {
    game.toggleFullScreen();
    game.focus();
  });
  // Refocus the game. If the dialog's button kept the focus, the next hard drop (Space) would reopen the dialog.
  for (const id of ["sharing", "folder"]) {
    getElement(id, HTMLDialogElement).onclose = () => {
      game.focus();
    };
  }
  addEventListener("hashchange", reloadPage);
  // Confirm before leaving a room, because a reloaded page cannot reclaim its seat.
  addEventListener("beforeunload", (event) => {
    if (game.status?.is_fixed) {
      event.preventDefault();
    }
  });
  document.body.classList.remove("loading");

  // Without a service worker the page still works, but not offline.
  if ("serviceWorker" in navigator) {
    await navigator.serviceWorker.register("offline.js").catch(console.log);
  }
}

addEventListener("error", (event) => {
  if (event.error) {
    reportError(event.error);
  }
});
addEventListener("unhandledrejection", (event) => {
  reportError(event.reason);
});
void main();
