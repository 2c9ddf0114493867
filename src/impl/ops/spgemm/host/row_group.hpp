// Computes the values of several rows of C at once, one in each element of a vector.
//
// The rows repeat one another (see `Repeat`), so their products come in the same order and go to
// the same positions. The first row's columns steer them all.
#pragma once

#include "impl/ops/spgemm/host/factors.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Real>
class RowGroup {
 public:
  static constexpr int width = smaller<int>(4, Isa::vector_bytes / sizeof(Real));

  /// At most `width` rows, whose columns are written, fit the window and number at most
  /// `longest_grouped_row`.
  REPROSPARSE_OUT_OF_LINE static void run(const SpgemmTask& task, Range rows) {
    const Factors<Isa> factors(task);
    const auto* a_values = static_cast<const Real*>(task.call.a_values);
    const auto* b_values = static_cast<const Real*>(task.call.b_values);
    const Pattern c = task.call.c;
    const Index c_first = c.offsets[rows.begin];
    const Index c_length = c.offsets[rows.begin + 1] - c_first;
    std::uint16_t* positions = task.workspace->window.positions;
    const auto mask = static_cast<std::uint32_t>(task.workspace->window.width - 1);
    Vector sums[longest_grouped_row];
    for (Index e = 0; e < c_length; ++e) {
      positions[c.columns[c_first + e] & mask] = static_cast<std::uint16_t>(e);
      sums[e] = Vector{};
    }

    const Range a_row = factors.a_entries(rows.begin);
    const Index a_length = a_row.end - a_row.begin;
    const Index last = rows.end - rows.begin - 1;
    for (Index k = a_row.begin; k < a_row.end; ++k) {
      // Spare elements copy the last row.
      const auto entry = [=](int i)
                             REPROSPARSE_HOT { return k + smaller<Index>(i, last) * a_length; };
      const Vector a = Reals::generate([&](int i) REPROSPARSE_HOT { return a_values[entry(i)]; });
      const Range b_row = factors.b_entries(k);
      const Real* b[width];
      bool is_same_row = true;
      for (int i = 0; i < width; ++i) {
        b[i] = b_values + factors.b_entries(entry(i)).begin;
        is_same_row = is_same_row && b[i] == b[0];
      }
      const std::int32_t* columns = factors.b_columns() + b_row.begin;
      const Index length = b_row.end - b_row.begin;
      // The second mask only matters if the caller has changed C's columns.
      const auto sum_of = [&](Index q) REPROSPARSE_HOT {
        return sums + (positions[columns[q] & mask] & (longest_grouped_row - 1));
      };
      if (is_same_row) {
        for (Index q = 0; q < length; ++q) {
          *sum_of(q) += a * b[0][q];
        }
      } else {
        for (Index q = 0; q < length; ++q) {
          *sum_of(q) += a * Reals::generate([&](int i) REPROSPARSE_HOT { return b[i][q]; });
        }
      }
    }

    Real* c_values = static_cast<Real*>(task.call.c_values) + c_first;
    for (Index i = 0; i <= last; ++i) {
      for (Index e = 0; e < c_length; ++e) {
        c_values[i * c_length + e] = canonical(Real{sums[e][i]});
      }
    }
  }

 private:
  using Reals = Simd<Isa, Real, width>;
  using Vector = typename Reals::Vector;
};

}  // namespace reprosparse::impl::host
