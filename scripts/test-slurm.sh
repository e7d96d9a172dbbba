#!/usr/bin/env bash
# Tests slurm-submit.sh on a real two-node Slurm that lives on this machine's loopback for about a minute.
#
# It counts a board in four shards, warns one task in mid-run as a time limit would, and checks that the task is
# requeued, that it resumes, and that the total is right. The tasks ask for pretended GPUs, which the merge must not.
# It then warns a task that has finished no unit, which must not be requeued.
#
# It installs Debian's Slurm if that is missing, and builds the program unless NQUEENS names a binary.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/sbin

# Long enough to interrupt, on any CPU.
readonly COUNT=(18 --engine backtrack) TOTAL=666090624 SHARDS=4
# Its first unit takes hours.
readonly ENDLESS_COUNT=(29 --engine backtrack)
readonly PATIENCE_SECONDS=300

scratch=$(mktemp -d)
# Slurm would put the job's id in place of a bare %j.
folder=$scratch/-p%j
daemons=()

fail() {
    echo "FAILED: $1" >&2
    tail -n 20 "$scratch"/*.log "$folder"/*.log >&2 || true
    exit 1
}

# wait_until WHAT COMMAND...
wait_until() {
    local deadline=$((SECONDS + PATIENCE_SECONDS))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "timed out waiting until $1"
        sleep 0.2
    done
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_slurm() {
    local pair missing=()
    for pair in munged:munge slurmctld:slurmctld slurmd:slurmd sbatch:slurm-client; do
        command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    ((${#missing[@]} > 0)) || return 0
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
    # Debian starts the services that it installs, and this test has no use for them.
    if [[ -d /run/systemd/system ]]; then
        for service in "${missing[@]}"; do
            [[ $service == slurm-client ]] || as_root systemctl disable --now "$service"
        done
    fi
}

configure_cluster() {
    local host user
    host=$(hostname -s) user=$(id -un)
    chmod 755 "$scratch"
    mkdir -m 755 "$scratch"/{munge,state,spool-n1,spool-n2}
    export SLURM_CONF=$scratch/slurm.conf
    # Slurm wants a file for each GPU, and only looks at it.
    touch "$scratch/gpu0"
    echo "Name=gpu File=$scratch/gpu0" >"$scratch/gres.conf"
    cat >"$SLURM_CONF" <<CONF
ClusterName=nqueens-test
SlurmUser=$user
SlurmdUser=$user
MailProg=/bin/true

# Loopback only, and away from the ports of a real cluster.
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
NodeName=n1 NodeHostname=$host NodeAddr=127.0.0.1 Port=16821 CPUs=1 RealMemory=1000 Gres=gpu:1
NodeName=n2 NodeHostname=$host NodeAddr=127.0.0.1 Port=16822 CPUs=1 RealMemory=1000 Gres=gpu:1
PartitionName=test Nodes=n1,n2 Default=YES State=UP

StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool-%n
SlurmctldPidFile=$scratch/controller.pid
SlurmdPidFile=$scratch/%n.pid

# No control groups, and no regard for the real hardware.
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=100
GresTypes=gpu
SlurmdParameters=config_overrides
ReturnToService=2

# A requeued task waits for its credential to expire, which takes two minutes by default.
AuthInfo=socket=$scratch/munge/socket,cred_expire=5
SchedulerParameters=sched_interval=2,batch_sched_delay=0
CONF
}

# start NAME COMMAND...
start() {
    "${@:2}" >"$scratch/$1.log" 2>&1 &
    daemons=("$!" "${daemons[@]}")
}

nodes_are_idle() { [[ $(sinfo --noheader --states=idle --format=%D 2>/dev/null) == 2 ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

start_cluster() {
    local munge=$scratch/munge
    mungekey --create --keyfile="$munge/key"
    start munge munged --foreground --socket="$munge/socket" --key-file="$munge/key" --pid-file="$munge/pid" \
        --seed-file="$munge/seed"
    wait_until "munge is up" test -S "$munge/socket"
    start controller slurmctld -D
    start n1 slurmd -D -N n1
    start n2 slurmd -D -N n2
    wait_until "both nodes are up" nodes_are_idle
}

clean_up() {
    if [[ -n ${array-} ]] && ! queue_is_empty; then
        scancel "$merge" "$array" || true
        sleep 3
    fi
    for daemon in "${daemons[@]}"; do
        kill "$daemon" 2>/dev/null || true
        wait "$daemon" || true
    done
    rm -rf "$scratch"
}
trap clean_up EXIT

install_slurm
if [[ -z ${NQUEENS-} ]]; then
    cargo build --release --quiet
    export NQUEENS=${CARGO_TARGET_DIR:-target}/release/nqueens
fi
configure_cluster
start_cluster

jobs=$(scripts/slurm-submit.sh "$folder" "$SHARDS" --gpus 1 --cpus-per-gpu=1 --mem-per-gpu=500M -t 9 -- "${COUNT[@]}")
read -r array merge <<<"$jobs"
asked=$(scontrol show job "$merge")
[[ $asked != *gpu* && $asked == *TimeLimit=00:09:00* ]] || fail "the merge asks for other things than it should: $asked"

# The last task is the hard one to requeue, since it shares its job id with the array.
task=$((SHARDS - 1))
shard=$folder/$task-of-$SHARDS
wait_until "task $task has finished a unit" grep -qs '^unit ' "$shard.journal"
scancel --batch --signal=USR1 "${array}_$task"
wait_until "the merge has run" queue_is_empty

[[ $(cat "$folder"/*.journal | grep -c '^start ') == $((SHARDS + 1)) ]] || fail "task $task did not start twice"
grep '^resuming' "$shard.log" || fail "task $task did not resume from its journal"
[[ $(<"$folder/total.txt") == "$TOTAL" ]] || fail "the total is not $TOTAL"
cat "$folder/merge.log"
echo "passed: $TOTAL from $SHARDS shards on two nodes, with task $task requeued in mid-run"

folder=$scratch/endless
jobs=$(scripts/slurm-submit.sh "$folder" 1 -- "${ENDLESS_COUNT[@]}")
read -r array merge <<<"$jobs"
wait_until "the endless task has started" grep -qs '^start ' "$folder/0-of-1.journal"
scancel --batch --signal=USR1 "${array}_0"
wait_until "it has given up" queue_is_empty

grep 'not requeued' "$folder/0-of-1.log" || fail "the task does not say why it ended"
[[ ! -s $folder/total.txt ]] || fail "the merge printed a total"
echo "passed: a task that finishes no unit is not requeued"
