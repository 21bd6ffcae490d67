#!/usr/bin/env bash
# Plays one shard of a tournament in each task of a Slurm job array, which must count from 1:
#   sbatch --array=1-8 tournaments/slurm.sh FILE.toml DIR
#   fivefold report DIR/shard-* --out DIR/all
# DIR must be on a shared file system. Submitting the same command again resumes.
# Set FIVEFOLD if the program is not on the PATH.
#SBATCH --job-name=fivefold
#SBATCH --cpus-per-task=1
set -euo pipefail

file=${1:?give the tournament file}
folder=${2:?give the folder for the results}
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}

exec "${FIVEFOLD:-fivefold}" tournament "$file" --out "$folder/shard-$shard" \
    --shard "$shard/$SLURM_ARRAY_TASK_COUNT" --concurrency "${SLURM_CPUS_PER_TASK:-1}"
