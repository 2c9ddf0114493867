// A hash table from the columns of a pattern to an entry that has each, which threads fill
// together.
//
// Which of a column's entries gets there first varies from run to run. The table only serves to
// name the columns, so no result depends on that.
#pragma once

#include <cstdint>

#include "impl/numerics/arithmetic.hpp"
#include "impl/runtime/operands.hpp"

namespace reprosparse::impl {

class ColumnTable {
 public:
  /// The table is at most half full.
  static Index slots_for(const Pattern& a) { return divide_up(2 * a.nnz, group) * group; }
  /// A slot holds 0, or one more than an entry below at least four bits of its column's hash. They
  /// save nearly all looks at the column of an entry that is merely in the way. Slots of 64 bits,
  /// which hold the column itself, were slower on an EPYC core.
  static Index largest_slot(const Pattern& a) { return (Index{1} << (entry_bits(a) + 4)) - 1; }

  /// `slots` are all 0, and `a` has entries.
  ColumnTable(Indices slots, const Pattern& a)
      : slots_(slots),
        size_(slots_for(a)),
        columns_(a.columns),
        entries_(a.nnz),
        entry_bits_(entry_bits(a)) {}

  /// The entry that stands for the column of `entry`.
  REPROSPARSE_INLINE Index insert(Index entry) const { return search(columns_[entry], entry); }
  /// Once all are inserted: the entry that stands for `column`, or the number of entries if none.
  REPROSPARSE_INLINE Index find(Index column) const { return search(column, entries_); }

  /// A host overlaps its cache misses by asking for slots that it will need later. Unless it is
  /// inlined first, GCC drops the call as having no effect.
  __attribute__((always_inline)) REPROSPARSE_INLINE void prefetch(
      [[maybe_unused]] Index column) const {
#if !defined(REPROSPARSE_DEVICE_PASS)
    __builtin_prefetch(slots_.from(first_slot(mix(column))).data);
#endif
  }

 private:
  /// Half of the hash picks a group of this many slots, which serves tables of up to 2^36.
  static constexpr Index group = 16;

  static int entry_bits(const Pattern& a) {
    return 64 - __builtin_clzll(static_cast<std::uint64_t>(a.nnz));
  }

  REPROSPARSE_INLINE Index first_slot(std::uint64_t hash) const {
    const auto groups = static_cast<std::uint64_t>(size_) / group;
    return static_cast<Index>(((hash >> 32) * groups >> 32) * group + hash % group);
  }

  REPROSPARSE_INLINE Index search(Index column, Index entry) const {
    const std::uint64_t hash = mix(column);
    const Index slot_bits = slots_.wide ? INT64_MAX : largest_int32;
    const Index tag = static_cast<Index>(hash / group << entry_bits_) & slot_bits;
    for (Index slot = first_slot(hash);; slot = slot + 1 == size_ ? 0 : slot + 1) {
      const Index seen = entry < entries_ ? claim(slot, tag + entry + 1) : slots_[slot];
      if (seen == 0) {
        return entry;
      }
      if ((seen ^ tag) >> entry_bits_ == 0 && columns_[seen - tag - 1] == column) {
        return seen - tag - 1;
      }
    }
  }

  /// Sets the slot if it is 0. Returns what it held.
  REPROSPARSE_INLINE Index claim(Index slot, Index value) const {
    // NOLINTNEXTLINE(google-runtime-int): the type of the vendors' 64-bit atomics
    using Wide = unsigned long long;
    return slots_.wide ? claim(static_cast<Wide*>(slots_.data) + slot, value)
                       : claim(static_cast<unsigned*>(slots_.data) + slot, value);
  }

  template <class Word>
  static REPROSPARSE_INLINE Index claim(Word* slot, Index value) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    // Looking first keeps the entries of one crowded column from queueing up.
    const Word seen = *slot;
    return static_cast<Index>(seen != 0 ? seen
                                        : atomicCAS(slot, Word{0}, static_cast<Word>(value)));
#else
    Word seen = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (seen == 0) {
      __atomic_compare_exchange_n(slot, &seen, static_cast<Word>(value), false, __ATOMIC_RELAXED,
                                  __ATOMIC_RELAXED);
    }
    return static_cast<Index>(seen);
#endif
  }

  Indices slots_;
  Index size_;
  Indices columns_;
  Index entries_;
  int entry_bits_;
};

}  // namespace reprosparse::impl
