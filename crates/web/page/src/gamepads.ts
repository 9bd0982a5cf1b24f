// Polls the Gamepad API, which has no input events, and reports each change of state to the game.

import type { GamepadState } from "./messages.ts";
import type { WasmModule } from "./wasm-module.ts";

function listGamepads(): (Gamepad | null)[] {
  try {
    return navigator.getGamepads();
  } catch {
    // Some browsers deny gamepad access on plain HTTP or in an iframe.
    return [];
  }
}

export class GamepadPoller {
  private readonly reportedStates: string[] = [];

  constructor(private readonly wasm: WasmModule) {}

  poll(now: number): void {
    const gamepads = listGamepads();
    for (let index = 0; index < Math.max(gamepads.length, this.reportedStates.length); index++) {
      const gamepad = gamepads[index] ?? null;
      const gamepadState: GamepadState | null = gamepad && {
        id: gamepad.id,
        is_standard: gamepad.mapping === "standard",
        buttons: gamepad.buttons.map(({ value }) => value),
        axes: [...gamepad.axes],
      };
      const serializedState = JSON.stringify(gamepadState);
      if (serializedState !== (this.reportedStates[index] ?? "null")) {
        this.reportedStates[index] = serializedState;
        this.wasm.call("pad", { index, pad: gamepadState, now });
      }
    }
  }
}
