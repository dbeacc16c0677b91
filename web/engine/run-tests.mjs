// node run-tests.mjs MODULE: runs Rust's tests. They cannot print; one that fails aborts, which throws.
import assert from "node:assert";
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
assert.equal(instance.exports.main(0, 0), 0);
