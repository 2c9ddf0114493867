// A CSR matrix as blocks. A stable sort by block row and column brings each block's entries
// together, with duplicates side by side in stored order; one thread then writes each block.
#include <limits>
#include <memory>

#include "impl/checks/checked_pattern.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/reorder/reorder.hpp"
#include "reprosparse/detail/ops/blocks.hpp"

namespace reprosparse::impl {
namespace {

/// out[i] = in[order[i]] / divisor
struct DivideIndices {
  static constexpr const char* label = "ReproSparse::to_bsr::divide";
  Indices out;
  Indices in;
  Indices order;
  Index divisor;

  REPROSPARSE_INLINE void operator()(Index i) const {
    out.set(i, in[order.or_identity(i)] / divisor);
  }
};

template <class Scalar>
struct WriteBlock {
  static constexpr const char* label = "ReproSparse::to_bsr::blocks";
  Factor a;
  Indices rows;
  Indices order;
  Indices starts;
  Index block_rows;
  Index block_cols;
  Indices out_columns;
  Scalar* out_values;

  REPROSPARSE_INLINE void operator()(Index block) const {
    Scalar* const own = out_values + block * block_rows * block_cols;
    for (Index i = 0; i < block_rows * block_cols; ++i) {
      own[i] = Scalar{};
    }
    out_columns.set(block, a.pattern.columns[order[starts[block]]] / block_cols);
    Index previous = -1;
    for (Index i = starts[block]; i < starts[block + 1]; ++i) {
      const Index k = order[i];
      const Index place = rows[k] % block_rows * block_cols + a.pattern.columns[k] % block_cols;
      const Scalar value = static_cast<const Scalar*>(a.values)[k];
      own[place] = canonical(place == previous ? add(add(Scalar{}, own[place]), value) : value);
      previous = place;
    }
  }
};

class ToBlocks final : public detail::Conversion {
 public:
  ToBlocks(Space space, const Matrix& a, const Matrix& out)
      : a_(a),
        blocks_(matrix_of_blocks(out)),
        checked_(space, "A", a, Depth::columns, Lifetime::call) {
    const Pattern& pattern = checked_.pattern();
    const Index count = pattern.nnz;
    if (count == 0) {
      return;
    }
    const auto divided = [&](Indices in, Indices order, Index divisor, Index largest) {
      IndexBuffer result =
          allocate_indices(space, "ReproSparse::to_bsr::keys", count, largest, Lifetime::call);
      for_each(space, count, DivideIndices{result.view(), in, order, divisor});
      return result;
    };
    rows_ = allocate_indices(space, "ReproSparse::to_bsr::rows", count, a.rows, Lifetime::call);
    rows_of_entries(space, rows_.view(), pattern, row_guide(space, pattern).view());
    sorted_ = sorted_entries(space, {blocks_.rows, a.cols, count},
                             divided(rows_.view(), {}, out.block_rows, a.rows).view(),
                             pattern.columns, Lifetime::call);
    runs_ = find_runs(space, sorted_.keys.view(),
                      divided(pattern.columns, sorted_.order.view(), out.block_cols, a.cols).view(),
                      count, Lifetime::call);
    if (runs_.count > std::numeric_limits<Index>::max() / block_entries(out)) {
      throw OutOfMemory("ReproSparse::result::values", std::numeric_limits<std::ptrdiff_t>::max());
    }
  }

  Index stored() const override { return runs_.count; }

  void write(Space space, const Matrix& out) const override {
    if (stored() == 0) {
      return fill_indices(space, out.offsets, blocks_.rows + 1, 0);
    }
    const IndexBuffer block_rows = gathered(space, sorted_.keys.view(), runs_.starts.view(),
                                            stored(), blocks_.rows, Lifetime::call);
    offsets_of_rows(space, {blocks_.rows, blocks_.cols, stored(), out.offsets, out.columns},
                    block_rows.view());
    visit_scalar(a_.scalar, [&](auto zero) {
      using Scalar = decltype(zero);
      for_each(space, stored(),
               WriteBlock<Scalar>{checked_.factor(a_), rows_.view(), sorted_.order.view(),
                                  runs_.starts.view(), out.block_rows, out.block_cols, out.columns,
                                  static_cast<Scalar*>(out.values)},
               checked_.pattern().nnz);
    });
  }

 private:
  Matrix a_;
  Matrix blocks_;
  CheckedPattern checked_;
  IndexBuffer rows_;
  Sorted sorted_;
  Runs runs_;
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<Conversion> to_blocks(Space space, const Matrix& a, const Matrix& out) {
  return std::make_unique<impl::ToBlocks>(space, a, out);
}

}  // namespace reprosparse::detail
