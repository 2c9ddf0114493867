// Reductions that are rounded on the device. The host learns nothing, so `norm2` always queues its
// second, scaled round, whose kernels leave out the columns that do not need it.
#include "impl/ops/reductions/on_device.hpp"

#include "impl/launch/launch.hpp"
#include "impl/numerics/norm.hpp"

namespace reprosparse::impl {
namespace {

template <class Scalar>
struct Finish {
  static constexpr const char* label = "ReproSparse::reduce::finish";
  static constexpr int parts = ScalarTraits<Scalar>::parts;
  using Real = RealOf<Scalar>;

  Reduction kind;
  /// One row.
  Dense results;
  LongAccumulator* sums = nullptr;
  /// For `norm_inf`, or for the second round of `norm2`.
  const std::uint64_t* maxima = nullptr;
  /// For its first round.
  std::uint64_t* wants_scaling = nullptr;

  REPROSPARSE_INLINE void operator()(Index j) const {
    if (kind == Reduction::dot || kind == Reduction::sum) {
      Strided<Scalar>{results}(0, j) = rounded<Scalar>(sums + j * parts);
      return;
    }
    Real& norm = Strided<Real>(results)(0, j);
    if (kind == Reduction::norm_inf) {
      norm = bit_cast<Real>(
          static_cast<std::conditional_t<sizeof(Real) == 8, std::uint64_t, std::uint32_t>>(
              maxima[j]));
    } else if (kind == Reduction::norm1) {
      if (parts == 2) {
        sums[j * parts].merge(sums[j * parts + 1]);
      }
      norm = rounded<Real>(sums + j * parts);
    } else if (maxima == nullptr || maxima[j] != 0) {
      const Real squares = rounded<Real>(sums + j);
      norm = scaled_root(squares, maxima == nullptr ? 0 : maxima[j]);
      wants_scaling[j] = needs_scaling(squares) ? 1 : 0;
    }
  }
};

/// `zeros` has room for two accumulators and two words a column.
template <class Scalar>
void reduce_batch(Space space, Reduction kind, const Dense& x, const Dense& y, const Dense& results,
                  LongAccumulator* zeros) {
  auto* const maxima = reinterpret_cast<std::uint64_t*>(zeros + 2 * x.cols);
  if (kind == Reduction::norm_inf) {
    raise_moduli(space, x, maxima);
    for_each(space, x.cols, Finish<Scalar>{kind, results, nullptr, maxima});
  } else if (kind == Reduction::norm2) {
    std::uint64_t* const wanted = maxima + x.cols;
    add_squares(space, x, nullptr, zeros);
    for_each(space, x.cols, Finish<Scalar>{kind, results, zeros, nullptr, wanted});
    raise_parts(space, x, wanted, maxima);
    add_squares(space, x, maxima, zeros + x.cols);
    for_each(space, x.cols, Finish<Scalar>{kind, results, zeros + x.cols, maxima, wanted});
  } else {
    add_terms(space, kind, x, y, zeros);
    for_each(space, x.cols, Finish<Scalar>{kind, results, zeros});
  }
}

}  // namespace

void reduce_on_device(Space space, Reduction kind, const Dense& x, const Dense& y,
                      const Dense& results, const Scratch& scratch) {
  constexpr std::size_t bytes = 2 * (sizeof(LongAccumulator) + sizeof(std::uint64_t));
  in_batches(space, borrow_scratch(space, &scratch, 0), x.cols, bytes,
             [&](Index first, Index count, LongAccumulator* zeros) {
               visit_scalar(x.scalar, [&](auto zero) {
                 reduce_batch<decltype(zero)>(space, kind, columns_of(x, first, count),
                                              y.cols == 1 ? y : columns_of(y, first, count),
                                              columns_of(transpose_of(results), first, count),
                                              zeros);
               });
             });
}

LongAccumulator* zeroed_sum(Space space, const Scratch& scratch) {
  fill_indices(space, {scratch.memory.get(), true}, Index{2} * LongAccumulator::size, 0);
  return static_cast<LongAccumulator*>(scratch.memory.get());
}

void round_on_device(Space space, LongAccumulator* sum, const Dense& result) {
  visit_scalar(result.scalar, [&](auto zero) {
    for_each(space, 1, Finish<decltype(zero)>{Reduction::dot, result, sum});
  });
}

}  // namespace reprosparse::impl
