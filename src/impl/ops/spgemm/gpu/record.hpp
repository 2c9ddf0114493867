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

/// The bits of a product. A lane without one has zeros.
struct RecordedProduct {
  /// It has the chunk's first turn at its entry of C.
  static constexpr unsigned leads = 2;
  /// It leads, and an earlier chunk has added to that entry.
  static constexpr unsigned resumes = 4;
  static constexpr unsigned one_position = 8;
  /// Turns are counted up to `tuning::most_turns`.
  static constexpr unsigned one_turn = one_position * tuning::slice_entries;
  /// It is the first of its entry of A.
  static constexpr unsigned opens_span = 1U << 15;
  static_assert(one_turn * tuning::most_turns < opens_span);

  static REPROSPARSE_DEVICE unsigned position(unsigned bits) {
    return bits % one_turn / one_position;
  }
  static REPROSPARSE_DEVICE unsigned turn(unsigned bits) { return bits % opens_span / one_turn; }
};

/// A lane's products of adjacent chunks, which it reads with one load.
struct RecordedRound {
  static constexpr int chunks = 4;
  static constexpr int products = chunks * chunk_products;
  using Word = std::uint64_t;

  /// Where a task's product lies, counted in 16-bit parts of its words.
  static REPROSPARSE_DEVICE int place(int product) {
    return product - product % products + product % chunk_products * chunks +
           product % products / chunk_products;
  }
  static REPROSPARSE_DEVICE unsigned bits(Word word, int chunk) {
    return static_cast<unsigned>(word >> 32 * (chunk / 2)) >> 16 * (chunk % 2);
  }
  /// A task's first word, from the numbers of tasks and products before it. Each has whole rounds.
  static REPROSPARSE_INLINE Index first_word(Index tasks, Index products_before) {
    return (tasks + products_before / products) * chunk_products;
  }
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
  unsigned first_span;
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
