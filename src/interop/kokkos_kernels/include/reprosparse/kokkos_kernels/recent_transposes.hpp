// Plans for transposed products that come with no handle.
//
// Such a product must first transpose A's pattern, which costs many times the product itself. So a
// pattern that comes a second time gets a plan, and the plans of recent patterns are kept. Each is
// built on a private copy of the pattern: it then never recognises the caller's arrays by address,
// but hashes them on each call, and so notices if they have changed.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <exception>
#include <list>
#include <mutex>
#include <optional>
#include <tuple>
#include <typeindex>
#include <utility>

#include "reprosparse/kokkos_kernels/operands.hpp"
#include "reprosparse/kokkos_kernels/runtime.hpp"
#include "reprosparse/spmv.hpp"

namespace reprosparse::kokkos_kernels::detail {

class RecentTransposes {
 public:
  /// Enough for the restrictions of a multigrid cycle.
  static constexpr std::size_t most_patterns = 16;
  static constexpr std::size_t most_bytes = std::size_t{1} << 30;

  struct Entry {
    /// The pattern, the C++ types, the mode and the number of vectors.
    std::tuple<PatternKey, std::type_index, Mode, int> key;
    std::size_t bytes;
    std::optional<SpmvPlan> plan;
  };

  static RecentTransposes& instance() {
    static RecentTransposes recent;
    return recent;
  }

  /// Moves the entry with the key of `wanted` into it, so that no other thread uses its plan.
  bool take(Entry& wanted) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const Entry& entry) { return entry.key == wanted.key; });
    if (found == entries_.end()) {
      return false;
    }
    wanted = std::move(*found);
    entries_.erase(found);
    return true;
  }

  /// Keeps an entry, and drops the oldest ones that no longer fit.
  void keep(Entry entry) {
    const std::lock_guard lock(mutex_);
    entries_.push_front(std::move(entry));
    std::size_t patterns = 0;
    std::size_t bytes = 0;
    entries_.remove_if([&](const Entry& kept) {
      bytes += kept.bytes;
      return ++patterns > most_patterns || bytes > most_bytes;
    });
  }

 private:
  RecentTransposes() {
    Kokkos::push_finalize_hook([this] { entries_.clear(); });
  }

  std::mutex mutex_;
  std::list<Entry> entries_;
};

template <class Exec, class View>
auto private_copy(const Exec& exec, const View& view) {
  Kokkos::View<element_of<View>*, typename View::array_layout, typename View::device_type> copy(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "ReproSparse::kokkos_kernels::pattern"),
      view.extent(0));
  Kokkos::deep_copy(exec, copy, view);
  return copy;
}

/// Calls `apply(plan)` with a plan for A and returns true, or returns false with nothing written.
template <class Exec, class A, class Apply>
bool apply_recent_transpose(const Exec& exec, const A& a, const SpmvOptions& options,
                            const Apply& apply) {
  // A bound on the copy, the transposed pattern and the order of its values.
  const std::size_t bytes = 2 * (sizeof(*a.offsets.data()) + sizeof(*a.columns.data())) *
                            (a.columns.extent(0) + static_cast<std::size_t>(a.rows + a.cols));
  if (a.columns.extent(0) == 0 || bytes > RecentTransposes::most_bytes) {
    return false;
  }
  auto& recent = RecentTransposes::instance();
  RecentTransposes::Entry entry{
      {key_of(a), typeid(std::pair<Exec, A>), options.mode, options.vectors}, bytes, std::nullopt};
  if (recent.take(entry)) {
    try {
      if (!entry.plan) {
        const Csr copy{a.rows, a.cols, private_copy(exec, a.offsets), private_copy(exec, a.columns),
                       a.values};
        entry.plan.emplace(exec, copy, options);
        count(&Counters::spmv_plans);
      }
      apply(*entry.plan);
      // The plan's next product may be on another instance.
      exec.fence("ReproSparse::kokkos_kernels::spmv");
    } catch (const std::exception&) {
      // Another pattern, no memory, or bad arguments, which the unplanned product will report.
      entry.plan.reset();
    }
  }
  const bool applied = entry.plan.has_value();
  recent.keep(std::move(entry));
  return applied;
}

}  // namespace reprosparse::kokkos_kernels::detail
