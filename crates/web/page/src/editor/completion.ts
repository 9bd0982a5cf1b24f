// Autocompletion and hover documentation for the Lua API, based on its LuaLS annotations.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import api from "../../../../script/definitions/luamino.lua";
import testing from "../../../../script/definitions/luamino/test.lua";
import { createElement } from "../dom.ts";
import { Definitions, type Member } from "./definitions.ts";

const definitions = new Definitions(`${api}\n${testing}`);

/** The type that each conventional variable name is assumed to have. Scripts are not analysed. */
const TYPES_BY_VARIABLE_NAME = new Map([
  ["rules", "luamino.Rules"],
  ["game", "luamino.Game"],
  ["g", "luamino.Game"],
  ["field", "luamino.Field"],
  ["piece", "luamino.Piece"],
  ["draw", "luamino.Draw"],
  ["luamino", "luamino"],
  ["t", "luamino.test"],
  ...definitions.events,
]);

function inferType(variableName: string, precedingText: string): string {
  const handlers = [...precedingText.matchAll(/:on\(\s*["'](\w+)["'].*function\s*\(\s*\w+\s*,\s*(\w+)/g)];
  const [, event = "", parameter] = handlers.at(-1) ?? [];
  if (variableName === parameter) {
    return definitions.events.get(event) ?? "";
  }
  return variableName === "game" && precedingText.includes("luamino.test")
    ? "luamino.TestGame"
    : (TYPES_BY_VARIABLE_NAME.get(variableName) ?? "");
}

/** Lists the members that can follow the expression `a.b.` or `a.b:` that ends at the offset `end`. */
function listMembersAt(state: EditorState, end: number): Member[] {
  const line = state.doc.lineAt(end);
  const [, chain = "", separator] = /([\w.]{1,200})([.:])$/.exec(line.text.slice(0, end - line.from)) ?? [];
  const [variableName = "", ...names] = chain.split("..").at(-1)?.split(".") ?? [];
  const type = definitions.resolveType(inferType(variableName, state.sliceDoc(0, end)), names);
  return definitions.listMembers(type).filter((member) => member.separator === separator);
}

function renderDocumentation({ signature, documentation }: Member): HTMLElement {
  const lines = documentation.filter(Boolean).map((line) => createElement("p", {}, line));
  return createElement("div", { className: "help" }, createElement("code", {}, signature), ...lines);
}

function getCompletions(context: CompletionContext, listModules: () => string[]): CompletionResult | null {
  const quoted = context.matchBefore(/(require\s*\(?|:o(n|ff)\()\s*["'][\w.]*/);
  if (quoted) {
    const names = quoted.text.startsWith("require") ? listModules() : [...definitions.events.keys()];
    const from = quoted.from + quoted.text.search(/["']/) + 1;
    return { from, options: names.map((label) => ({ label, type: "text" })), validFor: /^[\w.]*$/ };
  }
  if (/comment|string/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)) {
    return null;
  }
  const from = context.matchBefore(/\w*/)?.from ?? context.pos;
  const toCompletion = (member: Member): Completion => ({
    label: member.name,
    type: member.isFunction ? "method" : "property",
    info: () => renderDocumentation(member),
  });
  return { from, options: listMembersAt(context.state, from).map(toCompletion), validFor: /^\w*$/ };
}

const hoverExtension = hoverTooltip(({ state }, position) => {
  const word = state.wordAt(position);
  const member =
    word && listMembersAt(state, word.from).find(({ name }) => name === state.sliceDoc(word.from, word.to));
  return member
    ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: renderDocumentation(member) }) }
    : null;
});

/** Returns the CodeMirror extension. `listModules` returns the names that `require` accepts. */
export function createCompletionExtension(listModules: () => string[]): Extension {
  return [autocompletion({ override: [(context) => getCompletions(context, listModules)] }), hoverExtension];
}
