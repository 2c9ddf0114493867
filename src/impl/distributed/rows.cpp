#include "impl/distributed/rows.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "impl/launch/launch.hpp"
#include "impl/ops/sort_rows/sort_rows.hpp"
#include "impl/runtime/host_indices.hpp"

namespace reprosparse::impl {
namespace {

struct MeasureSelectedRows {
  static constexpr const char* label = "ReproSparse::distributed::measure_rows";
  Indices offsets;
  Indices rows;
  Indices lengths;

  REPROSPARSE_INLINE void operator()(Index i) const {
    lengths.set(i, rows[i] < 0 ? 0 : offsets[rows[i] + 1] - offsets[rows[i]]);
  }
};

struct CopySelectedRows {
  static constexpr const char* label = "ReproSparse::distributed::select_rows";
  Pattern a;
  Indices a_order;
  Indices rows;
  Pattern out;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index i, Index k) const {
    const Index source = a.offsets[rows[i]] + k - out.offsets[i];
    out.columns.set(k, a.columns[source]);
    order.set(k, a_order.or_identity(source));
  }
};

/// Marks each row with an entry k that passes `test(k, is_first)`, of those that `test.among`
/// keeps.
template <class Test>
struct MarkRowsWith {
  static constexpr const char* label = "ReproSparse::distributed::mark_rows";

  struct Partial {
    int any;

    REPROSPARSE_INLINE void join(const Partial& other) { any |= other.any; }
  };

  struct Row {
    const MarkRowsWith& of;
    Index i;
    Range entries;

    REPROSPARSE_INLINE Partial term(Index k) const { return {of.test(k, k == entries.begin)}; }
    REPROSPARSE_INLINE void store(const Partial& found) const { of.marks.set(i, found.any); }
  };

  Indices offsets;
  Test test;
  Indices marks;

  REPROSPARSE_INLINE Row row(Index i) const {
    return {*this, i, test.among({offsets[i], offsets[i + 1]})};
  }
};

struct IsOutside {
  Indices keys;
  Range range;

  REPROSPARSE_INLINE static Range among(Range entries) { return entries; }
  REPROSPARSE_INLINE int operator()(Index k, bool /*is_first*/) const {
    return keys[k] < range.begin || keys[k] >= range.end ? 1 : 0;
  }
};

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

template <class Test>
RowList rows_with(Space space, const Pattern& a, const Test& test, Lifetime lifetime) {
  if (a.nnz == 0) {
    return {};
  }
  const IndexBuffer marks =
      allocate_indices(space, distributed_label, a.rows + 1, a.rows, Lifetime::call);
  fold_rows(space, a, MarkRowsWith<Test>{a.offsets, test, marks.view()});
  const Runs runs = marked_runs(space, marks, a.rows, lifetime);
  return {runs.starts, runs.count};
}

/// The order of a stable sort of each row, on a host. A row has few rising runs, as a rule one for
/// each rank that its entries come from, so they are merged in pairs.
IndexBuffer merge_runs(Space space, const Pattern& a, const EntryKeys& keys) {
  struct Item {
    Index key;
    Index entry;

    bool operator<(const Item& other) const { return key < other.key; }
  };
  const host::Workers workers(space, a.nnz);
  const Index longest = pattern_stats(space, a).longest_row;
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

/// Over the rows and one more.
struct AppendArrivals {
  static constexpr const char* label = "ReproSparse::distributed::append_rows";
  Pattern a;
  Indices a_order;
  Pattern arrived;
  /// The position of each arrival in the messages.
  Indices arrived_order;
  Index first_source;
  Pattern out;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index row) const {
    Index place = a.offsets[row] + arrived.offsets[row];
    out.offsets.set(row, place);
    if (row == out.rows) {
      return;
    }
    for (Index k = a.offsets[row], end = a.offsets[row + 1]; k < end; ++k, ++place) {
      out.columns.set(place, a.columns[k]);
      order.set(place, a_order.or_identity(k));
    }
    for (Index k = arrived.offsets[row], end = arrived.offsets[row + 1]; k < end; ++k, ++place) {
      out.columns.set(place, arrived.columns[arrived_order[k]]);
      order.set(place, first_source + arrived_order[k]);
    }
  }
};

}  // namespace

OrderedPattern select_rows(Space space, const OrderedPattern& a, Indices rows, Index count,
                           Lifetime lifetime) {
  DerivedPattern out = DerivedPattern::with_shape(space, {count, a.pattern.cols, 0}, lifetime);
  if (count > 0 && a.pattern.nnz > 0) {
    // A row may be listed many times.
    out.offsets =
        allocate_indices(space, distributed_label, count + 1, largest_int32 + 1, lifetime);
    for_each(space, count, MeasureSelectedRows{a.pattern.offsets, rows, out.offsets.view()});
    out.nnz = prefix_sums(space, out.offsets.view(), count);
    out.columns = allocate_indices(space, distributed_label, out.nnz, out.cols, lifetime);
    out.order = allocate_indices(space, distributed_label, out.nnz,
                                 a.order().wide ? largest_int32 + 1 : a.pattern.nnz, lifetime);
    for_each_entry(space, out.view(),
                   CopySelectedRows{a.pattern, a.order(), rows, out.view(), out.order.view()});
  }
  return OrderedPattern::of(out);
}

RowList rows_outside(Space space, const Pattern& a, Indices keys, Range range, Lifetime lifetime) {
  return rows_with(space, a, IsOutside{keys, range}, lifetime);
}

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
  if (space.backend->is_host()) {
    order = merge_runs(space, part, keys_of(part.columns));
  } else {
    const ColumnRanking ranking =
        map != nullptr ? map->ranking(space, Lifetime::call) : ColumnRanking{};
    if (const Indices ranks = ranking.rank_of.view(); ranks.data != nullptr) {
      gather_indices(space, part.columns, part.nnz, ranks, part.columns);
    }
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

OrderedPattern with_arrivals(Space space, const OrderedPattern& a, Index rows,
                             const ArrivedRows& arrived, Lifetime lifetime) {
  const auto count = static_cast<Index>(arrived.columns.size());
  std::vector<Index> offsets(rows + 2);
  for (std::size_t r = 0; r < arrived.places.size(); ++r) {
    offsets[arrived.places[r] + 2] += arrived.lengths[r];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<Index> positions(count);
  Index position = 0;
  for (std::size_t r = 0; r < arrived.places.size(); ++r) {
    for (Index k = 0; k < arrived.lengths[r]; ++k) {
      positions[offsets[arrived.places[r] + 1]++] = position++;
    }
  }
  const IndexBuffer device_offsets = on_device(space, offsets, Lifetime::call);
  const IndexBuffer device_positions = on_device(space, positions, Lifetime::call);
  const IndexBuffer columns = on_device(space, arrived.columns, Lifetime::call);

  const Index nnz = read(space, a.pattern.offsets, rows) + count;
  DerivedPattern out = DerivedPattern::with_shape(space, {rows, a.pattern.cols, nnz}, lifetime);
  out.order =
      allocate_indices(space, distributed_label, nnz, arrived.first_source + count, lifetime);
  for_each(space, rows + 1,
           AppendArrivals{a.pattern,
                          a.order(),
                          {rows, out.cols, count, device_offsets.view(), columns.view()},
                          device_positions.view(),
                          arrived.first_source,
                          out.view(),
                          out.order.view()},
           nnz);
  return OrderedPattern::of(out);
}

/// Each message names its distinct columns once, and its entries refer to those.
Shipment ship_rows(Space space, const Pattern& a, const ColumnMap& map, const Exchange& exchange) {
  const bool sends = a.rows > 0;
  const HostIndices offsets(space, a.offsets, sends ? a.rows + 1 : 0);
  const Range all = sends ? Range{offsets[0], offsets[a.rows]} : Range{};
  const HostIndices columns(space, a.columns.from(all.begin), all.end - all.begin);
  const HostIndices numbers(space, map.numbers().own, sends ? map.own() : 0);
  const auto address_of = [&](Index column) {
    return column < map.own()
               ? Address{numbers[column], map.network()->rank(), static_cast<int>(column)}
               : map.ghosts()[column - map.own()];
  };

  Locals lengths;
  Locals references;
  references.reserve(all.end - all.begin);
  std::vector<Address> named;
  std::vector<Index> entry_counts;
  std::vector<Index> name_counts;
  Locals last_name(sends ? map.size() : 0, -1);
  for (const detail::Peer& peer : exchange.to()) {
    const auto first_row = static_cast<Index>(lengths.size());
    const auto first_name = static_cast<Index>(named.size());
    for (Index row = first_row; row < first_row + peer.count; ++row) {
      lengths.push_back(static_cast<std::int32_t>(offsets[row + 1] - offsets[row]));
    }
    const Range entries{offsets[first_row], offsets[first_row + peer.count]};
    for (Index k = entries.begin; k < entries.end; ++k) {
      const Index column = columns[k - all.begin];
      if (column < map.size() && last_name[column] < first_name) {
        last_name[column] = static_cast<std::int32_t>(named.size());
        named.push_back(address_of(column));
      }
      references.push_back(column < map.size() ? last_name[column] - first_name : -1);
    }
    entry_counts.push_back(entries.end - entries.begin);
    name_counts.push_back(static_cast<Index>(named.size()) - first_name);
  }

  Shipment in;
  in.lengths = exchange(lengths);
  in.entries = exchange.with_counts(entry_counts);
  in.columns = in.entries(references);
  const Exchange names = exchange.with_counts(name_counts);
  in.wider = map.with(space, names(named));
  auto column = in.columns.begin();
  const std::int32_t* added = in.wider.added.data();
  for (std::size_t p = 0; p < names.from().size(); added += names.from()[p++].count) {
    for (const auto end = column + in.entries.from()[p].count; column != end; ++column) {
      *column = *column < 0 ? -1 : added[*column];
    }
  }
  return in;
}

}  // namespace reprosparse::impl
