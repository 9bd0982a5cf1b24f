// Assembles the static site from the page's sources and the compiled WebAssembly modules. `../build` runs it. Usage:
// `node build.ts WASM_DIRECTORY GLYPHS_FILE OUTPUT_DIRECTORY`.

import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { build, type BuildOptions, type Metafile } from "esbuild";
import { buildDocs } from "./build-docs.ts";
import type { Manifest } from "./src/manifest.ts";

const MANIFEST = "luamino-site.json";
const REPOSITORY_ROOT = resolve("../../..");
const [wasmDirectory = "", glyphsPath = "", outputDirectory = ""] = process.argv.slice(2);

function listSiteFiles(): string[] {
  const paths = readdirSync(outputDirectory, { recursive: true, encoding: "utf8" });
  const files = paths.filter((path) => statSync(join(outputDirectory, path)).isFile());
  return files.map((path) => path.replaceAll(sep, "/")).sort();
}

/** Removes the files that a previous build's manifest lists, and exits if the output directory has any others. */
function clearOutputDirectory(): void {
  if (existsSync(join(outputDirectory, MANIFEST))) {
    const { files } = JSON.parse(readFileSync(join(outputDirectory, MANIFEST), "utf8")) as Manifest;
    for (const name of [...files, MANIFEST]) {
      rmSync(join(outputDirectory, name), { force: true });
    }
  }
  mkdirSync(outputDirectory, { recursive: true });
  if (listSiteFiles().length > 0) {
    console.error(`${outputDirectory} has other files in it; name a new or empty directory`);
    process.exit(1);
  }
}

/** Copies `name`.wasm to the site, and returns the esbuild options that link a script to its Emscripten glue. */
function prepareWasmModule(name: string): BuildOptions {
  cpSync(join(wasmDirectory, `${name}.wasm`), join(outputDirectory, `${name}.wasm`));
  return { format: "esm", alias: { "luamino-glue": join(wasmDirectory, `${name}.js`) } };
}

async function bundleScript(entry: string, options: BuildOptions): Promise<Metafile> {
  const { metafile } = await build({
    ...options,
    entryPoints: [entry],
    outdir: outputDirectory,
    bundle: true,
    minify: true,
    metafile: true,
    target: "es2022",
    loader: { ".lua": "text" },
  });
  return metafile;
}

function collectLicences({ inputs }: Metafile): string {
  const packages = Object.keys(inputs).flatMap((path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
  const packageLicences = [...new Set(packages)].map(
    (name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`,
  );
  const projectLicences = ["LICENSE-MIT", "THIRD-PARTY.md"].map((name) =>
    readFileSync(join(REPOSITORY_ROOT, name), "utf8"),
  );
  return [...projectLicences, ...packageLicences].join("\n\n--------\n\n");
}

clearOutputDirectory();
// Write the manifest even if the build fails, so that the next build can identify and remove the partial output.
process.on("exit", () => {
  const manifest: Manifest = { format: 1, files: listSiteFiles() };
  writeFileSync(join(outputDirectory, MANIFEST), JSON.stringify(manifest));
});
cpSync("static", outputDirectory, { recursive: true });
cpSync(join(REPOSITORY_ROOT, "crates/frontend/desktop/luamino.svg"), join(outputDirectory, "luamino.svg"));
cpSync(glyphsPath, join(outputDirectory, "glyphs.bin"));
buildDocs(join(REPOSITORY_ROOT, "docs"), join(outputDirectory, "docs"));
writeFileSync(
  join(outputDirectory, "licences.txt"),
  collectLicences(await bundleScript("src/main.ts", { ...prepareWasmModule("page"), splitting: true })),
);
await bundleScript("src/workers/worker.ts", prepareWasmModule("worker"));

const hash = createHash("sha256");
for (const name of listSiteFiles()) {
  hash.update(readFileSync(join(outputDirectory, name)));
}
await bundleScript("offline/service-worker.ts", {
  entryNames: "offline",
  define: { BUILD: JSON.stringify(hash.digest("hex").slice(0, 16)) },
});
