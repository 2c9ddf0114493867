// The methods behind Kokkos Kernels' Gauss-Seidel calls.
#pragma once

#include "impl/solvers/vectors.hpp"
#include "interop/kokkos_kernels/kernels/part.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"

namespace reprosparse::kokkos_kernels::detail {

/// The phases of `GaussSeidel`, for one pattern.
class Relaxation {
 public:
  virtual ~Relaxation() = default;
  virtual void assign(Space space, const Matrix& a, const std::optional<Dense>& inverse) = 0;
  virtual void apply(Space space, const Matrix& a, const Dense& b, const Dense& x,
                     const Relaxations& sweeps) = 0;
};

/// A caller's pattern in scalars, for this call.
class ScalarEntries {
 public:
  ScalarEntries(Space space, const Matrix& a, bool has_values_by_rows);

  const impl::Pattern& pattern() const { return entries_.pattern; }
  impl::Indices order() const { return entries_.order; }
  /// In bytes.
  std::size_t first_value() const { return first_value_; }

 private:
  impl::CheckedPattern checked_;
  impl::ScalarPattern entries_;
  std::size_t first_value_;
};

/// Some of a caller's entries, with a copy of their values.
class CopiedPart {
 public:
  CopiedPart(Space space, const ScalarEntries& a, core::ScalarKind scalar, unsigned entries);

  void assign(Space space, const Matrix& a) const;
  /// Sets the new entries on the diagonal to 1.
  void set_ones(Space space) const;
  const Matrix& matrix() const { return matrix_; }
  /// y = y + alpha * this * x, where x may have further rows.
  void add_product(Space space, const Number& alpha, Dense x, const Dense& y) const;

 private:
  std::size_t first_value_;
  impl::Part part_;
  impl::Buffer values_;
  Matrix matrix_;
};

inline Dense first_rows(Dense x, std::int64_t rows) {
  x.rows = rows;
  return x;
}

/// z = alpha * d .* x + beta * y
inline void add_scaled(Space space, const Number& alpha, const Dense& d, const Dense& x,
                       const Number& beta, const Dense& y, const Dense& z) {
  core::update(space, {core::EntryTerm::d_times_x, {alpha}, x, d, {beta}, y, z});
}

std::unique_ptr<Relaxation> make_two_stage(Space space, const Matrix& a,
                                           const RelaxationOptions& options);

}  // namespace reprosparse::kokkos_kernels::detail
