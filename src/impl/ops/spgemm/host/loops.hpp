// The inner loops, as one object for each instruction set and value type. Workers call them on
// their share of the rows. They neither allocate nor throw.
#pragma once

#include "impl/ops/spgemm/block_factors.hpp"
#include "impl/ops/spgemm/hashing.hpp"
#include "impl/ops/spgemm/host/banded_product.hpp"
#include "impl/ops/spgemm/host/task.hpp"

namespace reprosparse::impl::host {

class SpgemmLoops {
 public:
  virtual RowCensus count_rows(const SpgemmTask& task) const = 0;
  virtual void fill_rows(const SpgemmTask& task, bool columns_are_known) const = 0;
  /// See `SmootherBlock::take`.
  virtual SpgemmTask form_smoother(SpgemmTask& task, bool with_values) const = 0;
  /// `factors` are the `BlockFactors` of the value type.
  virtual void sum_blocks(const void* factors, Range rows) const = 0;
  /// For real values in double.
  virtual void sum_band(const BandTask& task) const = 0;

 protected:
  ~SpgemmLoops() = default;
};

// per_isa.cpp
template <InstructionSet Set>
const SpgemmLoops* spgemm_loops(ScalarKind scalar);

/// Those of the instruction set in use. AVX-512 has loops for real values only.
inline const SpgemmLoops& spgemm_loops(ScalarKind scalar) {
  return *with_instruction_set([&](auto set) {
    return parts_of(scalar) == 1 ? spgemm_loops<set()>(scalar)
                                 : spgemm_loops<smaller(set(), InstructionSet::avx2)>(scalar);
  });
}

template <class Scalar>
void sum_blocks(const Launcher& launcher, const BlockFactors<Scalar>& factors) {
  const SpgemmLoops& loops = spgemm_loops(factors.scalar);
  const Pattern& a = factors.a.pattern;
  const Workers workers(launcher.space,
                        factors.c.nnz * factors.a.block.entries() * factors.b.block.cols);
  const Index tasks = workers.tasks(tasks_per_worker);
  workers.run("ReproSparse::spgemm::block_rows", tasks, [&](Index task, int /*worker*/) {
    loops.sum_blocks(&factors, rows_of(a, tasks, task));
  });
}

}  // namespace reprosparse::impl::host
