// What a plan records about some rows, so that replay.hpp can add their products with no search and
// no idle lane.
//
// A task is a slice of a row, or several adjacent ones. Its products are listed in the
// contract's order, and cut into chunks of one a lane. A chunk may span several entries of A, and
// so hold several products for one entry of C. Each product therefore knows its turn: how many
// before it in the chunk go to the same entry.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/ops/spgemm/gpu/product_runs.hpp"

namespace reprosparse::impl::gpu {

constexpr int chunk_products = 32;

struct RecordedProduct {
  static constexpr unsigned position_bits = 9;
  static_assert(tuning::slice_entries <= 1 << position_bits);
  /// It is the first of its entry of A.
  static constexpr unsigned opens_span = 1U << position_bits;
  /// It is the first of its entry of C.
  static constexpr unsigned opens_sum = 2U << position_bits;
  /// The turn has the bits above those.
  static constexpr unsigned one_turn = 4U << position_bits;
  static_assert(one_turn * chunk_products <= 1U << 16);

  static REPROSPARSE_DEVICE unsigned position(unsigned bits) { return bits % opens_span; }
};

/// The products of one entry of A in a task, if it has any.
struct alignas(8) RecordedSpan {
  unsigned a_entry;
  /// What to add to a product's number in the task to get its entry of B.
  unsigned b_shift;
};

struct alignas(16) RecordedTask {
  Index c_begin;
  Index first_product;
  Index first_span;
  int products;
  int entries;
};

struct Record {
  Index count = 0;
  /// Whether it has the merged rows too, or only the binned ones.
  bool is_complete = false;
  Buffer tasks;
  Buffer spans;
  Buffer products;
  /// A small product has this in place of tasks: see listing.hpp.
  ProductRuns listed;

  std::size_t bytes() const { return tasks.bytes + spans.bytes + products.bytes + listed.bytes(); }
};

}  // namespace reprosparse::impl::gpu
