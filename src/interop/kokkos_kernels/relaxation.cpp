#include "interop/kokkos_kernels/relaxation.hpp"

#include "impl/ops/blocks/from_blocks.hpp"
#include "reprosparse/detail/ops/spmv.hpp"

namespace reprosparse::kokkos_kernels::detail {

using core::Lifetime;

ScalarEntries::ScalarEntries(Space space, const Matrix& a, bool has_values_by_rows)
    : checked_(space, impl::name_of_blocks(a), impl::matrix_of_blocks(a), impl::Depth::columns,
               Lifetime::call),
      entries_{checked_.pattern(), {}},
      first_value_(checked_.first_entry() * impl::block_entries(a) * impl::size_of(a.scalar)) {
  if (impl::has_blocks(a)) {
    entries_ = impl::ScalarPattern::of(impl::expanded_pattern(space, a, checked_.pattern()), false);
  }
  if (has_values_by_rows) {
    entries_.order = {};
  }
}

CopiedPart::CopiedPart(Space space, const ScalarEntries& a, core::ScalarKind scalar,
                       unsigned entries)
    : first_value_(a.first_value()),
      part_(space, a.pattern(), entries, Lifetime::plan, a.order()),
      values_(impl::allocate_values(space, "ReproSparse::gauss_seidel::part", part_.pattern().nnz,
                                    scalar, Lifetime::plan)),
      matrix_(impl::as_matrix(part_.pattern(), scalar, values_.memory.get())) {}

void CopiedPart::assign(Space space, const Matrix& a) const {
  part_.gather(space, a.scalar, 1, static_cast<const char*>(a.values) + first_value_,
               matrix_.values);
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

}  // namespace reprosparse::kokkos_kernels::detail
