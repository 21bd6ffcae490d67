#!/usr/bin/env bash
# cross.sh TARGET COMMAND [ARGUMENT...]: runs a cargo command for another system.
# It uses rustup's standard library for TARGET if it can, and otherwise builds one from source.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$1 command=$2
shift 2

has_std() { compgen -G "$(rustc --print target-libdir --target "$target")/libstd-*" >/dev/null; }

if has_std || { rustup target add "$target" 2>/dev/null && has_std; }; then
    exec cargo "$command" --locked --target "$target" "$@"
fi

library=lib/rustlib/src/rust/library
if [[ ! -d $(rustc --print sysroot)/$library ]] && ! rustup component add rust-src 2>/dev/null; then
    version=$(rustc --version | cut -d ' ' -f 2)
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/fivefold/rust-src-$version
    if [[ ! -d $prefix/$library ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "error: rustup has neither $target nor rust-src; install one of them, or micromamba" >&2
            exit 1
        fi
        micromamba create --quiet --yes --no-deps -p "$prefix" -c conda-forge "rust-src=$version" >&2
    fi
    export __CARGO_TESTS_ONLY_SRC_ROOT=$prefix/$library
fi
[[ $target == wasm* ]] && panic=panic_abort || panic=panic_unwind
RUSTC_BOOTSTRAP=1 exec cargo "$command" --locked --target "$target" "-Zbuild-std=std,$panic" "$@"
