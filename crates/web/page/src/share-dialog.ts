// The Share dialog, which creates links to the rules or the replay, and downloads them as files.

import { copyText } from "./clipboard.ts";
import { downloadFile, getElement, onClick } from "./dom.ts";
import type { Game } from "./game.ts";
import { getBaseUrl } from "./launch-target.ts";
import { formatOptions } from "./options.ts";
import { basename, dirname } from "./paths.ts";
import { WasmCallError } from "./wasm-module.ts";

/** Sets up the dialog. `getEditablePath` saves pending edits and returns the path of the current ruleset. */
export function setUpShareDialog(game: Game, getEditablePath: () => string): void {
  const { wasm } = game;
  const linkInput = getElement("link", HTMLInputElement);
  const statusText = getElement("link-about", HTMLElement);

  const withErrorDisplay = (action: () => void) => () => {
    try {
      action();
    } catch (error) {
      if (!(error instanceof WasmCallError)) {
        throw error;
      }
      statusText.textContent = error.message;
    }
  };
  const showLink = (request: "link_rules" | "link_replay", description: string, tooLargeMessage: string): void => {
    const row = getElement("link-row", HTMLElement);
    row.hidden = true;
    const text = wasm.call(request, {});
    row.hidden = text === null;
    linkInput.value = text === null ? "" : `${getBaseUrl()}#${text}`;
    statusText.textContent =
      text === null
        ? tooLargeMessage
        : `${description} It has ${linkInput.value.length.toLocaleString("en")} characters, and no server stores any of it.`;
    linkInput.select();
  };
  const showRulesLink = withErrorDisplay(() => {
    showLink(
      "link_rules",
      "The link holds these rules and their options.",
      "These rules are too large for a link. Download the pack, and send that: it can be dropped on this page or on the desktop's window.",
    );
    const options = Object.entries(linkInput.value === "" ? wasm.call("get_options", { main: getEditablePath() }) : {});
    if (options.length > 0) {
      statusText.append(` A pack holds no options, so send these with it: ${formatOptions(options)}.`);
    }
    const missingAssets = wasm.call("find_missing_assets", {});
    if (missingAssets.length > 0) {
      statusText.append(` These files are not in this browser, so they are left out: ${missingAssets.join(", ")}.`);
    }
    if (game.status?.faults.length) {
      statusText.append(" The rules have an error, which will be shared with them.");
    }
  });

  onClick("share", () => {
    getEditablePath();
    getElement("sharing", HTMLDialogElement).showModal();
    showRulesLink();
  });
  onClick("link-rules", showRulesLink);
  onClick(
    "link-replay",
    withErrorDisplay(() => {
      showLink(
        "link_replay",
        "The link holds this game's replay, which plays without a mod's images and sounds.",
        "This replay is too long for a link. Download it, and send the file.",
      );
    }),
  );
  onClick("copy-link", async () => {
    linkInput.select();
    statusText.textContent = (await copyText(linkInput.value))
      ? "Copied."
      : "The link is selected: copy it from there.";
  });
  onClick(
    "download-pack",
    withErrorDisplay(() => {
      const directory = dirname(getEditablePath());
      downloadFile(`${basename(directory)}.zip`, wasm.callForBytes("pack", { folder: directory }));
    }),
  );
  onClick(
    "download-replay",
    withErrorDisplay(() => {
      const path = wasm.call("replay", {});
      downloadFile(basename(path), wasm.fs.read(path));
    }),
  );
}
