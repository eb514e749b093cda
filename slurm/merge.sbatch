#!/usr/bin/env bash
#SBATCH --job-name=symchess-merge
#SBATCH --requeue
set -euo pipefail
exec "$SYMCHESS" merge "$1"/shard-* --out "$1/merged"
