#!/usr/bin/env bash
# Runs a command beside a one-node Slurm on 127.0.0.1. Needs root and Debian's slurmctld, slurmd, slurm-client and munge.
# Private namespaces keep the machine's own Slurm and munge files untouched, and end the daemons with the command.
set -euo pipefail

if [[ $$ != 1 ]]; then
  command -v slurmctld slurmd sbatch munged >/dev/null || {
    echo "Error: Slurm is not installed; run apt-get install slurmctld slurmd slurm-client munge." >&2
    exit 1
  }
  exec unshare --uts --mount --pid --fork --mount-proc --kill-child "$0" "$@"
fi

hostname localhost
for folder in /etc/slurm /run /var/lib/slurm /var/log/munge /var/lib/munge; do
  mount -t tmpfs -o mode=755 none "$folder"
done
mkdir -p /run/munge /var/lib/slurm/{controller,node}
chown munge: /run/munge /var/log/munge /var/lib/munge

cat >/etc/slurm/slurm.conf <<CONF
ClusterName=oncoprior
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
StateSaveLocation=/var/lib/slurm/controller
SlurmdSpoolDir=/var/lib/slurm/node
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/slurm-jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MinJobAge=3600
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
GresTypes=gpu
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000 Gres=gpu:1
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
# A stand-in, so that Slurm accepts and hands out GPU requests.
echo "Name=gpu File=/dev/null" >/etc/slurm/gres.conf

runuser -u munge -- munged
slurmctld
slurmd
for _ in {1..30}; do
  [[ $(sinfo --noheader --format=%t) == idle ]] && break
  sleep 1
done
"$@"
