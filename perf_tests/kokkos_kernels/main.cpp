// Times a plain Kokkos Kernels program. It is built without the hook and with it.
//
// Usage: PROGRAM spmv|ilu_cg GENERATOR...
#include <cstdio>
#include <exception>
#include <string>

#include "ilu_cg.hpp"
#include "spmv.hpp"

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::string task = argc > 2 ? argv[1] : "";
  if (task != "spmv" && task != "ilu_cg") {
    std::fprintf(stderr, "Usage: %s spmv|ilu_cg GENERATOR...\n%s", argv[0],
                 reprosparse::generators::usage().c_str());
    return 2;
  }
  for (int i = 2; i < argc; ++i) {
    task == "spmv" ? reprosparse::perf::time_spmv(argv[i])
                   : reprosparse::perf::time_ilu_cg(argv[i]);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
