#include "impl/ops/sweep/permuted_vectors.hpp"

#include "impl/launch/launch.hpp"
#include "impl/ops/sweep/packed_rows.hpp"

namespace reprosparse::impl {
namespace {

/// It walks the caller's rows: a colour's rows rise, so both sides are then read in a few streams.
template <class Scalar>
struct PermuteRows {
  static constexpr const char* label = "ReproSparse::permute_rows";
  Indices places;
  Strided<Scalar> permuted;
  Strided<Scalar> x;
  Index vectors;
  bool loads;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Index place = places[row];
    for (Index vector = 0; vector < vectors; ++vector) {
      if (loads) {
        permuted(place, vector) = x(row, vector);
      } else {
        x(row, vector) = permuted(place, vector);
      }
    }
  }
};

void permute_rows(Space space, Indices places, const Dense& permuted, const Dense& x, bool loads) {
  visit_scalar(x.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(
        space, x.rows,
        PermuteRows<Scalar>{places, Strided<Scalar>(permuted), Strided<Scalar>(x), x.cols, loads});
  });
}

}  // namespace

PermutedVectors::PermutedVectors(Space space, Indices rows, Index count, ScalarKind scalar,
                                 int sets, int vectors)
    : places_(inverse_of(space, rows, count, Lifetime::plan)),
      values_(allocate_values(space, "ReproSparse::permuted_vectors", count * sets * vectors,
                              scalar, Lifetime::plan)),
      vectors_(vectors) {}

Dense PermutedVectors::load(Space space, int set, const Dense& x) const {
  const Dense permuted = columns_of({values_.memory.get(), x.rows, 0, 1, x.rows, x.scalar},
                                    Index{set} * vectors_, x.cols);
  permute_rows(space, places(), permuted, x, true);
  return permuted;
}

void PermutedVectors::store(Space space, const Dense& permuted, const Dense& x) const {
  permute_rows(space, places(), permuted, x, false);
}

}  // namespace reprosparse::impl
