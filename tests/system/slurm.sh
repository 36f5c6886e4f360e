#!/bin/bash
# Submits the Slurm recipes of docs/farm.md, word for word, to a cluster of eight nodes on this
# machine. The cluster has a network, processes and files of its own: it reaches nothing else, and
# all of it ends with this script. Needs root. Run by `make test-slurm`, which sets PATCHLIGHT.
set -Eeuo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
[ "$(id -u)" = 0 ] || { echo "$0: only root can start Slurm" >&2; exit 1; }

if [ $# = 0 ]; then
    scratch=$(mktemp -d)
    unshare --net --uts --ipc --pid --mount-proc --kill-child "$0" "$scratch" &
    trap 'kill -KILL $(jobs -rp) 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
    wait $! || { tail -n 12 "$scratch"/*.out "$scratch"/logs/{slurmctld,node1} >&2; exit 1; }
    exit
fi

manual=$PWD/docs/farm.md scratch=$1
cd "$scratch"
export SLURM_CONF=$scratch/slurm.conf PATH=${PATCHLIGHT%/*}:$PATH:/usr/sbin
# Open MPI passes over the loopback interface unless it is named.
export OMPI_MCA_btl_tcp_if_include=lo

await() {
    local deadline=$((SECONDS + 180))
    until "$@"; do
        test $SECONDS -lt $deadline
        sleep 0.2
    done
}

nodes_are_idle() { [ "$(sinfo -h -t idle -o %D 2>/dev/null)" = 8 ]; }
queue_is_empty() { [ -z "$(squeue -h)" ]; }

start_cluster() {
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # Slurm resolves no address while 127.0.0.1 is the only one
    hostname localhost
    chmod 755 .
    mkdir logs state
    mungekey --keyfile=munge.key
    munged --socket="$scratch/munge" --key-file="$scratch/munge.key" --pid-file="$scratch/munge.pid" \
        --log-file="$scratch/logs/munge" --seed-file="$scratch/munge.seed"
    cat >slurm.conf <<END
ClusterName=patchlight
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$scratch/munge
StateSaveLocation=$scratch/state
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmctldLogFile=$scratch/logs/slurmctld
SlurmdSpoolDir=$scratch/%n
SlurmdPidFile=$scratch/%n.pid
SlurmdLogFile=$scratch/logs/%n
TmpFS=$scratch/%n
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
CommunicationParameters=NoCtldInAddrAny
NodeName=node[1-8] NodeAddr=127.0.0.1 Port=[17001-17008] CPUs=64
PartitionName=all Nodes=ALL Default=YES
END
    slurmctld
    for node in node{1..8}; do
        unshare --uts sh -c 'hostname "$0" && exec slurmd -N "$0"' "$node"
    done
    await nodes_are_idle
}

# Writes recipe1, recipe2 and so on: the indented blocks that start as a script does.
copy_recipes() {
    awk '/^    #!/ { name = "recipe" ++count } !/^    / { name = "" } name { print substr($0, 5) >name }' "$manual"
    grep -q -- --array recipe1
    grep -q -- --mpi recipe2
    test ! -e recipe3
}

write_movie() {
    cat >film.movie <<END
A walk past a block
240
image 24 16
sky 0.5 0.7 1
object floor quad
size 6
object block cube
at 0 0 0.5
object view camera
lookat 0 0 0
key 0 at -1 -7 4
key 1 at 1 -7 4
END
    patchlight render film.movie -o whole --quiet
}

submit() {
    sbatch --quiet "$@"
    await queue_is_empty
    test -z "$(scontrol -o show job | awk '!/JobState=COMPLETED/')"
    test -z "$(awk '/warning|error/' ./*.out)"
    diff -r whole shots/film
}

frames_rendered() { cat ./*.out | grep -c '^frame '; }

start_cluster
copy_recipes
write_movie

submit recipe1
test "$(frames_rendered)" = 240
rm shots/film/frame_003?.png ./*.out
submit recipe1
test "$(frames_rendered)" = 10

rm -r shots ./*.out
submit recipe2
test "$(frames_rendered)" = 240
rm shots/film/frame_0007.png ./*.out
submit recipe2
test "$(frames_rendered)" = 1

# Without PMIx, the tasks cannot find each other.
srun --nodes=2 patchlight render film.movie --mpi -o apart >apart.out 2>&1 && false
test ! -e apart
echo 'Under Slurm, an array job and an MPI job make the bytes of one process, and resume.'
