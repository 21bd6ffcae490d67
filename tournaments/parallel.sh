#!/usr/bin/env bash
# Plays a tournament as N shards under GNU parallel, and merges them into DIR/all:
#   tournaments/parallel.sh FILE.toml DIR N [options for parallel, such as --sshlogin a,b --workdir .]
# With several machines, DIR must be on a shared file system. The same command again resumes.
# Set FIVEFOLD if the program is not on the PATH.
set -euo pipefail

file=${1:?give the tournament file}
folder=${2:?give the folder for the results}
shards=${3:?give the number of shards}
shift 3
fivefold=${FIVEFOLD:-fivefold}

seq "$shards" | parallel --quote --halt soon,fail=1 "$@" \
    "$fivefold" tournament "$file" --out "$folder/shard-{}" --shard "{}/$shards" --concurrency 1 >/dev/null
"$fivefold" report "$folder"/shard-* --out "$folder/all"
