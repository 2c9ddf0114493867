// The one OpenMP loop, for the kernels and the generators.
#pragma once

#ifdef _OPENMP
#include <omp.h>
#endif

namespace reprosparse::impl {

/// The threads that the environment asks for.
static inline int usual_threads() {
#ifdef _OPENMP
  return omp_get_max_threads();
#else
  return 1;
#endif
}

/// Calls `job(w)` for every w below `workers`, on as many of `threads` as the runtime grants. A
/// `RangePolicy` would not do: Kokkos 3 drops the share of each thread that it asked for in vain.
template <class Job>
void run_on_threads([[maybe_unused]] int threads, int workers, Job job) {
#ifdef _OPENMP
  // A region wakes all `threads`, since a smaller one would shrink the pool.
  if (threads > 1 && workers > 1) {
#pragma omp parallel num_threads(threads) firstprivate(workers, job)
    for (int worker = omp_get_thread_num(); worker < workers; worker += omp_get_num_threads()) {
      job(worker);
    }
    return;
  }
#endif
  for (int worker = 0; worker < workers; ++worker) {
    job(worker);
  }
}

}  // namespace reprosparse::impl
