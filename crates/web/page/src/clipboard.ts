// Clipboard access, with a prompt as the fallback where the browser denies it.

import { touchScreenQuery } from "./canvas.ts";
import type { Input } from "./messages.ts";
import type { WasmModule } from "./wasm-module.ts";

/** Writes `text` to the clipboard. Returns false if the browser denies that, as it does on plain HTTP. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

async function readClipboardText(): Promise<string> {
  const promptForText = (): string => prompt("Type or paste the text:") ?? "";
  try {
    // On a touch screen, the prompt is also the way to open the on-screen keyboard.
    return touchScreenQuery.matches ? promptForText() : await navigator.clipboard.readText();
  } catch {
    return promptForText();
  }
}

export function connectClipboard(wasm: WasmModule, send: (input: Input) => void): void {
  wasm.on("copy", ({ text }) => {
    void copyText(text).then((isCopied) => isCopied || prompt("Copy this:", text));
  });
  wasm.on("paste", () => {
    void readClipboardText().then((text) => {
      send({ kind: "text", text });
    });
  });
}
