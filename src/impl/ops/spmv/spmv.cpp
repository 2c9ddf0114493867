// SpMV with no plan.
#include "impl/ops/spmv/operands.hpp"

namespace reprosparse::impl {
namespace {

void multiply_once(Space space, const Factor& a, const SpmvOperands& in,
                   const SpmvOptions& options) {
  if (a.pattern.nnz == 0 || a.pattern.rows == 0 || !needs_matrix(in)) {
    return update_without_matrix(space, in);
  }
  const Operator op(space, in.a, a.pattern, options, Lifetime::call);
  SpmvCall call = op.call(a, in);
  call.expects_short_rows = in.expects_short_rows;
  run_unplanned(space, call);
}

/// Modes N and C trust the columns, whose check would cost a third of the product. On a device they
/// trust the offsets too, whose check would cost a fence.
void one_shot(Space space, const SpmvOperands& in, const SpmvOptions& options) {
  const char* const name = name_of_blocks(in.a);
  const Matrix a = matrix_of_blocks(in.a);
  check_sizes(name, a);
  check_vectors(space, in, options.mode);
  const bool checks_all = checks_every_call();
  if (!needs_matrix(in) && !checks_all) {
    update_without_matrix(space, in);
  } else if (transposes(options.mode)) {
    const CheckedPattern checked(space, name, a, Depth::columns, Lifetime::call);
    multiply_once(space, checked.factor(in.a), in, options);
  } else if (checks_all || space.backend->is_host() || !is_plain(a) || a.cols == 0) {
    const auto checked =
        CheckedPattern::in_place(space, name, a, checks_all ? Depth::columns : Depth::offsets);
    multiply_once(space, checked.factor(in.a), in, options);
  } else {
    multiply_once(space, {pattern_of(a), a.values}, in, options);
  }
}

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

void spmv(Space space, const SpmvOperands& operands, const SpmvOptions& options) {
  impl::one_shot(space, operands, options);
}

}  // namespace reprosparse::detail
