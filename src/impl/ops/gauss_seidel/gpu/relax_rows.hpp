// One colour's rows, none of which is longer than a chunk, with 32-bit indices. `Width` lanes have
// a row, and each starts all the loads of a batch before it uses any.
#pragma once

#include "impl/launch/gpu/collectives.hpp"
#include "impl/launch/gpu/sums.hpp"
#include "impl/ops/sweep/packed_rows.hpp"

namespace reprosparse::impl::gpu {

/// Terms a lane and batch. Eight were no faster.
constexpr int relaxed_terms = 4;

/// One vector's part of a `SweepCall`. The arrays with an entry a row start at the colour's first.
template <class Scalar>
struct ColourOperands {
  int rows;
  const int* offsets;
  const int* columns;
  const Scalar* values;
  /// These two are null if the values and the diagonal are in the order of the rows.
  const int* order;
  const int* diagonal_order;
  const Scalar* diagonal;
  const Scalar* b;
  const Scalar* x;
  Scalar* results;
  Scalar omega;
  bool has_omega;

  ColourOperands(const SweepCall& call, Range slots, Index vector)
      : rows(static_cast<int>(slots.end - slots.begin)),
        offsets(static_cast<const int*>(call.a.offsets.data) + slots.begin),
        columns(static_cast<const int*>(call.a.columns.data)),
        values(static_cast<const Scalar*>(call.a.values)),
        order(static_cast<const int*>(call.a.order.data)),
        diagonal_order(call.a.diagonal_place == DiagonalPlace::listed
                           ? static_cast<const int*>(call.a.diagonal_order.data) + slots.begin
                           : nullptr),
        diagonal(diagonal_order != nullptr
                     ? values
                     : static_cast<const Scalar*>(call.a.diagonal_values) + slots.begin),
        b(&Strided<Scalar>(call.vectors.b)(slots.begin, vector)),
        x(&Strided<Scalar>(call.vectors.known)(0, vector)),
        results(&Strided<Scalar>(call.vectors.known)(slots.begin, vector)),
        omega(bit_cast<Scalar>(call.vectors.omega)),
        has_omega(call.vectors.previous.data != nullptr) {}
};

template <class Gpu, class Scalar, int Width>
struct RelaxRows {
  static constexpr const char* label = "ReproSparse::gauss_seidel::colour";
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = sizeof(Scalar) > 8 ? 4 : 5;
  static constexpr int team_rows = team_size / Width;
  static constexpr int own_sums = sum_lanes / Width;
  static_assert(relaxed_terms % own_sums == 0);
  using Scratch = NoScratch;

  ColourOperands<Scalar> in;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const auto group = lockstep_group<Gpu, Width>(team);
    const int wanted = static_cast<int>(team.index()) * team_rows + team.rank() / Width;
    const int row = smaller(wanted, in.rows - 1);
    const int end = in.offsets[row + 1];
    const Scalar b = in.b[row];
    const Scalar diagonal =
        in.diagonal[in.diagonal_order == nullptr ? row : in.diagonal_order[row]];
    Scalar sums[own_sums] = {};
    for (int k = in.offsets[row] + group.lane(); k < end; k += relaxed_terms * Width) {
      add_batch(k, end - k, sums);
    }
    const Scalar sum = join_sums<OrderedSum<Scalar>, Width>(group, sums);
    if (group.lane() == 0 && wanted < in.rows) {
      const Scalar z = divide(subtract(b, sum), diagonal);
      in.results[row] = canonical(in.has_omega ? relaxed(in.results[row], z, in.omega) : z);
    }
  }

 private:
  /// This lane's terms among the `count` from `first` on.
  REPROSPARSE_DEVICE void add_batch(int first, int count, Scalar (&sums)[own_sums]) const {
    int columns[relaxed_terms];
    Scalar values[relaxed_terms];
    Scalar x[relaxed_terms];
    REPROSPARSE_UNROLL
    for (int j = 0; j < relaxed_terms; ++j) {
      columns[j] = Gpu::template load_if<Reuse::of_itself>(j * Width < count,
                                                           in.columns + first + j * Width);
    }
    if (in.order == nullptr) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < relaxed_terms; ++j) {
        values[j] = Gpu::template load_if<Reuse::of_itself>(j * Width < count,
                                                            in.values + first + j * Width);
      }
    } else {
      REPROSPARSE_UNROLL
      for (int j = 0; j < relaxed_terms; ++j) {
        values[j] = j * Width < count ? in.values[in.order[first + j * Width]] : Scalar{};
      }
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < relaxed_terms; ++j) {
      x[j] = j * Width < count ? in.x[columns[j]] : Scalar{};
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < relaxed_terms; ++j) {
      sums[j % own_sums] = add(sums[j % own_sums], multiply(values[j], x[j]));
    }
  }
};

/// Takes the fewest lanes for which a row of mean length is one batch.
template <class Gpu, class Scalar, int Width = 2>
void relax_rows(Space space, const SweepCall& call, Range slots, Index mean_terms) {
  if constexpr (Width < sum_lanes) {
    if (mean_terms > Index{Width} * relaxed_terms) {
      return relax_rows<Gpu, Scalar, 2 * Width>(space, call, slots, mean_terms);
    }
  }
  using Kernel = RelaxRows<Gpu, Scalar, Width>;
  for (Index vector = 0; vector < call.vectors.b.cols; ++vector) {
    Gpu::launch(space, divide_up<Index>(slots.end - slots.begin, Kernel::team_rows),
                Kernel{{call, slots, vector}});
  }
}

}  // namespace reprosparse::impl::gpu
