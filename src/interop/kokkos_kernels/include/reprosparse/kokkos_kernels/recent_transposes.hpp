// Plans for transposed products that come with no handle.
//
// Such a product must first transpose A's pattern, which costs many times the product itself. So a
// pattern that comes a second time gets a plan, and the plans of recent patterns are kept. With no
// handle, the caller has promised nothing about its arrays, so they are checked on each call.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <list>
#include <memory>
#include <mutex>
#include <tuple>
#include <typeindex>
#include <utility>

#include "reprosparse/kokkos_kernels/pattern_watch.hpp"
#include "reprosparse/kokkos_kernels/runtime.hpp"
#include "reprosparse/spmv.hpp"

namespace reprosparse::kokkos_kernels::detail {

class RecentTransposes {
 public:
  /// Enough for the restrictions of a multigrid cycle.
  static constexpr std::size_t most_patterns = 16;
  static constexpr std::size_t most_bytes = std::size_t{1} << 30;

  struct Entry {
    /// The pattern, the C++ types, the instance, the mode and the number of vectors.
    std::tuple<PatternKey, std::type_index, std::uint32_t, Mode, int> key;
    std::size_t bytes;
    std::unique_ptr<reprosparse::detail::GuardedSpmv> plan;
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

/// Runs the product and returns true, or returns false with nothing written.
template <class Exec, class A>
bool try_recent_transpose(const Exec& exec, const A& a,
                          const reprosparse::detail::SpmvOperands& operands,
                          const SpmvOptions& options) {
  namespace core = reprosparse::detail;
  // A bound on the transposed pattern, its packed form and the order of its values.
  const std::size_t bytes = 2 * (sizeof(*a.offsets.data()) + sizeof(*a.columns.data())) *
                            (a.columns.extent(0) + static_cast<std::size_t>(a.rows + a.cols));
  if (a.columns.extent(0) == 0 || bytes > RecentTransposes::most_bytes) {
    return false;
  }
  const core::ProfilingRegion region("ReproSparse::spmv::apply");
  auto& recent = RecentTransposes::instance();
  RecentTransposes::Entry entry{
      {key_of(a), typeid(std::pair<Exec, A>), Kokkos::Tools::Experimental::device_id(exec),
       options.mode, options.vectors},
      bytes,
      nullptr};
  if (recent.take(entry)) {
    try {
      if (!entry.plan) {
        // A plan for one vector may stage its products, which takes up to half as much again.
        SpmvOptions within_limit = options;
        if (bytes + bytes / 2 > RecentTransposes::most_bytes) {
          within_limit.vectors = std::max(options.vectors, 2);
        }
        entry.plan = core::plan_guarded_spmv(core::space_of(exec), operands.a, within_limit);
        entry.bytes = std::max(bytes, entry.plan->memory_bytes());
        count("spmv_plans");
      }
      if (!entry.plan->try_apply(core::space_of(exec), operands)) {
        entry.plan.reset();
      }
    } catch (const std::exception&) {
      // No memory, or bad arguments, which the unplanned product will report.
      entry.plan.reset();
    }
  }
  const bool applied = entry.plan != nullptr;
  recent.keep(std::move(entry));
  return applied;
}

}  // namespace reprosparse::kokkos_kernels::detail
