// node build.mjs MODULE FOLDER: bundles the page and the workers around a compiled module.
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [modulePath, folder] = process.argv.slice(2);
const source = (path) => fileURLToPath(new URL(path, import.meta.url));
const hash = (bytes, encoding) => createHash("sha256").update(bytes).digest(encoding);
const module = readFileSync(modulePath);
const version = hash(module, "hex").slice(0, 12);

// The first releases with WebAssembly SIMD, dialogs and container queries.
const target = ["chrome111", "firefox121", "safari16.4"];
const bundle = (entryPoints, values) => {
  const define = Object.entries(values).map(([name, value]) => [name, JSON.stringify(value)]);
  const options = { outdir: folder, bundle: true, minify: true, target };
  return build({ ...options, entryPoints, define: Object.fromEntries(define) });
};

await bundle(
  {
    outflank: source("src/engine/outflank.ts"),
    helper: source("src/engine/helper.ts"),
    page: source("src/page/main.tsx"),
    style: source("src/page/style/index.css"),
  },
  { MODULE_VERSION: version, MODULE_BYTES: module.length },
);
writeFileSync(join(folder, "outflank.wasm"), module);
const copied = ["index.html", "icon.svg", "icon.png", "manifest.json"];
for (const name of copied) copyFileSync(source(`src/page/${name}`), join(folder, name));

const cached = [...copied, "page.js", "helper.js", "style.css"].map((url) => {
  const revision = hash(readFileSync(join(folder, url)), "base64");
  // Some hosts add to a page's HTML.
  return { url, revision, integrity: url === "index.html" ? undefined : `sha256-${revision}` };
});
// Under the page's own name for it, so that it is downloaded once.
const integrity = `sha256-${hash(module, "base64")}`;
cached.push({ url: `outflank.wasm?${version}`, revision: null, integrity });
await bundle({ offline: source("src/engine/offline.ts") }, { FILES: cached });

const licences = {
  Outflank: "../LICENSE-MIT",
  Preact: "node_modules/preact/LICENSE",
  "Preact Signals": "node_modules/@preact/signals/LICENSE",
  idb: "node_modules/idb/LICENSE",
  Workbox: "node_modules/workbox-core/LICENSE",
};
const notice = ([name, path]) => `${name}\n\n${readFileSync(source(path), "utf8")}`;
writeFileSync(join(folder, "licences.txt"), Object.entries(licences).map(notice).join("\n\n"));
