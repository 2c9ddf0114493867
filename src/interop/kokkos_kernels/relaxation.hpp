// The methods behind Kokkos Kernels' Gauss-Seidel calls.
#pragma once

#include "impl/ops/parts/part.hpp"
#include "impl/solvers/vectors.hpp"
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
  impl::Index first_entry() const { return checked_.first_entry(); }

 private:
  impl::CheckedPattern checked_;
  impl::ScalarPattern entries_;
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
  impl::Index first_entry_;
  impl::Part part_;
  impl::Buffer values_;
  Matrix matrix_;
};

/// A caller's diagonal, and what stands for its inverse.
class Diagonals {
 public:
  Diagonals(Space space, const ScalarEntries& a, core::ScalarKind scalar);

  void assign(Space space, const Matrix& a, const std::optional<Dense>& given_inverse) const;
  Dense diagonal() const { return both_[0]; }
  Dense inverse() const { return both_[1]; }

 private:
  CopiedPart stored_;
  impl::Vectors both_;
};

/// Calls `sweep` with `Sweep::forward` or `Sweep::backward`, as often as it takes.
template <class OneWay>
void for_each_direction(const Relaxations& sweeps, const OneWay& sweep) {
  for (int done = 0; done < sweeps.count; ++done) {
    if (sweeps.direction != Sweep::backward) {
      sweep(Sweep::forward);
    }
    if (sweeps.direction != Sweep::forward) {
      sweep(Sweep::backward);
    }
  }
}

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
