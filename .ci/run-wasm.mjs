// Runs a test program that was built for wasm32-unknown-unknown. It cannot print, and a failed test traps.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = /** @type {() => number} */ (instance.exports.main)();
