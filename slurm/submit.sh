#!/usr/bin/env bash
# Spreads one run over a Slurm job array, and merges the shards when all have succeeded.
#
#     slurm/submit.sh SHARDS FOLDER selfplay --games 1000000 --nodes 5000
#
# The run ends up in FOLDER/merged. Submitting it again continues it. SYMCHESS names the binary,
# and sbatch's own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT, apply as usual.
set -euo pipefail
if (($# < 3)); then
    echo "usage: $0 SHARDS FOLDER COMMAND [FLAGS...]" >&2
    exit 2
fi
shards=$1 folder=$2
shift 2
here=$(dirname "$0")
SYMCHESS=$(command -v "${SYMCHESS:-symchess}")
export SYMCHESS
mkdir -p "$folder/logs"

array=$(sbatch --parsable --array="1-$shards" --cpus-per-task="${CPUS_PER_SHARD:-1}" \
    --output="$folder/logs/shard-%a.log" "$here/shard.sbatch" "$shards" "$folder" "$@")
merge=$(sbatch --parsable --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    --output="$folder/logs/merge.log" "$here/merge.sbatch" "$folder")
echo "array ${array%%;*} merge ${merge%%;*}"
