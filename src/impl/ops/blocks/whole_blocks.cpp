#include "impl/ops/blocks/whole_blocks.hpp"

#include "impl/launch/launch.hpp"
#include "impl/numerics/divisor.hpp"

namespace reprosparse::impl {
namespace {

/// Writes the offsets of the blocks. The sum counts the rows whose length does not suit them.
struct FindBlockOffsets {
  static constexpr const char* label = "ReproSparse::whole_blocks::offsets";
  Pattern a;
  BlockSize block;
  Indices offsets;

  REPROSPARSE_INLINE void operator()(Index block_row, Totals& totals) const {
    const Indices rows = a.offsets.from(block_row * block.rows);
    offsets.set(block_row, rows[0] / block.entries());
    for (int r = 0; r < block.rows && block_row * block.rows < a.rows; ++r) {
      const Index length = rows[r + 1] - rows[r];
      totals.sums[0] += length != rows[1] - rows[0] || length % block.cols != 0 ? 1 : 0;
    }
  }
};

/// Writes the columns of the blocks, and marks the rows of blocks that lack an entry. Columns rise,
/// so a block is whole if each of its rows has the right first and last.
struct FindBlockColumns {
  static constexpr const char* label = "ReproSparse::whole_blocks::columns";

  struct Partial {
    int is_broken;

    REPROSPARSE_INLINE void join(const Partial& other) { is_broken |= other.is_broken; }
  };

  struct Row {
    const FindBlockColumns& of;
    Index i;
    Range entries;

    REPROSPARSE_INLINE Partial term(Index k) const {
      const auto [height, width] = of.block;
      const Indices first = of.columns.from((entries.begin * (height - 1) + k) * width);
      const Index column = of.width.quotient(first[0]);
      of.out.columns.set(k, column);
      Partial found{};
      for (int r = 0; r < height; ++r) {
        const Indices own = first.from(r * (entries.end - entries.begin) * width);
        found.is_broken |= own[0] != column * width || own[width - 1] != own[0] + width - 1 ? 1 : 0;
      }
      return found;
    }
    REPROSPARSE_INLINE void store(const Partial& found) const { of.marks[i] = found.is_broken; }
  };

  Indices columns;
  BlockSize block;
  Divisor width;
  Pattern out;
  int* marks;

  REPROSPARSE_INLINE Row row(Index i) const {
    return {*this, i, {out.offsets[i], out.offsets[i + 1]}};
  }
};

struct CountBrokenRows {
  static constexpr const char* label = "ReproSparse::whole_blocks::count";
  const int* marks;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const { totals.sums[0] += marks[i]; }
};

}  // namespace

std::optional<DerivedPattern> whole_blocks(Space space, const Pattern& a, const PatternStats& stats,
                                           BlockSize block, Lifetime lifetime) {
  if (a.nnz == 0 || a.nnz % block.entries() != 0 || !stats.sorted || stats.has_repeats) {
    return std::nullopt;
  }
  DerivedPattern blocks = DerivedPattern::with_shape(
      space, {a.rows / block.rows, a.cols / block.cols, a.nnz / block.entries()}, lifetime);
  if (reduce(space, blocks.rows + 1, FindBlockOffsets{a, block, blocks.offsets.view()}).sums[0] >
      0) {
    return std::nullopt;
  }
  const Buffer marks =
      allocate<int>(space, "ReproSparse::whole_blocks::marks", blocks.rows, Lifetime::call);
  fold_rows(
      space, blocks.view(),
      FindBlockColumns{a.columns, block, Divisor(block.cols), blocks.view(), marks.as<int>()});
  if (reduce(space, blocks.rows, CountBrokenRows{marks.as<int>()}).sums[0] > 0) {
    return std::nullopt;
  }
  return blocks;
}

}  // namespace reprosparse::impl
