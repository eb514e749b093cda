#!/usr/bin/env bash
#SBATCH --job-name=symchess-sweep
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard's share of a sweep's next round. With 1 for the shards, it joins all shares.
set -euo pipefail
symchess=$1 shards=$2 folder=$3
shift 3
exec "$symchess" "$@" --shard "${SLURM_ARRAY_TASK_ID:-1}/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --out "$folder/merged"
