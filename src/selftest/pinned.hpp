// Fingerprints that no build, machine or version may change. They catch what a comparison with the
// reference cannot: a toolchain that breaks the reference and the kernels alike.
#pragma once

#include <cstdint>

#include "selftest/spgemm/problem.hpp"
#include "selftest/spmv/problem.hpp"

namespace reprosparse::checking {

struct PinnedSpmv {
  const char* kernel;
  SpmvProblem problem;
  std::uint64_t fingerprint;
};

struct Pinned {
  std::vector<PinnedSpmv> spmv;
  SpgemmProblem square;
  std::uint64_t square_fingerprint = 0;
};

Pinned pinned(ScalarKind scalar);

}  // namespace reprosparse::checking
