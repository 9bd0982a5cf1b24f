// Renders the modding docs from Markdown to HTML pages of the site. A link to an omitted page becomes plain text.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Marked, type Tokens } from "marked";

const PAGES = ["browser", "tutorial", "lua-api", "looks", "parts", "testing", "balancing", "sim", "bot", "sharing"];

function toAnchor(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\w\- ]/g, "")
    .replaceAll(" ", "-");
}

export function buildDocs(docsDirectory: string, outputDirectory: string): void {
  const marked = new Marked({
    renderer: {
      heading({ depth, text, tokens }) {
        const tag = `h${String(depth)}`;
        return `<${tag} id="${toAnchor(text)}">${this.parser.parseInline(tokens)}</${tag}>\n`;
      },
      link({ href, tokens }: Tokens.Link) {
        const text = this.parser.parseInline(tokens);
        const isReachable = /^(#|https:)/.test(href) || PAGES.some((page) => href.startsWith(`${page}.md`));
        return isReachable ? `<a href="${href.replace(/^([\w-]+)\.md/, "$1.html")}">${text}</a>` : text;
      },
    },
  });
  mkdirSync(outputDirectory, { recursive: true });
  for (const page of PAGES) {
    const text = readFileSync(join(docsDirectory, `${page}.md`), "utf8");
    for (const [image] of text.matchAll(/images\/[\w./-]+/g)) {
      cpSync(join(docsDirectory, image), join(outputDirectory, image));
    }
    const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${/^# (.*)/.exec(text)?.[1] ?? page} – luamino</title>
<link rel="icon" href="../luamino.svg"><link rel="stylesheet" href="../page.css">`;
    const body = marked.parse(text, { async: false });
    writeFileSync(
      join(outputDirectory, `${page}.html`),
      `<!doctype html>\n<html lang="en">${head}\n<body class="manual">${body}`,
    );
  }
}
