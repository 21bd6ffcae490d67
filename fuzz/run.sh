#!/usr/bin/env bash
# run.sh [SECONDS [TARGET...]]: fuzzes each parser, starting from the samples. Needs cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-300}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(cargo fuzz list)

for target in "${targets[@]}"; do
    samples=tests/samples/$target
    mkdir -p "fuzz/corpus/$target"
    # The parsers are safe code: without a sanitizer they run faster, and on stable Rust.
    cargo fuzz run --sanitizer none --debug-assertions "$target" "fuzz/corpus/$target" "$samples" \
        -- -max_total_time="$seconds" -timeout=20
done
