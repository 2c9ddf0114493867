#include "impl/ops/spmv/copied_values.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

/// The first sum counts the doubles that no float equals.
struct CountTrueDoubles {
  static constexpr const char* label = "ReproSparse::spmv::count_true_doubles";
  const double* parts;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    totals.sums[0] += bits_of(widen(narrow(parts[i]))) != bits_of(parts[i]) ? 1 : 0;
  }
};

/// The first sum counts the values whose bits are not those of the first.
struct CountOtherValues {
  static constexpr const char* label = "ReproSparse::spmv::count_other_values";
  Indices bits;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    totals.sums[0] += bits[i] != bits[0] ? 1 : 0;
  }
};

template <class Count>
bool finds_none(Space space, Index values, const Count& count) {
  // Most matrices fail within their first values.
  constexpr Index first_look = 4096;
  return reduce(space, smaller(values, first_look), count).sums[0] == 0 &&
         reduce(space, values, count).sums[0] == 0;
}

template <class Scalar>
struct CopyValues {
  static constexpr const char* label = "ReproSparse::spmv::copy_values";
  void* out;
  bool narrows;
  const Scalar* in;
  Indices order;
  Blocks blocks;

  REPROSPARSE_INLINE Index source_of(Index i) const {
    if (!blocks.by_columns) {
      return order.or_identity(i);
    }
    const Index row = i / blocks.cols;
    const Index block = row / blocks.rows;
    return order[block] * blocks.entries() + (i - row * blocks.cols) * blocks.rows +
           (row - block * blocks.rows);
  }

  REPROSPARSE_INLINE void operator()(Index i) const {
    const Scalar value = in[source_of(i)];
    if constexpr (has_double_parts<Scalar>) {
      if (narrows) {
        static_cast<SingleOf<Scalar>*>(out)[i] = narrow(value);
        return;
      }
    }
    static_cast<Scalar*>(out)[i] = value;
  }
};

}  // namespace

void CopiedValues::assign(Space space, const Operator& op, const Factor& a, ScalarKind scalar) {
  const Index count = op.pattern(a.pattern).nnz * op.blocks.entries();
  const bool may_narrow =
      op.options.compress_values && !is_single(scalar) && (!values_.memory || is_single(scalar_));
  const bool narrows =
      may_narrow && finds_none(space, count * parts_of(scalar),
                               CountTrueDoubles{static_cast<const double*>(a.values)});
  const ScalarKind kept = narrows ? single_kind(scalar) : scalar;
  if (!values_.memory || kept != scalar_) {
    values_ = allocate_values(space, "ReproSparse::spmv::values", count, kept, Lifetime::plan);
    scalar_ = kept;
  }
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(space, count,
             CopyValues<Scalar>{values_.memory.get(), narrows, static_cast<const Scalar*>(a.values),
                                op.transpose.order.view(), op.blocks});
  });
  // A CPU's kernels would make no use of it.
  has_one_value_ =
      op.options.compress_values && parts_of(scalar) == 1 && !space.backend->is_host() &&
      finds_none(space, count, CountOtherValues{{values_.memory.get(), !is_single(kept)}});
}

}  // namespace reprosparse::impl
