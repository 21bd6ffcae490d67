#!/usr/bin/env bash
# Compares the NEON and simd128 kernels with their scalar twins, under QEMU and Node.js.
set -euo pipefail
cd "$(dirname "$0")/.."

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
packaging/cross.sh aarch64-unknown-linux-gnu test --package fivefold-kernels

export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="node $PWD/.ci/run-wasm.mjs"
packaging/cross.sh wasm32-unknown-unknown test --package fivefold-kernels
