#!/usr/bin/env bash
# Spreads one run over a Slurm job array, and merges the shards when all have succeeded.
#
#     slurm/submit.sh SHARDS FOLDER selfplay --games 1000000 --nodes 5000
#
# The run ends up in FOLDER/merged. Submitting it again continues it. SYMCHESS names the binary,
# and sbatch's own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT, apply as usual.
set -euo pipefail
fail() {
    echo "$0: $1" >&2
    exit "${2:-1}"
}

# Prints the job's number, without the cluster's name that may follow it.
submit() {
    local answer
    answer=$(sbatch --parsable "$@") || fail "sbatch failed with status $?"
    [[ ${answer%%;*} =~ ^[0-9]+$ ]] || fail "sbatch gave no job number, but \"$answer\""
    echo "${answer%%;*}"
}

if (($# < 3)); then
    echo "usage: $0 SHARDS FOLDER COMMAND [FLAGS...]" >&2
    exit 2
fi
shards=$1 folder=$2
shift 2
[[ $shards =~ ^0*[1-9][0-9]*$ ]] || fail "SHARDS must be a number from 1, not \"$shards\"" 2
here=$(dirname "$0")
wanted=${SYMCHESS:-symchess}
# The jobs get it as an argument, since a site may keep the environment from them.
SYMCHESS=$(command -v "$wanted" || true)
[[ -f $SYMCHESS && -x $SYMCHESS ]] ||
    fail "cannot find the program \"$wanted\"; put symchess on PATH, or set SYMCHESS to its path"
command -v sbatch >/dev/null || fail "cannot find sbatch; run this where Slurm is installed"
mkdir -p "$folder/logs"

if [[ $1 == sweep ]]; then
    # An array for each round and for the final, each after the one before it.
    plan=$("$SYMCHESS" "$@" --dry-run --threads "${CPUS_PER_SHARD:-1}" --out "$folder")
    if needed=$(grep -o '^games needed: [^,]*' <<<"$plan"); then fail "raise --games; $needed"; fi
    rounds=$(sed -n 's/^rounds before the final: //p' <<<"$plan")
    after=() arrays=()
    for ((stage = 1; stage <= rounds + 1; stage++)); do
        array=$(submit --array="1-$shards" --cpus-per-task="${CPUS_PER_SHARD:-1}" ${after[@]+"${after[@]}"} \
            --output="$folder/logs/stage-$stage-%a.log" "$here/sweep.sbatch" "$SYMCHESS" "$shards" "$folder" "$@")
        after=(--dependency="afterok:$array" --kill-on-invalid-dep=yes) arrays+=("$array")
    done
    merge=$(submit "${after[@]}" --output="$folder/logs/merge.log" "$here/sweep.sbatch" "$SYMCHESS" 1 "$folder" "$@")
    echo "arrays ${arrays[*]} merge $merge"
    exit
fi

array=$(submit --array="1-$shards" --cpus-per-task="${CPUS_PER_SHARD:-1}" \
    --output="$folder/logs/shard-%a.log" "$here/shard.sbatch" "$SYMCHESS" "$shards" "$folder" "$@")
merge=$(submit --dependency="afterok:$array" --kill-on-invalid-dep=yes \
    --output="$folder/logs/merge.log" "$here/merge.sbatch" "$SYMCHESS" "$folder") ||
    fail "the shards are submitted as job $array, but their merge is not"
echo "array $array merge $merge"
