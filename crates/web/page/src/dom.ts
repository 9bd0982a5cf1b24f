// DOM helpers. Text is always inserted as text nodes, never as HTML.

import type { Bytes } from "./virtual-fs.ts";

export function getElement<Kind extends HTMLElement>(id: string, elementClass: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (!(element instanceof elementClass)) {
    throw new Error(`the page has no ${elementClass.name} with the id "${id}"`);
  }
  return element;
}

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function createButton(label: string, action: () => unknown): HTMLButtonElement {
  return createElement("button", { type: "button", onclick: action }, label);
}

export function onClick(id: string, action: () => unknown): void {
  getElement(id, HTMLElement).addEventListener("click", action);
}

/** Makes the button `id` open a file picker for the types in `accept`, and passes the selection to `handleFiles`. */
export function onFilesPicked(id: string, accept: string, handleFiles: (files: File[]) => unknown): void {
  const picker = createElement("input", { type: "file", multiple: true, accept });
  picker.onchange = () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    handleFiles(files);
  };
  onClick(id, () => {
    picker.click();
  });
}

export function downloadFile(name: string, bytes: Bytes): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  createElement("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL.bind(URL), 60_000, href);
}
