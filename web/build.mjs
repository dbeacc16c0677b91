// node build.mjs MODULE FOLDER: bundles the page and the workers around a compiled module.
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [modulePath, folder] = process.argv.slice(2);
const source = (path) => fileURLToPath(new URL(path, import.meta.url));
const module = readFileSync(modulePath);
const version = createHash("sha256").update(module).digest("hex").slice(0, 12);

await build({
  entryPoints: {
    outflank: source("src/engine/outflank.ts"),
    helper: source("src/engine/helper.ts"),
    page: source("src/page/main.tsx"),
    style: source("src/page/style/index.css"),
  },
  outdir: folder,
  bundle: true,
  minify: true,
  target: "es2022",
  define: {
    MODULE_URL: JSON.stringify(`outflank.wasm?${version}`),
    MODULE_BYTES: String(module.length),
  },
});
writeFileSync(join(folder, "outflank.wasm"), module);
for (const name of ["index.html", "icon.svg"]) {
  copyFileSync(source(`src/page/${name}`), join(folder, name));
}
const licences = {
  Outflank: "../LICENSE-MIT",
  Preact: "node_modules/preact/LICENSE",
  "Preact Signals": "node_modules/@preact/signals/LICENSE",
  "idb-keyval": "node_modules/idb-keyval/LICENCE",
};
const notice = ([name, path]) => `${name}\n\n${readFileSync(source(path), "utf8")}`;
writeFileSync(join(folder, "licences.txt"), Object.entries(licences).map(notice).join("\n\n"));
