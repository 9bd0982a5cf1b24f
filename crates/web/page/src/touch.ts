// On-screen touch controls, with one button for each action of the ruleset.

import { createElement, getElement } from "./dom.ts";
import type { Input, TouchButton } from "./messages.ts";

/** The labels of the movement actions, whose buttons are on the left. All other actions are on the right. */
const MOVEMENT_LABELS: Record<string, string | undefined> = { left: "←", right: "→", soft_drop: "↓" };
const MENU_BUTTON: TouchButton = { label: "Menu (Esc)", builtin: "menu", key: "escape" };

export class TouchControls {
  private renderedJson = "";
  /** The pressed buttons, by pointer ID. */
  private readonly pressedButtons = new Map<number, HTMLElement>();

  constructor(
    private readonly canvas: HTMLElement,
    private readonly send: (input: Input) => void,
  ) {
    for (const id of ["left-hand", "right-hand"]) {
      const buttonGroup = getElement(id, HTMLElement);
      buttonGroup.onpointerdown = (event) => {
        // Keep the focus on the canvas, because losing it pauses the game.
        event.preventDefault();
        canvas.focus();
        buttonGroup.setPointerCapture(event.pointerId);
        this.setPressedButton(event.pointerId, (event.target as Element).closest("button"));
      };
      buttonGroup.onpointermove = (event) => {
        // A touch may slide between movement buttons, but must not slide onto hard drop.
        const hoveredButton = document.elementFromPoint(event.clientX, event.clientY)?.closest("button");
        if (
          this.pressedButtons.has(event.pointerId) &&
          hoveredButton?.parentElement?.id === "left-hand" &&
          hoveredButton.className in MOVEMENT_LABELS
        ) {
          this.setPressedButton(event.pointerId, hoveredButton);
        }
      };
      buttonGroup.onlostpointercapture = (event) => {
        this.setPressedButton(event.pointerId, null);
      };
      buttonGroup.onmousedown = buttonGroup.oncontextmenu = () => false;
    }
  }

  renderButtons(buttons: TouchButton[]): void {
    const json = JSON.stringify(buttons);
    if (json === this.renderedJson) {
      return;
    }
    this.renderedJson = json;
    const isLeft = ({ builtin }: TouchButton): boolean => builtin !== null && builtin in MOVEMENT_LABELS;
    getElement("left-hand", HTMLElement).replaceChildren(
      ...[MENU_BUTTON, ...buttons.filter(isLeft)].map(this.createTouchButton),
    );
    getElement("right-hand", HTMLElement).replaceChildren(
      ...buttons.filter((button) => !isLeft(button)).map(this.createTouchButton),
    );
  }

  private readonly createTouchButton = ({ label, builtin, key }: TouchButton): HTMLElement => {
    const element = createElement(
      "button",
      { type: "button", ariaLabel: label, value: key, className: builtin ?? "" },
      MOVEMENT_LABELS[builtin ?? ""] ?? label,
    );
    // A click from a keyboard or a screen reader has no pointer events, and its `detail` is 0.
    element.onclick = (event) => {
      if (event.detail === 0) {
        this.canvas.focus();
        this.setPressedButton(0, element);
        this.setPressedButton(0, null);
      }
    };
    return element;
  };

  private setPressedButton(pointerId: number, nextButton: HTMLButtonElement | null): void {
    const previousButton = this.pressedButtons.get(pointerId);
    const code = `finger ${String(pointerId)}`;
    if (previousButton && previousButton !== nextButton) {
      this.pressedButtons.delete(pointerId);
      previousButton.removeAttribute("data-down");
      this.send({ kind: "release", code });
    }
    if (nextButton && previousButton !== nextButton) {
      this.pressedButtons.set(pointerId, nextButton);
      nextButton.setAttribute("data-down", "");
      this.send({ kind: "touch", code, key: nextButton.value });
    }
  }
}
