#!/usr/bin/env bash
# Plays the archives of packaging/windows.sh under Wine, and compares them with the native build.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --locked --quiet
native=$PWD/target/debug/fivefold
work=$(mktemp -d)
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
trap 'wineserver --kill --wait || true; rm -rf "$work"' EXIT

expect() {
    [[ $2 == "$3" ]] || {
        printf '%s: expected\n%s\nbut got\n%s\n' "$1" "$2" "$3" >&2
        exit 1
    }
}

boot() {
    wineserver --kill 2>/dev/null && wineserver --wait
    rm -rf "$WINEPREFIX"
    mkdir "$WINEPREFIX"
    wineserver --persistent=600
    timeout 300 wineboot --init
}
# Wine sometimes fails to set itself up. The second attempt shows its messages.
boot >/dev/null 2>&1 || boot
# Before version 9, Wine lacks this DLL, which Rust's standard library imports.
random_dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[[ -e $random_dll ]] || x86_64-w64-mingw32-gcc -Wall -Werror -shared .ci/process-prng.c -o "$random_dll"

expect "the Gomocup zip" pbrain-fivefold.exe "$(unzip -Z1 dist/pbrain-fivefold.zip)"
unzip -q dist/pbrain-fivefold.zip -d "$work"
unzip -q dist/fivefold-windows.zip -d "$work"
cp dist/pbrain-fivefold.zip "$work"
cd "$work"

dialogue() {
    printf '%s\r\n' 'START 15' 'INFO rule 4' 'INFO max_node 5000' 'TURN 7,7' 'TURN 0,0' RESTART \
        BOARD 7,7,1 0,0,2 8,7,1 0,2,2 9,7,1 6,7,2 10,7,1 0,4,2 DONE |
        timeout 60 "$@" | sed 's/ time [0-9]*//'
}
replies=$(dialogue wine pbrain-fivefold.exe)
expect "the dialogue" "$(dialogue "$native" brain)" "$replies"
expect "the five" 11,7 "$(tail -n 1 <<<"$replies")"

signature() { timeout 120 "$@" bench --nodes 10000 | grep signature; }
expect "the bench" "$(signature "$native")" "$(signature wine fivefold/fivefold.exe)"

# The runner of each system, with the Windows brain.
play() {
    local engine=$1
    shift
    rm -rf out
    printf 'nodes = 500\n[[engine]]\nname = "native"\n[[engine]]\nname = "other"\n%b\n' "$engine" >t.toml
    timeout 120 "$@" tournament t.toml --out out >/dev/null
    grep -oE '"reason":"[a-z]+"' out/games.jsonl | cut -d '"' -f 4 | sed 's/full/five/' | xargs
}
expect "the Linux runner" "five five" "$(play 'command = "wine"\nargs = ["pbrain-fivefold.exe"]' "$native")"
expect "the Windows runner" "five five" "$(play 'command = "pbrain-fivefold"' wine fivefold/fivefold.exe)"
refusal=$(play 'memory = "1MB"' wine fivefold/fivefold.exe 2>&1 || true)
expect "its memory limit" "MB of 1MB" "$(grep -m 1 -o 'MB of 1MB' <<<"$refusal")"
expect "its cores" "five five" "$(play 'command = "pbrain-fivefold.zip"\ncores = 1' wine fivefold/fivefold.exe)"

# The Linux runner unpacks the zip, starts Wine for it, and lets Wine stop again.
wineserver --kill && wineserver --wait
expect "the zip as an entry" "five five" "$(play 'command = "pbrain-fivefold.zip"\ncores = 1' "$native")"
expect "Wine after the run" stopped "$(wineserver --kill=0 || echo stopped)"
echo "The Windows build passes under Wine."
