// A block matrix as CSR. Each entry's place follows from its block's, so nothing is counted.
#include "impl/ops/blocks/from_blocks.hpp"

#include <memory>

#include "impl/checks/result_checks.hpp"
#include "impl/launch/launch.hpp"
#include "reprosparse/detail/ops/blocks.hpp"

namespace reprosparse::impl {
namespace {

/// Where a row of the CSR matrix starts.
struct ExpandedOffsets {
  static constexpr const char* label = "ReproSparse::to_csr::offsets";
  Pattern blocks;
  Index block_rows;
  Index block_cols;
  Indices out;

  REPROSPARSE_INLINE Index of(Index block_row, Index r) const {
    const Index begin = blocks.offsets[block_row];
    const Index length = r == 0 ? 0 : blocks.offsets[block_row + 1] - begin;
    return (begin * block_rows + r * length) * block_cols;
  }
  REPROSPARSE_INLINE void operator()(Index row) const {
    out.set(row, of(row / block_rows, row % block_rows));
  }
};

template <class Scalar>
struct CopyValue {
  const Scalar* values;
  Scalar* out;

  REPROSPARSE_INLINE void operator()(Index k, Index source) const {
    out[k] = canonical(values[source]);
  }
};

struct NoteSource {
  Indices order;

  REPROSPARSE_INLINE void operator()(Index k, Index source) const {
    if (order.data != nullptr) {
      order.set(k, source);
    }
  }
};

template <class Move>
struct ExpandBlock {
  static constexpr const char* label = "ReproSparse::to_csr::entries";
  ExpandedOffsets offsets;
  Indices out_columns;
  Move move;

  REPROSPARSE_INLINE void operator()(Index block_row, Index block) const {
    const Index cols = offsets.block_cols;
    const Index first_column = offsets.blocks.columns[block] * cols;
    const Index before = (block - offsets.blocks.offsets[block_row]) * cols;
    for (Index r = 0; r < offsets.block_rows; ++r) {
      const Index first = offsets.of(block_row, r) + before;
      for (Index c = 0; c < cols; ++c) {
        if (out_columns.data != nullptr) {
          out_columns.set(first + c, first_column + c);
        }
        move(first + c, (block * offsets.block_rows + r) * cols + c);
      }
    }
  }
};

struct ExpandTransposedBlock {
  static constexpr const char* label = "ReproSparse::transpose::expand_blocks";
  ExpandedOffsets offsets;
  Indices block_order;
  Indices columns;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index block_row, Index block) const {
    const Pattern& blocks = offsets.blocks;
    const Index rows = offsets.block_rows;
    const Index cols = offsets.block_cols;
    const Index begin = blocks.offsets[block_row];
    const Index column = blocks.columns[block];
    const Index first = blocks.columns.lower_bound(begin, block, column);
    const Index copies =
        blocks.columns.lower_bound(block, blocks.offsets[block_row + 1], column + 1) - first;
    for (Index r = 0; r < rows; ++r) {
      for (Index c = 0; c < cols; ++c) {
        const Index k =
            offsets.of(block_row, r) + (first - begin) * cols + c * copies + block - first;
        columns.set(k, column * cols + c);
        order.set(k, (block_order[block] * cols + c) * rows + r);
      }
    }
  }
};

class FromBlocks final : public detail::Conversion {
 public:
  FromBlocks(Space space, const Matrix& a, const Matrix& out)
      : a_(a),
        checked_(space, name_of_blocks(a), matrix_of_blocks(a), Depth::columns, Lifetime::call) {
    ResultChecks::require_fits({a.rows, a.cols, stored()}, out.offsets, out.columns);
  }

  Index stored() const override { return checked_.pattern().nnz * block_entries(a_); }

  void write(Space space, const Matrix& out) const override {
    if (stored() == 0) {
      return fill_indices(space, out.offsets, out.rows + 1, 0);
    }
    const Factor blocks = checked_.factor(a_);
    for_each(space, out.rows + 1,
             ExpandedOffsets{blocks.pattern, a_.block_rows, a_.block_cols, out.offsets});
    write_expanded_entries(space, blocks, BlockSize::of(a_), a_.scalar, out.values, out.columns);
  }

 private:
  Matrix a_;
  CheckedPattern checked_;
};

}  // namespace

void write_expanded_entries(Space space, const Factor& blocks, BlockSize block, ScalarKind scalar,
                            void* values, Indices columns) {
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each_entry(space, blocks.pattern,
                   ExpandBlock<CopyValue<Scalar>>{
                       {blocks.pattern, block.rows, block.cols, {}},
                       columns,
                       {static_cast<const Scalar*>(blocks.values), static_cast<Scalar*>(values)}});
  });
}

void write_expanded_pattern(Space space, const Pattern& of_blocks, BlockSize block,
                            const Pattern& out, Indices order) {
  const ExpandedOffsets offsets{of_blocks, block.rows, block.cols, out.offsets};
  for_each(space, out.rows + 1, offsets);
  for_each_entry(space, of_blocks, ExpandBlock<NoteSource>{offsets, out.columns, {order}});
}

DerivedPattern expanded_pattern(Space space, const Matrix& a, const Pattern& of_blocks) {
  const Index nnz = of_blocks.nnz * block_entries(a);
  DerivedPattern out = DerivedPattern::with_shape(space, {a.rows, a.cols, nnz}, Lifetime::call);
  if (nnz > 0) {
    out.order = allocate_indices(space, "ReproSparse::reorder::order", nnz, nnz, Lifetime::call);
    write_expanded_pattern(space, of_blocks, BlockSize::of(a), out.view(), out.order.view());
  }
  return out;
}

DerivedPattern expanded_transpose(Space space, const Matrix& a, const DerivedPattern& of_blocks,
                                  Lifetime lifetime) {
  const Index nnz = of_blocks.nnz * block_entries(a);
  DerivedPattern out = DerivedPattern::with_shape(space, {a.cols, a.rows, nnz}, lifetime);
  out.order = allocate_indices(space, "ReproSparse::reorder::order", nnz, nnz, lifetime);
  const ExpandedOffsets offsets{of_blocks.view(), a.block_cols, a.block_rows, out.offsets.view()};
  for_each(space, out.rows + 1, offsets);
  for_each_entry(
      space, of_blocks.view(),
      ExpandTransposedBlock{offsets, of_blocks.order.view(), out.columns.view(), out.order.view()});
  return out;
}

}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<Conversion> from_blocks(Space space, const Matrix& a, const Matrix& out) {
  return std::make_unique<impl::FromBlocks>(space, a, out);
}

}  // namespace reprosparse::detail
