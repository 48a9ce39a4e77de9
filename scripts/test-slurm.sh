#!/bin/bash
# Starts a Slurm of one node in a network namespace of its own, and runs a sweep
# of 1,000 trials on it as a job array. One task is cancelled midway. After a
# second submission, the table must be the one that a single process writes.
#
# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
#
# usage: scripts/test-slurm.sh
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "${1:-}" != inside ]; then
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	go build -o "$work/model" ./sweep/testdata/model
	unshare --net --uts scripts/test-slurm.sh inside "$work"
	exit
fi
work=$2

fail() {
	echo "test-slurm: $*" >&2
	tail -n 5 "$work"/*.log >&2
	exit 1
}

# await WHAT COMMAND... waits up to three minutes for the command to succeed.
await() {
	for _ in $(seq 900); do
		if "${@:2}" 2>/dev/null; then return; fi
		sleep 0.2
	done
	fail "gave up waiting for $1"
}

# expect TEXT COMMAND... runs the command, which must say the text, and leaves what it said in $said.
expect() {
	said=$("${@:2}" 2>&1) || true
	echo "$said"
	[[ $said == *"$1"* ]] || fail "expected \"$1\""
}

# Without a second address, getaddrinfo resolves nothing.
ip link set lo up
ip address add 127.0.0.2/8 dev lo
hostname localhost

mkdir "$work/state" "$work/spool"
(umask 377 && head -c 1024 /dev/urandom >"$work/munge.key")
echo CgroupPlugin=cgroup/v1 >"$work/cgroup.conf"
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=$work/munge.sock
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
ReturnToService=2
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/ctld.pid
SlurmdPidFile=$work/d.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
EOF

idle() { [ "$(sinfo --noheader --format=%T)" = idle ]; }
drained() { jobs=$(squeue --noheader) && [ -z "$jobs" ]; }

daemons=()
stop() {
	if [ "${#daemons[@]}" = 3 ] && scancel --partition=all; then
		for _ in $(seq 50); do drained || sleep 0.2; done
	fi
	kill "${daemons[@]}" || true
	wait
}
trap stop EXIT
trap 'exit 1' INT TERM
munged -F -f --key-file="$work/munge.key" --socket="$work/munge.sock" --pid-file="$work/munge.pid" \
	--seed-file="$work/munge.seed" --log-file="$work/munge.log" >"$work/munged.log" 2>&1 &
daemons+=($!)
await munged test -S "$work/munge.sock"
slurmctld -D >"$work/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N localhost >"$work/slurmd.log" 2>&1 &
daemons+=($!)
await "an idle node" idle

# The folder's name and one parameter hold all that a shell or Slurm could misread.
awkward=$'it\'s "100%j" $(touch ran) `touch ran`;\n#SBATCH --hold'
label="\"${awkward//\"/\"\"}\""
mkdir "$work/$awkward"
cd "$work/$awkward"
plan=(-rate 0.02:1:0.02 -replicates 20 -label "$label" -pause 10ms)
sweep=("$work/model" "${plan[@]}" -out 'on %A slurm.parquet')
kept='on %A slurm.sweep'

echo "== one process"
"$work/model" "${plan[@]}" -parallel 16 -out alone.parquet

echo "== five shards, of which the third is cancelled"
expect "submitted the shards 1-5 of 5" "${sweep[@]}" -slurm 5 -sbatch=--time=5
job=$(grep -o 'as job [0-9]*' <<<"$said" | cut -d' ' -f3)
expect "are queued or running" "${sweep[@]}" -slurm 5
[[ $said != *submitted* ]] || fail "queued shards were submitted again"
expect "in 5 shards, not 4" "${sweep[@]}" -slurm 4
first=$(cat "$kept"/*-1-of-5-*.trials | head -n 2 | wc -c)
midway() { [ "$(cat "$kept"/*-3-of-5-*.trials | wc -c)" -gt $((first + 1500)) ]; }
await "the third shard" midway
scancel "${job}_3"
await "the array" drained
expect "in the shards 3 of 5" "${sweep[@]}" -merge
[[ $said =~ lacks\ ([0-9]+)\ of\ 1000 ]] && ((BASH_REMATCH[1] < 200)) || fail "the cancelled task kept nothing"

echo "== again"
expect "submitted the shards 3 of 5" "${sweep[@]}" -slurm 5
await "the array" drained
expect "trials already" cat "$kept"/slurm-*-3.log
expect "wrote 1000 trials" "${sweep[@]}" -slurm 5
cmp alone.parquet 'on %A slurm.parquet' || fail "the tables differ"

echo "== a folder with a backslash"
sweep=("$work/model" -replicates 4 -out 'back\slash %j.csv' -slurm 2)
expect "submitted the shards 1-2 of 2" "${sweep[@]}"
await "the array" drained
expect "wrote 4 trials" "${sweep[@]}"
[ -e 'back\slash %j.sweep/slurm.log' ] || fail "the log is not in the folder"
[ -z "$(find "$work" -name ran)" ] || fail "a shell ran a part of a name"
echo "== the tables are the same"
