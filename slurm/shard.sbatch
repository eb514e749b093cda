#!/usr/bin/env bash
#SBATCH --job-name=symchess
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard. A requeued task runs the same command again, and so continues where it was stopped.
set -euo pipefail
symchess=$1 shards=$2 folder=$3
shift 3
exec "$symchess" "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --out "$folder/shard-$SLURM_ARRAY_TASK_ID"
