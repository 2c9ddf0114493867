// Operations over ranks. Each must give the reference of one device, for matrices with sorted rows.
#pragma once

#include "selftest/distributed/partition.hpp"
#include "selftest/solvers/problem.hpp"
#include "selftest/spmv/problem.hpp"

namespace reprosparse::checking {

/// It has no fused steps.
void verify(const Target& target, const Partition& partition, const SpmvProblem& problem);

/// Two or three factors, each under its mode.
struct ChainProblem {
  std::vector<HostMatrix> factors;
  std::vector<Mode> modes;
};

/// One-shot, and then planned for other values and refreshed.
void verify(const Target& target, const Partition& partition, const ChainProblem& problem);

struct ElementProblem {
  Index unknowns = 0;
  Index width = 0;
  /// For each element, its unknowns, its matrix by rows, and two numbers for each unknown.
  std::vector<std::vector<Index>> elements = {};
  Vectors matrices = {};
  Vectors loads = {};
  Value diagonal = 1;
};

/// Some of the elements' unknowns are left out, and some repeat.
ElementProblem element_problem(Inputs& inputs, Index unknowns, Index elements, Index width);
void verify(const Target& target, const Partition& partition, const ElementProblem& problem);

/// Compares x, the history, and the last iterate's fingerprint. Returns the levels.
std::vector<LevelSize> verify(const Target& target, const Partition& partition,
                              const SolveProblem& problem);

}  // namespace reprosparse::checking
