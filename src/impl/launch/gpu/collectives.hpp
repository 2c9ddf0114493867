// Sums and scans of integers over a lane group or a team.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/launch/gpu/gpu_concept.hpp"
#include "impl/runtime/operands.hpp"

namespace reprosparse::impl::gpu {

struct NoScratch {};

/// Rows of this mean length or less are short, and get the narrowest groups that a kernel has.
constexpr Index short_row = 8;

/// Lane groups that share a wave and keep in step: the whole wave makes each call. A call under
/// the wave's mask is nearly free, where one under each group's own mask is checked at run time
/// and, for a ballot, served a group at a time.
template <class Wave, int Width>
struct LockstepGroup {
  static constexpr int width = Width;
  Wave wave;

  REPROSPARSE_DEVICE int lane() const { return wave.lane() & (Width - 1); }
  REPROSPARSE_DEVICE void sync() const { wave.sync(); }

  template <class T>
  REPROSPARSE_DEVICE T shuffle(T value, int source) const {
    return wave.shuffle(value, first_lane() + source);
  }
  template <class T>
  REPROSPARSE_DEVICE T shuffle_xor(T value, int difference) const {
    return wave.shuffle_xor(value, difference);
  }
  REPROSPARSE_DEVICE std::uint64_t ballot(bool predicate) const {
    return wave.ballot(predicate) >> first_lane() & ~std::uint64_t{0} >> (64 - Width);
  }
  /// Whether the predicate holds in any lane of any group: the condition of the groups' loops.
  REPROSPARSE_DEVICE bool anywhere(bool predicate) const { return wave.ballot(predicate) != 0; }

 private:
  REPROSPARSE_DEVICE int first_lane() const { return wave.lane() & ~(Width - 1); }
};

template <class Gpu, int Width, class Team>
REPROSPARSE_DEVICE auto lockstep_group(const Team& team) {
  const auto wave = team.template group<Gpu::lanes>();
  return LockstepGroup<std::remove_const_t<decltype(wave)>, Width>{wave};
}

/// The bits of a ballot that belong to lanes before this one.
template <class Group>
REPROSPARSE_DEVICE int count_before(const Group& group, std::uint64_t ballot) {
  return count_bits(ballot & ((std::uint64_t{1} << group.lane()) - 1));
}

/// Every lane gets the total.
template <class Group, class T>
REPROSPARSE_DEVICE T group_total(const Group& group, T value) {
  REPROSPARSE_UNROLL
  for (int distance = Group::width / 2; distance > 0; distance /= 2) {
    value += group.shuffle_xor(value, distance);
  }
  return value;
}

template <class Group, class T>
REPROSPARSE_DEVICE T group_maximum(const Group& group, T value) {
  REPROSPARSE_UNROLL
  for (int distance = Group::width / 2; distance > 0; distance /= 2) {
    value = larger(value, group.shuffle_xor(value, distance));
  }
  return value;
}

/// The sum of this lane's value and those before it.
template <class Group, class T>
REPROSPARSE_DEVICE T inclusive_scan(const Group& group, T value) {
  REPROSPARSE_UNROLL
  for (int distance = 1; distance < Group::width; distance *= 2) {
    const T before = group.shuffle(value, larger(group.lane() - distance, 0));
    value += group.lane() >= distance ? before : T{0};
  }
  return value;
}

/// Scratch for prefix sums over a team. It can be used again at once.
template <class Gpu, class T, int TeamSize>
struct TeamScan {
  struct Result {
    T before;
    T total;
  };

  T wave_totals[TeamSize / Gpu::lanes];

  template <class Team>
  REPROSPARSE_DEVICE Result operator()(const Team& team, T value) {
    const auto wave = team.template group<Gpu::lanes>();
    const int own_wave = team.rank() / Gpu::lanes;
    const T inclusive = inclusive_scan(wave, value);
    if (wave.lane() == Gpu::lanes - 1) {
      wave_totals[own_wave] = inclusive;
    }
    team.barrier();
    Result result{inclusive - value, 0};
    REPROSPARSE_UNROLL
    for (int w = 0; w < TeamSize / Gpu::lanes; ++w) {
      result.before += w < own_wave ? wave_totals[w] : T{0};
      result.total += wave_totals[w];
    }
    team.barrier();
    return result;
  }
};

/// Columns below 2^31, in an array of either width. Reading the low half of a wide one takes no
/// branch; GPUs are little-endian.
class NarrowColumns {
 public:
  REPROSPARSE_INLINE explicit NarrowColumns(Indices columns)
      : data_(static_cast<const char*>(columns.data)), stride_(columns.wide ? 8 : 4) {}

  REPROSPARSE_INLINE const int* address(Index k) const {
    return reinterpret_cast<const int*>(data_ + k * stride_);
  }
  REPROSPARSE_INLINE NarrowColumns from(Index k) const {
    NarrowColumns rest = *this;
    rest.data_ += k * stride_;
    return rest;
  }
  REPROSPARSE_INLINE int operator[](Index k) const { return *address(k); }

  /// The first position in [begin, end) whose column is at least `column`, in a sorted row.
  REPROSPARSE_INLINE Index lower_bound(Index begin, Index end, int column) const {
    for (Index length = end - begin; length > 0;) {
      const Index half = length >> 1;
      const bool after = (*this)[begin + half] < column;
      begin += after ? half + 1 : 0;
      length = after ? length - half - 1 : half;
    }
    return begin;
  }

 private:
  const char* data_;
  unsigned stride_;
};

}  // namespace reprosparse::impl::gpu
