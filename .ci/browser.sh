#!/usr/bin/env bash
# Builds the static site, and tests it, the server and the offline pages in Chromium and in Firefox.
set -euo pipefail
cd "$(dirname "$0")/.."
npm install --prefix .ci --no-package-lock --no-audit --no-fund --silent
cargo build --locked --bins --examples
packaging/site.sh
for browser in chromium firefox; do
    BROWSER=$browser node --test --test-reporter=spec --test-concurrency=1 tests/browser/*.test.mjs
done
