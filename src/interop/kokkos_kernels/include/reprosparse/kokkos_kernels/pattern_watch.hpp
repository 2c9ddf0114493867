// How a handle notices that the pattern it has planned for has changed in place.
//
// Kokkos Kernels' native kernels keep nothing of a pattern, so its users sort a matrix between two
// calls with one handle. A sort can change only an unsorted pattern, and such a one is hashed on
// every call. On a host, a sample of the indices also catches most other changes.
#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "reprosparse/detail/core.hpp"
#include "reprosparse/detail/unwrap.hpp"

namespace reprosparse::kokkos_kernels::detail {

/// A pattern's shape and addresses.
using PatternKey = std::array<std::uint64_t, 5>;

template <class A>
PatternKey key_of(const A& a) {
  return {static_cast<std::uint64_t>(a.rows), static_cast<std::uint64_t>(a.cols),
          a.columns.extent(0), reinterpret_cast<std::uintptr_t>(a.offsets.data()),
          reinterpret_cast<std::uintptr_t>(a.columns.data())};
}

/// Validates the pattern, and fences.
template <class Exec, class A>
reprosparse::detail::PatternSummary summary_of(const Exec& exec, const A& a) {
  namespace core = reprosparse::detail;
  return core::summarise(core::space_of(exec), core::raw_matrix<Exec>(a));
}

/// A hash of the lengths and the first and last columns of a few rows; 0 for a device's memory.
template <class A>
std::uint64_t sample_of(const A& a) {
  std::uint64_t hash = 0;
  if constexpr (std::is_same_v<typename decltype(A::columns)::memory_space, Kokkos::HostSpace>) {
    constexpr std::size_t samples = 32;
    const auto absorb = [&](auto index) {
      hash = (hash + static_cast<std::uint64_t>(index)) * 0x9e3779b97f4a7c15 + (hash >> 32);
    };
    const std::size_t step = 1 + a.offsets.extent(0) / samples;
    for (std::size_t row = 0; row + 1 < a.offsets.extent(0); row += step) {
      const auto begin = static_cast<std::size_t>(a.offsets(row));
      const auto end = static_cast<std::size_t>(a.offsets(row + 1));
      absorb(end - begin);
      if (begin < end && end <= a.columns.extent(0)) {
        absorb(a.columns(begin));
        absorb(a.columns(end - 1));
      }
    }
  }
  return hash;
}

class PatternWatch {
 public:
  PatternWatch() = default;

  /// Validates the pattern, and fences.
  template <class Exec, class A>
  PatternWatch(const Exec& exec, const A& a)
      : key_(key_of(a)), summary_(summary_of(exec, a)), sample_(sample_of(a)) {}

  bool is_sorted() const { return summary_.sorted; }

  template <class A>
  bool has_arrays_of(const A& a) const {
    return key_of(a) == key_;
  }

  /// Whether `a` has the watched arrays, and no change shows without a pass over them.
  template <class A>
  bool resembles(const A& a) const {
    return has_arrays_of(a) && sample_of(a) == sample_;
  }

  /// The same, but a sort cannot escape it. For an unsorted pattern this fences.
  template <class Exec, class A>
  bool matches(const Exec& exec, const A& a) const {
    return resembles(a) && (is_sorted() || summary_of(exec, a).hash == summary_.hash);
  }

 private:
  PatternKey key_{};
  reprosparse::detail::PatternSummary summary_;
  std::uint64_t sample_ = 0;
};

}  // namespace reprosparse::kokkos_kernels::detail
