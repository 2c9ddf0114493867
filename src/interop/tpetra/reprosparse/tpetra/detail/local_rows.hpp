// A rank's own copy of whole rows of a distributed matrix, or of its transpose.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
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
#include "reprosparse/tpetra/detail/maps.hpp"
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

/// The plain matrix behind one that may be derived from it, such as an `FECrsMatrix`.
template <class Matrix>
using crs_of = Tpetra::CrsMatrix<typename Matrix::scalar_type, typename Matrix::local_ordinal_type,
                                 typename Matrix::global_ordinal_type, typename Matrix::node_type>;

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
    const auto list = [&](const auto& visit) { for_each_entry(a, visit); };
    take_pattern({*a.getRowMap(), *a.getColMap(), *a.getRangeMap(), *a.getDomainMap(),
                  a.getLocalNumEntries()},
                 list, transposed, wanted, order);
    together(*a.getComm(), [&] { pattern_ = KnownPattern<Crs>(a); });
    copy_values(a);
  }

  /// Collective. The transpose of a copy that has the rows of `range`, with those of `domain`.
  LocalRows(const LocalRows& a, const Map& range, const Map& domain) {
    const auto list = [&](const auto& visit) {
      const Kokkos::HostSpace host;
      for_each_entry(a.local_.rows, Kokkos::create_mirror_view_and_copy(host, a.local_.offsets),
                     Kokkos::create_mirror_view_and_copy(host, a.local_.columns), visit);
    };
    take_pattern({range, *a.column_map_, range, domain, a.local_.columns.extent(0)}, list, true,
                 domain, ColumnOrder::global);
    copy_values(a);
  }

  /// Columns are local indices of `column_map()`.
  const Local& matrix() const { return local_; }
  const Teuchos::RCP<const Map>& column_map() const { return column_map_; }

  /// Throws, on this rank, unless `a` has the pattern that was copied.
  void require_pattern(const Crs& a) const { pattern_.require(a); }

  /// Collective. `a` has passed `require_pattern` on all ranks.
  void copy_values(const Crs& a) {
    take_values(Kokkos::subview(a.getLocalValuesDevice(Tpetra::Access::ReadOnly),
                                std::make_pair(std::size_t{0}, a.getLocalNumEntries())));
  }

  /// Collective. `a` is the copy that this one is the transpose of.
  void copy_values(const LocalRows& a) { take_values(a.local_.values); }

 private:
  using Offsets = decltype(Local::offsets);
  using Columns = decltype(Local::columns);
  using Values = decltype(Local::values);
  using HostValues = typename Values::host_mirror_type;
  using Positions = Kokkos::View<std::size_t*, typename Crs::device_type>;

  /// How the entries that are copied lie on the ranks.
  struct Source {
    const Map& rows;
    const Map& columns;
    const Map& range;
    const Map& domain;
    std::size_t entries;
  };

  /// `list(visit)` calls `visit(entry, local row, local column)` for this rank's entries.
  template <class List>
  void take_pattern(const Source& a, const List& list, bool transposed, const Map& wanted,
                    ColumnOrder order) {
    const Map& home = transposed ? a.domain : a.range;
    HeldEntries held;
    held.rows = with_homes(home, [&] {
      const std::vector<std::int64_t> columns = global_indices(transposed ? a.rows : a.columns);
      held.row_of.resize(a.entries);
      held.column_of.resize(a.entries);
      list([&](std::size_t entry, std::size_t row, std::size_t column) {
        held.row_of[entry] = transposed ? column : row;
        held.column_of[entry] = columns[transposed ? row : column];
      });
      return global_indices(transposed ? a.columns : a.rows);
    });
    Route route =
        find_route(home.getComm(), held, with_homes(home, [&] { return global_indices(wanted); }));
    held = {};
    column_map_ = make_column_map(transposed ? a.range : a.domain, route.rows);
    exchange_ = route.exchange;
    together(*home.getComm(), [&] {
      number_columns(route.rows, order);
      require_one_holder(route.rows, a.entries, wanted, transposed);
      keep(route.rows);
    });
  }

  template <class Own>
  void take_values(const Own& own) {
    gather(outbox_, sent_, own, inbox_);
    Kokkos::deep_copy(host_outbox_, outbox_);
    exchange_.run(host_outbox_.data(), host_inbox_.data(), sizeof(typename Values::value_type));
    Kokkos::deep_copy(inbox_, host_inbox_);
    gather(local_.values, sources_, own, inbox_);
  }

  /// Parts of an entry on several ranks would be added in an order that follows the partition.
  void require_one_holder(const RoutedRows& sorted, std::size_t own_entries, const Map& wanted,
                          bool transposed) const {
    const auto holder = [&](const RoutedRows::Entry& entry) {
      return entry.source < own_entries ? wanted.getComm()->getRank()
                                        : sorted.senders[entry.source - own_entries];
    };
    for (std::size_t row = 0; row + 1 < sorted.offsets.size(); ++row) {
      for (std::size_t k = sorted.offsets[row] + 1; k < sorted.offsets[row + 1]; ++k) {
        const RoutedRows::Entry& first = sorted.entries[k - 1];
        const RoutedRows::Entry& second = sorted.entries[k];
        if (first.column == second.column && holder(first) != holder(second)) {
          const std::int64_t i = wanted.getGlobalElement(row);
          const std::int64_t j = column_map_->getGlobalElement(first.column);
          throw Error("entry (" + std::to_string(transposed ? j : i) + ", " +
                      std::to_string(transposed ? i : j) + ") is stored on ranks " +
                      std::to_string(holder(first)) + " and " + std::to_string(holder(second)) +
                      ": assemble the matrix first, so that one rank holds each entry");
        }
      }
    }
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
