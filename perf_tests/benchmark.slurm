#!/usr/bin/env bash
# Runs the suite on one node. Add your site's partition and account, and submit it from the root
# of the checkout, with any options of reprosparse_perf:
#
#   sbatch --gpus=1 perf_tests/benchmark.slurm
#   sbatch --cpus-per-task=64 perf_tests/benchmark.slurm --matrices="$HOME/matrices"
#
#SBATCH --job-name=reprosparse-perf
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=16
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=02:00:00
set -euo pipefail

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK OMP_PLACES=cores OMP_PROC_BIND=spread
out=reprosparse-$SLURM_JOB_ID

srun --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  "${BUILD:-build}/bin/reprosparse_perf" --benchmark_out="$out.json" "$@"
python3 scripts/report.py "$out.json" >"$out.md"
