// The one-line example edits that are shown on a first visit. Each is valid in any ruleset.

import { createElement, getElement } from "./dom.ts";

const EXAMPLE_EDITS: [string, string][] = [
  ["See three pieces ahead", "rules.previews = 3"],
  ["Add a plus", 'rules.pieces.Plus = { color = "#ff8800", shape = { ".#.", "###", ".#." } }'],
  ["Fall faster", "rules.fall_delay = 10"],
  ["Cheer each clear", 'rules:on("clear", function(game) game:say("Nice!") end)'],
];

export function renderExampleEdits(applyLine: (line: string) => unknown): void {
  const createItem = ([title, line]: [string, string]): HTMLElement => {
    const onclick = (): unknown => applyLine(line);
    return createElement(
      "li",
      {},
      createElement(
        "button",
        { type: "button", onclick },
        createElement("b", {}, title),
        " ",
        createElement("code", {}, line),
      ),
    );
  };
  getElement("idea-list", HTMLElement).replaceChildren(...EXAMPLE_EDITS.map(createItem));
}
