#!/usr/bin/env bash
#SBATCH --job-name=symchess-sweep
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard's share of a sweep's next round. With 1 for the shards, it joins all shares.
set -euo pipefail
shards=$1 folder=$2
shift 2
exec "$SYMCHESS" "$@" --shard "${SLURM_ARRAY_TASK_ID:-1}/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --out "$folder/merged"
