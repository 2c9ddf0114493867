// Kokkos Kernels' triangular solve. With blocks, each solve first multiplies every block row by the
// inverse of its diagonal block, which leaves a triangle of scalars with a unit diagonal.
#include "impl/ops/parts/block_factors.hpp"
#include "impl/ops/parts/part.hpp"
#include "impl/solvers/vectors.hpp"
#include "interop/kokkos_kernels/planned_arrays.hpp"
#include "reprosparse/detail/ops/spmv.hpp"
#include "reprosparse/detail/ops/triangular.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"

namespace reprosparse::kokkos_kernels::detail {

using core::Lifetime;

class TriangularSolver::Plan {
 public:
  Plan(Space space, const Matrix& a, Triangle side) : arrays(space, a), triangle(side) {
    TriangularOptions options;
    options.triangle = side;
    if (!impl::has_blocks(a)) {
      plan_ = core::plan_triangular(space, arrays.matrix(), {}, options);
      return;
    }
    const impl::CheckedPattern checked(space, impl::name_of_blocks(a), impl::matrix_of_blocks(a),
                                       impl::Depth::columns, Lifetime::call);
    const impl::Pattern& blocks = checked.pattern();
    if (!impl::Part::is_whole(space, blocks, impl::square | impl::new_diagonal)) {
      impl::fail("KokkosSparse::sptrsv: a block row of A has no diagonal block");
    }
    first_entry_ = checked.first_entry();
    diagonal_ = {space, blocks, impl::on_diagonal, Lifetime::plan};
    identity_ = {space, blocks, impl::new_diagonal, Lifetime::plan};
    rest_ = {space, blocks, side == Triangle::lower ? impl::below : impl::above, Lifetime::plan};
    options.unit_diagonal = true;
    plan_ = core::plan_triangular(
        space, impl::as_matrix(rest_.pattern(), a.scalar, nullptr, a.block_rows), {}, options);
  }

  void solve(Space space, const Matrix& a, const Dense& b, const Dense& x) const {
    if (!impl::has_blocks(a)) {
      return plan_->solve(space, a, b, x);
    }
    const int block = a.block_rows;
    const auto blocks_for = [&](const impl::Part& part) {
      return impl::allocate_values(space, "ReproSparse::sptrsv::blocks",
                                   part.pattern().nnz * block * block, a.scalar, Lifetime::call);
    };
    const void* const values = impl::values_from(a, first_entry_);
    const impl::Buffer inverses = blocks_for(identity_);
    const impl::Buffer scaled = blocks_for(rest_);
    const impl::Vectors scaled_b(space, "ReproSparse::sptrsv::b", a.rows, 1, a.scalar,
                                 Lifetime::call);
    impl::invert_block_rows(space, a.scalar, diagonal_.pattern(), block, diagonal_.sources(),
                            values, inverses.memory.get());
    impl::scale_block_rows(space, a.scalar, rest_.pattern(), block, rest_.sources(),
                           inverses.memory.get(), values, scaled.memory.get());
    core::spmv(space,
               {impl::real_number(1, a.scalar),
                impl::as_matrix(identity_.pattern(), a.scalar, inverses.memory.get(), block),
                b,
                {},
                scaled_b},
               {});
    plan_->solve(space, impl::as_matrix(rest_.pattern(), a.scalar, scaled.memory.get(), block),
                 scaled_b, x);
  }

  const impl::PlannedArrays arrays;
  const Triangle triangle;

 private:
  // Only with blocks.
  impl::Index first_entry_ = 0;
  impl::Part diagonal_;
  impl::Part identity_;
  impl::Part rest_;

  std::unique_ptr<core::TriangularState> plan_;
};

TriangularSolver::TriangularSolver() = default;
TriangularSolver::~TriangularSolver() = default;

void TriangularSolver::analyse(Space space, const Matrix& a, Triangle triangle) {
  if (!plan_ || plan_->triangle != triangle || !plan_->arrays.holds(space, a)) {
    plan_ = std::make_unique<Plan>(space, a, triangle);
  }
}

void TriangularSolver::solve(Space space, const Matrix& a, Triangle triangle, const Dense& b,
                             const Dense& x) {
  if (!plan_ || plan_->triangle != triangle || !plan_->arrays.still_holds(space, a)) {
    plan_ = std::make_unique<Plan>(space, a, triangle);
  }
  plan_->solve(space, a, b, x);
}

}  // namespace reprosparse::kokkos_kernels::detail
