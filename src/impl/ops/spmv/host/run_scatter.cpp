#include "impl/ops/spmv/host/run_scatter.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "impl/ops/spmv/host/loops.hpp"
#include "impl/ops/spmv/host/tuning.hpp"

namespace reprosparse::impl::host {
namespace {

constexpr const char* run_scatter_label = "ReproSparse::spmv::run_scatter";

/// Fills the plan's runs and places.
void find_runs(const Pattern& a, RunScatter& plan) {
  using Place = RunScatter::Place;
  std::vector<std::uint8_t> terms(a.cols);
  std::vector<Place> own;
  for (const Scatter::Stage& stage : plan.stages) {
    for (Index row = stage.rows.begin; row < stage.rows.end; ++row) {
      const Range entries{a.offsets[row], a.offsets[row + 1]};
      own.clear();
      for (Index k = entries.begin; k < entries.end; ++k) {
        const Index j = a.columns[k];
        // The slots come after the last lane.
        const Index lane = j < a.cols ? terms[j]++ % sum_lanes : sum_lanes;
        const Index within = j < a.cols ? j & plan.mask : j - a.cols;
        own.push_back(static_cast<Place>(lane * plan.lane_step + within));
      }
      const auto length = static_cast<std::int32_t>(own.size());
      const auto is_moved = [&](Place place, Place first) {
        return place == first + plan.runs.back().rows;
      };
      // Adding rows side by side reads up to a vector beyond their values.
      if (row > stage.rows.begin && plan.runs.back().length == length &&
          entries.end + sum_lanes <= a.nnz &&
          std::equal(own.begin(), own.end(), plan.places.end() - length, is_moved)) {
        ++plan.runs.back().rows;
      } else {
        plan.runs.push_back({1, length});
        plan.places.insert(plan.places.end(), own.begin(), own.end());
      }
    }
  }
  plan.runs.shrink_to_fit();
  plan.places.shrink_to_fit();
}

}  // namespace

std::optional<RunScatter> RunScatter::plan(Space space, const Pattern& a, Index slots,
                                           ScalarKind scalar) {
  ScatterStages stages(a, run_stage_entries);
  const Index lane_step =
      stages.ring_columns + static_cast<Index>(lane_padding_bytes / size_of(scalar));
  const Index size = sum_lanes * lane_step + slots;
  if (!stages.has_small_ring(a.nnz, scalar) || stages.is_scattered ||
      larger(a.nnz, size) > largest_int32) {
    return std::nullopt;
  }
  const Buffer ring = allocate(space, run_scatter_label, size, size_of(scalar), Lifetime::plan);
  std::memset(ring.memory.get(), 0, ring.bytes);
  RunScatter plan{std::move(stages.list),
                  {},
                  {},
                  stages.ring_columns - 1,
                  lane_step,
                  ring,
                  ring.as<std::byte>() + sum_lanes * lane_step * size_of(scalar)};
  find_runs(a, plan);
  return plan;
}

void RunScatter::apply(Space space, const SpmvCall& call) const {
  const SpmvLoops& loops = spmv_loops(call.y.scalar);
  Workers(space, 0).run(run_scatter_label, 1,
                        [&](Index /*task*/, int /*worker*/) { loops.scatter(call, *this); });
}

}  // namespace reprosparse::impl::host
