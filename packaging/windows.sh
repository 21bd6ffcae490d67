#!/usr/bin/env bash
# Builds the two Windows archives into dist/. It needs zip and MinGW-w64: on Debian,
#   apt install zip gcc-mingw-w64-x86-64
set -euo pipefail
cd "$(dirname "$0")/.."
target=x86_64-pc-windows-gnu
# Gomocup wants approval for a larger zip.
max_bytes=8000000
system_dlls='kernel32|ntdll|msvcrt|advapi32|user32|userenv|ws2_32|bcryptprimitives|api-ms-win-core-[a-z0-9-]+'

fail() {
    echo "error: $1" >&2
    exit 1
}

for tool in zip x86_64-w64-mingw32-gcc; do
    command -v $tool >/dev/null || fail "$tool is missing; on Debian: apt install zip gcc-mingw-w64-x86-64"
done
CARGO_PROFILE_RELEASE_STRIP=symbols packaging/cross.sh $target build --release --bins
built=${CARGO_TARGET_DIR:-target}/$target/release

imports=$(x86_64-w64-mingw32-objdump -p "$built"/{pbrain-,}fivefold.exe | sed -n 's/.*DLL Name: //p')
if foreign=$(grep -ivE "^($system_dlls)\.dll$" <<<"$imports"); then
    fail "the programs need DLLs that Windows may lack: $foreign"
fi

# The static site is in dist/ too, and must stay.
rm -rf dist/fivefold dist/{pbrain-fivefold,fivefold-windows}.zip
mkdir -p dist/fivefold
# Piskvork prefers the executable that is named as the zip is, and the Judge looks only at its root.
zip -q -9 -X -j dist/pbrain-fivefold.zip "$built/pbrain-fivefold.exe"
(($(wc -c <dist/pbrain-fivefold.zip) < max_bytes)) || fail "the Gomocup zip is over $max_bytes bytes"

cp -R "$built"/{pbrain-,}fivefold.exe README.md CHANGELOG.md docs dist/fivefold
mkdir dist/fivefold/tournaments
cp -R tournaments/*.toml tournaments/books dist/fivefold/tournaments
(cd dist && zip -q -9 -X -r fivefold-windows.zip fivefold && rm -r fivefold)
ls -l dist
