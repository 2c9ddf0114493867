// A triangular solve's loops, for one instruction set.
// clang-format off
#include "impl/ops/sweep/host/lines.hpp"
#include "impl/launch/host/isa.hpp"
// clang-format on

namespace reprosparse::impl::host {

template <class Isa, class Scalar, bool Copied>
class NarrowRows {
 public:
  static void solve(const SweepCall& call, const RowRuns& runs, Range slots, Index vector) {
    NarrowRows(call, runs, vector).run(slots);
  }

 private:
  /// Unless rows repeat, they are scattered, and the hardware does not prefetch their operands.
  static constexpr Index rows_ahead = 24;
  static constexpr Index line = cache_line_bytes / sizeof(Scalar);

  NarrowRows(const SweepCall& call, const RowRuns& runs, Index vector)
      : rows_(static_cast<const std::int32_t*>(call.vectors.rows.data)),
        offsets_(static_cast<const std::int32_t*>(call.a.offsets.data)),
        columns_(static_cast<const std::int32_t*>(call.a.columns.data)),
        shifts_(static_cast<const std::int32_t*>(call.a.shifts.data)),
        values_(static_cast<const Scalar*>(call.a.values)),
        diagonal_(static_cast<const Scalar*>(call.a.diagonal_values)),
        b_(&Strided<const Scalar>(call.vectors.b)(0, vector)),
        x_(&Strided<Scalar>(call.vectors.by_row)(0, vector)),
        place_(call.a.diagonal_place),
        runs_(runs) {}

  REPROSPARSE_HOT void run(Range slots) const {
    for (Index slot = slots.begin; slot < slots.end;) {
      if (runs_.strides[slot] != 0) {
        slot = solve_any_run(slot, slots.end);
        continue;
      }
      if (!runs_.are_cached && slot + rows_ahead < slots.end) {
        prefetch_row(slot + rows_ahead);
      }
      solve_row(slot);
      ++slot;
    }
  }

  REPROSPARSE_HOT void solve_row(Index slot) const {
    const Index count = offsets_[slot + 1] - offsets_[slot];
    const Scalar* const values = values_of(slot);
    finish(slot, rows_[slot], values, count, lone_sum(values, columns_ + offsets_[slot], count));
  }

  REPROSPARSE_HOT const Scalar* values_of(Index slot) const {
    return values_ + offsets_[slot] + (Copied ? 0 : shifts_[slot]);
  }

  REPROSPARSE_HOT void prefetch_row(Index slot) const {
    __builtin_prefetch(b_ + rows_[slot]);
    prefetch_to_write(x_ + rows_[slot]);
    const Scalar* const values = values_of(slot);
    const Index count = offsets_[slot + 1] - offsets_[slot];
    // Two lines with no branch, since the lengths of a mesh's rows cannot be predicted.
    __builtin_prefetch(values);
    __builtin_prefetch(values + count);
    for (Index k = line; count > 2 * line && k < count; k += line) {
      __builtin_prefetch(values + k);
    }
  }

  /// The stencils of 3, 5, 7, 9 and 27 points have loops of their own.
  REPROSPARSE_HOT Index solve_any_run(Index slot, Index end) const {
    const Index count = offsets_[slot + 1] - offsets_[slot];
    if constexpr (is_complex<Scalar>) {
      return solve_run(slot, end, count);
    } else {
      if (count == 2 || count == 3) {
        const Lines lines = find_lines({rows_, offsets_, columns_}, runs_, {slot, end});
        if (lines.count > 1) {
          return solve_lines(lines, count);
        }
      }
      if (count == 13) {
        return solve_run(slot, end, std::integral_constant<int, 13>{});
      }
      with_small_size<4>(static_cast<int>(count),
                         [&](auto size) REPROSPARSE_HOT { slot = solve_run(slot, end, size); });
      return slot;
    }
  }

  /// Returns the slot after the run, or `end`.
  template <class Count>
  REPROSPARSE_HOT Index solve_run(Index slot, Index end, Count count) const {
    const std::int32_t* const columns = columns_ + offsets_[slot];
    const Scalar* values = values_of(slot);
    const Scalar* x = x_;
    const Index step = runs_.step;
    // A copy lies in the order of the slots, and the caller's values in that of the rows.
    const Index values_ahead = (Copied ? 1 : step) * Index{prefetch_bytes / 2 / sizeof(Scalar)};
    const Index ahead = 8 * line * step;
    // Each row waits for the last, whose x therefore stays in a register.
    const Index before = rows_[slot] - step;
    const bool follows_in_first = count > 0 && columns[0] == before;
    const bool follows_in_last = count > 0 && columns[count - 1] == before;
    Scalar previous = follows_in_first || follows_in_last ? x[before] : Scalar{};
    const auto term = [&](Index k) REPROSPARSE_HOT {
      if ((k == 0 && follows_in_first) || (k == count - 1 && follows_in_last)) {
        return multiply(values[k], previous);
      }
      return multiply(values[k], x[columns[k]]);
    };
    Index last = slot;
    while (last + 1 < end && runs_.strides[last] != 0) {
      ++last;
    }
    // The indices after the run, which the hardware cannot foresee.
    const Index run_rows = last + 1 - slot;
    __builtin_prefetch(offsets_ + last + 1);
    __builtin_prefetch(rows_ + last + 1);
    __builtin_prefetch(columns + run_rows * count);
    prefetch<Isa>(runs_.strides + last, 2 * cache_line_bytes);
    if constexpr (!Copied) {
      __builtin_prefetch(shifts_ + last + 1);
    }
    prefetch_run(rows_[slot], last - slot, columns, count);
    for (Index row = rows_[slot]; slot <= last; row += step, x += step, ++slot) {
      for (Index k = 0; k < count; k += line) {
        prefetch<Isa>(values + k, values_ahead * sizeof(Scalar));
      }
      if (row % line == 0) {
        prefetch<Isa>(b_ + row, ahead * sizeof(Scalar));
        prefetch<Isa>(x_ + row, ahead * sizeof(Scalar));
      }
      previous = finish(slot, row, values, count, sum_of(count, term));
      values += runs_.strides[slot];
    }
    return slot;
  }

  /// Returns the slot after the last line.
  REPROSPARSE_HOT Index solve_lines(const Lines& lines, Index count) const {
    // In the cache, only a row's earliest term may be another thread's.
    const Index fetched = runs_.are_cached ? 1 : count;
    for (int l = 0; l < lines.count && (runs_.are_shared || !runs_.are_cached); ++l) {
      const Index first = lines.firsts[l];
      prefetch_run(rows_[first], lines.rows - 1,
                   columns_ + offsets_[first] + (runs_.step > 0 ? 0 : count - fetched), fetched);
    }
    for (int l = 1; l < lines.count; ++l) {
      if (const Index between = lines.firsts[l - 1] + lines.rows; between < lines.firsts[l]) {
        solve_row(between);
      }
    }
    if (runs_.step > 0) {
      count == 2 ? solve_in_lockstep<2, 1>(lines) : solve_in_lockstep<3, 1>(lines);
    } else {
      count == 2 ? solve_in_lockstep<2, -1>(lines) : solve_in_lockstep<3, -1>(lines);
    }
    return lines.firsts[lines.count - 1] + lines.rows;
  }

  template <int Count, int Step, int Size = Lines::most>
  REPROSPARSE_OUT_OF_LINE void solve_in_lockstep(const Lines& lines) const {
    if constexpr (Size > 2) {
      if (lines.count < Size) {
        return solve_in_lockstep<Count, Step, Size - 1>(lines);
      }
    }
    // Copies, which stay in registers.
    const Index first = lines.firsts[0];
    const std::int8_t* const strides = runs_.strides + first;
    const bool divides = place_ != DiagonalPlace::none;
    const Scalar* const b = b_;
    Scalar* const x = x_;
    Index reaches[Count];
    for (int k = 0; k < Count; ++k) {
      reaches[k] = columns_[offsets_[first] + k] - rows_[first];
    }
    Index rows[Size];
    const Scalar* values[Size];
    Scalar previous[Size];
    REPROSPARSE_UNROLL_HOT
    for (int l = 0; l < Size; ++l) {
      rows[l] = rows_[lines.firsts[l]];
      values[l] = values_of(lines.firsts[l]);
      previous[l] = x[rows[l] - Step];
    }
    for (Index i = 0; i < lines.rows; ++i) {
      const std::int8_t stride = strides[i];
      REPROSPARSE_UNROLL_HOT
      for (int l = 0; l < Size; ++l) {
        const auto term = [&](Index k) REPROSPARSE_HOT {
          const bool is_previous = k == (Step > 0 ? Count - 1 : 0);
          return multiply(values[l][k], is_previous ? previous[l] : x[rows[l] + reaches[k]]);
        };
        previous[l] = subtract(b[rows[l]], sum_of(Count, term));
        if (divides) {
          previous[l] = divide(previous[l], Copied ? diagonal_[lines.firsts[l] + i]
                                                   : values[l][Step > 0 ? Count : -1]);
        }
        store(x[rows[l]], previous[l]);
        rows[l] += Step;
        values[l] += stride;
      }
    }
  }

  /// Other threads may hold the lines of x that a run reads or writes. It asks for all at once.
  REPROSPARSE_HOT void prefetch_run(Index row, Index rows, const std::int32_t* columns,
                                    Index count) const {
    const Index reach = smaller(rows, 16 * line) + line;
    for (Index k = 0; k < count; ++k) {
      if (k == 0 || columns[k] != columns[k - 1] + 1) {
        for (Index i = 0; i < reach; i += line) {
          prefetch<Isa>(x_ + columns[k], i * runs_.step * sizeof(Scalar));
        }
      }
    }
    for (Index i = 0; i < reach; i += line) {
      prefetch_to_write(x_ + row + smaller(i, rows) * runs_.step);
    }
  }

  REPROSPARSE_HOT static void prefetch_to_write(const Scalar* address) {
#if defined(__x86_64__)
    // Every CPU with AVX2 runs it, if only as a no-op.
    if constexpr (Isa::set != InstructionSet::portable) {
      asm volatile("prefetchw %0" ::"m"(*address));
      return;
    }
#endif
    __builtin_prefetch(address, 1);
  }

  /// Returns x, but a NaN may have any bits.
  REPROSPARSE_HOT Scalar finish(Index slot, Index row, const Scalar* values, Index count,
                                Scalar sum) const {
    Scalar z = subtract(b_[row], sum);
    if (place_ != DiagonalPlace::none) {
      z = divide(
          z, Copied ? diagonal_[slot] : values[place_ == DiagonalPlace::after_terms ? count : -1]);
    }
    store(x_[row], z);
    return z;
  }

  /// A branch keeps the test for a NaN out of the chain from each row to the next.
  REPROSPARSE_HOT static void store(Scalar& x, Scalar z) {
    if constexpr (is_complex<Scalar>) {
      x = canonical(z);
    } else {
      x = __builtin_expect_with_probability(__builtin_isnan(z), 0, 1.0) ? canonical(z) : z;
    }
  }

  /// The contract's sum, less the lanes that stay empty. Only one need start from +0.
  template <class Term>
  REPROSPARSE_HOT static Scalar sum_of(Index count, const Term& t) {
    const Scalar zero{};
    switch (count) {
      case 0:
        return zero;
      case 1:
        return add(zero, t(0));
      case 2:
        return add(add(zero, t(0)), t(1));
      case 3:
        return add(add(add(zero, t(0)), t(2)), t(1));
      case 4:
        return add(add(add(zero, t(0)), t(2)), add(t(1), t(3)));
      default:
        break;
    }
    Scalar l[sum_lanes] = {};
    Index k = 0;
    for (; k + sum_lanes <= count; k += sum_lanes) {
      REPROSPARSE_UNROLL_HOT
      for (int lane = 0; lane < sum_lanes; ++lane) {
        // The last lane takes the +0, since it has the fewest terms.
        l[lane] = k == 0 && lane < sum_lanes - 1 ? t(lane) : add(l[lane], t(k + lane));
      }
    }
    REPROSPARSE_UNROLL_HOT
    for (int lane = 0; lane < sum_lanes - 1; ++lane) {
      if (k + lane < count) {
        l[lane] = add(l[lane], t(k + lane));
      }
    }
    return add(add(add(l[0], l[4]), add(l[2], l[6])), add(add(l[1], l[5]), add(l[3], l[7])));
  }

  REPROSPARSE_HOT Scalar lone_sum(const Scalar* values, const std::int32_t* columns,
                                  Index count) const {
    if (count > chunk_terms) {
      return long_row_sum(values, columns, count, x_);
    }
    if constexpr (Isa::has_masks && !is_complex<Scalar>) {
      typename LaneSimd<Isa, Scalar>::Vector l{};
      const auto add_terms = [&](Index k) REPROSPARSE_HOT {
        const unsigned mask = Isa::first_elements(larger<Index>(count - k, 0)) & 0xff;
        l += Isa::load_reals(values + k, mask) *
             Isa::gather(x_, Isa::load_indices(columns + k, mask), mask);
      };
      add_terms(0);
      for (Index k = sum_lanes; k < count; k += sum_lanes) {
        add_terms(k);
      }
      const auto halves =
          __builtin_shufflevector(l, l, 0, 1, 2, 3) + __builtin_shufflevector(l, l, 4, 5, 6, 7);
      const auto pair = __builtin_shufflevector(halves, halves, 0, 1) +
                        __builtin_shufflevector(halves, halves, 2, 3);
      return pair[0] + pair[1];
    } else {
      return sum_of(count,
                    [&](Index k) REPROSPARSE_HOT { return multiply(values[k], x_[columns[k]]); });
    }
  }

  REPROSPARSE_OUT_OF_LINE static Scalar long_row_sum(const Scalar* values,
                                                     const std::int32_t* columns, Index count,
                                                     const Scalar* x) {
    ChunkTree<Scalar> tree;
    Scalar sum{};
    for (Index first = 0; first < count; first += chunk_terms) {
      sum = tree.add(sum_of(smaller<Index>(count - first, chunk_terms),
                            [&](Index k) REPROSPARSE_HOT {
                              return multiply(values[first + k], x[columns[first + k]]);
                            }),
                     count - first <= chunk_terms);
    }
    return sum;
  }

  const std::int32_t* rows_;
  const std::int32_t* offsets_;
  const std::int32_t* columns_;
  const std::int32_t* shifts_;
  const Scalar* values_;
  const Scalar* diagonal_;
  const Scalar* b_;
  Scalar* x_;
  DiagonalPlace place_;
  RowRuns runs_;
};

template <class Isa>
struct NarrowSolveOfType {
  bool is_copied;

  template <class Scalar>
  NarrowSolve operator()(Scalar /*zero*/) const {
    return is_copied ? NarrowRows<Isa, Scalar, true>::solve : NarrowRows<Isa, Scalar, false>::solve;
  }
};

template <InstructionSet Set>
NarrowSolve narrow_solve(ScalarKind scalar, bool is_copied) {
  return visit_scalar(scalar, NarrowSolveOfType<ThisIsa>{is_copied});
}

template NarrowSolve narrow_solve<ThisIsa::set>(ScalarKind, bool);

}  // namespace reprosparse::impl::host

REPROSPARSE_END_TARGET
