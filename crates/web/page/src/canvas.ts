// The game's canvas: measures it in device pixels, displays frames, and forwards mouse and touch input.

import type { Input, Point, Screen } from "./messages.ts";
import type { WasmModule } from "./wasm-module.ts";

/** The pixel count of a 4K display. A higher resolution would lower the frame rate with no visible gain. */
const MAX_PIXELS = 3840 * 2160;
/** The wheel or touch distance, in CSS pixels, that scrolls a menu by one row. */
const PIXELS_PER_SCROLL_ROW = 40;
/** A touch that moves fewer CSS pixels than this is a tap. */
const TAP_THRESHOLD_PIXELS = 12;

export const touchScreenQuery = matchMedia("(pointer: coarse)");

export class Canvas {
  private size = { width: 0, height: 0 };

  constructor(
    private readonly canvas: HTMLCanvasElement,
    wasm: WasmModule,
    private readonly send: (input: Input) => void,
  ) {
    const context = canvas.getContext("2d", { alpha: false });
    wasm.on("show", ({ pixels, width, height }) => {
      if (canvas.width !== width || canvas.height !== height) {
        Object.assign(canvas, { width, height });
      }
      context?.putImageData(new ImageData(wasm.viewMemory(pixels, 4 * width * height), width, height), 0, 0);
    });
    this.size = canvas.getBoundingClientRect();
    new ResizeObserver(() => (this.size = canvas.getBoundingClientRect())).observe(canvas);
    this.addPointerListeners();
  }

  /** Returns the size at which to render, or null if the canvas has no area. */
  getScreen(): Screen | null {
    const { width, height } = this.size;
    if (width < 1 || height < 1) {
      return null;
    }
    const density = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (width * height)));
    return {
      width: Math.ceil(width * density),
      height: Math.ceil(height * density),
      density,
      has_keyboard: !touchScreenQuery.matches,
    };
  }

  private toCanvasPoint(event: PointerEvent): Point {
    const { width, height } = this.canvas;
    return [(event.offsetX * width) / this.size.width, (event.offsetY * height) / this.size.height];
  }

  private addPointerListeners(): void {
    let pendingRows = 0;
    const scroll = (pixels: number): void => {
      pendingRows += pixels / PIXELS_PER_SCROLL_ROW;
      const rows = Math.trunc(pendingRows);
      pendingRows -= rows;
      if (rows !== 0) {
        this.send({ kind: "scroll", rows });
      }
    };
    // A touch clicks on release, because until then it may become a scroll.
    let touch: { down: PointerEvent; y: number; isTap: boolean } | undefined;
    this.canvas.onpointerdown = (event) => {
      this.canvas.focus();
      if (event.pointerType === "touch") {
        touch = { down: event, y: event.clientY, isTap: true };
      } else if (event.button === 0) {
        this.send({ kind: "click", at: this.toCanvasPoint(event) });
      }
    };
    this.canvas.onpointermove = (event) => {
      if (touch && event.pointerType === "touch") {
        const distance = Math.hypot(event.clientX - touch.down.clientX, event.clientY - touch.down.clientY);
        touch.isTap &&= distance < TAP_THRESHOLD_PIXELS;
        scroll(touch.y - event.clientY);
        touch.y = event.clientY;
      }
      this.send({ kind: event.buttons & 1 ? "drag" : "point", at: this.toCanvasPoint(event) });
    };
    this.canvas.onpointerup = (event) => {
      if (touch?.isTap) {
        this.send({ kind: "click", at: this.toCanvasPoint(event) });
      }
      touch = undefined;
    };
    const handleWheel = (event: WheelEvent): void => {
      // Ctrl+wheel is the browser's zoom.
      if (!event.ctrlKey) {
        event.preventDefault();
        scroll(event.deltaMode === event.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * PIXELS_PER_SCROLL_ROW);
      }
    };
    this.canvas.addEventListener("wheel", handleWheel, { passive: false });
  }
}
