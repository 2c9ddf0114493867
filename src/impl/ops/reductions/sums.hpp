// Exact sums and maxima of the columns of a multivector, into the device's memory.
#pragma once

#include "impl/checks/arguments.hpp"
#include "impl/launch/indices.hpp"
#include "impl/numerics/exact.hpp"
#include "reprosparse/detail/ops/reductions.hpp"

namespace reprosparse::impl {

using detail::Reduction;
using detail::Scratch;

// These add to an accumulator for each column and each part of its terms.

/// x(i, j) * y(i, j), or * y(i, 0) if y has one column.
void add_products(Space space, const Dense& x, const Dense& y, bool conjugate_x,
                  LongAccumulator* sums);
/// The entries, or the magnitudes of their parts.
void add_entries(Space space, const Dense& x, bool magnitudes, LongAccumulator* sums);
/// Real terms. If `largest` is present, they are scaled for it, and columns where it is 0 left out.
void add_squares(Space space, const Dense& x, const std::uint64_t* largest, LongAccumulator* sums);

/// Raises `maxima` to the bits of each column's largest modulus.
void raise_moduli(Space space, const Dense& x, std::uint64_t* maxima);
/// The same for `largest_part_of`. If `wanted` is present, columns where it is 0 are left out.
void raise_parts(Space space, const Dense& x, const std::uint64_t* wanted, std::uint64_t* maxima);

/// A copy is rounded, since that takes many passes over the words.
template <class Scalar>
REPROSPARSE_INLINE Scalar rounded(const LongAccumulator* sums) {
  RealOf<Scalar> parts[ScalarTraits<Scalar>::parts];
  REPROSPARSE_NO_UNROLL
  for (int part = 0; part < ScalarTraits<Scalar>::parts; ++part) {
    LongAccumulator sum = sums[part];
    parts[part] = sum.round<RealOf<Scalar>>();
  }
  return bit_cast<Scalar>(parts);
}

/// The caller's scratch, or else a buffer of up to its size for this call.
inline Buffer borrow_scratch(Space space, const Scratch* scratch, std::size_t wanted) {
  if (scratch == nullptr) {
    return space.backend->allocate(space, "ReproSparse::workspace", smaller(wanted, Scratch::bytes),
                                   Lifetime::call);
  }
  if (!scratch->memory || scratch->backend != space.backend) {
    scratch->memory ? fail("the workspace was built for the ", scratch->backend->name(),
                           " back end, not for ", space.backend->name())
                    : fail("the workspace is empty: it was default-constructed or moved from");
  }
  return {scratch->memory, Scratch::bytes};
}

/// Calls `work(first, count, zeros)` for as many columns at a time as the buffer has `bytes` for.
template <class Work>
void in_batches(Space space, const Buffer& buffer, Index columns, std::size_t bytes,
                const Work& work) {
  for (Index first = 0, count = 0; first < columns; first += count) {
    count = smaller(columns - first, static_cast<Index>(buffer.bytes / bytes));
    fill_indices(space, {buffer.memory.get(), true}, count * static_cast<Index>(bytes / 8), 0);
    work(first, count, buffer.as<LongAccumulator>());
  }
}

}  // namespace reprosparse::impl
