// Keeps the browser's full-screen state and the game's setting in sync.

import type { Input } from "./messages.ts";
import type { WasmModule } from "./wasm-module.ts";

/** Handles the game's full-screen commands for `stage`. Returns a function that toggles full screen. */
export function connectFullScreen(wasm: WasmModule, stage: HTMLElement, send: (input: Input) => void): () => void {
  const reportState = (): void => {
    send({ kind: "full_screen", is_full: document.fullscreenElement !== null });
  };
  const setFullScreen = async (isEnabled: boolean): Promise<void> => {
    await (isEnabled ? stage.requestFullscreen() : document.exitFullscreen());
  };
  wasm.on("full_screen", ({ is_wanted }) => void setFullScreen(is_wanted).catch(reportState));
  document.addEventListener("fullscreenchange", reportState);
  return () => void setFullScreen(document.fullscreenElement === null).catch(reportState);
}
