// Gathers a row of C whose columns are scattered.
//
// It is a table with double hashing that belongs to one thread. Products are added as they come, so
// each entry gets the contract's order. The table is kept mostly empty, which makes the branch on
// a collision rare, and a list of the used slots empties it again.
#pragma once

#include "impl/ops/spgemm/hashing.hpp"
#include "impl/ops/spgemm/host/sort_columns.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Scalar>
class HashmapAccumulator {
 public:
  /// Uses as much of the memory as suits a row of at most `columns`.
  HashmapAccumulator(const HashmapMemory& memory, Index columns)
      : memory_(memory), values_(static_cast<Scalar*>(memory.values)) {
    const Index slots = smaller(memory.slots, power_of_two_from(slots_per_key * columns));
    last_slot_ = static_cast<std::uint32_t>(slots - 1);
    shift_ = __builtin_clz(last_slot_);
  }

  Index size() const { return size_; }
  /// Nothing more may be inserted then.
  bool is_full() const { return size_ > last_slot_ / 2 + 1; }

  REPROSPARSE_HOT std::uint32_t insert(std::int32_t column) {
    const std::uint32_t slot = find(column);
    memory_.used[size_] = slot;
    size_ += memory_.keys[slot] == 0 ? 1 : 0;
    memory_.keys[slot] = key_of(column);
    return slot;
  }

  REPROSPARSE_HOT void add(std::int32_t column, Scalar product) {
    Scalar& sum = values_[insert(column)];
    sum = impl::add(sum, product);
  }

  REPROSPARSE_HOT Scalar sum_of(std::int32_t column) const { return values_[find(column)]; }

  /// Calls `emit(rank, column, sum)` for each entry.
  template <class Emit>
  REPROSPARSE_HOT void for_each_sorted(const Emit& emit) const {
    if (size_ <= most_ranked_keys) {
      std::int32_t columns[most_ranked_keys + vector_padding];
      for (Index i = 0; i < size_; ++i) {
        columns[i] = column_in(memory_.used[i]);
      }
      std::fill_n(columns + size_, vector_padding, 0);
      rank_columns<Isa>(columns, static_cast<int>(size_), [&](int i, int rank) REPROSPARSE_HOT {
        emit(rank, columns[i], values_[memory_.used[i]]);
      });
      return;
    }
    for (Index i = 0; i < size_; ++i) {
      memory_.items[i] = {column_in(memory_.used[i]), memory_.used[i]};
    }
    const PlacedColumn* sorted = radix_sort_columns<Isa>(memory_.items, memory_.spare, size_);
    for (Index rank = 0; rank < size_; ++rank) {
      emit(rank, sorted[rank].column, values_[sorted[rank].place]);
    }
  }

  REPROSPARSE_HOT void clear_keys() const {
    for (Index i = 0; i < size_; ++i) {
      memory_.keys[memory_.used[i]] = 0;
    }
  }

  REPROSPARSE_HOT void clear() const {
    for (Index i = 0; i < size_; ++i) {
      const std::uint32_t slot = memory_.used[i];
      memory_.keys[slot] = 0;
      values_[slot] = Scalar{};
    }
  }

 private:
  /// 0 marks an empty slot.
  static std::uint32_t key_of(std::int32_t column) {
    return static_cast<std::uint32_t>(column) + 1;
  }

  REPROSPARSE_HOT std::int32_t column_in(std::uint32_t slot) const {
    return static_cast<std::int32_t>(memory_.keys[slot] - 1);
  }

  /// The distance between a key's probes, which must be made odd to reach every slot. Any
  /// multiplier has strides that all collide, so this hash is not linear: such keys part at their
  /// second probe.
  static std::uint32_t probe_step(std::uint32_t key) {
    const std::uint32_t hash = first_probe(key);
    return (hash ^ hash >> 13) * 0x85ebca6bU;
  }

  /// The slot that holds the column, or the empty one where it belongs.
  REPROSPARSE_HOT std::uint32_t find(std::int32_t column) const {
    const std::uint32_t key = key_of(column);
    std::uint32_t slot = first_probe(key) >> shift_;
    // One branch for both tests: which of them ends the search is unpredictable.
    while (smaller(memory_.keys[slot], memory_.keys[slot] ^ key) != 0) {
      slot = (slot + (probe_step(key) >> shift_ | 1)) & last_slot_;
    }
    return slot;
  }

  HashmapMemory memory_;
  Scalar* values_;
  std::uint32_t last_slot_;
  int shift_;
  Index size_ = 0;
};

}  // namespace reprosparse::impl::host
