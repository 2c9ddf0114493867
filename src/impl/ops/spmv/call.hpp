// An SpMV in mode N or C, once its arguments are checked.
#pragma once

#include "impl/numerics/exact.hpp"
#include "impl/runtime/operands.hpp"
#include "reprosparse/detail/ops/spmv.hpp"

namespace reprosparse::impl {

/// The calls that a kernel is compiled for. On a GPU, the code for any call is 5 to 15% slower with
/// one vector, and a third with several.
enum class Calls {
  plain,      ///< With values of the vectors' type, and no fused step.
  mixed,      ///< The same with values of single precision.
  one_value,  ///< The same where all entries have one value, of either precision.
  any
};

/// What each entry of a pattern stands for.
struct Blocks {
  int rows = 1;
  int cols = 1;
  /// A block's values lie column after column, as in the transpose of a caller's matrix.
  bool by_columns = false;

  REPROSPARSE_INLINE bool exist() const { return rows != 1 || cols != 1; }
  REPROSPARSE_INLINE Index entries() const { return Index{rows} * cols; }
  /// The distance from one value of a block to that in the next row, and in the next column.
  REPROSPARSE_INLINE int row_step() const { return by_columns ? 1 : cols; }
  REPROSPARSE_INLINE int col_step() const { return by_columns ? rows : 1; }
};

/// An exact dot of w with the one column of y, which a kernel adds on the way.
struct FusedDot {
  Dense w;
  /// An accumulator for each part.
  LongAccumulator* sums = nullptr;
};

/// y = alpha * A * x + beta * b, then any `update`. Alpha is not 0, and neither A's arrays nor y
/// are empty. With no plan, A's offsets may start above 0; on a device, they may also end before
/// `a.nnz`.
struct SpmvCall {
  Pattern a;
  Blocks blocks;
  /// If absent, all are 1.
  const void* values = nullptr;
  /// The values have single precision, and the vectors double.
  bool is_mixed = false;
  /// All values are real and have the same bits, so a kernel may read only the first.
  bool has_one_value = false;
  /// If present, entry k has the values of the caller's entry `value_order[k]`.
  Indices value_order;
  bool conjugate = false;
  Summation summation = Summation::ordered;
  Number alpha;
  Number beta;
  Dense x;
  Dense b;
  Dense y;
  /// Absent if its d has no data.
  detail::ScaledUpdate update;
  FusedDot dot;
  const int* veto = nullptr;
  bool expects_short_rows = false;

  bool has_fused_step() const {
    return b.data != y.data || update.d.data != nullptr || veto != nullptr;
  }

  /// Never `one_value`, which only the tile kernels have.
  Calls kind() const {
    if (values == nullptr || has_fused_step()) {
      return Calls::any;
    }
    return is_mixed ? Calls::mixed : Calls::plain;
  }

  /// The same for `count` of the vectors, from `first` on.
  SpmvCall vectors(Index first, Index count) const {
    SpmvCall part = *this;
    for (Dense* dense : {&part.x, &part.b, &part.y, &part.update.d, &part.update.z}) {
      *dense = columns_of(*dense, first, count);
    }
    return part;
  }
};

}  // namespace reprosparse::impl
