#include "interop/kokkos_kernels/relaxation.hpp"

#include "impl/ops/blocks/from_blocks.hpp"
#include "reprosparse/detail/ops/entries.hpp"
#include "reprosparse/detail/ops/spmv.hpp"

namespace reprosparse::kokkos_kernels::detail {

using core::Lifetime;

ScalarEntries::ScalarEntries(Space space, const Matrix& a, bool has_values_by_rows)
    : checked_(space, impl::name_of_blocks(a), impl::matrix_of_blocks(a), impl::Depth::columns,
               Lifetime::call),
      entries_{checked_.pattern(), {}} {
  if (impl::has_blocks(a)) {
    entries_ = impl::ScalarPattern::of(impl::expanded_pattern(space, a, checked_.pattern()), false);
  }
  if (has_values_by_rows) {
    entries_.order = {};
  }
}

CopiedPart::CopiedPart(Space space, const ScalarEntries& a, core::ScalarKind scalar,
                       unsigned entries)
    : first_entry_(a.first_entry()),
      part_(space, a.pattern(), entries, Lifetime::plan, a.order()),
      values_(impl::allocate_values(space, "ReproSparse::gauss_seidel::part", part_.pattern().nnz,
                                    scalar, Lifetime::plan)),
      matrix_(impl::as_matrix(part_.pattern(), scalar, values_.memory.get())) {}

void CopiedPart::assign(Space space, const Matrix& a) const {
  part_.gather(space, a.scalar, 1, impl::values_from(a, first_entry_), matrix_.values);
}

void CopiedPart::set_ones(Space space) const {
  part_.gather(space, matrix_.scalar, 1, nullptr, matrix_.values, true);
}

void CopiedPart::add_product(Space space, const Number& alpha, Dense x, const Dense& y) const {
  x.rows = matrix_.cols;
  if (matrix_.num_values > 0) {
    core::spmv(space, {alpha, matrix_, x, impl::real_number(1, y.scalar), y}, {});
  }
}

Diagonals::Diagonals(Space space, const ScalarEntries& a, core::ScalarKind scalar)
    : stored_(space, a, scalar, impl::on_diagonal),
      both_(space, "ReproSparse::gauss_seidel::diagonals", a.pattern().rows, 2, scalar,
            Lifetime::plan) {}

void Diagonals::assign(Space space, const Matrix& a,
                       const std::optional<Dense>& given_inverse) const {
  stored_.assign(space, a);
  core::diagonal(space, stored_.matrix(), diagonal());
  core::update(space, {given_inverse ? core::EntryTerm::x : core::EntryTerm::one_over_x,
                       {impl::real_number(1, a.scalar)},
                       given_inverse.value_or(diagonal()),
                       {},
                       {},
                       inverse(),
                       inverse()});
}

}  // namespace reprosparse::kokkos_kernels::detail
