// node search.mjs MODULE [DEPTH]: runs a module's tests, or its searches, and prints their nodes.
import assert from "node:assert";
import { readFileSync } from "node:fs";

const [path, depth] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(path));

// In a page, wasm-bindgen supplies the imports. The engine wants only the time from them.
const imports = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  (imports[from] ??= {})[name] = name.includes("_now_") ? () => performance.now() : () => 0;
}
const { exports } = new WebAssembly.Instance(module, imports);

if (depth === undefined) {
  // Tests cannot print here. One that fails aborts the module, which throws.
  assert.equal(exports.main(0, 0), 0);
} else {
  assert(exports.solves());
  assert(exports.moves_in_time(false) && exports.moves_in_time(true));
  const nodes = exports.nodes_to_depth(depth, true);
  assert.equal(exports.nodes_to_depth(depth, false), nodes);
  console.log(String(nodes));
}
