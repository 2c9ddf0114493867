// Reads the pattern of a Tpetra::CrsMatrix in global indices, and recognises it later.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "reprosparse/error.hpp"

namespace reprosparse::tpetra::detail {

template <class Crs>
void require_fill_complete(const Crs& a) {
  if (!a.isFillComplete()) {
    throw Error("the matrix is not fill complete: call fillComplete() first");
  }
}

template <class Map>
std::vector<std::int64_t> global_indices(const Map& map) {
  std::vector<std::int64_t> ids(map.getLocalNumElements());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ids[i] = map.getGlobalElement(static_cast<typename Map::local_ordinal_type>(i));
  }
  return ids;
}

/// Calls `visit(entry, row, column)` for a host's CSR arrays, in stored order.
template <class Offsets, class Columns, class Visit>
void for_each_entry(std::size_t rows, const Offsets& offsets, const Columns& columns,
                    const Visit& visit) {
  for (std::size_t row = 0; row < rows; ++row) {
    const auto end = static_cast<std::size_t>(offsets(row + 1));
    for (auto entry = static_cast<std::size_t>(offsets(row)); entry < end; ++entry) {
      visit(entry, row, static_cast<std::size_t>(columns(entry)));
    }
  }
}

/// The same for this rank's part of a matrix, in local indices.
template <class Crs, class Visit>
void for_each_entry(const Crs& a, const Visit& visit) {
  const auto graph = a.getCrsGraph()->getLocalGraphHost();
  for_each_entry(a.getLocalNumRows(), graph.row_map, graph.entries, visit);
}

/// Remembers a rank's part of a pattern.
template <class Crs>
class KnownPattern {
 public:
  KnownPattern() = default;
  explicit KnownPattern(const Crs& a)
      : graph_(a.getCrsGraph()),
        column_map_(a.getColMap()),
        entries_(a.getLocalNumEntries()),
        hash_(hash(a)) {}

  /// Throws, on this rank, if `a` has another pattern. A matrix on the same graph is not read.
  void require(const Crs& a) const {
    require_fill_complete(a);
    const bool same_graph =
        a.getCrsGraph().get() == graph_.get() && a.getColMap().get() == column_map_.get();
    if (a.getLocalNumEntries() != entries_ || (!same_graph && hash(a) != hash_)) {
      throw Error("the matrix does not have the pattern and distribution that were planned for");
    }
  }

 private:
  static std::uint64_t hash(const Crs& a) {
    const std::vector<std::int64_t> rows = global_indices(*a.getRowMap());
    const std::vector<std::int64_t> columns = global_indices(*a.getColMap());
    std::uint64_t state = 0;
    const auto absorb = [&state](std::int64_t index) {
      state = (state ^ (state >> 29) ^ static_cast<std::uint64_t>(index)) * 0x9e3779b97f4a7c15 + 1;
    };
    for_each_entry(a, [&](std::size_t /*entry*/, std::size_t row, std::size_t column) {
      absorb(rows[row]);
      absorb(columns[column]);
    });
    return state;
  }

  Teuchos::RCP<const typename Crs::crs_graph_type> graph_;
  Teuchos::RCP<const typename Crs::map_type> column_map_;
  std::size_t entries_ = 0;
  std::uint64_t hash_ = 0;
};

}  // namespace reprosparse::tpetra::detail
