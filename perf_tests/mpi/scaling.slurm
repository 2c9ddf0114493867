#!/bin/bash
#SBATCH --job-name=reprosparse-scaling
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=32
#SBATCH --exclusive
#SBATCH --time=01:00:00

# Usage: sbatch perf_tests/mpi/scaling.slurm build/bin/reprosparse_scaling
# Doubles the ranks up to the whole allocation, and writes strong-JOB.tsv and weak-JOB.tsv.
# With a GPU node type, ask for one task for each GPU and add --gpus-per-task=1.
set -euo pipefail

program=${1:?give the path of reprosparse_scaling}
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}

sweep() {
  local ranks nodes
  for ((ranks = 1; ranks <= SLURM_NTASKS; ranks *= 2)); do
    nodes=$(((ranks + SLURM_NTASKS_PER_NODE - 1) / SLURM_NTASKS_PER_NODE))
    srun --nodes="$nodes" --ntasks="$ranks" "$program" --repeats=5 "$@"
  done | awk 'NR == 1 || $1 != "case"'
}

sweep --strong --side=128 >"strong-$SLURM_JOB_ID.tsv"
sweep --weak --side=48 >"weak-$SLURM_JOB_ID.tsv"

# One problem, so each case must have one fingerprint on all rank counts.
awk 'NR > 1 && $1 in seen && seen[$1] != $NF "" { print $1 " differs on " $2 " ranks"; bad = 1 }
     { seen[$1] = $NF "" } END { exit bad }' "strong-$SLURM_JOB_ID.tsv"
