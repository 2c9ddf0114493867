// What the two programs share: their options, and what they print.
#pragma once

#include <Teuchos_CommandLineProcessor.hpp>
#include <Tpetra_Core.hpp>
#include <Tpetra_CrsMatrix.hpp>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <exception>
#include <string>

#include "elements.hpp"

namespace fem {

using Crs = Tpetra::CrsMatrix<double>;

struct System {
  Teuchos::RCP<Crs> a;
  Teuchos::RCP<MultiVector> b;
};

/// A sum over the entries, which is ReproSparse's fingerprint. One program does not link that.
class Fingerprint {
 public:
  explicit Fingerprint(const MultiVector& x) {
    const auto local = x.getLocalViewHost(Tpetra::Access::ReadOnly);
    for (int i = 0; i < static_cast<int>(x.getLocalLength()); ++i) {
      add(x.getMap()->getGlobalElement(i), 0, local(i, 0));
    }
  }

  explicit Fingerprint(const Crs& a) {
    for (int i = 0; i < static_cast<int>(a.getLocalNumRows()); ++i) {
      Crs::local_inds_host_view_type columns;
      Crs::values_host_view_type values;
      a.getLocalRowView(i, columns, values);
      for (std::size_t k = 0; k < columns.extent(0); ++k) {
        add(a.getRowMap()->getGlobalElement(i), a.getColMap()->getGlobalElement(columns(k)),
            values(k));
      }
    }
  }

  std::uint64_t of_all_ranks() const {
    std::uint64_t all = 0;
    MPI_Allreduce(&sum_, &all, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return all;
  }

 private:
  void add(std::uint64_t row, std::uint64_t column, double value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    sum_ += mix(mix(mix(row) + column) + bits);
  }

  std::uint64_t sum_ = 0;
};

inline double now() {
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime();
}

/// Runs `assemble(mesh, elements)`, and then `solve(mesh, system, x, file of parameters)`, which
/// returns the iterations, or -1 if it did not converge.
template <class Assemble, class Solve>
int run(int argc, char** argv, const Assemble& assemble, const Solve& solve) {
  const Tpetra::ScopeGuard scope(&argc, &argv);
  int side = 24;
  bool elasticity = false;
  bool scattered = false;
  std::string parameters;
  Teuchos::CommandLineProcessor options(false);
  options.setOption("side", &side, "Nodes along the side of the cube, at least 2");
  options.setOption("elasticity", "poisson", &elasticity, "The equation");
  options.setOption("scattered", "boxes", &scattered, "How nodes and elements go to the ranks");
  options.setOption("xml", &parameters, "A file of parameters that replace the program's own");
  if (const auto parsed = options.parse(argc, argv); parsed != options.PARSE_SUCCESSFUL) {
    return parsed == options.PARSE_HELP_PRINTED ? 0 : 1;
  }
  const auto comm = Tpetra::getDefaultComm();
  try {
    TEUCHOS_TEST_FOR_EXCEPT_MSG(side < 2, "--side must be at least 2");
    const Mesh mesh(comm, {side, side, side}, elasticity ? 3 : 1, scattered);
    const Elements elements = integrate(mesh);
    const auto x = Teuchos::rcp(new MultiVector(mesh.unknowns(), 1));
    const double start = now();
    const System system = assemble(mesh, elements);
    const double assembled = now();
    const int iterations = solve(mesh, system, x, parameters);
    const double solved = now();

    const std::uint64_t matrix = Fingerprint(*system.a).of_all_ranks();
    const std::uint64_t load = Fingerprint(*system.b).of_all_ranks();
    const std::uint64_t solution = Fingerprint(*x).of_all_ranks();
    if (comm->getRank() == 0) {
      std::printf("matrix: %016" PRIx64 "\nload: %016" PRIx64
                  "\niterations: %d\nsolution: %016" PRIx64
                  "\nseconds to assemble: %.3f\nseconds to set up and solve: %.3f\n",
                  matrix, load, iterations, solution, assembled - start, solved - assembled);
    }
    return iterations < 0 ? 2 : 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

}  // namespace fem
