#include "impl/ops/ilu/host/eliminate_rows.hpp"

#include <algorithm>

#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl::host {
namespace {

/// A place is a byte. Longer rows take `EliminateRow`, and so do steps with longer rows of U.
constexpr Index most_buffered_entries = 256;
/// Products that miss the row go to these places in turn, so that none waits for the last.
constexpr int spare_places = 8;

struct WidestRow {
  static constexpr const char* label = "ReproSparse::ilu::widest_row";
  Pattern lu;

  void operator()(Index row, Totals& totals) const {
    const Range entries{lu.offsets[row], lu.offsets[row + 1]};
    if (entries.end - entries.begin <= most_buffered_entries) {
      totals.raise(0, lu.columns[entries.end - 1] - lu.columns[entries.begin]);
    }
  }
};

template <class Scalar, class Column>
class RowBuffer {
 public:
  RowBuffer(const EliminationCall& call, std::uint8_t* places, Index mask)
      : call_(call), places_(places), mask_(mask) {}

  void eliminate(Index slot) {
    const Index row = call_.rows[slot];
    const Index begin = call_.lu.offsets[row];
    const Index length = call_.lu.offsets[row + 1] - begin;
    if (length > most_buffered_entries || !try_short_row(row, begin, length)) {
      EliminateRow<Scalar>{call_}(slot);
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
    for (Index k = 0; columns_[k] < row; ++k) {
      const Index pivot = diagonals[columns_[k]];
      const Index end = offsets[columns_[k] + 1];
      if (end - pivot > most_buffered_entries) {
        return false;
      }
      const Scalar l = values_[k] = divide(values_[k], factors[pivot]);
      update(l, columns + pivot + 1, factors + pivot + 1, end - pivot - 1);
    }
    for (Index k = 0; k < length; ++k) {
      factors[begin + k] = canonical(values_[k]);
    }
    return true;
  }

  /// Finds a few places before it stores to any: where a CPU may not let loads pass stores of
  /// unknown address, as in many virtual machines, each search would wait for the last.
  void update(Scalar l, const Column* columns, const Scalar* u, Index count) {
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
          results[j] = subtract(*targets[j], multiply(l, u[q + j]));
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
    RowBuffer<Scalar, Column> buffer(call, tables.of(queue), tables.mask());
    for (Index slot = slots.begin; slot < slots.end; ++slot) {
      buffer.eliminate(slot);
    }
  });
}

}  // namespace

PlaceTables::PlaceTables(Space space, const Pattern& lu, int queues) {
  const auto widest = static_cast<Index>(Launcher{space}.reduce(lu.rows, WidestRow{lu}).maxima[0]);
  size_ = larger<Index>(Index{1} << bits_below(widest + 1), 2 * cache_line_bytes);
  places_ =
      allocate<std::uint8_t>(space, "ReproSparse::ilu::places", size_ * queues, Lifetime::plan);
  Workers(space, size_ * queues / 8)
      .run(WidestRow::label, queues, [&](Index queue, int /*worker*/) {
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
