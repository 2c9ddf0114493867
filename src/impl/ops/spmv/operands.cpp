#include "impl/ops/spmv/operands.hpp"

#include "impl/launch/launch.hpp"
#include "impl/ops/blocks/from_blocks.hpp"
#include "impl/ops/reductions/on_device.hpp"
#include "impl/ops/transpose/transpose.hpp"

namespace reprosparse::impl {
namespace {

void check_dot(Space space, const detail::DotWithResult& dot, const SpmvOperands& in) {
  check_scalar("w", dot.w.scalar, in.y.scalar);
  if (dot.w.rows != in.y.rows || (dot.w.cols != in.y.cols && in.y.cols != 1)) {
    fail("sizes do not match: w is ", shape_text(dot.w.rows, dot.w.cols), " and y is ",
         shape_text(in.y.rows, in.y.cols));
  }
  if (!same_elements(dot.w, in.y)) {
    check_apart(region_of("y", in.y), region_of("w", dot.w));
  }
  check_results(Reduction::dot, dot.w, dot.results);
  const Region results = region_of("the View of results", dot.results);
  check_writable(results.name, dot.results);
  check_apart(results, region_of("w", dot.w));
  check_apart(results, region_of("x", in.x));
  check_apart(results, region_of("y", in.y));
  check_apart(results, "A", in.a);
  borrow_scratch(space, dot.scratch, 0);
}

template <class Scalar>
struct UpdateWithoutMatrix {
  static constexpr const char* label = "ReproSparse::spmv::without_matrix";
  LastStep<Scalar> last;
  bool has_sum;
  Index vectors;

  REPROSPARSE_INLINE void operator()(Index row) const {
    for (Index vector = 0; vector < vectors; ++vector) {
      if (has_sum) {
        last(row, vector, Scalar{});
      } else {
        last.without_sum(row, vector);
      }
    }
  }
};

}  // namespace

void check_vectors(Space space, const SpmvOperands& in, Mode mode) {
  const bool is_mixed = in.x.scalar == wide_kind(in.a.scalar);
  check_scalar("x", in.x.scalar, is_mixed ? in.x.scalar : in.a.scalar);
  check_scalar("y", in.y.scalar, in.x.scalar);
  const Index rows = transposes(mode) ? in.a.cols : in.a.rows;
  const Index cols = transposes(mode) ? in.a.rows : in.a.cols;
  check_product_sizes(mode, rows, cols, in.x, in.y);
  const Region y = region_of("y", in.y);
  check_apart(y, "A", in.a);
  if (in.b) {
    check_entrywise_input("b", *in.b, y, false);
  }
  if (in.update) {
    check_entrywise_input("d", in.update->d, y, true);
    check_entrywise_input("z", in.update->z, y, false);
  }
  if (in.dot) {
    check_dot(space, *in.dot, in);
  }
}

SpmvCall call_on_vectors(const SpmvOperands& in) {
  SpmvCall call;
  call.alpha = in.alpha;
  call.beta = in.beta;
  call.x = in.x;
  call.b = in.b.value_or(in.y);
  call.y = in.y;
  call.veto = in.veto;
  if (in.update) {
    call.update = *in.update;
    call.update.d.col_stride = call.update.d.cols == 1 ? 0 : call.update.d.col_stride;
  }
  return call;
}

bool needs_matrix(const SpmvOperands& in) {
  return in.y.cols > 0 && !visit_scalar(in.y.scalar, [&](auto zero) {
           return is_zero(bit_cast<decltype(zero)>(in.alpha));
         });
}

void update_without_matrix(Space space, const SpmvOperands& in) {
  visit_scalar(in.y.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(space, in.y.rows,
             UpdateWithoutMatrix<Scalar>{LastStep<Scalar>(call_on_vectors(in)), needs_matrix(in),
                                         in.y.cols});
  });
}

Operator::Operator(Space space, const Matrix& a, const Pattern& checked, const SpmvOptions& with,
                   Lifetime lifetime)
    : blocks{a.block_rows, a.block_cols}, options(with) {
  if (transposes(options.mode) && checked.nnz > 0) {
    transpose = transposed(space, checked, lifetime);
    blocks = {a.block_cols, a.block_rows, has_blocks(a)};
    if (a.block_rows > 1 && pattern_stats(space, transpose.view()).has_repeats) {
      transpose = expanded_transpose(space, a, transpose, lifetime);
      blocks = {};
    }
  }
}

SpmvCall Operator::call(const Factor& a, const SpmvOperands& in) const {
  SpmvCall call = call_on_vectors(in);
  call.a = pattern(a.pattern);
  call.blocks = blocks;
  call.values = a.values;
  call.is_mixed = in.a.scalar != in.x.scalar;
  call.value_order = transpose.order.view();
  call.conjugate = conjugates(options.mode);
  call.summation = options.summation;
  return call;
}

void run_unplanned(Space space, const SpmvCall& call) {
  with_launcher(space, [&](auto launcher) { run_spmv(launcher, call); });
}

}  // namespace reprosparse::impl
