#!/usr/bin/env bash
# Runs a study as a Slurm job array, and merges the shards when they have ended.
#
#   slurm-array.sh SCENARIO OUT SHARDS [--resume] [--replace] [SBATCH OPTION]...
#
# SCENARIO, OUT and lotka-cli must be on a file system that the nodes share. LOTKA_CLI names the
# program if it is not on the PATH. SHARDS may not pass the cluster's MaxArraySize.
set -euo pipefail

fail() { echo "$*" >&2 && exit 2; }

if (($# < 3)) || [[ ! $3 =~ ^[1-9][0-9]*$ ]]; then
    fail "usage: $0 SCENARIO OUT SHARDS [--resume] [--replace] [SBATCH OPTION]..."
fi
scenario=$1 out=$2 shards=$3
shift 3
cli=$(command -v "${LOTKA_CLI:-lotka-cli}") || fail "lotka-cli is not on the PATH; set LOTKA_CLI to it"

# sbatch reads this as --array, and would make an array of the merge too.
indexes=${SBATCH_ARRAY_INX:-0-$((shards - 1))}
unset SBATCH_ARRAY_INX
resume='' replace='' both=() array_only=() merge_only=()
while (($#)); do
    option=$1
    shift
    # These have their value in the same word, or in the next.
    case $option in
    -[adeoJ] | --array | --dependency | --error | --output | --job-name)
        (($#)) || fail "$option needs a value"
        [[ $option != --* ]] || option+='='
        option+=$1
        shift
        ;;
    esac
    case $option in
    --resume) resume=$option ;;
    --replace) replace=$option ;;
    --array=*) indexes=${option#*=} ;;
    -a*) indexes=${option#-a} ;;
    # The merge has its own name and log, and starts when the array has ended.
    -[deoJ]* | --dependency=* | --error=* | --output=* | --job-name=* | -H | --hold)
        array_only+=("$option")
        ;;
    -W | --wait) merge_only+=("$option") ;;
    -D* | --chdir* | --wrap* | --test-only)
        fail "$option cannot be passed on, as the script needs its own folder, commands and job numbers"
        ;;
    # Whatever else is exported, the jobs need the variables below.
    --export=ALL* | --export-file*) both+=("$option") ;;
    --export*) fail "the jobs need the environment; write --export=ALL,NAME=VALUE" ;;
    *) both+=("$option") ;;
    esac
done
[[ $indexes != %* ]] || indexes=0-$((shards - 1))$indexes

most=$(scontrol show config 2>/dev/null | sed -n 's/^MaxArraySize *= *//p') || true
if [[ $most ]] && ((shards > most)); then
    fail "this cluster's MaxArraySize allows $most shards, not $shards; use fewer, with more --cpus-per-task"
fi
# Slurm reads the whole path of a log as a pattern, and a job whose log it cannot open dies unseen.
out=$(realpath -m "$out")
[[ $out != *[%\\]* ]] || fail "$out: Slurm cannot log to a path with % or \\ in it; choose another folder"
"$cli" check "$scenario"
mkdir -p "$out/shards"

# The jobs get these through the environment, so no name is ever read as shell code.
LOTKA_CLI=$(realpath "$cli") LOTKA_SCENARIO=$(realpath "$scenario") LOTKA_OUT=$out
export LOTKA_CLI LOTKA_SCENARIO LOTKA_OUT LOTKA_SHARDS=$shards LOTKA_RESUME=$resume LOTKA_REPLACE=$replace
submit() { sbatch --parsable --export=ALL --chdir="$LOTKA_OUT/shards" "$@"; }

# Bash before 4.4, which some clusters have, takes an empty array for an unset one.
set +u
array=$(
    submit --job-name=lotka --output=%a.log --open-mode=append "${both[@]}" "${array_only[@]}" \
        --array="$indexes" <<'END'
#!/bin/sh
[ "${SLURM_RESTART_COUNT:-0}" = 0 ] || LOTKA_RESUME=--resume
exec "$LOTKA_CLI" run "$LOTKA_SCENARIO" --shard "$SLURM_ARRAY_TASK_ID/$LOTKA_SHARDS" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}" --out "$SLURM_ARRAY_TASK_ID" $LOTKA_RESUME $LOTKA_REPLACE
END
)
# With --clusters, sbatch prints JOB;CLUSTER, and the merge must wait on that same cluster.
[[ $array != *';'* ]] || merge_only+=("--clusters=${array#*;}")
# It runs even if a shard failed, to say which.
merge=$(
    submit "${both[@]}" "${merge_only[@]}" --job-name=lotka-merge --output=merge.log \
        --dependency="afterany:${array%%;*}" <<'END'
#!/bin/sh
missing=
for shard in $(seq 0 $((LOTKA_SHARDS - 1))); do
    [ -f "$shard/manifest.yaml" ] && [ ! -d "$shard/.lotka-unfinished" ] || missing=$missing${missing:+,}$shard
done
if [ "$missing" ]; then
    echo "These shards did not finish, and their logs say why: $missing. Submit again with --array=$missing --resume."
    exit 2
fi
exec "$LOTKA_CLI" merge $(seq 0 $((LOTKA_SHARDS - 1))) --out "$LOTKA_OUT" $LOTKA_REPLACE
END
) || fail "The shards were not merged. If the merge ran, $LOTKA_OUT/shards/merge.log says why."
echo "Submitted the array as job $array and the merge as job $merge. The results will be in $LOTKA_OUT."
