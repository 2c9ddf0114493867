// The GPU operations that are compiled apart, most of them once for each value type.
#pragma once

#include <cstdint>
#include <memory>

#include "impl/backend.hpp"

namespace reprosparse::impl::gpu {

/// What `tile_pattern` makes of a matrix; see spmv/tiles.hpp.
struct TiledPattern {
  Index count = 0;
  Buffer tiles;
  Buffer packed;
  /// Their number, then the rows.
  Buffer long_rows;
  Index long_count = 0;
  /// Most rows have nearly the columns of the row before, as on a mesh.
  bool rows_alike = false;
};

// spmv/packing.hpp
template <class Gpu>
TiledPattern tile_pattern(Space space, const Pattern& a, Index longest_row);

// spmv/dispatch.hpp
template <class Gpu, class Scalar>
void spmv(Space space, const SpmvCall& call);
template <class Gpu, class Scalar>
std::unique_ptr<SpmvKernel> plan_spmv(Space space, const Pattern& a, const SpmvSetup& setup);

// dot.hpp
template <class Gpu, class Scalar>
void dot(Space space, const Dense& x, const Dense& y, std::int64_t* words, Index resident_teams);

// spgemm/numeric.hpp
template <class Gpu, class Scalar>
std::unique_ptr<SpgemmKernel> plan_spgemm(Space space, const Pattern& a, const Pattern& b,
                                          const SpgemmSetup& setup);

}  // namespace reprosparse::impl::gpu
