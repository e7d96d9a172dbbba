#!/usr/bin/env bash
# Submits a count to Slurm: an array with one task a shard, and a merge that runs after it. Prints the two job ids.
#
# A task that nears its time limit stops, requeues itself, and resumes from its journal. If it has finished no unit in
# that time, it fails instead. Submitting again resumes too. Every task keeps to the plan of the journals in FOLDER, even
# if the program has been upgraded.
# The total ends up in FOLDER/total.txt, and the merge's checks in FOLDER/merge.log.
set -euo pipefail

readonly USAGE="usage: [NQUEENS=BINARY] $0 FOLDER SHARDS [SBATCH_OPTION...] -- N [COUNT_OPTION...]"

# A count stops within two seconds. The rest is for a busy controller to answer.
readonly WARNING_SECONDS=60

die() {
    echo "$1" >&2
    exit 2
}

submit() {
    [[ $# -ge 4 && $2 =~ ^[1-9][0-9]*$ ]] || die "$USAGE"
    local folder=$1 shards=$2 options=() nqueens pattern array job merge
    shift 2
    while [[ $# -gt 0 && $1 != -- ]]; do
        [[ $1 != --array* && $1 != -a* ]] || die "SHARDS sets the array, so $1 cannot be used"
        options+=("$1")
        shift
    done
    [[ $# -ge 2 ]] || die "$USAGE"
    shift
    nqueens=$(command -v -- "${NQUEENS:-nqueens}") || die "cannot find nqueens: put it on the PATH, or set NQUEENS"
    nqueens=$(realpath -- "$nqueens")
    mkdir -p -- "$folder"
    folder=$(realpath -- "$folder")
    # In the name of a log, Slurm expands what follows a single %, and nothing at all once there is a backslash.
    [[ $folder != *\\* ]] || die "Slurm cannot keep logs in $folder, because its path has a backslash"
    pattern=${folder//%/%%}

    array=$(sbatch --parsable --job-name=nqueens --array="0-$((shards - 1))" \
        --requeue --signal="B:USR1@$WARNING_SECONDS" --open-mode=append --output="$pattern/%a-of-$shards.log" \
        "${options[@]}" "$0" --as-shard "$nqueens" "$folder" "$shards" "$@")
    array=${array%%;*}
    # The merge runs however the tasks end, because it is what names any work that is missing.
    job=(--dependency="afterany:$array" --open-mode=truncate --output="$pattern/total.txt" --error="$pattern/merge.log"
        "$0" --as-merge "$nqueens" "$folder")
    if ! merge=$(submit_on_one_cpu --job-name=nqueens-merge "${options[@]}" -- "${job[@]}"); then
        echo "Slurm refused the merge on one CPU, as a partition for GPUs may, so it asks for as much as a task" >&2
        merge=$(sbatch --parsable --job-name=nqueens-merge "${options[@]}" "${job[@]}")
    fi
    echo "$array ${merge%%;*}"
}

# submit_on_one_cpu OPTION... -- ARGUMENT...
# Leaves out the options and variables that ask for CPUs, GPUs or nodes. They cannot be overridden, since Slurm refuses
# some of them together, such as --cpus-per-gpu and --cpus-per-task.
submit_on_one_cpu() (
    local kept=() is_kept=yes
    while [[ $1 != -- ]]; do
        # A word with no dash is the value of the option before it.
        case $1 in
            -[BcGnN]* | --cpus-per-* | --mincpus* | --ntasks* | --nodes* | --exclusive*) is_kept=no ;;
            --gpu* | --gres* | --tres-* | --mem-per-gpu*) is_kept=no ;;
            --extra-node-info* | --sockets-per-node* | --cores-per-socket*) is_kept=no ;;
            -*) is_kept=yes ;;
        esac
        [[ $is_kept == no ]] || kept+=("$1")
        shift
    done
    unset "${!SBATCH_GPU@}" "${!SBATCH_GRES@}" "${!SBATCH_TRES_@}" SBATCH_{CPUS,MEM}_PER_GPU SBATCH_EXCLUSIVE
    sbatch --parsable "${kept[@]}" "${@:2}"
)

# Prints the plan of the first of these journals that has a header. Shards of two plans would not add up.
plan_of() {
    local journal header pattern='nqueens-journal .* plan=([^ ]+) units='
    for journal in "$@"; do
        if [[ -f $journal ]] && read -r header <"$journal" && [[ $header =~ $pattern ]]; then
            echo "${BASH_REMATCH[1]}"
            return
        fi
    done
}

last_record() {
    grep -Eas '^(unit|redo) ' "$1" | tail -n 1 || true
}

as_shard() {
    local nqueens=$1 folder=$2 shards=$3 index=$SLURM_ARRAY_TASK_ID count status=0 warned=no plan before failed
    local journal=$folder/$index-of-$shards.journal
    shift 3
    trap 'warned=yes' USR1
    plan=$(plan_of "$journal" "$folder"/*.journal)
    before=$(last_record "$journal")
    # A machine that failed a check in another shard may have counted units of this one, which must then be counted again.
    mapfile -t failed < <(grep -Eals '^(failed|crashed)' "$folder"/*.journal)
    # Bash runs a trap only between commands, so the count runs in the background and the script waits.
    "$nqueens" count --threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" \
        --shard "$index/$shards" --journal "$journal" ${plan:+--plan "$plan"} "$@" "${failed[@]/#/--after=}" &
    count=$!
    [[ $warned == yes ]] || wait "$count" || status=$?
    [[ $warned == yes ]] || return "$status"

    kill -TERM "$count" 2>/dev/null || true
    # The journal stays locked until the count has ended.
    if wait "$count"; then return; fi
    if [[ $(last_record "$journal") == "$before" ]]; then
        die "no unit was finished within the time limit, so this task is not requeued: submit again with more --time or CPUs"
    fi
    # The plain job id of the last task would name the whole array.
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$index"
}

as_merge() {
    exec "$1" merge "$2"/*.journal
}

case ${1-} in
    --as-shard) as_shard "${@:2}" ;;
    --as-merge) as_merge "${@:2}" ;;
    -h | --help) echo "$USAGE" ;;
    *) submit "$@" ;;
esac
