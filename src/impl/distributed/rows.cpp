#include "impl/distributed/rows.hpp"

#include <numeric>

#include "impl/distributed/marked_rows.hpp"
#include "impl/launch/launch.hpp"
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

struct IsOutside {
  Indices keys;
  Range range;

  REPROSPARSE_INLINE static Range among(Range entries) { return entries; }
  REPROSPARSE_INLINE int operator()(Index k, bool /*is_first*/) const {
    return keys[k] < range.begin || keys[k] >= range.end ? 1 : 0;
  }
};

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
