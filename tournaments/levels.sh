#!/usr/bin/env bash
# Measures the ratings of levels 1 to 9, with level 5 at 1500:
#   tournaments/levels.sh DIR [flags of a tournament, such as --concurrency 2]
# Distant levels would only sweep each other, so the field moves up the levels, and all games count in the end.
# The same command again resumes. Set FIVEFOLD if the program is not on the PATH.
set -euo pipefail

folder=${1:?give the folder for the results}
flags=("${@:2}")

# play PAIRS FIRST LAST
play() {
    local engines=() level anchor
    for level in $(seq "$2" "$3"); do
        ((level == 5)) && anchor=,rating=1500 || anchor=
        engines+=(--engine fivefold --with "name=level-$level,info.level=$level$anchor")
    done
    "${FIVEFOLD:-fivefold}" tournament --title "The levels" --out "$folder" --pairs "$1" --openings built-in \
        --turn 60s --memory 80MB --draw-after 200 --reuse "${engines[@]}" "${flags[@]}"
}

{
    play 400 1 5
    play 200 4 6
    play 200 6 7
    play 100 7 8
    play 60 8 9
} >/dev/null
play 1 1 9
