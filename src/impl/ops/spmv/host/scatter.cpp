// Plans a scatter, and runs its loops.
#include "impl/ops/spmv/host/scatter.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "impl/ops/spmv/host/loops.hpp"
#include "impl/ops/spmv/host/tuning.hpp"

namespace reprosparse::impl::host {
namespace {

class ScatterPlan final : public detail::GuardedSpmv {
 public:
  /// Returns false if a column is longer than a chunk, or the ring would be too large.
  bool plan(Space space, const Matrix& a, const CheckedPattern& checked, Mode mode) {
    const Pattern& pattern = checked.pattern();
    ScatterStages stages(pattern, tile_entries);
    if (!stages.has_small_ring(pattern.nnz, a.scalar)) {
      return false;
    }
    stages_ = std::move(stages.list);
    const Index ring_columns = stages.ring_columns;
    indices_ =
        allocate<Place>(space, label, pattern.rows + 1 + pattern.nnz + lanes_ahead, Lifetime::plan);
    auto* const offsets = indices_.as<Place>();
    for (Index row = 0; row <= pattern.rows; ++row) {
      offsets[row] = static_cast<Place>(checked.first_entry() + pattern.offsets[row]);
    }
    Place* const places = offsets + pattern.rows + 1;
    std::vector<std::uint16_t> terms(pattern.cols);
    for (Index k = 0; k < pattern.nnz; ++k) {
      const Index column = pattern.columns[k];
      if (terms[column] == chunk_terms) {
        return false;
      }
      const Index lane = terms[column]++ % sum_lanes;
      places[k] = static_cast<Place>(Scatter::place_of(column & (ring_columns - 1)) + lane * group);
    }
    std::fill_n(places + pattern.nnz, lanes_ahead, 0);
    // A call may bring vectors of double precision for any matrix.
    const std::size_t bytes = size_of(wide_kind(a.scalar));
    ring_ = space.backend->allocate(space, label, ring_columns * sum_lanes * bytes, Lifetime::plan);
    std::memset(ring_.memory.get(), 0, ring_columns * sum_lanes * bytes);
    sums_ = space.backend->allocate(space, label, (pattern.cols + group) * bytes, Lifetime::plan);
    mode_ = mode;
    scatter_ = {stages_.data(),
                static_cast<Index>(stages_.size()),
                offsets,
                places,
                static_cast<Place>(ring_columns - 1),
                stages.is_scattered,
                ring_.memory.get(),
                sums_.memory.get()};
    return true;
  }

  bool try_apply(Space space, SpmvOperands in) override {
    check_sizes("A", in.a);
    check_vectors(space, in, mode_);
    if (!has_offsets(in.a)) {
      return false;
    }
    if (!needs_matrix(in)) {
      const bool is_same = has_columns(in.a);
      if (is_same) {
        update_without_matrix(space, in);
      }
      return is_same;
    }
    SpmvCall call = call_on_vectors(in);
    call.a = pattern_of(in.a);
    call.values = in.a.values;
    call.is_mixed = in.a.scalar != in.x.scalar;
    call.conjugate = conjugates(mode_);
    const SpmvLoops& loops = spmv_loops(call.y.scalar);
    bool is_same = true;
    Workers(space, 0).run(label, call.y.cols, [&](Index vector, int /*worker*/) {
      is_same = is_same && loops.scatter(call, scatter_, vector);
    });
    return is_same;
  }

  std::size_t memory_bytes() const override {
    return indices_.bytes + ring_.bytes + sums_.bytes + stages_.size() * sizeof(Scatter::Stage);
  }

 private:
  using Place = Scatter::Place;
  static constexpr Index group = Scatter::group;
  static constexpr const char* label = "ReproSparse::spmv::scatter";

  bool has_offsets(const Matrix& a) const {
    const Place* const kept = scatter_.offsets;
    const auto are_kept = [&](const auto* given) {
      return std::equal(kept, kept + a.rows + 1, given);
    };
    return a.offsets.wide ? are_kept(static_cast<const std::uint64_t*>(a.offsets.data))
                          : are_kept(static_cast<const Place*>(a.offsets.data));
  }

  bool has_columns(const Matrix& a) const {
    const Indices columns(a.columns);
    const Place* place = scatter_.places;
    std::uint64_t differences = 0;
    for (const Scatter::Stage& stage : stages_) {
      for (Index k = scatter_.offsets[stage.rows.begin]; k < scatter_.offsets[stage.rows.end];
           ++k) {
        differences |= Scatter::mismatch<std::uint64_t>(columns[k], *place++, stage.columns.begin,
                                                        scatter_.mask);
      }
    }
    return differences == 0;
  }

  Mode mode_ = Mode::transpose;
  std::vector<Scatter::Stage> stages_;
  Buffer indices_;
  Buffer ring_;
  Buffer sums_;
  Scatter scatter_{};
};

}  // namespace

ScatterStages::ScatterStages(const Pattern& a, Index stage_entries) {
  constexpr Index group = Scatter::group;
  std::vector<Index> last_visit(divide_up(a.cols, group));
  Index far_entries = 0;
  for (Index row = 0; row < a.rows;) {
    const Index first_row = row;
    do {
      ++row;
    } while (row < a.rows && a.offsets[row + 1] - a.offsets[first_row] <= stage_entries);
    Range touched{a.cols + group - 1, 0};
    for (Index k = a.offsets[first_row], end = a.offsets[row]; k < end; ++k) {
      if (const Index column = a.columns[k]; column < a.cols) {
        touched = {smaller(touched.begin, column), larger(touched.end, column + 1)};
        far_entries += k - std::exchange(last_visit[column / group], k) > tile_entries ? 1 : 0;
      }
    }
    list.push_back({{first_row, row}, touched});
  }
  // With no rows, the columns still need a stage that completes them.
  list.resize(larger<std::size_t>(list.size(), 1));
  Index end = divide_up(a.cols, group) * group;
  for (std::size_t s = list.size(); s-- > 0;) {
    Range& columns = list[s].columns;
    const Index first = s == 0 ? 0 : smaller(end, columns.begin / group * group);
    while (ring_columns < columns.end - first) {
      ring_columns *= 2;
    }
    columns = {first, std::exchange(end, first)};
  }
  is_scattered = ring_columns > near_ring_columns && 2 * far_entries > a.nnz;
}

bool ScatterStages::has_small_ring(Index entries, ScalarKind scalar) const {
  return ring_columns * parts_of(scalar) <=
         larger(entries / entries_per_ring_column, least_ring_limit);
}

std::unique_ptr<detail::GuardedSpmv> plan_scatter(Space space, const Matrix& a,
                                                  const SpmvOptions& options) {
  if (has_blocks(a) || options.summation != Summation::ordered || options.vectors > 1 ||
      a.columns.size > largest_int32 || a.cols > largest_int32 / sum_lanes ||
      Workers(space, a.columns.size + a.rows).count() > 1) {
    return nullptr;
  }
  const CheckedPattern checked(space, "A", a, Depth::columns, Lifetime::call);
  auto plan = std::make_unique<ScatterPlan>();
  if (checked.pattern().nnz == 0 || !plan->plan(space, a, checked, options.mode)) {
    return nullptr;
  }
  return plan;
}

}  // namespace reprosparse::impl::host
