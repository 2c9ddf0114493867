// A rank's own copy of whole rows of a distributed matrix, or of its transpose.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "reprosparse/error.hpp"
#include "reprosparse/matrix.hpp"
#include "reprosparse/options.hpp"
#include "reprosparse/tpetra/detail/collective.hpp"
#include "reprosparse/tpetra/detail/pattern.hpp"
#include "reprosparse/tpetra/detail/route.hpp"

namespace reprosparse::tpetra::detail {

inline bool transposes(Mode mode) {
  return mode == Mode::transpose || mode == Mode::conjugate_transpose;
}

/// What is left of a mode once the matrix has been transposed.
inline Mode without_transpose(Mode mode) {
  const bool conjugates = mode == Mode::conjugate || mode == Mode::conjugate_transpose;
  return conjugates ? Mode::conjugate : Mode::normal;
}

template <class Crs>
auto range_map(const Crs& a, bool transposed) {
  return transposed ? a.getDomainMap() : a.getRangeMap();
}

/// Collective. Throws on all ranks unless `a` is ready to be multiplied.
template <class Crs>
void require_operand(const Crs& a) {
  together(*a.getComm(), [&] { require_fill_complete(a); });
  for (const auto& map : {a.getDomainMap(), a.getRangeMap()}) {
    // Tpetra takes an empty map for a replicated one.
    if (map->getGlobalNumElements() > 0 && !map->isOneToOne()) {
      throw Error("a matrix's domain and range maps must be one-to-one");
    }
  }
}

/// Collective. Finds the ranks that own the indices which `list()` returns.
template <class Map, class List>
RowList with_homes(const Map& map, const List& list) {
  RowList rows;
  std::vector<typename Map::global_ordinal_type> foreign;
  std::vector<int> owners;
  together(*map.getComm(), [&] {
    rows.ids = list();
    for (const auto id : rows.ids) {
      const bool mine = map.isNodeGlobalElement(id);
      rows.homes.push_back(mine ? map.getComm()->getRank() : -1);
      if (!mine) {
        foreign.push_back(id);
      }
    }
    owners.resize(foreign.size(), -1);
  });
  if (map.getGlobalNumElements() > 0) {
    map.getRemoteIndexList(Teuchos::arrayViewFromVector(std::as_const(foreign)),
                           Teuchos::arrayViewFromVector(owners));
  }
  together(*map.getComm(), [&] {
    auto owner = owners.begin();
    for (std::size_t i = 0; i < rows.ids.size(); ++i) {
      if (rows.homes[i] < 0) {
        rows.homes[i] = *owner++;
      }
      if (rows.homes[i] < 0) {
        throw Error("index " + std::to_string(rows.ids[i]) +
                    " is missing from a matrix's domain or range map");
      }
    }
  });
  return rows;
}

/// Collective. A column map in Tpetra's order: this rank's part of `domain`, then the other
/// columns of `rows`, by owner.
template <class Map>
Teuchos::RCP<const Map> make_column_map(const Map& domain, const RoutedRows& rows) {
  const RowList ghosts = with_homes(domain, [&] {
    std::vector<std::int64_t> ids;
    for (const RoutedRows::Entry& entry : rows.entries) {
      if (!domain.isNodeGlobalElement(entry.column)) {
        ids.push_back(entry.column);
      }
    }
    std::sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
  });
  std::vector<typename Map::global_ordinal_type> ids;
  together(*domain.getComm(), [&] {
    std::vector<std::pair<int, std::int64_t>> by_owner;
    for (std::size_t i = 0; i < ghosts.ids.size(); ++i) {
      by_owner.emplace_back(ghosts.homes[i], ghosts.ids[i]);
    }
    std::sort(by_owner.begin(), by_owner.end());
    const std::vector<std::int64_t> owned = global_indices(domain);
    ids.assign(owned.begin(), owned.end());
    for (const auto& ghost : by_owner) {
      ids.push_back(ghost.second);
    }
  });
  return Teuchos::rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                              Teuchos::arrayViewFromVector(std::as_const(ids)),
                              domain.getIndexBase(), domain.getComm()));
}

template <class View>
View allocate(const char* label, std::size_t size) {
  try {
    return View(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)), size);
  } catch (const std::exception&) {
    throw OutOfMemory(label, size * sizeof(typename View::value_type));
  }
}

/// A View of `element(i)` for every i below `size`.
template <class View, class Element>
View upload(const char* label, std::size_t size, const Element& element) {
  auto view = allocate<View>(label, size);
  const auto host = Kokkos::create_mirror_view(Kokkos::WithoutInitializing, view);
  for (std::size_t i = 0; i < size; ++i) {
    host(i) = static_cast<typename View::value_type>(element(i));
  }
  Kokkos::deep_copy(view, host);
  return view;
}

/// to[i] = from[sources[i]], where `from` is `own` followed by `received`.
template <class To, class Sources, class Own>
void gather(const To& to, const Sources& sources, const Own& own, const To& received) {
  using Range = Kokkos::RangePolicy<typename To::execution_space, Kokkos::IndexType<std::size_t>>;
  const std::size_t own_size = own.extent(0);
  Kokkos::parallel_for(
      "ReproSparse::tpetra::gather", Range(0, to.extent(0)), KOKKOS_LAMBDA(std::size_t i) {
        const std::size_t source = sources(i);
        to(i) = source < own_size ? own(source) : received(source - own_size);
      });
}

/// The order of the entries in each row of a copy.
enum class ColumnOrder { global, local };

template <class Crs>
class LocalRows {
 public:
  using Map = typename Crs::map_type;
  using Local =
      CsrMatrix<typename Crs::impl_scalar_type, typename Crs::device_type,
                typename Crs::local_ordinal_type, typename Crs::local_graph_device_type::size_type>;

  LocalRows() = default;

  /// Collective. Copies those rows of `a`, or of its transpose, that `wanted` lists on this rank.
  LocalRows(const Crs& a, bool transposed, const Map& wanted, ColumnOrder order) {
    Route route = route_to(a, transposed, wanted);
    column_map_ = make_column_map(*range_map(a, !transposed), route.rows);
    exchange_ = route.exchange;
    together(*a.getComm(), [&] {
      pattern_ = KnownPattern<Crs>(a);
      number_columns(route.rows, order);
      keep(route.rows);
    });
    copy_values(a);
  }

  /// Columns are local indices of `column_map()`.
  const Local& matrix() const { return local_; }
  const Teuchos::RCP<const Map>& column_map() const { return column_map_; }

  /// Throws, on this rank, unless `a` has the pattern that was copied.
  void require_pattern(const Crs& a) const { pattern_.require(a); }

  /// Collective. `a` has passed `require_pattern` on all ranks.
  void copy_values(const Crs& a) {
    const auto own = Kokkos::subview(a.getLocalValuesDevice(Tpetra::Access::ReadOnly),
                                     std::make_pair(std::size_t{0}, a.getLocalNumEntries()));
    gather(outbox_, sent_, own, inbox_);
    Kokkos::deep_copy(host_outbox_, outbox_);
    exchange_.run(host_outbox_.data(), host_inbox_.data(), sizeof(typename Values::value_type));
    Kokkos::deep_copy(inbox_, host_inbox_);
    gather(local_.values, sources_, own, inbox_);
  }

 private:
  using Offsets = decltype(Local::offsets);
  using Columns = decltype(Local::columns);
  using Values = decltype(Local::values);
  using HostValues = typename Values::host_mirror_type;
  using Positions = Kokkos::View<std::size_t*, typename Crs::device_type>;

  static Route route_to(const Crs& a, bool transposed, const Map& wanted) {
    const auto home = range_map(a, transposed);
    const auto row_map = transposed ? a.getColMap() : a.getRowMap();
    const auto column_map = transposed ? a.getRowMap() : a.getColMap();
    HeldEntries held;
    held.rows = with_homes(*home, [&] {
      const std::vector<std::int64_t> columns = global_indices(*column_map);
      held.row_of.resize(a.getLocalNumEntries());
      held.column_of.resize(a.getLocalNumEntries());
      for_each_entry(a, [&](std::size_t entry, std::size_t row, std::size_t column) {
        held.row_of[entry] = transposed ? column : row;
        held.column_of[entry] = columns[transposed ? row : column];
      });
      return global_indices(*row_map);
    });
    return find_route(a.getComm(), held, with_homes(*home, [&] { return global_indices(wanted); }));
  }

  void number_columns(RoutedRows& rows, ColumnOrder order) const {
    if (order == ColumnOrder::global) {
      rows.sort();
    }
    for (RoutedRows::Entry& entry : rows.entries) {
      entry.column = column_map_->getLocalElement(entry.column);
    }
    if (order == ColumnOrder::local) {
      rows.sort();
    }
  }

  void keep(const RoutedRows& rows) {
    const std::size_t entries = rows.entries.size();
    if (entries >
        static_cast<std::size_t>(std::numeric_limits<typename Offsets::value_type>::max())) {
      throw Error(std::to_string(entries) + " entries overflow Tpetra's offsets; use more ranks");
    }
    local_.rows = static_cast<std::int64_t>(rows.offsets.size()) - 1;
    local_.cols = static_cast<std::int64_t>(column_map_->getLocalNumElements());
    local_.offsets = upload<Offsets>("ReproSparse::tpetra::offsets", rows.offsets.size(),
                                     [&](std::size_t i) { return rows.offsets[i]; });
    local_.columns = upload<Columns>("ReproSparse::tpetra::columns", entries,
                                     [&](std::size_t i) { return rows.entries[i].column; });
    local_.values = allocate<Values>("ReproSparse::tpetra::values", entries);
    sources_ = upload<Positions>("ReproSparse::tpetra::sources", entries,
                                 [&](std::size_t i) { return rows.entries[i].source; });
    sent_ = upload<Positions>("ReproSparse::tpetra::sent", rows.sent.size(),
                              [&](std::size_t i) { return rows.sent[i]; });
    outbox_ = allocate<Values>("ReproSparse::tpetra::outbox", rows.sent.size());
    inbox_ = allocate<Values>("ReproSparse::tpetra::inbox", exchange_.received());
    host_outbox_ = Kokkos::create_mirror_view(outbox_);
    host_inbox_ = Kokkos::create_mirror_view(inbox_);
  }

  KnownPattern<Crs> pattern_;
  Teuchos::RCP<const Map> column_map_;
  Local local_;
  Exchange exchange_;
  Positions sources_;
  Positions sent_;
  Values outbox_;
  Values inbox_;
  HostValues host_outbox_;
  HostValues host_inbox_;
};

}  // namespace reprosparse::tpetra::detail
