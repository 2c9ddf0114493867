#include "impl/ops/sweep/square.hpp"

#include "impl/ops/blocks/from_blocks.hpp"
#include "impl/ops/transpose/transpose.hpp"

namespace reprosparse::impl {

KnownSquare::KnownSquare(Space space, const Matrix& a, Lifetime lifetime)
    : backend_(space.backend),
      a_(a),
      known_(space, name_of_blocks(a), matrix_of_blocks(a), lifetime) {
  if (a.rows != a.cols) {
    fail("A is ", shape_text(a.rows, a.cols), "; it must be square");
  }
}

ScalarPattern KnownSquare::in_scalars(Space space, bool transpose) const {
  const CheckedPattern& checked = known_.planned();
  const bool is_canonical = checked.stats().sorted && !checked.stats().has_repeats;
  ScalarPattern a{checked.pattern(), {}, is_canonical};
  if (has_blocks(a_) || a.pattern.nnz == 0) {
    a = ScalarPattern::of(expanded_pattern(space, a_, a.pattern), is_canonical);
  }
  if (!transpose || a.pattern.nnz == 0) {
    return a;
  }
  const DerivedPattern flipped = transposed(space, a.pattern, Lifetime::call);
  if (a.order.data != nullptr) {
    gather_indices(space, flipped.order.view(), flipped.nnz, a.order, flipped.order.view());
  }
  return ScalarPattern::of(flipped, is_canonical);
}

const void* KnownSquare::values_of(Space space, const Matrix& a) const {
  check_space(space);
  if (BlockSize::of(a) != BlockSize::of(a_)) {
    fail("the plan was built for another pattern: A has blocks of ",
         shape_text(a.block_rows, a.block_cols), ", not ",
         shape_text(a_.block_rows, a_.block_cols));
  }
  return known_.check(space, matrix_of_blocks(a)).factor(a).values;
}

void KnownSquare::check_vectors(const Dense& b, const Dense& x, bool may_be_in_place) const {
  check_scalar("b", b.scalar, a_.scalar);
  check_scalar("x", x.scalar, a_.scalar);
  if (b.rows != a_.rows || x.rows != a_.rows || b.cols != x.cols) {
    fail("sizes do not match: A is ", shape_text(a_.rows, a_.cols), ", b is ",
         shape_text(b.rows, b.cols), " and x is ", shape_text(x.rows, x.cols));
  }
  check_writable("x", x);
  if (!may_be_in_place || !same_elements(b, x)) {
    check_apart(region_of("x", x), region_of("b", b));
  }
}

int checked_vectors(const char* options, int vectors) {
  if (vectors < 1) {
    fail(options, "::vectors is ", vectors, "; it must be at least 1");
  }
  return vectors;
}

}  // namespace reprosparse::impl
