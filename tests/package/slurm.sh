#!/usr/bin/env bash
# usage: slurm.sh SOURCE_DIR BUILD_DIR
# Starts a Slurm of its own, on one node, from Debian's slurmctld, slurmd, slurm-client and munge.
set -euo pipefail
if ((EUID != 0)) || ! command -v slurmctld slurmd munged >/dev/null; then
  echo "SKIPPED: it needs root, slurmctld, slurmd and munge"
  exit
fi
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -rf "$work"' EXIT
cd "$work"
chmod 755 .
mkdir state spool
export SLURM_CONF=$work/slurm.conf XDG_CACHE_HOME=$2/cache
cat >slurm.conf <<EOF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
EOF

(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --foreground --socket=munge.socket --key-file=munge.key --pid-file=munge.pid \
  --seed-file=munge.seed 2>munged.log &
until [[ -S munge.socket ]]; do sleep 0.2; done
slurmctld -D 2>slurmctld.log &
slurmd -D 2>slurmd.log &

sweep() {
  "$2/bin/warpglass" sweep "$1/examples/workloads/saxpy.cu" --set chip.sms=1,2,4 "${@:3}" -- 2000
}
sweep "$1" "$2" -o here.csv
sweep "$1" "$2" -o "on slurm.csv" --slurm --sbatch=--time=5
grep -c 'JobId=.*_[0-2](.*) done' slurmctld.log | grep -x 3
but_seconds() { cut -d, -f 1-6,8- "$1"; }
diff <(but_seconds here.csv) <(but_seconds "on slurm.csv")
