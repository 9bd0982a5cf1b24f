// Keyboard input. The listeners are on the canvas, so typing in the editor does not reach the game.

import type { Input, Status } from "./messages.ts";

/** The keys for reload, full screen and the developer tools, which are left to the browser. */
const BROWSER_KEYS = ["F5", "F11", "F12"];

function isGameKey(event: KeyboardEvent, status: Status | undefined): boolean {
  if (event.metaKey || BROWSER_KEYS.includes(event.key)) {
    return false;
  }
  if (event.key === "Tab") {
    return status?.uses_tab ?? false;
  }
  const isShortcut = event.ctrlKey && !event.getModifierState("AltGraph") && !["Control", "v"].includes(event.key);
  return !isShortcut || (status?.uses_ctrl ?? false);
}

/**
 * Returns the key's name in the current layout. For a shifted symbol the browser does not report the unshifted one, so
 * this returns "" and the game uses the physical key code.
 */
function getLogicalKey(event: KeyboardEvent): string {
  return event.shiftKey && /^[^\p{L} ]$/u.test(event.key) ? "" : event.key;
}

export function connectKeyboard(
  canvas: HTMLElement,
  send: (input: Input) => void,
  getStatus: () => Status | undefined,
): void {
  const heldCodes = new Set<string>();
  const releaseKey = (code: string): void => {
    if (heldCodes.delete(code)) {
      send({ kind: "release", code });
    }
  };
  canvas.addEventListener("keydown", (event) => {
    if (!isGameKey(event, getStatus())) {
      return;
    }
    event.preventDefault();
    heldCodes.add(event.code);
    send({ kind: event.repeat ? "repeat" : "press", code: event.code, meaning: getLogicalKey(event) });
    if (/^.$/u.test(event.key) && (!event.ctrlKey || event.getModifierState("AltGraph"))) {
      send({ kind: "text", text: event.key });
    }
  });
  canvas.addEventListener("keyup", (event) => {
    releaseKey(event.code);
  });
  canvas.addEventListener("blur", () => {
    heldCodes.forEach(releaseKey);
  });
}
