#!/usr/bin/env bash
#SBATCH --job-name=symchess-merge
#SBATCH --requeue
set -euo pipefail
symchess=$1 folder=$2
exec "$symchess" merge "$folder"/shard-* --out "$folder/merged"
