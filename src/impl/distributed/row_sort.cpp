#include "impl/distributed/row_sort.hpp"

#include <algorithm>
#include <utility>

#include "impl/distributed/marked_rows.hpp"
#include "impl/ops/sort_rows/sort_rows.hpp"

namespace reprosparse::impl {
namespace {

/// What puts entries in order: their columns' global numbers or, with none, the columns.
struct EntryKeys {
  Indices columns;
  ColumnNumbers numbers;
  bool has_numbers;

  REPROSPARSE_INLINE Index operator[](Index k) const {
    return has_numbers ? numbers[columns[k]] : columns[k];
  }
};

struct FollowsLargerKey {
  EntryKeys keys;
  /// A row whose last column is below this is known to be in order.
  Index least_suspect;

  REPROSPARSE_INLINE Range among(Range entries) const {
    return entries.begin < entries.end && keys.columns[entries.end - 1] >= least_suspect ? entries
                                                                                         : Range{};
  }
  REPROSPARSE_INLINE int operator()(Index k, bool is_first) const {
    return keys[k] < keys[is_first ? k : k - 1] ? 1 : 0;
  }
};

/// The order of a stable sort of each row, on a host. It merges a row's rising runs in pairs.
IndexBuffer merge_runs(Space space, const Pattern& a, const EntryKeys& keys) {
  struct Item {
    Index key;
    Index entry;

    bool operator<(const Item& other) const { return key < other.key; }
  };
  const Index longest = pattern_stats(space, a).longest_row;
  // Each worker has room for the longest row.
  Space limited = space;
  limited.max_threads =
      static_cast<int>(smaller<Index>(host::Workers::available(space), a.nnz / longest));
  const host::Workers workers(limited, a.nnz);
  const Buffer room =
      allocate<Item>(space, distributed_label, 2 * longest * workers.count(), Lifetime::call);
  IndexBuffer order = allocate_indices(space, distributed_label, a.nnz, a.nnz, Lifetime::call);
  workers.run_ranges("ReproSparse::distributed::merge_runs", a.rows, [&](Range rows, int worker) {
    Item* from = room.as<Item>() + 2 * longest * worker;
    Item* to = from + longest;
    for (Index row = rows.begin; row < rows.end; ++row) {
      const Index first = a.offsets[row];
      const Index length = a.offsets[row + 1] - first;
      for (Index k = 0; k < length; ++k) {
        from[k] = {keys[first + k], first + k};
      }
      for (Index merges = 2; merges > 1; std::swap(from, to)) {
        merges = 0;
        for (Item *run = from, *const last = from + length; run != last; ++merges) {
          Item* const middle = std::is_sorted_until(run, last);
          Item* const end = std::is_sorted_until(middle, last);
          std::merge(run, middle, middle, end, to + (run - from));
          run = end;
        }
      }
      for (Index k = 0; k < length; ++k) {
        order.view().set(first + k, from[k].entry);
      }
    }
  });
  return order;
}

}  // namespace

RowSort::RowSort(Space space, const Pattern& a, const ColumnMap* map, Lifetime lifetime) {
  if (a.nnz == 0) {
    return;
  }
  const Index own = map != nullptr ? map->own() : a.cols;
  stats_ = pattern_stats(space, a);
  const bool own_are_sorted = stats_.sorted && (map == nullptr || map->own_numbers_rise(space));
  if (own_are_sorted && own == a.cols) {
    return;
  }
  const auto keys_of = [map](Indices columns) {
    return EntryKeys{columns, map != nullptr ? map->numbers() : ColumnNumbers{}, map != nullptr};
  };
  rows_ =
      rows_with(space, a, FollowsLargerKey{keys_of(a.columns), own_are_sorted ? own : 0}, lifetime);
  if (rows_.count == 0) {
    return;
  }
  sorted_ = select_rows(space, {a}, rows_.rows.view(), rows_.count, lifetime);
  const Pattern& part = sorted_.pattern;
  places_ = sorted_.storage.order;
  IndexBuffer order;
  // With sorted own columns, a row has one run for each rank. The other way passes over all
  // columns.
  if (space.backend->is_host() && (own_are_sorted || part.nnz <= a.cols)) {
    order = merge_runs(space, part, keys_of(part.columns));
  } else {
    const ColumnRanking ranking =
        map != nullptr ? map->ranking(space, Lifetime::call) : ColumnRanking{};
    look_up(space, part.columns, part.nnz, ranking.rank_of.view(), part.columns);
    order =
        with_sorted_rows(space, part, pattern_stats(space, part).longest_row, Lifetime::call).order;
  }
  sorted_.storage.order = gathered(space, places_.view(), order.view(), part.nnz, a.nnz, lifetime);
  gather_indices(space, part.columns, part.nnz, a.columns, sorted_.order());
}

void RowSort::apply(Space space, void* array, std::size_t bytes) const {
  const Buffer room = allocate_items(space, entries(), bytes, Lifetime::call);
  move_items(space, room.memory.get(), {}, {array}, sorted_.order(), entries(), bytes);
  move_items(space, array, places_.view(), {room.memory.get()}, {}, entries(), bytes);
}

}  // namespace reprosparse::impl
