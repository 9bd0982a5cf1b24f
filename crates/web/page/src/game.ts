// The game loop. It drives the page's WebAssembly module once per frame, tracks focus and visibility, and connects the
// module to input devices, audio, sockets and storage.

import { AudioOutput } from "./audio.ts";
import { connectBotWorker } from "./bot-worker.ts";
import { Canvas } from "./canvas.ts";
import { connectClipboard } from "./clipboard.ts";
import { getElement } from "./dom.ts";
import { connectFontLoader } from "./font-loader.ts";
import { connectFullScreen } from "./fullscreen.ts";
import { GamepadPoller } from "./gamepads.ts";
import { connectKeyboard } from "./keyboard.ts";
import type { Input, LaunchTarget, Screen, Status } from "./messages.ts";
import { ReplayLocks } from "./replay-locks.ts";
import { connectSockets } from "./sockets.ts";
import { StorageSync } from "./storage-sync.ts";
import { TouchControls } from "./touch.ts";
import type { Bytes } from "./virtual-fs.ts";
import { WasmCallError, type WasmModule } from "./wasm-module.ts";
import { WorkerClient } from "./workers/worker-client.ts";

/** A gap between frames that is longer than this pauses the game. */
const STALL_THRESHOLD_MS = 1000;
/** The interval between checks for unsaved files and for other tabs' replay locks. */
const POLL_INTERVAL_MS = 400;
const HIDDEN_TICK_INTERVAL_MS = 30;

/** Merges two versions of `scores.json`. Returns `undefined` if either does not parse. */
function mergeScores(wasm: WasmModule, first: Bytes, second: Bytes): Bytes | undefined {
  const concatenated = new Uint8Array(first.length + second.length);
  concatenated.set(first);
  concatenated.set(second, first.length);
  try {
    return wasm.callForBytes("merge_scores", { first_length: first.length }, concatenated);
  } catch (error) {
    if (error instanceof WasmCallError) {
      return undefined;
    }
    throw error;
  }
}

export class Game {
  readonly storage: StorageSync;
  readonly toggleFullScreen: () => void;
  status: Status | undefined;
  /** Called when the tab is hidden or the game is closed, before the final save. */
  onLeave: () => void = () => undefined;

  private readonly element = getElement("game", HTMLCanvasElement);
  private readonly replayLocks = new ReplayLocks();
  private readonly canvas: Canvas;
  private readonly gamepads: GamepadPoller;
  private readonly audio: AudioOutput;
  private readonly prepareWorker: () => void;
  private isRunning = false;
  private startTime = 0;
  private now = 0;
  private lastFrameEnd = Infinity;
  private timerWorker: WorkerClient | undefined;

  constructor(readonly wasm: WasmModule) {
    this.storage = new StorageSync(wasm.fs, {
      runIoJobs: () => wasm.call("chores", {}),
      isRecording: (path) => this.replayLocks.isHeld(path),
      mergeVersions: (path, first, second) => (path === "scores.json" ? mergeScores(wasm, first, second) : undefined),
    });
    this.canvas = new Canvas(this.element, wasm, this.sendInput);
    this.gamepads = new GamepadPoller(wasm);
    this.audio = new AudioOutput(wasm);
    this.prepareWorker = connectBotWorker(wasm);
    this.toggleFullScreen = connectFullScreen(wasm, getElement("stage", HTMLElement), this.sendInput);
    connectClipboard(wasm, this.sendInput);
    connectFontLoader(wasm);
    connectSockets(wasm);
    connectKeyboard(this.element, this.sendInput, () => this.status);

    const touch = new TouchControls(this.element, this.sendInput);
    wasm.on("status", (status) => {
      this.status = status;
      this.replayLocks.setHeldPaths(status.claims);
      touch.renderButtons(status.buttons);
    });
    wasm.on("print", ({ text }) => {
      console.log(text);
    });
    this.element.addEventListener("focus", this.reportFocus);
    this.element.addEventListener("blur", this.reportFocus);
    document.addEventListener("visibilitychange", this.handleVisibilityChange);
    addEventListener("pagehide", this.saveBeforeUnload);
  }

  readonly sendInput = (input: Input): void => {
    if (this.isRunning) {
      this.wasm.call("input", { input });
    }
  };

  focus(): void {
    this.element.focus();
  }

  /** Opens `target` and starts the game loop. Throws a `WasmCallError` if `target` cannot be opened. */
  async start(target: LaunchTarget): Promise<void> {
    await this.reportOtherTabsLocks();
    this.wasm.call("start", { opening: target, locale: navigator.language });
    this.isRunning = true;
    this.startTime = performance.now();
    this.focus();
    this.runFrame(this.startTime);
    this.handleVisibilityChange();
    setTimeout(this.prepareWorker);
    setInterval(() => {
      void this.reportOtherTabsLocks();
      if (this.storage.needsSync()) {
        void this.storage.sync();
      }
    }, POLL_INTERVAL_MS);
  }

  /** Stops the game, and resolves once its files are stored. */
  async close(): Promise<void> {
    this.onLeave();
    this.isRunning = false;
    this.wasm.call("close", {});
    this.replayLocks.setHeldPaths([]);
    await this.storage.sync();
  }

  /** Draws the current state without waiting for the next animation frame. */
  redraw(): void {
    this.advance(performance.now(), this.canvas.getScreen());
  }

  /** Whether this tab or another is recording a game in the replay at `path`. */
  async isRecording(path: string): Promise<boolean> {
    return this.replayLocks.isHeld(path) || (await this.replayLocks.listHeldByOtherTabs()).includes(path);
  }

  private async reportOtherTabsLocks(): Promise<void> {
    this.wasm.call("claimed", { paths: await this.replayLocks.listHeldByOtherTabs() });
  }

  private readonly runFrame = (time: number): void => {
    if (!this.isRunning) {
      return;
    }
    if (performance.now() - this.lastFrameEnd > STALL_THRESHOLD_MS) {
      this.pause();
      this.reportFocus();
    }
    this.gamepads.poll(this.now);
    this.advance(time, this.canvas.getScreen());
    this.audio.queueSamples();
    this.lastFrameEnd = performance.now();
    requestAnimationFrame(this.runFrame);
  };

  private advance(time: number, screen: Screen | null): void {
    this.now = Math.max(this.now, time - this.startTime);
    if (this.isRunning) {
      this.wasm.call("turn", { now: this.now, screen });
    }
    if (this.status?.has_chores) {
      void this.storage.sync();
    }
  }

  /** Pauses by simulating a loss of focus, which the app ignores unless it had focus. A network match continues. */
  private pause(): void {
    this.sendInput({ kind: "focus", has_focus: true });
    this.sendInput({ kind: "focus", has_focus: false });
  }

  private readonly reportFocus = (): void => {
    this.sendInput({ kind: "focus", has_focus: document.hasFocus() && document.activeElement === this.element });
  };

  private readonly saveBeforeUnload = (): void => {
    this.pause();
    this.onLeave();
    this.storage.flush();
  };

  private readonly handleVisibilityChange = (): void => {
    this.timerWorker?.terminate();
    if (!document.hidden) {
      this.reportFocus();
      return;
    }
    this.saveBeforeUnload();
    // A hidden tab gets no animation frames and its timers are throttled, so a worker's timer drives a network match.
    if (this.status?.is_fixed) {
      this.timerWorker = new WorkerClient(() => {
        this.advance(performance.now(), null);
      });
      this.timerWorker.postRequest({ kind: "tick", milliseconds: HIDDEN_TICK_INTERVAL_MS });
    }
  };
}
