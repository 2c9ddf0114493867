#include "impl/ops/sweep/permuted_vectors.hpp"

#include <utility>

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

}  // namespace

void permute_rows(Space space, Indices places, const Dense& permuted, const Dense& x, bool loads) {
  visit_scalar(x.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(
        space, x.rows,
        PermuteRows<Scalar>{places, Strided<Scalar>(permuted), Strided<Scalar>(x), x.cols, loads});
  });
}

PermutedVectors::PermutedVectors(Space space, Indices rows, Index count, ScalarKind scalar,
                                 int sets, int vectors, const GhostSlots& ghosts)
    : length_(count + ghosts.count),
      places_(inverse_of(space, rows, count, Lifetime::plan)),
      values_(allocate_values(space, "ReproSparse::permuted_vectors", length_ * sets * vectors,
                              scalar, Lifetime::plan)),
      vectors_(vectors) {
  if (ghosts.count > 0) {
    const IndexBuffer own = std::exchange(
        places_, allocate_indices(space, "ReproSparse::inverse", length_, length_, Lifetime::plan));
    gather_indices(space, places(), count, own.view());
    gather_indices(space, places().from(count), ghosts.count, ghosts.slots);
  }
}

Dense PermutedVectors::load(Space space, int set, const Dense& x) const {
  const Dense permuted = columns_of({values_.memory.get(), length_, 0, 1, length_, x.scalar},
                                    Index{set} * vectors_, x.cols);
  permute_rows(space, places(), permuted, x, true);
  return permuted;
}

void PermutedVectors::store(Space space, const Dense& permuted, const Dense& x) const {
  permute_rows(space, places(), permuted, x, false);
}

}  // namespace reprosparse::impl
