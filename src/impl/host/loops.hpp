// The inner loops, as one object for each instruction set and scalar type. Workers call them on
// their share of the work. They neither allocate nor throw.
//
// This header also includes all that the inner loops share with other files. A file of isa/ reads
// it before it turns on its instructions, so no shared inline function is compiled with them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "impl/hashing.hpp"
#include "impl/host/spgemm/task.hpp"
#include "impl/host/spmv/code.hpp"
#include "impl/host/spmv/row_sums.hpp"
#include "impl/host/spmv/shared_rows.hpp"
#include "impl/host/workers.hpp"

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

  virtual ExactSum dot(const Dense& x, const Dense& y, Range range) const = 0;

 protected:
  ~SpmvLoops() = default;
};

class SpgemmLoops {
 public:
  virtual RowCensus count_rows(const SpgemmTask& task) const = 0;
  virtual void fill_rows(const SpgemmTask& task, bool columns_are_known) const = 0;

 protected:
  ~SpgemmLoops() = default;
};

struct Loops {
  const SpmvLoops* spmv;
  const SpgemmLoops* spgemm;
};

Loops portable_loops(ScalarKind scalar);
Loops avx2_loops(ScalarKind scalar);
Loops avx512_loops(ScalarKind scalar);

/// Those of the instruction set in use.
Loops loops_for(ScalarKind scalar);

}  // namespace reprosparse::impl::host
