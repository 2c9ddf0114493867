// Computes the values of several rows of C at once, one in each element of a vector.
//
// The rows repeat one another (see `Repeat`), so their products come in the same order and go to
// the same positions. The first row's columns steer them all.
#pragma once

#include "impl/ops/spgemm/host/factors.hpp"

namespace reprosparse::impl::host {

/// A group looks up each product's sum by its column. The first group of a long run also records
/// where that is, and the later ones replay the record.
enum class Places { looked_up, recorded, replayed };

template <class Isa, class Real, int Width>
class RowGroup {
 public:
  /// From 1 to `Width` rows, `period` apart. Their columns are written, fit the window and number
  /// at most `longest_grouped_row`. The rows between them must repeat too.
  struct Rows {
    Index first;
    int count;
    int period;

    /// From one of them to the next, in a matrix's entries.
    Index step(Indices offsets) const {
      return count > 1 ? offsets[first + period] - offsets[first] : 0;
    }
  };

  /// Returns the end of the `places` that it wrote or read, one for each product of a row.
  template <Places How>
  REPROSPARSE_OUT_OF_LINE static std::uint16_t* run(const SpgemmTask& task, Rows rows,
                                                    std::uint16_t* places) {
    const Pattern c = task.call.c;
    const Index c_first = c.offsets[rows.first];
    const Index c_length = c.offsets[rows.first + 1] - c_first;
    Vector vectors[longest_grouped_row];
    Sums<How> sums{vectors, task.workspace->window.positions,
                   static_cast<std::uint32_t>(task.workspace->window.width - 1), places};
    for (Index e = 0; e < c_length; ++e) {
      if constexpr (How != Places::replayed) {
        sums.positions[c.columns[c_first + e] & sums.mask] = static_cast<std::uint16_t>(e);
      }
      vectors[e] = Vector{};
    }
    add_products(task, rows, sums);
    const Index c_step = rows.step(c.offsets);
    for (int i = 0; i < rows.count; ++i) {
      Real* const c_values = static_cast<Real*>(task.call.c_values) + c_first + i * c_step;
      for (Index e = 0; e < c_length; ++e) {
        c_values[e] = canonical(Real{vectors[e][i]});
      }
    }
    return sums.places;
  }

 private:
  using Reals = Simd<Isa, Real, Width>;
  using Vector = typename Reals::Vector;

  template <Places How>
  struct Sums {
    Vector* vectors;
    std::uint16_t* positions;
    std::uint32_t mask;
    /// For the present row of B. They count words of 8 bytes, by which an address scales for free.
    std::uint16_t* places;

    REPROSPARSE_HOT Vector* of(const std::int32_t* columns, Index q) const {
      constexpr std::size_t words = sizeof(Vector) / sizeof(std::uint64_t);
      // The second mask only matters if the caller has changed C's columns.
      const std::size_t place =
          How == Places::replayed
              ? places[q]
              : words * (positions[columns[q] & mask] & (longest_grouped_row - 1));
      if constexpr (How == Places::recorded) {
        places[q] = static_cast<std::uint16_t>(place);
      }
      return reinterpret_cast<Vector*>(reinterpret_cast<std::uint64_t*>(vectors) + place);
    }
  };

  template <Places How>
  REPROSPARSE_HOT static void add_products(const SpgemmTask& task, Rows rows, Sums<How>& sums) {
    const Factors<Isa> factors(task);
    const auto* a_values = static_cast<const Real*>(task.call.a_values);
    const auto* b_values = static_cast<const Real*>(task.call.b_values);
    const Range a_row = factors.a_entries(rows.first);
    const Index a_step = rows.step(task.call.a.offsets);
    if (rows.period > 1) {
      prefetch_next_rows(task.call.a.columns, a_values, a_row, a_step);
    }
    for (Index k = a_row.begin; k < a_row.end; ++k) {
      // Spare elements copy the last row.
      const auto entry = [=](int i)
                             REPROSPARSE_HOT { return k + smaller(i, rows.count - 1) * a_step; };
      const Vector a = Reals::generate([&](int i) REPROSPARSE_HOT { return a_values[entry(i)]; });
      const Range b_row = factors.b_entries(k);
      const Real* b[Width];
      bool is_same_row = true;
      for (int i = 0; i < Width; ++i) {
        b[i] = b_values + factors.b_entries(entry(i)).begin;
        is_same_row = is_same_row && b[i] == b[0];
      }
      const std::int32_t* columns = factors.b_columns() + b_row.begin;
      const Index length = b_row.end - b_row.begin;
      if (task.is_restriction) {
        prefetch_next_values(b, length);
      }
      is_same_row ? add_multiples<true>(a, b, columns, length, sums)
                  : add_multiples<false>(a, b, columns, length, sums);
      sums.places += How == Places::looked_up ? 0 : length;
    }
  }

  /// Whole vectors of B's rows, transposed, made first products up to 1.2 times faster.
  template <bool IsSameRow, Places How>
  REPROSPARSE_HOT static void add_multiples(Vector a, const Real* const* b,
                                            const std::int32_t* columns, Index length,
                                            Sums<How> sums) {
    const auto across = [&](Index q) REPROSPARSE_HOT {
      return Reals::generate([&](int i) REPROSPARSE_HOT { return b[IsSameRow ? 0 : i][q]; });
    };
    Index q = 0;
    for (; q + Width <= length; q += Width) {
      Vector values[Width];
      Vector* own[Width];
      REPROSPARSE_UNROLL_HOT
      for (int i = 0; i < Width; ++i) {
        values[i] = IsSameRow ? across(q + i) : Reals::load(b[i] + q);
        own[i] = sums.of(columns, q + i);
      }
      if constexpr (!IsSameRow) {
        Reals::transpose(values);
      }
      REPROSPARSE_UNROLL_HOT
      for (int i = 0; i < Width; ++i) {
        *own[i] += a * values[i];
      }
    }
    for (; q < length; ++q) {
      *sums.of(columns, q) += a * across(q);
    }
  }

  /// The CPU does not foresee rows of A that are taken out of order. This made A * P 1.1 times
  /// faster.
  REPROSPARSE_HOT static void prefetch_next_rows(Indices columns, const Real* values, Range row,
                                                 Index step) {
    for (int i = Width; i < 2 * Width; ++i) {
      for (Index k = row.begin; k < row.end; k += cache_line_bytes / sizeof(Index)) {
        prefetch<Isa>(values, (k + i * step) * sizeof(Real));
        prefetch<Isa>(columns.data, (k + i * step) * (columns.wide ? 8 : 4));
      }
    }
  }

  /// The next group's rows of B mostly lie as far on again. This made a restriction 8% faster.
  REPROSPARSE_HOT static void prefetch_next_values(const Real* const* b, Index length) {
    const std::size_t distance = (b[1] - b[0]) * Width * sizeof(Real);
    for (int i = 0; i < Width; ++i) {
      prefetch<Isa>(b[i], distance);
      prefetch<Isa>(b[i] + length / 2, distance);
    }
  }
};

}  // namespace reprosparse::impl::host
