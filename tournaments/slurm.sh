#!/usr/bin/env bash
# Plays one shard of a tournament in each task of a Slurm job array, which must count from 1:
#   sbatch --array=1-8 tournaments/slurm.sh FILE.toml DIR
#   fivefold report DIR/shard-* --out DIR/all
# DIR must be on a shared file system. Submitting it again resumes, for all shards or for some.
# If the first submission is not for all of them, give their number after DIR.
# Set FIVEFOLD if the program is not on the PATH.
#SBATCH --job-name=fivefold
#SBATCH --cpus-per-task=1
set -euo pipefail

file=${1:?give the tournament file}
folder=${2:?give the folder for the results}
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}

# A later submission may be for only some of the shards, so the first one's count is kept.
mkdir -p "$folder"
if [[ ! -s $folder/shards ]]; then
    count=${3:-${SLURM_ARRAY_TASK_MAX:-$SLURM_ARRAY_TASK_COUNT}}
    for earlier in "$folder"/shard-[0-9]*; do
        if [[ -d $earlier ]] && ((${earlier##*-} > count)); then count=${earlier##*-}; fi
    done
    echo "$count" >"$folder/shards.$shard"
    mv "$folder/shards.$shard" "$folder/shards"
fi

exec "${FIVEFOLD:-fivefold}" tournament "$file" --out "$folder/shard-$shard" \
    --shard "$shard/$(<"$folder/shards")" --concurrency "${SLURM_CPUS_PER_TASK:-1}"
