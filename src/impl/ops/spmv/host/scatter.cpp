// One worker meets the terms of each column in the contract's order, so it needs no transpose.
//
// The plan gives each entry a place: its column, and the lane of that column's sum. The lanes lie
// in a ring that holds only the columns under way. Comparing the places with the caller's columns
// is the guard, so the sums wait in an array of their own until all have been compared.
#include "impl/ops/spmv/host/scatter.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "impl/launch/host/simd.hpp"
#include "impl/ops/spmv/host/tuning.hpp"

namespace reprosparse::impl::host {
namespace {

using Place = std::uint32_t;

/// Whether `given[i]` is `kept[i] / Scale`, for each i in a range.
template <Place Scale>
bool agree(const IndexArray& given, Range range, const Place* kept) {
  const auto compare = [&](const auto* indices) {
    std::decay_t<decltype(*indices)> differences = 0;
    for (Index i = 0; i < range.end - range.begin; ++i) {
      differences |= indices[range.begin + i] ^ kept[i] / Scale;
    }
    return differences == 0;
  };
  return given.wide ? compare(static_cast<const std::uint64_t*>(given.data))
                    : compare(static_cast<const std::uint32_t*>(given.data));
}

/// Neighbouring rows.
struct Stage {
  Index end_row;
  /// No later row has a column below this.
  Index end_column;
};

class Scatter final : public detail::GuardedSpmv {
 public:
  /// Returns false if a column is longer than a chunk, or the ring would be too large.
  bool plan(Space space, const Matrix& a, const CheckedPattern& checked, Mode mode) {
    const Pattern& pattern = checked.pattern();
    const std::size_t value_bytes = size_of(wide_kind(a.scalar));
    mode_ = mode;
    const Index ring_columns = find_stages(pattern);
    if (ring_columns > larger(pattern.nnz / entries_per_ring_column, least_ring_limit)) {
      return false;
    }
    ring_mask_ = static_cast<Place>(ring_columns * sum_lanes - 1);
    indices_ =
        allocate<Place>(space, label, pattern.rows + 1 + pattern.nnz + lanes_ahead, Lifetime::plan);
    Place* const offsets = indices_.as<Place>();
    for (Index row = 0; row <= pattern.rows; ++row) {
      offsets[row] = static_cast<Place>(checked.first_entry() + pattern.offsets[row]);
    }
    Place* const places = offsets + pattern.rows + 1;
    std::vector<std::uint16_t> terms(pattern.cols);
    std::vector<Index> last_visit(divide_up<Index>(pattern.cols, neighbouring_columns));
    Index far_entries = 0;
    for (Index k = 0; k < pattern.nnz; ++k) {
      const Index column = pattern.columns[k];
      far_entries += k - std::exchange(last_visit[column / neighbouring_columns], k) > tile_entries;
      if (terms[column] == chunk_terms) {
        return false;
      }
      places[k] = static_cast<Place>(column * sum_lanes + terms[column]++ % sum_lanes);
    }
    std::fill_n(places + pattern.nnz, lanes_ahead, 0);
    is_scattered_ = ring_columns > near_ring_columns && 2 * far_entries > pattern.nnz;
    const std::size_t ring_bytes = ring_columns * sum_lanes * value_bytes;
    ring_ = space.backend->allocate(space, label, ring_bytes, Lifetime::plan);
    std::memset(ring_.memory.get(), 0, ring_bytes);
    sums_ = space.backend->allocate(space, label, pattern.cols * value_bytes, Lifetime::plan);
    return true;
  }

  bool try_apply(Space space, SpmvOperands in) override {
    check_sizes("A", in.a);
    check_vectors(space, in, mode_);
    const Place* const offsets = indices_.as<Place>();
    bool is_same = agree<1>(in.a.offsets, {0, in.a.rows + 1}, offsets);
    if (!needs_matrix(in)) {
      is_same = is_same && agree<sum_lanes>(in.a.columns, {offsets[0], offsets[in.a.rows]},
                                            offsets + in.a.rows + 1);
      if (is_same) {
        update_without_matrix(space, in);
      }
      return is_same;
    }
    Workers(space, 0).run(label, 1, [&](Index /*task*/, int /*worker*/) {
      visit_scalar(in.y.scalar, [&](auto zero) {
        using Scalar = decltype(zero);
        for (Index vector = 0; is_same && vector < in.y.cols; ++vector) {
          is_same = in.a.scalar == in.y.scalar ? run<Scalar, Scalar>(in, vector)
                                               : run<Scalar, SingleOf<Scalar>>(in, vector);
        }
      });
    });
    return is_same;
  }

  std::size_t memory_bytes() const override {
    return indices_.bytes + ring_.bytes + sums_.bytes + stages_.size() * sizeof(Stage);
  }

 private:
  static constexpr const char* label = "ReproSparse::spmv::scatter";

  /// Returns the columns that the ring must hold, as a power of two.
  Index find_stages(const Pattern& a) {
    std::vector<Range> columns;
    for (Index row = 0; row < a.rows;) {
      const Index first = a.offsets[row];
      do {
        ++row;
      } while (row < a.rows && a.offsets[row + 1] - first <= tile_entries);
      Range own{a.cols, 0};
      for (Index k = first, end = a.offsets[row]; k < end; ++k) {
        own = {smaller(own.begin, a.columns[k]), larger(own.end, a.columns[k] + 1)};
      }
      stages_.push_back({row, 0});
      columns.push_back(own);
    }
    Index ring = 1;
    Index lowest = a.cols;
    for (std::size_t s = stages_.size(); s-- > 0;) {
      stages_[s].end_column = lowest;
      lowest = s == 0 ? 0 : smaller(lowest, columns[s].begin);
      while (ring < columns[s].end - lowest) {
        ring *= 2;
      }
    }
    return ring;
  }

  template <class Scalar, class Stored>
  REPROSPARSE_OUT_OF_LINE bool run(const SpmvOperands& in, Index vector) const {
    const Place* const offsets = indices_.as<Place>();
    const Place* place = offsets + in.a.rows + 1;
    const auto* value = static_cast<const Stored*>(in.a.values) + offsets[0];
    const Strided<const Scalar> x(in.x);
    const bool conjugate = conjugates(mode_);
    const Place mask = ring_mask_;
    const bool is_scattered = is_scattered_;
    Scalar* const ring = ring_.as<Scalar>();
    auto* const ring_columns = ring_.as<Scalar[sum_lanes]>();
    Scalar* const sums = sums_.as<Scalar>();
    Index row = 0;
    Index column = 0;
    for (const Stage stage : stages_) {
      if (!agree<sum_lanes>(in.a.columns, {offsets[row], offsets[stage.end_row]}, place)) {
        return false;
      }
      for (; row < stage.end_row; ++row) {
        const Scalar factor = x(row, vector);
        const Index length = offsets[row + 1] - offsets[row];
        for (Index k = 0; is_scattered && k < length; ++k) {
          __builtin_prefetch(ring + (place[k + lanes_ahead] & mask), 1);
        }
        for (Index k = 0; k < length; k += sum_lanes) {
          prefetch<void>(value + k, prefetch_bytes);
          prefetch<void>(place + k, tile_entries * sizeof(Place));
          REPROSPARSE_UNROLL_HOT
          for (int i = 0; i < sum_lanes; ++i) {
            if (k + i == length) {
              break;
            }
            const Scalar entry = conjugate_if(conjugate, widened_to<Scalar>(value[k + i]));
            Scalar& lane = ring[place[k + i] & mask];
            lane = add(lane, multiply(entry, factor));
          }
        }
        place += length;
        value += length;
      }
      for (; column < stage.end_column; ++column) {
        auto& lanes = ring_columns[column & mask / sum_lanes];
        sums[column] = join_lanes(lanes);
        std::fill_n(lanes, sum_lanes, Scalar{});
      }
    }
    const LastStep<Scalar> last(call_on_vectors(in));
    if (last.only_stores() && in.y.row_stride == 1) {
      std::transform(sums, sums + column, &Strided<Scalar>(in.y)(0, vector),
                     [](Scalar sum) { return canonical(sum); });
      return true;
    }
    for (Index j = 0; j < column; ++j) {
      last(j, vector, sums[j]);
    }
    return true;
  }

  Mode mode_ = Mode::transpose;
  Place ring_mask_ = 0;
  /// Many entries go to lanes that are in no near cache.
  bool is_scattered_ = false;
  std::vector<Stage> stages_;
  /// The caller's offsets, and then the places.
  Buffer indices_;
  /// All zeros between calls.
  Buffer ring_;
  Buffer sums_;
};

}  // namespace

std::unique_ptr<detail::GuardedSpmv> plan_scatter(Space space, const Matrix& a,
                                                  const SpmvOptions& options) {
  if (has_blocks(a) || options.summation != Summation::ordered || options.vectors > 1 ||
      a.columns.size > largest_int32 || a.cols > largest_int32 / sum_lanes ||
      Workers(space, a.columns.size + a.rows).count() > 1) {
    return nullptr;
  }
  const CheckedPattern checked(space, "A", a, Depth::columns, Lifetime::call);
  auto plan = std::make_unique<Scatter>();
  return checked.pattern().nnz > 0 && plan->plan(space, a, checked, options.mode) ? std::move(plan)
                                                                                  : nullptr;
}

}  // namespace reprosparse::impl::host
