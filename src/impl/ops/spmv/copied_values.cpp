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

bool are_all_floats(Space space, const void* values, Index parts) {
  // Most matrices fail within their first values.
  constexpr Index first_look = 4096;
  const CountTrueDoubles count{static_cast<const double*>(values)};
  return reduce(space, smaller(parts, first_look), count).sums[0] == 0 &&
         reduce(space, parts, count).sums[0] == 0;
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
  const bool narrows = may_narrow && are_all_floats(space, a.values, count * parts_of(scalar));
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
}

}  // namespace reprosparse::impl
