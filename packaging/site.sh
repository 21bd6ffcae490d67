#!/usr/bin/env bash
# site.sh [FOLDER]: builds the board as a static site, by default in dist/site.
# Any plain file host can serve that folder, under any path.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/dist/site}"
site=$(cd "${1:-$root/dist/site}" && pwd)
if [[ -n $(ls -A "$site") && ! -f $site/app/engine_bg.wasm ]]; then
    echo "error: $site holds other files; name an empty folder" >&2
    exit 1
fi
cd "$root"

packaging/cross.sh wasm32-unknown-unknown build --profile site --package fivefold-web
module=${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/site/fivefold_web.wasm
cargo run --locked --quiet --package fivefold-glue -- "$module" "$site/app"

files=(index.html app/engine.js app/engine_bg.wasm)
sed 's/data-backend="served"/data-backend="static"/' web/index.html >"$site/index.html"
for file in web/{icon.svg,theme.css,board.css,dom.js,board.js,graph.js,mistakes.js} web/app/*.{js,css}; do
    files+=("${file#web/}")
    cp "$file" "$site/${file#web/}"
done

# A browser fetches the site anew when this file changes.
version=$(cd "$site" && cat "${files[@]}" | cksum | cut -d ' ' -f 1)
sed "s|@VERSION@|$version|; s|@FILES@|${files[*]}|" web/offline.js >"$site/offline.js"
echo "The site is in $site"
