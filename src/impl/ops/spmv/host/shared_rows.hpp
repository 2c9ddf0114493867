// Rows too long for one worker. The pass over the matrix sets them aside, and all workers then sum
// them together, each taking whole branches of the contract's tree.
#pragma once

#include <atomic>

#include "impl/ops/spmv/host/tuning.hpp"
#include "impl/ops/spmv/kernel.hpp"

namespace reprosparse::impl::host {

class SpmvLoops;

/// The terms of a branch that sums chunks.
constexpr Index piece_terms = Index{chunk_terms} * chunk_terms;

class SharedRows {
 public:
  SharedRows(const Pattern& a, const Workers& workers)
      : longest_unshared_(workers.count() == 1 ? a.nnz : larger(piece_terms, a.nnz / capacity)) {}

  /// Returns whether the row is set aside. Workers may call this at the same time.
  bool take(Index row, Index entries) {
    if (entries <= longest_unshared_) {
      return false;
    }
    const int place = count_.fetch_add(1, std::memory_order_relaxed);
    if (place < capacity) {
      rows_[place] = row;
    }
    return place < capacity;
  }

  /// Computes y for the rows that were set aside.
  void finish(const Workers& workers, const SpmvLoops& loops, const SpmvCall& call) const;

 private:
  /// A row below 1/capacity of the matrix cannot upset the balance.
  static constexpr int capacity = 1024;

  Index longest_unshared_;
  std::atomic<int> count_{0};
  Index rows_[capacity];
};

}  // namespace reprosparse::impl::host
