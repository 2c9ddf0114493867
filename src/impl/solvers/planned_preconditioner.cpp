#include "impl/solvers/planned_preconditioner.hpp"

#include <utility>

#include "impl/numerics/float_environment.hpp"
#include "impl/ops/blocks/from_blocks.hpp"
#include "impl/solvers/multigrid/setup_checks.hpp"

namespace reprosparse::impl {
namespace {

/// A visitor of a `PreconditionerSetup`.
struct MakeMethod {
  Space space;
  RankMatrix& a;

  Unknowns rows(int per_node = 1) const {
    return {a.pattern.rows / per_node, per_node, a.pattern.rows / per_node};
  }
  const RankMatrix& planned() const {
    a.spmv = one_device().plan(space, a);
    return a;
  }

  auto operator()(const JacobiOptions& /*options*/) const {
    return make_jacobi(space, one_device(), a, rows());
  }
  auto operator()(const ChebyshevOptions& options) const {
    return make_chebyshev(space, one_device(), planned(), rows(), options);
  }
  auto operator()(const GaussSeidelOptions& options) const {
    return make_gauss_seidel(space, a, options);
  }
  auto operator()(const IluOptions& options) const { return make_ilu(space, a, options); }
  auto operator()(const detail::MultigridSetup& setup) const {
    const Unknowns nodes = rows(unknowns_per_node(setup, a.pattern.rows));
    if (setup.near_null_space) {
      check_modes(space, *setup.near_null_space, a);
    }
    return make_multigrid(space, one_device(), planned(), nodes, setup);
  }
};

}  // namespace

PlannedPreconditioner::PlannedPreconditioner(Space space, const Matrix& a, detail::Owner of_pattern,
                                             detail::Owner of_values,
                                             const detail::PreconditionerSetup& setup)
    : of_pattern_(std::move(of_pattern)),
      of_values_(std::move(of_values)),
      arrays_(a),
      known_(space, a, Lifetime::plan) {
  const FloatEnvironment environment;
  const ScalarPattern scalars = known_.in_scalars(space);
  a_.pattern = scalars.pattern;
  a_.scalar = a.scalar;
  a_.stats = known_.stats();
  if (scalars.storage.offsets.buffer.memory) {
    a_.pattern_storage = DerivedPattern::with_shape(space, scalars.pattern.shape(), Lifetime::plan);
    a_.pattern = a_.pattern_storage.view();
    scalars.storage.write(space, a_.pattern);
    a_.stats = pattern_stats(space, a_.pattern);
  }
  a_ = with_values(space, known_.planned_values());
  method_ = std::visit(MakeMethod{space, a_}, setup);
  // The plan may now be used on any instance.
  space.backend->fence(space);
}

RankMatrix PlannedPreconditioner::with_values(Space space, const void* values) const {
  RankMatrix a = a_;
  a.values = const_cast<void*>(values);
  if (has_blocks(arrays_)) {
    const Factor blocks{known_.pattern(), a.values};
    a = a.with_values(allocate_values(space, "ReproSparse::preconditioner::values", a.pattern.nnz,
                                      a.scalar, Lifetime::plan),
                      a.scalar);
    write_expanded_entries(space, blocks, BlockSize::of(arrays_), a.scalar, a.values);
  }
  return a;
}

void PlannedPreconditioner::update_values(Space space, const Matrix& a, detail::Owner of_values) {
  const FloatEnvironment environment;
  RankMatrix updated = with_values(space, known_.values_of(space, a));
  method_->update_values(space, updated);
  space.backend->fence(space);
  a_ = std::move(updated);
  of_values_ = std::move(of_values);
  arrays_.values = a.values;
  arrays_.num_values = a.num_values;
}

LinearMap& PlannedPreconditioner::method_for(Space space, const Dense& x) const {
  known_.check_space(space);
  check_scalar("x", x.scalar, a_.scalar);
  if (x.rows != arrays_.rows) {
    fail("sizes do not match: the preconditioner has ", arrays_.rows, " rows and x has ", x.rows);
  }
  check_apart(region_of("x", x), "A", arrays_);
  return *method_;
}

void PlannedPreconditioner::apply(Space space, const Dense& b, const Dense& x) {
  known_.check_vectors(b, x, false);
  LinearMap& method = method_for(space, x);
  const FloatEnvironment environment;
  for (Index j = 0; j < x.cols && x.rows > 0; ++j) {
    method.apply(space, columns_of(b, j, 1), columns_of(x, j, 1));
  }
}

std::optional<RankMatrix> PlannedPreconditioner::planned_product(Space space,
                                                                 const Matrix& a) const {
  if (!a_.spmv || has_blocks(a) || has_blocks(arrays_) || a.scalar != a_.scalar ||
      a.rows != arrays_.rows || a.cols != arrays_.cols || !same_pattern_arrays(a, arrays_)) {
    return std::nullopt;
  }
  return with_values(space, known_.values_of(space, a));
}

std::vector<LevelSize> PlannedPreconditioner::levels() const {
  std::vector<LevelSize> sizes = method_->coarse_levels();
  sizes.insert(sizes.begin(), {a_.pattern.rows, a_.pattern.nnz});
  return sizes;
}

std::size_t PlannedPreconditioner::memory_bytes() const {
  return known_.bytes() + a_.bytes() + method_->memory_bytes();
}

}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<PreconditionerState> plan_preconditioner(Space space, const Matrix& a,
                                                         Owner of_pattern, Owner of_values,
                                                         const PreconditionerSetup& setup) {
  return std::make_unique<impl::PlannedPreconditioner>(space, a, std::move(of_pattern),
                                                       std::move(of_values), setup);
}

}  // namespace reprosparse::detail
