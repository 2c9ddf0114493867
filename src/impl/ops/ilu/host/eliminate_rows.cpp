#include "impl/ops/ilu/host/eliminate_rows.hpp"

#include <algorithm>
#include <array>

#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl::host {
namespace {

/// A place is a byte. Longer rows take `EliminateRow`, and so do steps with longer rows of U.
constexpr Index most_buffered_entries = 256;
/// Products that miss the row go to these places in turn, so that none waits for the last.
constexpr int spare_places = 8;
/// So many steps may share their search for places.
constexpr int most_nested_steps = 3;

/// The widest row that is buffered, and how many rows look like the one before.
struct MeasureRows {
  static constexpr const char* label = "ReproSparse::ilu::measure_rows";
  Pattern lu;

  void operator()(Index row, Totals& totals) const {
    const Range entries{lu.offsets[row], lu.offsets[row + 1]};
    const Index length = entries.end - entries.begin;
    if (length <= most_buffered_entries) {
      totals.raise(0, lu.columns[entries.end - 1] - lu.columns[entries.begin]);
    }
    if (row > 0 && lu.offsets[row - 1] == entries.begin - length &&
        lu.columns[entries.begin - length] == lu.columns[entries.begin]) {
      ++totals.sums[0];
    }
  }
};

template <class Scalar, class Column, int MostSteps>
class RowBuffer {
 public:
  RowBuffer(const EliminationCall& call, std::uint8_t* places, Index mask)
      : call_(call), places_(places), mask_(mask) {}

  void eliminate(Range slots) {
    for (Index slot = slots.begin; slot < slots.end; ++slot) {
      const Index row = call_.rows[slot];
      const Index begin = call_.lu.offsets[row];
      const Index length = call_.lu.offsets[row + 1] - begin;
      if (length > most_buffered_entries || !try_short_row(row, begin, length)) {
        EliminateRow<Scalar>{call_}(slot);
      }
    }
  }

 private:
  bool try_short_row(Index row, Index begin, Index length) {
    const Indices offsets = call_.lu.offsets;
    const Indices diagonals = call_.diagonals;
    const auto* const columns = static_cast<const Column*>(call_.lu.columns.data);
    auto* const factors = static_cast<Scalar*>(call_.factors);
    const Scalar* const first_values = static_cast<const Scalar*>(call_.first_values) + begin;
    std::uint8_t* const places = places_;
    for (Index k = 0, mask = mask_; k < length; ++k) {
      const Column column = columns[begin + k];
      places[column & mask] = static_cast<std::uint8_t>(k);
      columns_[k] = column;
      values_[k] = first_values[k];
    }
    for (Index k = 0; columns_[k] < row;) {
      const Range upper{diagonals[columns_[k]], offsets[columns_[k] + 1]};
      if (upper.end - upper.begin > most_buffered_entries) {
        return false;
      }
      k += take_steps<1>(row, k, {upper.begin}, upper.end - upper.begin);
    }
    for (Index k = 0; k < length; ++k) {
      factors[begin + k] = canonical(values_[k]);
    }
    return true;
  }

  /// Eliminates the entries from k on, whose pivots are given, and returns how many. A row of U is
  /// nested in the one before if it has all its other columns, as among the unknowns of one node.
  /// The first has `length` entries.
  template <int Steps>
  Index take_steps(Index row, Index k, const std::array<Index, Steps>& pivots, Index length) {
    const auto* const columns = static_cast<const Column*>(call_.lu.columns.data);
    const auto* const factors = static_cast<const Scalar*>(call_.factors);
    const Column* const rest = columns + pivots[0] + Steps;
    const Index count = length - Steps;
    if constexpr (Steps < MostSteps) {
      if (const Column next = columns_[k + Steps]; *rest == next && next < row) {
        const Index pivot = call_.diagonals[next];
        if (std::equal(rest, rest + count, columns + pivot, columns + call_.lu.offsets[next + 1])) {
          std::array<Index, Steps + 1> more{};
          std::copy(pivots.begin(), pivots.end(), more.begin());
          more.back() = pivot;
          return take_steps<Steps + 1>(row, k, more, length);
        }
      }
    }
    Scalar l[Steps];
    const Scalar* u[Steps];
    for (int step = 0; step < Steps; ++step) {
      l[step] = values_[k + step] = divide(values_[k + step], factors[pivots[step]]);
      for (int later = step + 1; later < Steps; ++later) {
        values_[k + later] =
            subtract(values_[k + later], multiply(l[step], factors[pivots[step] + later - step]));
      }
      u[step] = factors + pivots[step] + Steps - step;
    }
    update(l, rest, u, count);
    return Steps;
  }

  /// Finds a few places before it stores to any: where a CPU may not let loads pass stores of
  /// unknown address, as in many virtual machines, each search would wait for the last.
  template <int Steps>
  void update(const Scalar (&l)[Steps], const Column* columns, const Scalar* (&u)[Steps],
              Index count) {
    const auto target = [&](Index q, Index spare) -> Scalar& {
      // An earlier row's place leads to another column, or beyond this row's end.
      const Index place = places_[columns[q] & mask_];
      const Index is_miss = columns_[place] != columns[q];
      return values_[place + ((most_buffered_entries + spare - place) & -is_miss)];
    };
    Index q = 0;
    const auto take = [&](auto size) {
      for (; q + size <= count; q += size) {
        Scalar* targets[size];
        Scalar results[size];
        for (Index j = 0; j < size; ++j) {
          targets[j] = &target(q + j, (q + j) & (spare_places - 1));
          results[j] = *targets[j];
          for (int step = 0; step < Steps; ++step) {
            results[j] = subtract(results[j], multiply(l[step], u[step][q + j]));
          }
        }
        for (Index j = 0; j < size; ++j) {
          *targets[j] = results[j];
        }
      }
    };
    take(std::integral_constant<Index, 8>{});
    take(std::integral_constant<Index, 3>{});
    take(std::integral_constant<Index, 1>{});
  }

  EliminationCall call_;
  std::uint8_t* places_;
  Index mask_;
  Column columns_[most_buffered_entries] = {};
  Scalar values_[most_buffered_entries + spare_places] = {};
};

template <class Scalar, class Column>
void eliminate_as(Space space, const EliminationCall& call, Tasks& tasks,
                  const PlaceTables& tables) {
  tasks.run(space, EliminateRow<Scalar>::label, [&](Range slots, int queue) {
    std::uint8_t* const places = tables.of(queue);
    if (tables.has_nodes()) {
      RowBuffer<Scalar, Column, most_nested_steps>(call, places, tables.mask()).eliminate(slots);
    } else {
      RowBuffer<Scalar, Column, 1>(call, places, tables.mask()).eliminate(slots);
    }
  });
}

}  // namespace

PlaceTables::PlaceTables(Space space, const Pattern& lu, int queues) {
  const Totals totals = Launcher{space}.reduce(lu.rows, MeasureRows{lu});
  const auto widest = static_cast<Index>(totals.maxima[0]);
  has_nodes_ = static_cast<Index>(totals.sums[0]) > lu.rows / 3;
  size_ = larger<Index>(Index{1} << bits_below(widest + 1), 2 * cache_line_bytes);
  places_ =
      allocate<std::uint8_t>(space, "ReproSparse::ilu::places", size_ * queues, Lifetime::plan);
  Workers(space, size_ * queues / 8)
      .run(MeasureRows::label, queues, [&](Index queue, int /*worker*/) {
        std::fill_n(of(static_cast<int>(queue)), size_, 0);
      });
}

void eliminate_rows(Space space, ScalarKind scalar, const EliminationCall& call, Tasks& tasks,
                    const PlaceTables& tables) {
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    call.lu.columns.wide ? eliminate_as<Scalar, std::int64_t>(space, call, tasks, tables)
                         : eliminate_as<Scalar, std::int32_t>(space, call, tasks, tables);
  });
}

}  // namespace reprosparse::impl::host
