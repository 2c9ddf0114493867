// hypre's `solve` with a rank for each core, which on a CPU is often faster than its threads.
//
//   mpirun -n 16 reprosparse_hypre_ranks poisson7:126 tet_elasticity:88
#include <algorithm>
#include <exception>
#include <iostream>
#include <string>

#include "generators/generators.hpp"
#include "peers/hypre_system.hpp"

namespace reprosparse::perf::hypre {
namespace {

/// Prints the median of three runs of each setting. The ranks get equal runs of nodes.
void measure(const std::string& name) {
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  generators::Matrix a = generators::generate(name);
  const auto nodes = a.coordinates.empty() ? a.rows : std::int64_t(a.coordinates.size() / 3);
  const auto unknowns = static_cast<int>(a.rows / nodes);
  const auto first_of = [&](int r) { return static_cast<int>(nodes * r / ranks) * unknowns; };
  const int first = first_of(rank);
  System system(MPI_COMM_WORLD,
                {first_of(rank + 1) - first, static_cast<int>(a.cols), 0, &a.offsets[first],
                 a.columns.data(), a.values.data()},
                first, &generators::default_vector(a.rows)[first], unknowns);
  a = {};
  for (const Setting& setting : settings()) {
    if (!setting.suits(unknowns)) {
      continue;
    }
    double seconds[3];
    int iterations = 0;
    for (double& time : seconds) {
      system.forget();
      MPI_Barrier(MPI_COMM_WORLD);
      time = -MPI_Wtime();
      iterations = system.solve(setting);
      time += MPI_Wtime();
    }
    std::sort(std::begin(seconds), std::end(seconds));
    if (rank == 0) {
      std::cout << "solve/" << setting.name << '/' << name << ' ' << 1e3 * seconds[1] << " ms "
                << iterations << " iterations" << std::endl;
    }
  }
}

}  // namespace
}  // namespace reprosparse::perf::hypre

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  HYPRE_Initialize();
  try {
    std::for_each(argv + 1, argv + argc, reprosparse::perf::hypre::measure);
  } catch (const std::exception& error) {
    std::cerr << "reprosparse_hypre_ranks: " << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  HYPRE_Finalize();
  return MPI_Finalize();
}
