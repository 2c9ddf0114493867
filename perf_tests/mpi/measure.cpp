#include "measure.hpp"

#include <mpi.h>

#include <Kokkos_Core.hpp>
#include <Tpetra_Core.hpp>
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <exception>
#include <limits>

namespace reprosparse::perf {

std::vector<Measurement> measure(const std::vector<Contender>& contenders, int repeats,
                                 bool cpu_time) {
  const auto now = [cpu_time] {
    return cpu_time ? static_cast<double>(std::clock()) / CLOCKS_PER_SEC : MPI_Wtime();
  };
  std::vector<Measurement> all;
  for (const Contender& contender : contenders) {
    contender.run();
    all.push_back({std::numeric_limits<double>::infinity(), {}, contender.result()});
  }
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t k = 0; k < all.size(); ++k) {
      MPI_Barrier(MPI_COMM_WORLD);
      take_traffic();
      const double start = now();
      contenders[k].run();
      Kokkos::fence();
      double seconds = now() - start;
      all[k].traffic = take_traffic();
      MPI_Allreduce(MPI_IN_PLACE, &all[k].traffic, sizeof(Traffic) / sizeof(std::int64_t),
                    MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
      MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
      all[k].seconds = std::min(all[k].seconds, seconds);
    }
  }
  return all;
}

int run_under_mpi(int argc, char** argv, int (*run)(int, char**)) {
  const Tpetra::ScopeGuard scope(&argc, &argv);
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

}  // namespace reprosparse::perf
