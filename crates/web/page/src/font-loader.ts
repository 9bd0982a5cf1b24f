// Downloads the fallback font, `glyphs.bin`, when the game first needs a character that the built-in font lacks.

import { ERROR_TOPIC, getErrorMessage, showNotification } from "./notifications.ts";
import { fetchBytes } from "./paths.ts";
import type { WasmModule } from "./wasm-module.ts";

export function connectFontLoader(wasm: WasmModule): void {
  let fontRequest: Promise<unknown> | undefined;
  wasm.on("fetch_glyphs", () => {
    fontRequest ??= fetchBytes("glyphs.bin").then(
      (font) => wasm.call("glyphs", {}, font),
      (error: unknown) => {
        showNotification(ERROR_TOPIC, `Some letters cannot be shown: ${getErrorMessage(error)}.`);
      },
    );
  });
}
