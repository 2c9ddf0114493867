// The arithmetic by which Kokkos Kernels' triangular factors differ from ours.
#pragma once

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

/// Where `factors` has a zero pivot, adds 10^6 to that entry of `values`, which has its pattern.
void raise_zero_pivots(Space space, ScalarKind scalar, Index rows, Indices diagonals,
                       const void* factors, void* values);

/// Turns an LU in scalars into one in blocks, with the same product: L gets identities on its
/// diagonal, and U dense blocks. `scalars` are the sorted CSR values of the pattern `blocks`, with
/// no ones, and `out` gets them block after block, with no identities.
void make_block_factors(Space space, ScalarKind scalar, const Pattern& blocks, int block,
                        const void* scalars, void* out);

/// Inverts the sum of each row's blocks, by Gauss-Jordan elimination with row exchanges.
void invert_block_rows(Space space, ScalarKind scalar, const Pattern& diagonal, int block,
                       Indices sources, const void* values, void* inverses);

/// Block k of `out` becomes the inverse of its row, times block `sources[k]` of `values`.
void scale_block_rows(Space space, ScalarKind scalar, const Pattern& a, int block, Indices sources,
                      const void* inverses, const void* values, void* out);

}  // namespace reprosparse::impl
