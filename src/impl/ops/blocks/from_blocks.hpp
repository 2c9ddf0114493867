#pragma once

#include "impl/ops/reorder/reorder.hpp"

namespace reprosparse::impl {

/// From the pattern of `a`'s blocks, that of its entries, for this call.
DerivedPattern expanded_pattern(Space space, const Matrix& a, const Pattern& of_blocks);

/// The same into given arrays.
void write_expanded_pattern(Space space, const Pattern& of_blocks, BlockSize block,
                            const Pattern& out, Indices order = {});

/// The values of a block matrix in the order of CSR, and their columns if there is an array.
void write_expanded_entries(Space space, const Factor& blocks, BlockSize block, ScalarKind scalar,
                            void* values, Indices columns = {});

/// From the transposed pattern of `a`'s blocks, that of its entries. Where `a` stores a block
/// twice, the copies' entries take turns there, which no pattern of blocks can express.
DerivedPattern expanded_transpose(Space space, const Matrix& a, const DerivedPattern& of_blocks,
                                  Lifetime lifetime);

}  // namespace reprosparse::impl
