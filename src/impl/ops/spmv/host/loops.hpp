// The inner loops, as one object for each instruction set and scalar type. Workers call them on
// their share of the work. They neither allocate nor throw.
#pragma once

#include "impl/ops/spmv/host/compressed_pattern.hpp"
#include "impl/ops/spmv/host/row_sums.hpp"
#include "impl/ops/spmv/host/run_scatter.hpp"
#include "impl/ops/spmv/host/scatter.hpp"
#include "impl/ops/spmv/host/shared_rows.hpp"

namespace reprosparse::impl::host {

class SpmvLoops {
 public:
  /// Computes y for these rows, but for those that `shared` takes over. `code` is their encoded
  /// pattern, if there is one.
  virtual void spmv(const SpmvCall& call, Range rows, const std::byte* code,
                    SharedRows& shared) const = 0;
  /// The sum of a stretch of a row's products with one column of x.
  virtual Number ordered_sum(const SpmvCall& call, Range entries, Index column) const = 0;
  virtual ExactSum exact_sum(const SpmvCall& call, Range entries, Index column) const = 0;
  /// Computes one column of y, where the call has the caller's own arrays in place of their
  /// transpose. Returns false, with y unchanged, if their columns are not the plan's.
  virtual bool scatter(const SpmvCall& call, const Scatter& plan, Index column) const = 0;
  /// The same with no guard, for one vector and values of its type.
  virtual void scatter(const SpmvCall& call, const RunScatter& plan) const = 0;

 protected:
  ~SpmvLoops() = default;
};

// per_isa.cpp
template <InstructionSet Set>
const SpmvLoops* spmv_loops(ScalarKind scalar);

/// Those of the instruction set in use. Only real values gain from AVX-512's wider vectors and its
/// gather instruction, so it has no loops for others.
inline const SpmvLoops& spmv_loops(ScalarKind scalar) {
  return *with_instruction_set([&](auto set) {
    return parts_of(scalar) == 1 ? spmv_loops<set()>(scalar)
                                 : spmv_loops<smaller(set(), InstructionSet::avx2)>(scalar);
  });
}

}  // namespace reprosparse::impl::host
